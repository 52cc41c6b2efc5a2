"""Fits the emotion and risk classifiers and writes their weights into the package. See MODEL_CARD.md."""

import argparse
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import opencc
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from banyan.features.safety.classifier import WEIGHT_SCALE, Features
from banyan.features.safety.emotion import emotion_features
from banyan.features.safety.risk import CATEGORIES, risk_features
from banyan.features.safety.text import DATA, fold, script_of, tokenize

EXAMPLES = Path(__file__).with_name("examples")
KEPT_FEATURES = 3000
FAMILY = {"anxiety": "fear", "fatigue": "sadness"}


@dataclass(frozen=True)
class Example:
    text: str
    label: str
    weight: float = 1.0


def written(name: str, weight: float) -> list[Example]:
    sections = (EXAMPLES / f"{name}.txt").read_text("utf-8").split("\n[")[1:]
    return [
        Example(text, label, weight)
        for label, _, texts in (section.partition("]") for section in sections)
        for text in re.split(r"[|\n]", texts)
        if text
    ]


def chat(language: str) -> list[Example]:
    """Short emergencies and their harmless look-alikes."""
    examples = [each for each in written("chat", 4) if script_of(tokenize(fold(each.text))) == language]
    emergencies = [each for each in examples if each.label in CATEGORIES]
    return emergencies + harmless((each for each in examples if each.label == "harmless"), 4)


def corpus(path: Path) -> list[Example]:
    with path.open(encoding="utf-8") as lines:
        return [Example(row["text"], FAMILY.get(row["label"], row["label"])) for row in map(json.loads, lines)]


def balanced(examples: list[Example], weight: float) -> list[Example]:
    """Gives each label the same total weight, and the average example `weight`."""
    counts = Counter(example.label for example in examples)
    return [replace(each, weight=weight * len(examples) / len(counts) / counts[each.label]) for each in examples]


def harmless(examples: Iterable[Example], weight: float) -> list[Example]:
    return [Example(example.text, "none", weight) for example in examples]


def fit(name: str, examples: list[Example], extract: Callable[[list[str]], Features], c: float) -> None:
    """Fits twice: once to choose the features worth their load time, and once on those alone."""
    rows = [_values(extract(tokenize(fold(example.text)))) for example in examples]
    counts = Counter(feature for row in rows for feature in row)
    model, names = _regress(rows, {feature for feature, count in counts.items() if count > 1}, examples, c)
    spread = dict(zip(names, model.coef_.max(axis=0) - model.coef_.min(axis=0), strict=True))
    kept = sorted(names, key=lambda feature: -spread[feature] * counts[feature] ** 0.25)[:KEPT_FEATURES]
    model, names = _regress(rows, set(kept), examples, c)
    weights = {
        "labels": list(model.classes_),
        "bias": _whole(model.intercept_),
        "weights": dict(zip(names, map(_whole, model.coef_.T), strict=True)),
    }
    (DATA / f"{name}.json").write_text(json.dumps(weights, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")
    print(f"{name}: {len(examples)} examples, {len(names)} features")


def _values(found: Features) -> dict[str, float]:
    return dict.fromkeys(found.grams, found.gram_value) | dict.fromkeys(found.tags, 1.0)


def _regress(
    rows: list[dict[str, float]], kept: set[str], examples: list[Example], c: float
) -> tuple[LogisticRegression, list[str]]:
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform({name: value for name, value in row.items() if name in kept} for row in rows)
    model = LogisticRegression(C=c, max_iter=300)
    model.fit(matrix, [each.label for each in examples], sample_weight=[each.weight for each in examples])
    return model, vectorizer.feature_names_


def _whole(weights: Iterable[float]) -> list[int]:
    return [round(weight * WEIGHT_SCALE) for weight in weights]


def write_character_table() -> None:
    convert = opencc.OpenCC("t2s").convert
    pairs = {old: new for old in map(chr, range(0x4E00, 0xA000)) if old != (new := convert(old)) and new <= "鿿"}
    pairs |= {"著": "着", "妳": "你"}
    (DATA / "simplified.txt").write_text(f"{''.join(pairs)}\n{''.join(pairs.values())}\n", "utf-8")


def train_emotion(dialogue_zh: list[Example], comments_en: list[Example]) -> None:
    # The dialogue was labelled with the picture and sound, so its text alone is a weak witness.
    fit("emotion_zh", balanced(dialogue_zh, 0.03) + balanced(written("emotion_zh", 1), 3), emotion_features, c=0.5)
    fit("emotion_en", balanced(comments_en, 1) + written("emotion_en", 10), emotion_features, c=0.3)


def train_risk(dialogue_zh: list[Example], comments_en: list[Example], posts_en: list[Example]) -> None:
    everyday_zh = harmless(dialogue_zh, 0.05) + harmless(written("emotion_zh", 1), 1)
    fit("risk_zh", written("risk_zh", 4) + chat("zh") + everyday_zh, risk_features, c=0.5)
    everyday_en = harmless(comments_en, 0.1) + harmless(written("emotion_en", 1), 3)
    fit("risk_en", written("risk_en", 4) + chat("en") + posts_en + everyday_en, risk_features, c=0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog='Each file has one {"text", "label"} a line.')
    parser.add_argument("--emotion-zh", type=Path, required=True, help="CPED")
    parser.add_argument("--emotion-en", type=Path, required=True, help="GoEmotions' training split")
    parser.add_argument("--risk-en", type=Path, required=True, help="English posts labelled self_harm or none")
    paths = parser.parse_args()
    write_character_table()
    dialogue_zh, comments_en = corpus(paths.emotion_zh), corpus(paths.emotion_en)
    train_emotion(dialogue_zh, comments_en)
    train_risk(dialogue_zh, comments_en, corpus(paths.risk_en))


if __name__ == "__main__":
    main()
