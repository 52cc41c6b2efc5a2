import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from types import SimpleNamespace

import pytest
import time_machine

from banyan.features.notifications import contacts, dispatch, outbox, scripts, targets
from banyan.features.notifications.models import NewContact, Note, OutsideNotification, QuietHours
from banyan.features.notifications.store import deliveries, notifications, settings
from banyan.kernel import job_queue, job_runner
from banyan.kernel.db import WakingError
from banyan.kernel.text import Phrase
from tests.channels.peers import HttpPlatform

NIGHT = datetime(2025, 3, 4, 4, tzinfo=UTC)  # 23:00 in New York


@pytest.fixture
def clock():
    with time_machine.travel(NIGHT, tick=False) as traveller:
        yield traveller


@pytest.fixture
def reachable(still, clock, receiver, allow):
    person = still.person()
    allow(still.host, receiver.host)
    targets.add_service(still.host, still.host.db, person.id, "Hook", f"json://{receiver.host}/")
    return person


def send(still, person, **fields):
    return outbox.notify(still.host, still.host.db, Note(person, "test", "The kettle is on", **fields))


def test_a_failing_receiver_is_tried_until_it_takes_the_message(still, clock, reachable, receiver):
    receiver.page("/", status=500)
    sent = send(still, reachable)
    still.run()
    (delivery,) = notifications.get(still.host.db, reachable.id, sent).deliveries
    assert (delivery.status, delivery.attempts, delivery.next_at) == ("pending", 1, NIGHT + timedelta(seconds=10))
    receiver.page("/", "{}")
    for _ in range(2):
        clock.shift(11)
        still.run()
    assert notifications.outcome(still.host.db, sent) == "delivered"
    assert [json.loads(each.body)["message"] for each in receiver.requests] == ["The kettle is on"] * 2


def test_a_batch_that_keeps_failing_does_not_take_the_backlog_with_it(still, clock, reachable, receiver, monkeypatch):
    receiver.page("/", "{}")
    sent, begin = [send(still, reachable) for _ in range(3)], deliveries.begin_attempts

    def fail_at_the_first(db, job_id, most):
        assert notifications.outcome(db, sent[0]) != "pending"
        return begin(db, job_id, most)

    monkeypatch.setattr(dispatch, "_BATCH", 2)
    monkeypatch.setattr(deliveries, "begin_attempts", fail_at_the_first)
    for _ in range(dispatch.SEND.max_attempts):
        still.run()
        clock.shift(86400)
    assert [notifications.outcome(still.host.db, each) for each in sent] == ["failed", "failed", "delivered"]


def test_retries_end_in_a_visible_failure(still, clock, reachable, receiver):
    receiver.page("/", status=503)
    sent = send(still, reachable)
    for wait in (0, *dispatch.RETRY_AFTER_S, 86400):
        clock.shift(wait)
        still.run()
    notification = notifications.get(still.host.db, reachable.id, sent)
    assert (notification.outcome, len(receiver.requests)) == ("failed", 7)
    assert "refused" in notification.deliveries[0].error


def test_a_sender_that_died_is_replaced_by_one_that_warns_of_a_repeat(still, clock, reachable, receiver):
    sent = send(still, reachable)
    deliveries.begin_attempts(still.host.db, job_queue.lease_due(still.host).id, 1)
    still.run()
    assert not receiver.requests
    clock.shift(91)
    still.run()
    assert "may be a repeat" in json.loads(receiver.requests[0].body)["message"]
    assert notifications.outcome(still.host.db, sent) == "delivered"


def test_workers_side_by_side_send_each_once(still, reachable, receiver):
    for _ in range(12):
        send(still, reachable)
    workers = [threading.Thread(target=job_runner.run_due, args=(still.host,)) for _ in range(3)]
    [worker.start() for worker in workers]
    [worker.join() for worker in workers]
    assert len(receiver.requests) == 12


@contextmanager
def hanging_service(still, allow, person):
    """Gives a semaphore that counts the calls which have reached it. They are answered when the block ends."""
    arrived, release = threading.Semaphore(0), threading.Event()
    peer = HttpPlatform(lambda *_: (arrived.release(), release.wait(20), (200, {}))[-1])
    allow(still.host, peer.host)
    targets.add_service(still.host, still.host.db, person.id, "Slow", f"json://{peer.host}/")
    with ThreadPoolExecutor(2) as workers:
        try:
            yield arrived, workers
        finally:
            release.set()
    peer.server.shutdown()
    peer.server.server_close()


def test_receivers_that_hang_are_waited_for_together_and_hold_up_no_emergency(still, reachable, allow):
    with hanging_service(still, allow, other := still.person()) as (arrived, workers):
        for _ in range(2):
            for _ in range(3):
                send(still, other)
            workers.submit(job_runner.run_due, still.host)
            assert all(arrived.acquire(timeout=20) for _ in range(3))
        assert dispatch.deliver_now(still.host, send(still, reachable, emergency=True), 20) == "delivered"


def test_a_retry_that_a_fast_clock_put_far_off_is_brought_back(still, clock, reachable, receiver):
    receiver.page("/", status=500)
    sent = send(still, reachable)
    still.run()
    clock.shift(-86400)
    receiver.page("/", "{}")
    dispatch.undo_fast_clock(still.host)
    still.run()
    assert notifications.outcome(still.host.db, sent) == "delivered"


def test_a_key_is_sent_once_and_a_rollback_not_at_all(still, reachable, receiver):
    still.connect(reachable)
    assert send(still, reachable, key="a") == send(still, reachable, key="a")

    def give_up():
        with still.host.db.transaction() as tx:
            outbox.notify(still.host, tx, Note(reachable, "test", "never"))
            raise RuntimeError

    with pytest.raises(RuntimeError):
        give_up()
    still.run()
    assert len(receiver.requests) == len(still.ports.events) == 1


def test_quiet_hours_hold_all_but_the_urgent(still, clock, reachable, receiver):
    settings.set_quiet_hours(still.host.db, reachable.id, QuietHours(start=time(22), end=time(7)))
    held, urgent = send(still, reachable), send(still, reachable, urgent=True)
    clock.shift(8 * 3600 - 1)
    still.run()
    assert [notifications.outcome(still.host.db, each) for each in (held, urgent)] == ["pending", "delivered"]
    clock.shift(1)
    still.run()
    assert notifications.outcome(still.host.db, held) == "delivered"


def test_the_sender_learns_whether_a_contact_was_reached(still, receiver, allow):
    host, parent = still.host, still.person()
    child = still.person(household_id=parent.household_id)
    allow(host, receiver.host)

    def tell(**contact):
        added = contacts.add(host, parent, NewContact(name="Kim", **contact))
        return dispatch.deliver_now(
            host, contacts.tell(host, host.db, added, Note(parent, "care", "Call", urgent=True))
        )

    assert tell(url=f"json://{receiver.host}/") == "delivered"
    assert tell(url=f"json://{receiver.host}/missing") == "pending"
    assert tell(member_id=child.id) == "unseen"
    still.connect(child)
    assert tell(member_id=child.id) == "delivered"
    assert notifications.unread(host.db, parent.id) == 0


def test_a_scripts_push_is_queued_while_the_database_wakes(still):
    def waking(*_, **__):
        raise WakingError(Phrase("连不上。", "It is out of reach."))

    person, asleep = still.person(), replace(still.host, db=SimpleNamespace(row=waking))
    token = scripts.issue_token(still.host, person.id)
    first, _ = (scripts.push(asleep, token, OutsideNotification(text=text), None) for text in ("Leak", "Late"))
    early, late = (json.loads(json.dumps(payload))["pushed"] for _, payload in still.ports.invoked)
    for _ in range(2):
        scripts.take(still.host, early)
    settings.set_token_id(still.host.db, person.id, None)
    scripts.take(still.host, late)
    assert [(each.id, each.text) for each in notifications.listing(still.host.db, person.id, None, 9)] == [
        (first, "Leak")
    ]
