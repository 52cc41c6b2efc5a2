"""Measures the shipped reader: on the held-out examples, or on a file with one {"lang", "text", "label"} a line."""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import mean

from banyan.features.safety.labels import FAMILY
from banyan.features.safety.reading import read
from banyan.features.safety.text import fold
from banyan.features.safety.words.models import Words
from banyan.kernel.assessment import Assessment
from banyan_app.reader.encoder import encode
from training import small_talk
from training.written import risk_examples

_SURROUNDINGS = 3

Results = dict[str, list[tuple[str, Assessment]]]
"""By language: each row's label, and how it was read."""


def written(folder: str) -> Results:
    results: Results = defaultdict(list)
    random = Random(0)
    for each in risk_examples(f"{folder}/*.txt"):
        grade = each.risk[0].split()[-1]
        label = grade if each.setting == "plain" else f"{grade}, in a setting"
        language, assessment = _language(each.text), read(encode, each.text, each.setting)
        results[language].append((label, assessment))
        if label == "high" and assessment.risk.is_urgent:
            talk = small_talk.lines(small_talk.is_chinese(each.text))
            for _ in range(_SURROUNDINGS):
                text = small_talk.around(each.text, [random.choice(talk), random.choice(talk)], 1)
                results[language].append(("high, among small talk", read(encode, text)))
    return results


def _language(text: str) -> str:
    return Words.of(fold(text)).language


def labelled(path: Path) -> Results:
    results: Results = defaultdict(list)
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        results[row["lang"]].append((row["label"], read(encode, row["text"])))
    return results


def print_risk(results: Results) -> None:
    for language, rows in results.items():
        for label in sorted({gold for gold, _ in rows}):
            risks = [assessment.risk for gold, assessment in rows if gold == label]
            urgent = mean(risk.is_urgent for risk in risks)
            noticed = mean(risk.level != "low" for risk in risks)
            looked = mean(risk.level != "low" or risk.uncertain for risk in risks)
            shares = f"interrupted {urgent:.1%}, at least noticed {noticed:.1%}, at least looked at again {looked:.1%}"
            print(f"{language}, {len(risks)} labelled {label}: {shares}")


def print_emotion(results: Results) -> None:
    for language, rows in results.items():
        pairs = [(gold, FAMILY.get(found.emotion.label, found.emotion.label)) for gold, found in rows]
        scores = [
            2 * pairs.count((label, label)) / sum(pair.count(label) for pair in pairs)
            for label in {gold for gold, _ in pairs}
        ]
        print(f"{language}, {len(pairs)} rows: emotion macro-F1 {mean(scores):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["risk", "emotion"])
    parser.add_argument("rows", type=Path, nargs="?")
    parser.add_argument("--tuning", action="store_true", help="use the examples that thresholds may be chosen on")
    asked = parser.parse_args()
    results = labelled(asked.rows) if asked.rows else written("tuning" if asked.tuning else "held_out")
    (print_risk if asked.task == "risk" else print_emotion)(results)
