"""What Lambda and API Gateway do to a turn: repeat it, reorder it, lose it, freeze it, and drop its sockets."""

import json
import logging
import threading
import uuid
from dataclasses import replace
from datetime import timedelta

import httpx
import pytest

from banyan.kernel import clock
from banyan.kernel.feature import Feature, Stage
from banyan.kernel.logs import log
from banyan_app import runtime
from banyan_app.aws import telemetry
from tests.infra.samples import body_of, http_event, sample, socket_event

SECRET = "something private"


@pytest.fixture
def stages_run(monkeypatch):
    """Adds a feature with work in each stage. That in `home` fails, quoting something private."""
    ran, build = [], runtime.build_catalog

    def stage(name):
        def run(host, turn):
            ran.append(name)
            if name == "home":
                raise RuntimeError(SECRET)

        return Stage(name, run)

    probe = Feature("probe", stages=tuple(map(stage, ("memory", "home", "review"))))
    monkeypatch.setattr(runtime, "build_catalog", lambda: replace(build(), features=[*build().features, probe]))
    return ran


def test_the_synthesised_state_machine_survives_a_failing_branch(stages_run, cloud, account, templates):
    (machine,) = templates.resolve(templates.properties("StepFunctions::StateMachine"))
    tab = cloud.open_tab()
    tab.say("hello")
    cloud.run(*cloud.take_started()[0])
    ((_, execution),) = cloud.take_started()
    assert "hello" not in json.dumps(execution)

    def outcomes(execution):
        output = account.execute(machine, execution)
        return {branch["stage"]: branch["outcome"] for branch in output}

    assert outcomes(execution) == {"memory": "done", "home": "failed", "review": "done"}
    assert sorted(stages_run) == ["home", "home", "memory", "review"]
    left = cloud.host("stage").db.rows("SELECT id FROM jobs WHERE kind = 'stage'")
    assert left == [{"id": execution["jobs"]["home"]}]

    # An Express execution may start twice.
    again = execution | {"jobs": {"memory": execution["jobs"]["memory"]}}
    assert outcomes(again) == {"memory": "done", "home": "skipped", "review": "skipped"}
    assert len(stages_run) == 4


def test_messages_are_answered_once_and_in_order_however_their_events_arrive(cloud, model):
    model.script(text=lambda request: f"Heard {request['messages'][-1]['content'][-3:]}.")
    tab, first = cloud.open_tab(), str(uuid.uuid4())
    tab.say("one", first)
    tab.say("two")
    tab.say("one", first)
    for function, event in cloud.take_started()[::-1] * 2:
        cloud.run(function, event)
    cloud.run("jobs", sample("jobs-queue"))
    cloud.deliver()
    assert tab.texts() == ["one", "Heard one.", "two", "Heard two."]
    assert (len(model.replies), len(tab.of("final"))) == (2, 2)


def test_a_turn_whose_invocation_is_lost_is_started_by_its_wake_up(cloud, time_machine):
    tab = cloud.open_tab()
    cloud.take_wake_ups()
    tab.say("hello")
    cloud.take_started()
    when, event = max(cloud.take_wake_ups(), key=lambda wake_up: wake_up[0])
    assert when - clock.now() < timedelta(seconds=22)
    time_machine.move_to(when)
    cloud.run("jobs", event)
    cloud.deliver()
    assert tab.texts() == ["hello", "Mm-hm."]


def test_a_socket_that_left_without_a_word_is_forgotten_and_the_others_still_hear(cloud):
    tab, gone = cloud.open_tab(), cloud.open_tab()
    tab.say("hello")
    del cloud.services.sockets[gone.id]
    cloud.deliver()
    assert [final["status"] for final in tab.of("final")] == ["complete"]
    assert cloud.host("turn").db.rows("SELECT id FROM connections") == [{"id": tab.id}]
    assert cloud.run("socket", socket_event("disconnect", gone.id, gone.holder)) == {"statusCode": 200}


def test_a_turn_leaves_nothing_to_the_threads_that_lambda_will_freeze(stages_run, cloud, model, monkeypatch):
    monkeypatch.setenv("BANYAN_LLM_FALLBACK_MODEL", "fallback")
    monkeypatch.setenv("BANYAN_LLM_HEDGE_AFTER_S", "0.05")
    stuck = threading.Event()
    model.script("primary", text="x", gate=stuck)
    model.script("fallback", text="From the second.")
    tab = cloud.open_tab()
    tab.say("hello")
    cloud.run(*cloud.take_started()[0])
    assert [request["model"] for request in model.replies] == ["primary", "fallback"]
    assert tab.of("final")
    assert [function for function, _ in cloud.take_started()] == ["stages"]
    busy = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND state <> 'idle'"
    assert cloud.host("http").db.value(f"{busy} AND backend_type = 'client backend'") == 1
    assert tab.texts() == ["hello", "From the second."]


def test_more_than_lambda_can_return_comes_in_pages_or_from_the_bucket(cloud):
    tab = cloud.open_tab()
    cloud.host("http").db.run(
        """INSERT INTO messages (id, session_id, user_id, position, role, text, terms, created_at)
           SELECT gen_random_uuid(), %(session)s, %(user)s, n, 'user', repeat('"', 20000), '', now()
           FROM generate_series(1, 320) n""",
        session=tab.session_id,
        user=tab.holder["user_id"],
    )
    first, export = (
        cloud.run("http", http_event("GET", f"/sessions/{tab.session_id}/{path}", token=tab.token))
        for path in ("messages?limit=500", "export")
    )
    assert len(json.dumps(first)) < 6 * 2**20
    assert body_of(first)["next"]
    assert export["statusCode"] == 303
    assert httpx.get(export["headers"]["location"], trust_env=False).text.count('"') == 320 * 20000


@pytest.mark.parametrize(("proof", "address"), [("the edge secret", "2001:db8::1"), ("a guess", "203.0.113.7")])
def test_a_viewers_address_is_believed_only_from_cloudfront(cloud, proof, address):
    cloud.set_up()
    headers = {"cloudfront_viewer_address": "2001:db8::1:443", "x_banyan_edge": proof}
    cloud.run("http", http_event("POST", "/auth/login", {"username": "owner", "password": "wrong one"}, **headers))
    assert cloud.host("http").db.value("SELECT address FROM audit_log ORDER BY at DESC") == address


def test_logs_and_metrics_tell_what_happened_but_not_what_was_said(stages_run, cloud, model, capsys, monkeypatch):
    model.script(text="A private reply.")
    tab = cloud.open_tab()
    printer = logging.StreamHandler()
    printer.setFormatter(telemetry._logger().registered_formatter)
    monkeypatch.setattr(log, "handlers", [printer])
    tab.say("a private message")
    with pytest.raises(telemetry.HandlerError, match=r"^StageFailedError$"):
        cloud.deliver()
    printed = capsys.readouterr()
    assert "private" not in printed.out + printed.err
    logged = [json.loads(line) for line in printed.err.splitlines()]
    assert any(
        line["message"].startswith("job stage failed: RuntimeError") and line["request_id"] for line in logged
    ), logged
    (metrics,) = map(json.loads, printed.out.splitlines())
    assert metrics["_aws"]["CloudWatchMetrics"][0]["Namespace"] == "banyan"
    assert (metrics["service"], metrics["TurnsFailed"]) == ("turn", [0])
    assert metrics["FirstText"][0] > 0
