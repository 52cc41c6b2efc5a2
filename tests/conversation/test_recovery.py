import threading
import time
from datetime import timedelta
from unittest.mock import patch

import pytest
import time_machine

from banyan.features.conversation.live import Live
from banyan.features.conversation.service import run_claimed, run_turns
from banyan.features.history.store import answering
from banyan.kernel import clock
from banyan.kernel.connection import Connection
from banyan.kernel.feature import Feature, Stage
from tests.support.client import Client, eventually
from tests.support.process import Server
from tests.support.structure import TABLES, written_by


def replies(still):
    return [row["text"] for row in still.host.db.rows("SELECT text FROM messages WHERE role = 'assistant'")]


def later(seconds):
    return time_machine.travel(clock.now() + timedelta(seconds=seconds))


def test_a_lost_invocation_is_made_good_by_the_job(still):
    still.send(still.person(), "Is anyone there")
    still.ports.invoked.clear()
    still.run()
    assert replies(still) == []

    with time_machine.travel(min(still.ports.wakes)):
        still.run()
    assert replies(still) == ["Mm-hm."]


def test_a_worker_that_lost_its_lease_cannot_answer_too(still, model):
    session_id = still.send(still.person(), "Is anyone there")
    frozen = answering.claim(still.host.db, session_id)
    assert answering.claim(still.host.db, session_id) is None

    with later(30):
        still.run()
        model.script(text="Late.")
        run_claimed(still.host, frozen)
    assert replies(still) == ["Mm-hm."]
    assert sum(event["type"] == "final" for event in still.ports.events) == 1
    assert still.host.db.rows("SELECT calls FROM model_usage") == [{"calls": 1}]


def test_accepting_claiming_and_committing_are_one_statement_each(still):
    person = still.person()
    with patch.object(Connection, "ask", autospec=True, side_effect=Connection.ask) as execute:
        claim = answering.claim(still.host.db, still.send(person, "Is anyone there"))
        run_claimed(still.host, claim)

    written = [written_by(call.args[1]) & TABLES for call in execute.call_args_list]
    accepting, claiming, *renewals, committing = [tables for tables in written if "turns" in tables]
    assert accepting == {"sessions", "messages", "turns", "jobs"}
    assert all(tables == {"turns"} for tables in (claiming, *renewals))
    assert committing == {"turns", "messages", "traces", "model_usage", "jobs"}


def test_a_long_turn_keeps_its_lease(still):
    session_id = still.send(still.person(), "Is anyone there")
    live = Live(still.host, answering.claim(still.host.db, session_id))
    with later(15), patch("banyan.features.conversation.live.time") as stopwatch:
        stopwatch.monotonic.return_value = time.monotonic() + 15
        live.tick()
    with later(30):
        assert answering.claim(still.host.db, session_id) is None


def test_a_turn_that_keeps_killing_its_worker_fails_openly(still, model):
    session_id = still.send(still.person(), "Is anyone there")
    for attempt in range(4):
        with later(30 * attempt):
            assert answering.claim(still.host.db, session_id)
    with later(300):
        still.run()
    assert "you can retry" in replies(still)[0]
    assert not model.replies


def test_a_feature_that_breaks_every_commit_cannot_hold_a_conversation_for_ever(still):
    broken = still.with_feature(Feature("broken", stages=(Stage("review", print, wanted=lambda _: 1 / 0),)))
    session_id = broken.send(broken.person(), "Is anyone there")
    for attempt in range(4):
        with later(30 * attempt), pytest.raises(ZeroDivisionError):
            run_turns(broken.host, session_id)
    with later(300):
        run_turns(broken.host, session_id)
    assert "you can retry" in replies(still)[0]


def test_after_kill_9_the_message_is_answered_once(tmp_path, model):
    model.script(text="A long walk by the river.", gate=threading.Event())
    with Server(tmp_path, model.url) as server:
        chat = (admin := server.admin()).chat()
        chat.read(chat.send("Where did you go"), "delta")
        server.kill()
        model.scripts[None].gate.set()
        server.start()
        admin = Client(server.url, admin.tokens)
        eventually(lambda: admin.texts(chat.session_id) == ["Where did you go", "A long walk by the river."])
    assert server.process.returncode == 0
    assert not list(tmp_path.rglob("postmaster.pid"))
    assert "river" not in server.log.read_text()
