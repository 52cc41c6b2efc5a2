"""A database that sleeps when nobody talks, and takes a while to wake."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from banyan.kernel import clock, db, jobs
from banyan.kernel.downloads import EXPIRE
from tests.infra.samples import body_of, http_event, sample
from tests.support.client import eventually


def run_until(cloud, time_machine, end, waiting):
    """Deliver each wake-up at its time. Returns those times; what comes after `end` stays in `waiting`."""
    times = []
    while True:
        waiting += cloud.take_wake_ups()
        waiting.sort(key=lambda wake_up: wake_up[0])
        if not waiting or waiting[0][0] > end:
            return times
        when, event = waiting.pop(0)
        time_machine.move_to(max(when, clock.now()), tick=False)
        cloud.run("jobs", event)
        cloud.deliver()
        times.append(when)
        assert len(times) < 50, "the wake-ups never end"


def test_loading_the_page_wakes_it_and_says_so(cloud, aurora):
    cloud.set_up()
    aurora.pause()
    before = aurora.attempts
    answer = cloud.run("http", http_event("GET", "/me", token=cloud.token))
    assert (answer["statusCode"], body_of(answer)["error"]["code"]) == (503, "waking")
    assert aurora.attempts == before + 1
    aurora.awake.set()
    assert cloud.api("GET", "/me")["username"] == "owner"


def test_a_message_is_held_while_it_wakes_and_the_person_is_told(cloud, aurora):
    tab = cloud.open_tab()
    aurora.pause()
    with ThreadPoolExecutor() as elsewhere:
        sending = elsewhere.submit(tab.say, "are you there?")
        try:
            eventually(lambda: tab.frames)
            assert [(frame["type"], frame.get("kind")) for frame in tab.frames] == [("notice", "waking")]
        finally:
            aurora.awake.set()
        sending.result()
    cloud.deliver()
    assert tab.texts() == ["are you there?", "Mm-hm."]
    assert not tab.of("error")


@pytest.mark.parametrize(
    ("issuing", "method", "path"),
    [("/me/api-tokens", "GET", "/models"), ("/home/bridge", "POST", "/home/bridge/ticket")],
)
def test_a_satellites_or_a_bridges_call_is_held_while_it_wakes(cloud, aurora, issuing, method, path):
    cloud.set_up()
    event = http_event(method, path, token=cloud.api("POST", issuing, name="Home")["token"])
    aurora.pause()
    before = aurora.attempts
    with ThreadPoolExecutor() as elsewhere:
        calling = elsewhere.submit(cloud.run, "http", event)
        try:
            eventually(lambda: aurora.attempts > before + 1)
        finally:
            aurora.awake.set()
        assert calling.result()["statusCode"] == 200


def test_one_that_never_wakes_is_reported_as_down(cloud, aurora, monkeypatch):
    monkeypatch.setattr(db, "_LONGEST_WAKING_S", 0)
    aurora.close()
    with pytest.raises(Exception, match="database_down"):
        cloud.run("jobs", {})


def test_a_frozen_functions_connection_is_closed_by_the_server_and_replaced(cloud, aurora, monkeypatch):
    database = cloud.host("turn").db
    monkeypatch.setattr(db, "IDLE_S", 0.2)
    first = database.value("SELECT pg_backend_pid()")
    eventually(lambda: not aurora.open)
    assert database.value("SELECT pg_backend_pid()") != first


def test_a_connection_from_before_a_long_freeze_is_not_trusted(cloud, time_machine):
    database = cloud.host("turn").db
    first = database.value("SELECT pg_backend_pid()")
    assert database.value("SELECT pg_backend_pid()") == first
    time_machine.move_to(clock.now() + timedelta(seconds=db.IDLE_S))
    assert database.value("SELECT pg_backend_pid()") != first


def test_an_idle_day_costs_no_model_call_and_no_wake_up_but_the_daily_one(cloud, aurora, model, time_machine):
    tab, waiting = cloud.open_tab(), []
    tab.say("good night")
    cloud.deliver()
    run_until(cloud, time_machine, clock.now() + timedelta(hours=3), waiting)
    time_machine.move_to(clock.now() + timedelta(hours=3), tick=False)
    model.reset()

    attempts, daily = aurora.attempts, clock.now() + timedelta(hours=12)
    tab.send(type="ping")
    assert (tab.frames[-1]["type"], aurora.attempts) == ("pong", attempts)
    waiting.append((daily, sample("jobs-daily")))
    assert run_until(cloud, time_machine, clock.now() + timedelta(days=1), waiting) == [daily]
    assert (model.requests, model.embedded) == ([], [])


def test_the_work_after_a_message_is_done_before_the_database_would_have_paused(cloud, time_machine):
    tab, began = cloud.open_tab(), clock.now()
    tab.say("My cat Dumpling turned three today")
    cloud.deliver()
    assert max(run_until(cloud, time_machine, began + timedelta(hours=1), [])) - began < timedelta(minutes=5)


def test_an_open_chat_tab_in_a_home_with_devices_lets_the_database_pause(cloud, aurora, time_machine):
    """What such a tab sends is in tests/e2e/test_idle.py."""
    tab, waiting = cloud.open_tab(), []
    # Sensors that drift, and a look at the Home page, must start nothing that lasts.
    for path in ("/home/demo", "/devices/watch"):
        cloud.api("POST", path)
    for path in ("/devices", "/home/link"):
        cloud.api("GET", path)
    run_until(cloud, time_machine, clock.now() + timedelta(minutes=1), waiting)
    aurora.pause()
    attempts = aurora.attempts
    for _ in range(20):
        time_machine.move_to(clock.now() + timedelta(minutes=5), tick=False)
        tab.send(type="ping")
        assert run_until(cloud, time_machine, clock.now(), waiting) == []
    assert (len(tab.of("pong")), aurora.attempts) == (20, attempts)


def test_the_daily_run_calls_the_functions_that_would_otherwise_go_inactive(cloud, aurora, templates):
    (daily,) = templates.properties("Scheduler::Schedule")
    cloud.run("jobs", json.loads(daily["Target"]["Input"]))
    called = {call.resource.rpartition("-")[2] for call in cloud.services.calls if call.action.startswith("lambda:")}
    assert called == {"sandbox", "voice"}
    attempts = aurora.attempts
    cloud.deliver()
    assert aurora.attempts == attempts


def test_a_distant_job_runs_to_the_second_after_an_early_call_that_wakes_the_database(cloud, time_machine):
    time_machine.move_to(clock.now().replace(microsecond=0), tick=False)
    host, due = cloud.host("jobs"), clock.now() + timedelta(hours=8, seconds=7)
    host.blobs.put("users/u/old", b"", "text/plain")
    jobs.enqueue(host, host.db, EXPIRE.name, {"key": "users/u/old"}, at=due)
    early, exact = run_until(cloud, time_machine, due + timedelta(days=1), [])
    assert timedelta(seconds=60) <= due - early <= timedelta(seconds=121)
    assert (exact, host.blobs.size("users/u/old")) == (due, None)


def test_spare_wake_ups_do_not_multiply(cloud):
    host = cloud.host("http")
    jobs.enqueue(host, host.db, EXPIRE.name, {"key": "k"}, at=clock.now() + timedelta(minutes=3))
    cloud.take_wake_ups()
    for _ in range(5):
        cloud.run("jobs", {})
    assert len(cloud.take_wake_ups()) == 1
