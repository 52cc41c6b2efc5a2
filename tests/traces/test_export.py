import subprocess
import sys
import time
from contextlib import closing

import pytest

from banyan.features.traces import export
from tests.support.collector import Collector, attributes
from tests.support.process import Server

ENDPOINT = {"OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1:4318"}
# The server is then stopped while its turns are over for the person, and their spans are not yet queued.
SLOW_IMPORT = """
import sys, time
sys.addaudithook(lambda event, about: event == "import" and about[0] == "opentelemetry.sdk.resources" and time.sleep(2))
"""


@pytest.fixture
def collector():
    with closing(Collector()) as collector:
        yield collector


def test_turns_reach_a_collector_with_no_word_of_what_was_said(collector, model, new_database, tmp_path):
    server = Server(tmp_path, model.url, database_url=new_database(), llm_fallback_model="fallback", llm_retries="0")
    server.env |= {
        "OTEL_EXPORTER_OTLP_ENDPOINT": collector.url,
        "OTEL_EXPORTER_OTLP_HEADERS": "x-team=birds",
        "OTEL_SERVICE_NAME": "at-home",
        # So late that only stopping the server sends them.
        "OTEL_BSP_SCHEDULE_DELAY": "600000",
        "PYTHONPATH": str(tmp_path),
    }
    (tmp_path / "sitecustomize.py").write_text(SLOW_IMPORT)
    model.script("primary", refuse=lambda body: f"Cannot answer {body['messages'][-1]['content']}")
    model.script("fallback", text="Egrets, mostly.", tools=[("list_add", {"list": "egrets", "items": ["herons"]})])
    with server:
        chat, began_ns = server.admin().chat(), time.time_ns()
        turn_id = chat.say("A question about herons").events[-1]["trace_id"]
        ended_ns = time.time_ns()
        model.script("fallback", fault=500)
        chat.say("Another about herons")
        chat.say("What time is it?")

    roots = sorted((span for span in collector.spans if not span.parent_span_id), key=lambda s: s.start_time_unix_nano)
    answered, failed, _ = roots
    assert attributes(answered).items() >= {"banyan.turn.id": turn_id, "banyan.turn.status": "complete"}.items()
    assert began_ns - 10**8 < answered.start_time_unix_nano < answered.end_time_unix_nano < ended_ns + 10**8
    assert (answered.status.code, failed.status.code) == (0, failed.status.STATUS_CODE_ERROR)
    steps = {span.name: span for span in collector.spans if span.parent_span_id == answered.span_id}
    assert {"queue", "load", "context", "chat primary", "chat fallback"} <= steps.keys()
    assert attributes(steps["chat primary"])["error.type"] == "rejected"
    assert attributes(steps["chat fallback"])["gen_ai.usage.output_tokens"] > 0
    assert all(span.end_time_unix_nano <= answered.end_time_unix_nano for span in steps.values())
    assert (collector.resource["service.name"], collector.headers["x-team"]) == ("at-home", "birds")
    assert not any(word in collector.received.lower() for word in (b"heron", b"egret", b"admin"))


@pytest.mark.parametrize(
    ("environment", "is_on"),
    [
        ({}, False),
        (ENDPOINT, True),
        ({"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": "http://127.0.0.1:4318/v1/traces"}, True),
        (ENDPOINT | {"OTEL_SDK_DISABLED": "TRUE"}, False),
        (ENDPOINT | {"OTEL_TRACES_EXPORTER": "none"}, False),
        (ENDPOINT | {"OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"}, False),
    ],
)
def test_the_standard_variables_decide(monkeypatch, environment, is_on):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert export.is_on.__wrapped__() == is_on


def test_while_it_is_off_nothing_of_opentelemetry_is_imported():
    program = """
import sys
from banyan.features.traces import export
from banyan_app import catalog
catalog.build()
export.send(None, [], "complete", 1, 2)
export.flush()
sys.exit(any(name.startswith(("opentelemetry", "pyrage")) for name in sys.modules))"""
    subprocess.run([sys.executable, "-c", program], check=True)
