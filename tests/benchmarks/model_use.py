"""What a day of 30 messages asks of the model, on a clock that jumps from job to job.

Tokens are the product's own estimate, three bytes each, which is about a third too high for English.
"""

import json
import tempfile
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import time_machine

from banyan.features.memory.learning import extraction
from banyan.kernel import clock
from banyan.kernel.settings import Settings
from banyan.kernel.text import estimate_tokens
from banyan.migrations import migrate
from banyan_app.local.host import idle_host
from banyan_app.local.postgres import embedded_postgres
from banyan_app.local.settings import LocalSettings
from tests.benchmarks.figures import Figure
from tests.support.model import ScriptedModel
from tests.support.still import Recorder, Still

FACTS = {
    "I work at the ferry terminal, in the ticket office": "identity",
    "My daughter Nell is nine": "relationship",
    "I don't like mushrooms": "preference",
    "My interview for the harbour job is on Friday at two": "plan",
    "I have started learning the accordion": "preference",
}
DAY = """Morning! | I slept badly, the gulls were at it again | Any tips for waking up? | Coffee it is
| I work at the ferry terminal, in the ticket office | It gets hectic in summer
| What do I say to a rude man? | Ha, I might try that | My daughter Nell is nine | Right, off to work
| Lunch break at last | The queue never ended today
| What can I make with eggs and rice? | I don't like mushrooms | Sounds good | My interview for the harbour job is on
Friday at two | I'm a bit nervous about it | What might they ask me? | Give me one more question | Thanks, back to it
| Home again | Nell drew a picture of a whale | Why do whales sing? | That's lovely | I have started learning the
accordion | The neighbours are being very patient | Which tune is easy to start with? | I'll look for it tomorrow
| I'm getting sleepy | Good night"""
MESSAGES = [" ".join(message.split()) for message in DAY.split("|")]
REPLY = "That sounds like a lot for one day, and I am glad you told me. How are you feeling about it now?"
MORNING = datetime(2026, 3, 4, 13, tzinfo=UTC)
SENTENCE = "They talked about the ferry terminal, Nell and the interview, and the day went by much as usual."


def background_answer(body):
    asked = body["messages"][-1]["content"]
    if body["messages"][0]["content"] != extraction.QUESTION.instructions:
        return {"note": SENTENCE, "summary": SENTENCE, "impression": SENTENCE}
    lines = dict(enumerate((line.partition(". ")[2] for line in asked.splitlines()), 1))
    return {"facts": [{"lines": [n], "kind": FACTS[text], "text": text} for n, text in lines.items() if text in FACTS]}


@contextmanager
def _still():
    with tempfile.TemporaryDirectory() as folder, closing(ScriptedModel()) as model:
        local, ports = LocalSettings(data_dir=Path(folder)), Recorder()
        models = {"llm_api_url": model.url, "llm_model": "primary", "embedding_model": "none"}
        with embedded_postgres(local) as url, idle_host(Settings(rate_limits=False, **models), local, url) as host:
            migrate(host.db)
            yield Still(replace(host, push=ports, invoke=ports, stages=ports, wake=ports), ports), model


def _wait(still, time, until):
    while (due := still.host.db.value("SELECT min(ready_at) FROM jobs WHERE NOT dead")) and due <= until:
        time.move_to(max(due, clock.now()))
        still.run()
    time.move_to(until)


def _cost(requests):
    sent = [[*(message["content"] for message in body["messages"]), *body.get("tools", ())] for body in requests]
    tokens = sum(estimate_tokens(json.dumps(parts, ensure_ascii=False, separators=(",", ":"))) for parts in sent)
    return f"{len(requests)} calls, {tokens:,} tokens"


def _day(still, model, moments):
    model.reset()
    model.script(text=REPLY, chunk=200, background=background_answer)
    still.host.db.run("DELETE FROM jobs")
    with time_machine.travel(MORNING, tick=False) as time:
        person, session_id = still.person(), None
        for message, minutes in zip(MESSAGES, moments, strict=True):
            _wait(still, time, MORNING + timedelta(minutes=minutes))
            session_id = still.send(person, message, session_id)
            still.run()
        _wait(still, time, MORNING + timedelta(days=1))
    return _cost(model.requests), _cost([body for body in model.requests if not body.get("stream")])


def figures():
    with _still() as (still, model):
        sittings = _day(still, model, [300 * (number // 10) + 0.75 * (number % 10) for number in range(30)])
        scattered = _day(still, model, [20 * number for number in range(30)])
    for day, (whole, background) in {"in three sittings": sittings, "20 minutes apart": scattered}.items():
        yield Figure(f"A day of 30 messages {day}: all input", whole)
        yield Figure("Of which background work", background)
