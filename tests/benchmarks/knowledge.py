"""How soon a long PDF can be searched, and how fast a large base answers. Run: python -m tests.benchmarks.knowledge"""

import random
import statistics
import tempfile
import time
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

import psutil

from tests.samples import pdf
from tests.support.client import eventually
from tests.support.model import ScriptedModel
from tests.support.process import Server

PASSAGES, PER_DOCUMENT, QUERIES = 100_000, 4000, 200

rng = random.Random(1)
ENGLISH = ["".join(rng.choices("bcdfghklmnprstvaeiou", k=rng.randint(3, 9))) for _ in range(30_000)]
CHINESE = ["".join(chr(0x4E00 + int(3000 * rng.random() ** 2)) for _ in range(2)) for _ in range(30_000)]
ZIPF = list(accumulate(1 / rank for rank in range(10, 30_010)))


def prose(words, count):
    chosen = rng.choices(words, cum_weights=ZIPF, k=count)
    gap, stop = (" ", ". ") if words is ENGLISH else ("", "。")
    return "".join(gap.join(chosen[at : at + 12]) + stop for at in range(0, count, 12))


def add(person, name, content):
    document = person.upload("/knowledge/documents", name, content).json()

    def settled():
        time.sleep(0.1)
        return (now := person.get(f"/knowledge/documents/{document['id']}"))["status"] != "pending" and now

    document = eventually(settled, 600)
    assert document["status"] == "ready", document
    return document


def cpu_s(server):
    """Of the server, its database and its PDF readers, but not of a vacuum that happens to run."""
    process, total = psutil.Process(server.process.pid), 0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            if "autovacuum" not in " ".join(each.cmdline()):
                total += sum(each.cpu_times()[: 4 if each is process else 2])
    return total


def long_pdf(server, pages):
    person, content = (
        server.admin().new_person(),
        pdf(*(prose(ENGLISH, 500) for _ in range(pages - 1)), "A zebra crossing."),
    )
    began, cpu = time.monotonic(), cpu_s(server)
    document = add(person, "long.pdf", content)
    assert person.items("/knowledge/search", q="zebra")[0]["page"] == pages
    seconds, cpu = time.monotonic() - began, cpu_s(server) - cpu
    print(f"{pages}-page PDF, {document['passages']} passages: searchable in {seconds:.1f} s ({cpu:.1f} s of CPU)")


def large_base(server, language, words, length):
    person, samples = server.admin().new_person(), []
    for _ in range(PASSAGES // PER_DOCUMENT):
        passages = [prose(words, length) for _ in range(PER_DOCUMENT)]
        add(person, "part.md", "".join(f"# {n}\n{text}\n" for n, text in enumerate(passages)).encode())
        samples += rng.sample(passages, QUERIES * PER_DOCUMENT // PASSAGES)
    eventually(lambda: is_idle(server), 3600)
    times, found, cpu = [], 0, cpu_s(server)
    for text in samples:
        question = " ".join(text.split()[20:28]) if words is ENGLISH else text[40:54]
        began = time.perf_counter()
        hits = person.items("/knowledge/search", q=question)
        times.append((time.perf_counter() - began) * 1000)
        found += any(hit["text"] == text.strip() for hit in hits)
    p50, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{PASSAGES:,} in {language}: p50 {p50:.0f} ms, p95 {p95:.0f} ms, in the top ten {found / QUERIES:.0%}")
    print(
        f"  {(cpu_s(server) - cpu) * 1000 / QUERIES:.0f} ms of CPU a search, at a load of {psutil.getloadavg()[0]:.1f}"
    )


def is_idle(server):
    """Embedding has caught up."""
    return psutil.Process(server.process.pid).cpu_percent(3) < 2


def main():
    model = ScriptedModel()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        with Server(Path(folder), embedding_model="scripted", embedding_api_url=model.url) as server:
            long_pdf(server, 300)
            large_base(server, "English", ENGLISH, 96)
            large_base(server, "Chinese", CHINESE, 96)


if __name__ == "__main__":
    main()
