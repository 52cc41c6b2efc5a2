"""One real object of each kind that a route can name. Each property is called what the routes call its id."""

from dataclasses import dataclass
from functools import cached_property

from banyan.features.accounts import sign_ins
from banyan.features.accounts.store import people
from banyan.features.channels.inbound import receiving
from banyan.features.channels.platforms.updates import Arrival, Line, Place
from banyan.features.channels.store.channels import get as get_channel
from banyan.features.history.store import messages
from banyan.features.home.models import Satellite
from banyan.features.home.service import home_of
from banyan.features.home.store import homes
from banyan.features.notifications import contacts
from banyan.features.safety import store as safety
from banyan.kernel import clock
from banyan.kernel.ids import new_id
from tests.support.client import Client
from tests.support.pictures import picture
from tests.support.still import Still

LAMP = {"tool": "iot_control", "arguments": {"device": "light-bedroom", "field": "brightness", "value": 20}}
RULE = {"name": "Rule", "trigger": {"type": "webhook"}, "actions": [{"notify": "Hello"}]}
SKILL = {"name": "Refunds", "instructions": "Ask for the order number.", "trigger": {"keywords": ["refund"]}}
WORKFLOW = {"name": "Flow", "steps": [{"id": "end", "kind": "output", "value": "done"}]}
CHANNEL = {"kind": "onebot", "name": "Desk", "bot_name": "Fern"}


@dataclass
class Site:
    """The API on loopback, on a host where no job runs by itself and no program can be started."""

    url: str
    still: Still

    def client(self, **fields):
        person = self.still.person(password=None, **fields)
        return Client(self.url, sign_ins.start(self.still.host, person.id, "test", "test").model_dump())


def _posted(path, **body):
    def post(self):
        named = body | ({"name": f"n{new_id()[-8:]}"} if "name" in body else {})
        return self.client.post(self.filled(path), **named)["id"]

    return cached_property(post)


def _uploaded(path, name, content):
    return cached_property(lambda self: self.client.call("POST", path, files={"file": (name, content())})["id"])


def _any_picture():
    return picture(f"#{new_id()[-6:]}")


class Belongings:
    """Made on first use: through the API where that needs nothing outside, and otherwise as a row."""

    def __init__(self, site, client):
        self.site, self.client, self.db = site, client, site.still.host.db
        self.household_id = client.household_id

    def __getitem__(self, name):
        assert hasattr(type(self), name) or name in vars(self), f"Say in Belongings how a `{name}` is made."
        return getattr(self, name)

    def filled(self, path):
        return path.format_map(self)

    invitation_id = _posted("/household/invitations")
    session_id = _posted("/sessions")
    list_id = _posted("/lists", name="")
    event_id = _posted("/calendars/events", title="Tea", when="tomorrow at 4pm")
    base_id = _posted("/knowledge/bases", name="")
    document_id = _posted("/knowledge/notes", title="Hours", text="We open at nine.")
    table_id = _posted("/tables", name="", columns=[{"name": "item"}])
    row_id = _posted("/tables/{table_id}/rows", values={"item": "tea"})
    device_id = _posted("/devices", name="", type="light")
    reminder_id = _posted("/reminders", text="Tea", when="in 2 hours")
    reading_id = _posted("/health/readings", kind="pulse", values=[70])
    memory_id = _posted("/memory", text="I keep bees.")
    skill_id = _posted("/skills", **SKILL)
    automation_id = _posted("/automations", **WORKFLOW)
    run_id = _posted("/automations/{automation_id}/runs")
    plan_id = _posted("/plans", text="I sell flowers.")
    fact_id = _posted("/customers/{customer_id}/facts", text="Likes tulips.")
    token_id = _posted("/me/api-tokens", name="")
    file_id = _uploaded("/files", "a.png", _any_picture)
    picture_id = _uploaded("/pictures", "a.png", _any_picture)
    sticker_id = _uploaded("/stickers", "a.png", _any_picture)
    import_id = _uploaded("/memory/imports", "a.json", lambda: b'[{"role": "user", "content": "I keep bees."}]')
    story_id = _posted("/sessions", mode="story")
    entry_id = _posted("/stories/library", kind="lorebook", name="")
    player_id = _posted("/stories/library", kind="player", name="")
    preset_id = _posted("/stories/library", kind="preset", name="")
    number = 1

    @cached_property
    def item_id(self):
        return self.client.post(f"/lists/{self.list_id}/items", texts=["tea"])["items"][0]["id"]

    @cached_property
    def calendar_id(self):
        return self.client.post("/calendars/events", title="Walk", when="tomorrow")["calendar_id"]

    @cached_property
    def user_id(self):
        """A member who shares their readings with the client."""
        member = self.site.still.person(password=None, household_id=self.household_id, role="member")
        safety.set_consent(
            self.db, member.id, contacts.for_member(self.db, member.id, self.person).id, "readings", True
        )
        return member.id

    @cached_property
    def request_id(self):
        return self._row(
            "care_requests", "created_at", user_id=self.client.id, contact_id=self.contact_id, kind="doses"
        )

    @cached_property
    def proposal_id(self):
        self.client.post(path := f"/family/members/{self.user_id}/requests", background=["Keeps bees"])
        return self.client.items(path)[-1]["id"]

    member_id = subject_id = property(lambda self: self.user_id)

    @cached_property
    def contact_id(self):
        return self.client.post("/contacts", name=f"n{new_id()[-8:]}", member_id=self.user_id)["id"]

    @cached_property
    def persona_id(self):
        made = self.client.post("/personas", definition={"name": "Fern"})["id"]
        self.client.upload(f"/personas/{made}/portrait", "a.png", picture())
        return made

    @cached_property
    def sprite_id(self):
        self.client.upload(path := f"/personas/{self.persona_id}/sprites", "joy.png", picture())
        return self.client.items(path)[0]["id"]

    @cached_property
    def group_id(self):
        members = [{"character_id": self.persona_id}]
        return self.client.post("/stories/library", kind="group", name="Crew", members=members)["id"]

    @cached_property
    def story_message_id(self):
        return messages.append(self.db, self.client.id, self.story_id, "assistant", "Who knocks?")

    @cached_property
    def tavern_import_id(self):
        finished = {"file_id": new_id(), "name": "st.zip", "status": "done"}
        return self._row("story_imports", "created_at", user_id=self.client.id, **finished)

    alternative_id = property(lambda self: self.message_id)
    lorebook_id = property(lambda self: self.entry_id)

    @cached_property
    def channel_id(self):
        """With the person's own account paired on it, and their relative's."""
        made = self.client.post("/channels", **CHANNEL)
        customer_id = self._row("customers", set_id=made["customer_set_id"], name="Me")
        account = {"channel_id": made["id"], "key": "1", "customer_id": customer_id, "user_id": self.client.id}
        self._insert("channel_accounts", account)
        self._insert("channel_accounts", account | {"key": "2", "user_id": self.user_id})
        return made["id"]

    @cached_property
    def sign_in_id(self):
        mine = {"user_id": self.client.id, "refresh_hash": new_id(), "device": "phone", "idle_limit": "1 day"}
        return self._row("sign_ins", "created_at used_at", **mine)

    @cached_property
    def trace_id(self):
        self.site.still.say(self.person, "Hello", self.session_id)
        return self.client.items("/traces")[0]["id"]

    @cached_property
    def message_id(self):
        return self.db.value("SELECT id FROM messages WHERE turn_id = %(id)s AND role = 'assistant'", id=self.trace_id)

    @cached_property
    def question_id(self):
        row = {"message_id": self.message_id, "base_id": self.base_id, "text": "When?"}
        self._insert("knowledge_questions", row | {"asked_at": clock.now()})
        return self.message_id

    @cached_property
    def call_id(self):
        call = LAMP | {"cause": {"kind": "page"}, "origin": {}, "status": "declined"}
        return self._row("tool_calls", "created_at", household_id=self.household_id, user_id=self.client.id, **call)

    @cached_property
    def notification_id(self):
        note = {"kind": "push", "title": "Tea", "text": "Tea", "link": "", "urgent": False, "meta": {}}
        return self._row("notifications", "created_at", user_id=self.client.id, **note)

    @cached_property
    def target_id(self):
        target = {"kind": "apprise", "label": "Mail", "service": "mail", "sealed": "", "fingerprint": new_id()}
        return self._row("notification_targets", "created_at", user_id=self.client.id, **target)

    @cached_property
    def transcription_id(self):
        return self._row("transcriptions", "created_at", user_id=self.client.id, file_id=self.file_id, language="en")

    @cached_property
    def thread_id(self):
        return self.client.post("/memory", text="I mean to mend the gate", kind="plan")["id"]

    @cached_property
    def note_id(self):
        note = {"character_id": self.persona_id, "kind": "reflection", "text": "Hm"}
        return self._row("inner_life_notes", "created_at", user_id=self.client.id, decision="pending", **note)

    @cached_property
    def occurrence_id(self):
        mine = {"reminder_id": self.reminder_id, "user_id": self.client.id, "status": "delivered"}
        return self._row("reminder_occurrences", "due_at fired_at", **mine)

    @cached_property
    def batch_id(self):
        span = {"first_position": 1, "last_position": 1, "reason": "failed"}
        return self._row("memory_set_aside", "at", session_id=self.session_id, **span)

    @cached_property
    def satellite_id(self):
        key = f"assist_satellite.n{new_id()[-8:]}"
        home_of(self.db, self.person)
        homes.save_satellites(self.db, self.household_id, [Satellite(id=key, name="Puck")])
        return key

    @cached_property
    def pass_id(self):
        return self._row("memory_passes", "at", user_id=self.client.id)

    @cached_property
    def server_id(self):
        server = {"name": f"n{new_id()[-8:]}", "transport": "http", "place": "", "sealed_endpoint": "", "tools": "[]"}
        return self._row("mcp_servers", "listed_at", household_id=self.household_id, **server)

    @cached_property
    def customer_set_id(self):
        return get_channel(self.db, self.channel_id).customer_set_id

    @cached_property
    def customer_id(self):
        return self._row("customers", set_id=self.customer_set_id, name="Ann")

    @cached_property
    def other_id(self):
        return self._row("customers", set_id=self.customer_set_id, name="Bo")

    @cached_property
    def room_id(self):
        line = Line(id=new_id(), account="7", text="Hello")
        arrival = Arrival(place=Place(key="7", type="group"), lines=[line])
        receiving.receive(self.site.still.host, get_channel(self.db, self.channel_id), [arrival])
        return self.db.value("SELECT id FROM rooms WHERE channel_id = %(id)s", id=self.channel_id)

    @cached_property
    def draft_id(self):
        origin = {"id": "1", "account": "7", "name": "Ann", "text": "Hello"}
        draft = {"kind": "text", "text": "Hello", "state": "draft", "draft_position": 1, "origin": origin}
        return self._row("channel_outbox", "created_at", channel_id=self.channel_id, room_id=self.room_id, **draft)

    @cached_property
    def action_id(self):
        session_id = self.db.value("SELECT session_id FROM rooms WHERE id = %(id)s", id=self.room_id)
        asked = self.db.value("SELECT id FROM messages WHERE session_id = %(id)s", id=session_id)
        call = LAMP | {"cause": {"kind": "chat", "id": asked}, "origin": {}, "status": "declined"}
        return self._row("tool_calls", "created_at", household_id=self.household_id, user_id=self.client.id, **call)

    @cached_property
    def slang_id(self):
        return self._row("room_slang", room_id=self.room_id, kind="slang", term="brb", meaning="back soon")

    @property
    def person(self):
        return people.get(self.db, self.client.id)

    def _row(self, table, times="", /, **columns):
        self._insert(table, row := {"id": new_id(), **dict.fromkeys(times.split(), clock.now()), **columns})
        return row["id"]

    def _insert(self, table, row):
        values = ", ".join(f"%({name})s" for name in row)
        self.db.run(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({values})", **row)
