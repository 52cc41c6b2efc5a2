"""How late reminders arrive at a socket, one at a time and 10,000 in a minute, and what reading a sentence costs.

python -m tests.benchmarks.reminders [--count 10000] [--push]
"""

import argparse
import json
import os
import statistics
import tempfile
import threading
import time
import timeit
from collections import Counter
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import psutil
from websockets import ConnectionClosed

from banyan.features.reminders import schedule
from banyan.features.reminders.commands import understand
from banyan.kernel.allowed_hosts import ALLOWED_HOSTS, AllowedHosts
from banyan.kernel.db import Database
from banyan_app.local.postgres import embedded_postgres
from banyan_app.local.settings import LocalSettings
from tests.support.process import Server
from tests.website import website

PEOPLE = 20
SENTENCES = {
    "ordinary talk": ["I had a long day at work and the train was late again", "今天加班到很晚，回家路上还下雨了"],
    "a reminder": ["remind me on Sunday at 4pm to pack 3 shirts", "下周四晚上七点提醒我订车票"],
}


def reading():
    now = datetime.now(UTC)
    for name, texts in SENTENCES.items():
        for text in texts:
            timer = timeit.Timer(partial(understand, text, now, "CN"), timer=time.process_time)
            print(f"{name}: {min(timer.repeat(5, 200)) / 200 * 1000:.3f} ms of CPU for {text!r}")


def listen(chat, arrivals):
    with suppress(ConnectionClosed):
        for frame in chat.socket:
            if (event := json.loads(frame))["type"] == "notification":
                arrivals.append((event["meta"]["reminder_id"], time.time()))


def report(name, dues, arrivals):
    deadline = max(dues.values()) + 120
    while len(arrivals) < len(dues) and time.time() < deadline:
        time.sleep(0.2)
    time.sleep(2)
    late = sorted(at - dues[key] for key, at in arrivals)
    twice = sum(count > 1 for count in Counter(key for key, _ in arrivals).values())
    print(
        f"{name}: {len(dict(arrivals))} of {len(dues)} arrived, {twice} twice; late by {statistics.median(late):.3f} s "
        f"(median), {late[-1]:.3f} s "
        f"(most); last {max(at for _, at in arrivals) - min(dues.values()):.1f} s after the first due"
    )
    arrivals.clear()


def one_at_a_time(person):
    made = [person.post("/reminders", text="tea", when=f"in {2 + step} seconds") for step in range(10)]
    return {each["id"]: datetime.fromisoformat(each["due_at"]).timestamp() for each in made}


def many(db, people, count, spread_s):
    """Written straight to the database, since a person may have only 1,000."""
    first = datetime.now(UTC) + timedelta(seconds=5)
    rows = db.rows(
        """WITH made AS (
               INSERT INTO reminders (id, user_id, kind, text, due_at, status, actions, manner, updated_at)
               SELECT gen_random_uuid(), (%(people)s::uuid[])[1 + mod(n, %(size)s)], 'reminder', 'task ' || n,
                      %(first)s + make_interval(secs => n * %(spread)s / %(count)s), 'scheduled', '[]', '{text}', now()
               FROM generate_series(0, %(count)s - 1) n RETURNING id, due_at),
           woken AS (INSERT INTO jobs (id, kind, payload, run_at)
                     SELECT gen_random_uuid(), %(job)s, '{}', due_at FROM made GROUP BY due_at)
           SELECT * FROM made""",
        people=[each.id for each in people],
        size=len(people),
        first=first,
        spread=spread_s,
        count=count,
        job=schedule.JOB,
    )
    # Any job that runs has the server look for its next.
    people[0].post(
        "/automation/rules", name="wake", trigger={"type": "offset", "seconds": 1}, actions=[{"tool": "iot_query"}]
    )
    return {row["id"]: row["due_at"].timestamp() for row in rows}


def measure(server, db, receiver, options):
    admin, arrivals = server.admin(), []
    people = [admin.new_person() for _ in range(PEOPLE)]
    if options.push:
        ALLOWED_HOSTS.save(db, AllowedHosts(hosts=[receiver.host]))
        receiver.page("/", "{}")
    for person in people:
        threading.Thread(target=listen, args=(person.chat(), arrivals), daemon=True).start()
        if options.push:
            person.post("/notifications/targets", label="receiver", url=f"json://{receiver.host}/")
    report("one at a time", one_at_a_time(people[0]), arrivals)
    process = psutil.Process(server.process.pid)
    for name, spread_s in (("in the same second", 0), ("spread over 59 s", 59)):
        receiver.requests.clear()
        before = sum(process.cpu_times()[:2])
        dues = many(db, people, options.count, spread_s)
        report(name, dues, arrivals)
        while options.push and len(receiver.requests) < len(dues) and time.time() < min(dues.values()) + 600:
            time.sleep(0.2)
        if options.push:
            print(f"  {len(receiver.requests)} at the receiver within {time.time() - min(dues.values()):.0f} s")
        cpu = sum(process.cpu_times()[:2]) - before
        print(
            f"  server CPU {cpu:.1f} s, {process.memory_info().rss >> 20} MB; load {os.getloadavg()[0]:.1f}", flush=True
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--push", action="store_true", help="also send each to a receiver on loopback, through Apprise")
    options = parser.parse_args()
    reading()
    with (
        tempfile.TemporaryDirectory() as folder,
        embedded_postgres(LocalSettings(data_dir=Path(folder) / "database")) as url,
        Server(Path(folder), database_url=url) as server,
        closing(Database(url)) as db,
        website() as receiver,
    ):
        measure(server, db, receiver, options)


if __name__ == "__main__":
    main()
