"""How soon a document can be searched, and how fast a large base answers, over HTTP."""

import random
import time

import psutil

from tests.benchmarks.figures import Figure, ms, timed
from tests.benchmarks.prose import CHINESE, ENGLISH, prose
from tests.benchmarks.searching import quotation, search_p95, searching
from tests.support.client import eventually
from tests.support.samples import pdf

SIZES, PER_DOCUMENT, WORDS, QUERIES = (10_000, 100_000), 2500, 96, 100
IN_BOTH = "in 10,000 and 100,000 passages, half in each language"


def upload(person, name, content):
    return f"/knowledge/documents/{person.upload('/knowledge/documents', name, content).json()['id']}"


def wait_for(person, document):
    eventually(lambda: person.get(document)["status"] != "pending", 600, pause_s=0.1)
    assert person.get(document)["status"] == "ready"


def pdf_seconds(server, pages):
    person = server.admin().new_person()
    content = pdf(*(prose(ENGLISH, 500) for _ in range(pages - 1)), "A zebra crossing.")
    began = time.perf_counter()
    wait_for(person, upload(person, "long.pdf", content))
    assert person.items("/knowledge/search", q="zebra")[0]["page"] == pages
    return f"{time.perf_counter() - began:.1f} s"


def wait_for_vectors(server):
    eventually(lambda: psutil.Process(server.process.pid).cpu_percent(1.5) < 2, 600)


def large_base(server):
    """The figures at each size in turn."""
    person, written, uploading = server.admin().new_person(), ([], []), 0
    for size in SIZES:
        while sum(map(len, written)) < size:
            for words, texts in zip((ENGLISH, CHINESE), written, strict=True):
                texts += [prose(words, WORDS) for _ in range(PER_DOCUMENT)]
                content = "".join(f"# {n}\n{text}\n" for n, text in enumerate(texts[-PER_DOCUMENT:])).encode()
                began = time.perf_counter()
                wait_for(person, document := upload(person, "part.md", content))
                uploading += time.perf_counter() - began
        wait_for_vectors(server)
        searches = [
            search_p95(person, "/knowledge/search", [quotation(t, words, 7) for t in random.sample(texts, QUERIES)])
            for words, texts in zip((ENGLISH, CHINESE), written, strict=True)
        ]
        deleting = ms(timed(person.delete, document))
        if size != SIZES[-1]:
            wait_for(person, upload(person, "part.md", content))
        yield *searches, f"{size / uploading:,.0f}", deleting


def figures():
    with searching() as server:
        what = "A PDF of 30 and 300 pages, from upload until it is found by its terms"
        yield Figure(what, pdf_seconds(server, 30), pdf_seconds(server, 300))
        english, chinese, rates, deleting = zip(*large_base(server), strict=True)
    yield Figure(f"Knowledge search, p95, an English question, {IN_BOTH}", *english)
    yield Figure(f"Knowledge search, p95, a Chinese question, {IN_BOTH}", *chinese)
    yield Figure("Passages of Markdown made searchable a second, up to 10,000 and 100,000", *rates)
    yield Figure(f"Deleting a Chinese document of {PER_DOCUMENT:,} passages from those two bases", *deleting)
