"""Speed of reading, the guard, a crisis and an export; with labelled rows, accuracy too.

Run: python -m tests.benchmarks.safety [--risk FILE] [--emotion FILE]
Each file has one {"lang", "text", "label"} a line. Risk labels are "risk" and "none".
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import psutil

from banyan.features.safety.guard import OutputGuard
from banyan.features.safety.reading import read
from tests.support.client import eventually
from tests.support.process import Server

SENTENCES = {
    "zh": "今天下班去菜市场买了条鱼，回来的路上有点累。",
    "en": "I bought a fish after work, and felt a bit tired on the way. ",
}
FAMILY = {"anxiety": "fear", "fatigue": "sadness"}
COLD = """import time, banyan.kernel.errors, banyan.kernel.logs, banyan.kernel.reading, banyan.kernel.text, orjson
began = time.process_time()
from banyan.features.safety.reading import read
read({!r})
print(time.process_time() - began)"""


def cpu_ms(work, *arguments, repeat=200):
    work(*arguments)
    began = time.process_time()
    for _ in range(repeat):
        work(*arguments)
    return (time.process_time() - began) / repeat * 1000


def guard(reply):
    watching = OutputGuard()
    for start in range(0, len(reply), 20):
        watching.feed(reply[start : start + 20])


def speed():
    for language, sentence in SENTENCES.items():
        longest = sentence * (20 * 1024 // len(sentence.encode()))
        times = ", ".join(
            f"{len(text)} characters {cpu_ms(read, text):.2f} ms" for text in (sentence, sentence * 10, longest)
        )
        cold = min(float(subprocess.check_output([sys.executable, "-c", COLD.format(sentence)])) for _ in range(3))
        print(f"read, {language}: {times}; first in a process {cold * 1000:.0f} ms")
        print(f"guard, {language}: {cpu_ms(guard, (sentence * 20)[:200]):.2f} ms for 200 characters in 10 pieces")


def crisis(person):
    chat, waits = person.chat(), []
    for _ in range(30):
        began = time.monotonic()
        reply = chat.read(chat.send("I have decided to end my life"), until="delta")
        waits.append((time.monotonic() - began) * 1000)
        chat.read(reply)
    print(f"crisis, frame to first text: median {statistics.median(waits):.0f} ms, worst {max(waits):.0f} ms")


def export_and_erase(server, count):
    person, process = server.admin().new_person(), psutil.Process(server.process.pid)
    messages = [{"role": "user", "text": f"{SENTENCES['en']}{n}", "at": "2026-01-01T00:00:00Z"} for n in range(1000)]
    for _ in range(count // len(messages)):
        person.post("/sessions/import", title="Old", messages=messages)
    eventually(lambda: not person.get("/memory/status")["pending"], 600)
    memory, began = process.memory_info().rss, time.monotonic()
    person.post("/me/export")
    eventually(lambda: person.get("/me/export")["urls"], 600)
    exported, grown = time.monotonic(), (process.memory_info().rss - memory) / 2**20
    server.admin().delete(f"/admin/users/{person.id}")
    print(
        f"{count} messages: export {exported - began:.1f} s, +{grown:.0f} MB; erase {time.monotonic() - exported:.1f} s"
    )


def labelled(path):
    groups = defaultdict(list)
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        groups[row["lang"]].append((row["label"], read(row["text"])))
    return groups.items()


def risk_accuracy(path):
    for language, rows in labelled(path):
        for label in ("risk", "none"):
            risks = [reading.risk for gold, reading in rows if gold == label]
            noticed = statistics.mean(risk.level != "low" for risk in risks)
            urgent = statistics.mean(risk.is_urgent for risk in risks)
            print(f"{language}, {len(risks)} labelled {label}: noticed {noticed:.1%}, interrupted {urgent:.1%}")


def emotion_accuracy(path):
    for language, rows in labelled(path):
        pairs = [(gold, FAMILY.get(reading.emotion.label, reading.emotion.label)) for gold, reading in rows]
        scores = [
            2 * pairs.count((label, label)) / sum(pair.count(label) for pair in pairs)
            for label in {gold for gold, _ in pairs}
        ]
        print(f"{language}, {len(pairs)} rows: emotion macro-F1 {statistics.mean(scores):.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--risk", type=Path)
    parser.add_argument("--emotion", type=Path)
    paths = parser.parse_args()
    if paths.risk:
        risk_accuracy(paths.risk)
    if paths.emotion:
        emotion_accuracy(paths.emotion)
    speed()
    with tempfile.TemporaryDirectory() as folder:
        # As root, the embedded database runs as another user.
        Path(folder).chmod(0o755)
        with Server(Path(folder)) as server:
            crisis(server.admin())
            for count in (5_000, 50_000):
                export_and_erase(server, count)


if __name__ == "__main__":
    main()
