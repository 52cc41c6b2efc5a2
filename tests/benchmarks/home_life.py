"""What a household gathers beside its conversations. Each figure is for the usual size."""

import json
from datetime import timedelta
from itertools import islice, product

from banyan.features.accounts import sign_ins
from banyan.features.customers.widget import frames
from banyan.features.customers.widget.tickets import Visitor
from banyan.features.history.store import messages
from banyan.features.knowledge.store import questions
from banyan.kernel import clock
from banyan.kernel.ids import new_id
from tests.benchmarks.prose import CHINESE, ENGLISH, prose
from tests.calendars.samples import ics
from tests.customers.test_site import SITE
from tests.support.client import Client

LIST_ITEMS, EVENTS, PEOPLE, DAYS_OF_CARE, ROOMS, STORIES = 100, 500, 20, 90, 50, 10
_ITEMS_A_LIST, _LINES_A_STORY = 100, 100
_NAMES = ["Ada", *map("".join, product("BDFGHKLMNPRSTV", ("a", "e", "i", "o"), ("na", "ra", "lo", "mi")))]


def add(site, admin, scale):
    """Returns the ids of the fullest objects."""
    _lists(admin, scale)
    _calendar(admin, scale)
    _people(admin, scale)
    _care(site, admin, scale)
    ids = {"user_id": _parent(site, admin, scale), "story_id": _stories(site, admin, scale)}
    return ids | _shop(site, admin, scale)


def _lists(person, scale):
    for number in range(LIST_ITEMS * scale // _ITEMS_A_LIST):
        made = person.post("/lists", name=f"Trip {number}" if number else "Shopping list", shared=True)
        person.post(f"/lists/{made['id']}/items", texts=[prose(ENGLISH, 2) for _ in range(_ITEMS_A_LIST)])


def _calendar(person, scale):
    """Over the year on either side of today. One event in fifty is weekly."""
    count, first = EVENTS * scale, clock.now() - timedelta(365)
    events = [
        f"UID:{n}|SUMMARY:{prose(ENGLISH, 3)}|DTSTART:{first + timedelta(730 * n / count):%Y%m%dT%H0000Z}|DURATION:PT1H"
        + ("" if n % 50 else "|RRULE:FREQ=WEEKLY")
        for n in range(count)
    ]
    person.upload("/calendars/import", "work.ics", ics(*events).encode()).raise_for_status()


def _people(person, scale):
    for name in islice(_NAMES, PEOPLE * scale):
        for text in (f"My friend {name} lives by the {prose(ENGLISH, 2)}", f"{name} keeps {prose(ENGLISH, 4)}"):
            person.post("/memory", text=text)


def _care(site, person, scale):
    """Three doses and two readings a day."""
    db, days = site.still.host.db, DAYS_OF_CARE * scale
    past = "generate_series(1, %(days)s) day, LATERAL (SELECT now() - day * interval '1 day' AS at) past"
    for hour in (8, 13, 20):
        dose = person.post("/reminders", text=f"Take the pills of {hour}", when=f"every day at {hour:02}:00")
        db.run(
            f"""INSERT INTO reminder_occurrences (id, reminder_id, user_id, due_at, fired_at, done_at, status)
                SELECT gen_random_uuid(), %(dose)s, %(id)s, at, at, at, 'done' FROM {past}""",
            dose=dose["id"],
            id=person.id,
            days=days,
        )
    for kind, figures, unit in (("blood_pressure", "120 + mod(day, 30), 80", "mmHg"), ("pulse", "70", "bpm")):
        db.run(
            f"""INSERT INTO health_readings (id, user_id, kind, figures, unit, text, at)
                SELECT gen_random_uuid(), %(id)s, '{kind}', ARRAY[{figures}], '{unit}', '', at FROM {past}""",
            id=person.id,
            days=days,
        )


def _parent(site, admin, scale):
    """With as many doses and readings, which she shares."""
    user_id = admin.post("/family/relatives", display_name="Mum")["id"]
    mother = Client(site.url, sign_ins.start(site.still.host, user_id, "tablet", "test").model_dump())
    admin.post(f"/family/members/{user_id}/requests", share=["doses", "readings"])
    while asked := mother.items("/family/requests"):
        mother.put(f"/family/requests/{asked[0]['id']}", agreed=True)
    _care(site, mother, scale)
    return user_id


def _stories(site, person, scale):
    for number in range(STORIES * scale):
        person.post("/stories/library", kind="player", name=f"Player {number}")
        story_id = person.post("/sessions", mode="story", title=prose(ENGLISH, 3))["id"]
        with site.still.host.db.transaction() as tx:
            for line in range(_LINES_A_STORY):
                messages.append(tx, person.id, story_id, ("user", "assistant")[line % 2], prose(ENGLISH, 40))
    return story_id


def _shop(site, owner, scale):
    """Each visitor has left two lines, and one of them is a question that nobody has answered."""
    host, options = site.still.host, {"kind": "web", "name": "Site", "bot_name": "Fern", "origins": [SITE]}
    channel = owner.post("/channels", **options, strategies={"private": "silent"}, learns=False)
    for number, words in product(range(ROOMS * scale), (CHINESE, ENGLISH)):
        visitor = Visitor(channel["id"], "1", f"{number:032}", SITE, "127.0.0.1", "en")
        frames.handle(host, visitor, "page", json.dumps({"type": "say", "id": new_id(), "text": prose(words, 8)}))
    base_id = owner.items("/knowledge/bases")[0]["id"]
    asked = host.db.rows("SELECT DISTINCT ON (session_id) m.id FROM messages m JOIN rooms USING (session_id)")
    for line in asked:
        questions.add(host.db, line["id"], base_id, None, None, questions.Meaning())
    owner.put(f"/channels/{channel['id']}", **options)
    return {"channel_id": channel["id"], "room_id": owner.items("/rooms")[0]["id"]}
