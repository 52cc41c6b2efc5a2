"""One person's long history, over HTTP: importing it, searching it and deleting from it."""

import random
import time
from datetime import UTC, datetime, timedelta

from tests.benchmarks.figures import Figure, ms, timed
from tests.benchmarks.household import settle
from tests.benchmarks.prose import CHINESE, ENGLISH, prose
from tests.benchmarks.searching import quotation, search_p95, searching

SIZES, CONVERSATION, SITTING, QUERIES = (5000, 100_000), 2500, 20, 100
IN_BOTH = "in 5,000 and 100,000 messages"


def conversation(words, first):
    began = datetime(2012, 1, 1, 12, tzinfo=UTC)
    return [
        {
            "role": ("user", "assistant")[number % 2],
            "text": prose(words, (12, 24)[number % 2]),
            "at": (began + timedelta(number // SITTING)).isoformat(),
        }
        for number in range(first, first + CONVERSATION)
    ]


def history(person, words):
    """The figures of one language, at each size in turn."""
    texts, importing = [], 0
    for size in SIZES:
        while len(texts) < size:
            messages, began = conversation(words, len(texts)), time.perf_counter()
            session = person.post("/sessions/import", messages=messages)
            importing += time.perf_counter() - began
            texts += [message["text"] for message in messages]
        settle(person)
        asked = random.Random(size).sample(texts, QUERIES)
        figures = {
            "import": f"{size / importing:,.0f}",
            "question": search_p95(person, "/memory/search", [quotation(text, words, 7) for text in asked]),
            "paste": search_p95(person, "/memory/search", [prose(words, 100) for _ in asked]),
            "delete": ms(timed(person.delete, f"/sessions/{session['id']}")),
        }
        person.post("/sessions/import", messages=messages)
        yield figures


def figures():
    with searching() as server:
        english = list(history(server.admin().new_person("en"), ENGLISH))
        chinese = list(history(server.admin().new_person("zh"), CHINESE))
    for what, measured, name in (
        (f"Memory search, p95, an English question, {IN_BOTH}", english, "question"),
        (f"Memory search, p95, a Chinese question, {IN_BOTH}", chinese, "question"),
        (f"Memory search, p95, 200 Chinese characters, {IN_BOTH}", chinese, "paste"),
        ("Chinese messages imported a second, up to 5,000 and 100,000", chinese, "import"),
        (f"Deleting a conversation of {CONVERSATION:,} Chinese messages, {IN_BOTH}", chinese, "delete"),
    ):
        yield Figure(what, *(at_size[name] for at_size in measured))
