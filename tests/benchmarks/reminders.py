"""How late reminders arrive at a socket and at an outside address, alone and in thousands."""

import json
import tempfile
import threading
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from websockets import ConnectionClosed

from banyan.features.reminders import schedule
from banyan.kernel.db import Database
from banyan_app.local.postgres import embedded_postgres
from banyan_app.local.settings import LocalSettings
from tests.benchmarks.figures import Figure, ms, p95, timed
from tests.benchmarks.household import serving
from tests.support.client import eventually
from tests.support.website import website

PEOPLE = 20
CROWDS = (1000, 10_000)


def figures():
    with (
        tempfile.TemporaryDirectory() as folder,
        embedded_postgres(LocalSettings(data_dir=Path(folder))) as url,
        serving(database_url=url) as (server, _),
        closing(Database(url)) as db,
        website() as receiver,
    ):
        admin, arrivals = server.admin(), []
        people = [admin.new_person() for _ in range(PEOPLE)]
        for person in people:
            threading.Thread(target=_listen, args=(person.chat(), arrivals), daemon=True).start()
        yield Figure("A reminder's lateness at an open page, the worst of 5", ms(_alone(people[0], arrivals)))
        lasts = [_crowd(db, people, count, arrivals) for count in CROWDS]
        yield Figure("The last of 1,000 and 10,000 reminders due at once reaches its page", *lasts)

        admin.put("/admin/allowed-hosts", hosts=[receiver.host])
        receiver.page("/", "{}")
        for person in people:
            person.post("/notifications/targets", label="Receiver", url=f"json://{receiver.host}/")
        lasts = [_crowd(db, people, count, receiver.requests) for count in CROWDS]
        yield Figure("The same, each also sent to an outside address on loopback", *lasts)
        yield from _reading(admin)


def _listen(chat, arrivals):
    with suppress(ConnectionClosed):
        for frame in chat.socket:
            if (event := json.loads(frame))["type"] == "notification":
                arrivals.append((event["meta"]["reminder_id"], time.time()))


def _alone(person, arrivals):
    made = [person.post("/reminders", text="tea", when=f"in {2 + step} seconds") for step in range(5)]
    dues = {each["id"]: datetime.fromisoformat(each["due_at"]).timestamp() for each in made}
    eventually(lambda: len(arrivals) == len(dues))
    return max(at - dues[reminder_id] for reminder_id, at in arrivals)


def _crowd(db, people, count, arrivals):
    """Written straight to the database, since setting so many would take longer than ringing them."""
    arrivals.clear()
    due = datetime.now(UTC) + timedelta(seconds=2)
    db.run(
        """WITH woken AS (INSERT INTO jobs (id, kind, payload, run_at)
                          VALUES (gen_random_uuid(), %(job)s, '{}', %(due)s))
           INSERT INTO reminders (id, user_id, kind, text, due_at, status, manner, updated_at)
           SELECT gen_random_uuid(), (%(people)s::uuid[])[1 + mod(n, %(size)s)], 'reminder', 'task ' || n, %(due)s,
                  'scheduled', '{text}', now() FROM generate_series(1, %(count)s) n""",
        people=[each.id for each in people],
        size=len(people),
        due=due,
        count=count,
        job=schedule.JOB,
    )
    # This has the server wake at that moment.
    people[0].post("/reminders", text="wake", due_at=due.isoformat())
    eventually(lambda: len(arrivals) > count, 170, pause_s=0.1)
    took = time.time() - due.timestamp()
    time.sleep(1)
    distinct = {getattr(each, "body", None) or each[0] for each in arrivals}
    assert len(arrivals) == len(distinct) == count + 1, "each must arrive once"
    return f"{took:.1f} s"


def _reading(person):
    listed, fed, path = [], [], person.post("/reminders/feed")["path"].removeprefix("/api/v1")
    for numbers in (range(100), range(100, 1000)):
        for number in numbers:
            person.post("/reminders", text=f"task {number}", when="every Monday at 8am")
        listed.append(ms(p95([timed(person.get, "/reminders", shelf="open") for _ in range(20)])))
        fed.append(ms(min(timed(person.request, "GET", path) for _ in range(2))))
    yield Figure("Listing reminders, p95, among 100 and 1,000", *listed)
    yield Figure("The calendar feed of 100 and 1,000 weekly reminders", *fed)
