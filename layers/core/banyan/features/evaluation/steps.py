"""Sets a scenario's household up, and has the product do its real work on the scenario's lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from banyan.features.accounts import users
from banyan.features.accounts.models import NewUser
from banyan.features.calendars import changes as calendar
from banyan.features.calendars.models import NewEvent
from banyan.features.characters.service import prepared_for
from banyan.features.conversation import outside, second_look
from banyan.features.evaluation import shop
from banyan.features.evaluation.scenarios import Given
from banyan.features.evaluation.scratch import Scratch
from banyan.features.history import service as history
from banyan.features.history.portable import PortableSession
from banyan.features.history.store import messages
from banyan.features.history.transfer import import_session
from banyan.features.home import service as home
from banyan.features.home.drivers.simulated import demo_devices
from banyan.features.home.models import Device
from banyan.features.inner_life import speaking_first, thinking
from banyan.features.inner_life.store import journal, talk
from banyan.features.inner_life.when_to_speak import Intent
from banyan.features.knowledge import bases, documents, questions
from banyan.features.lists.tools import LISTS, ListRequest
from banyan.features.memory.facts import service as facts
from banyan.features.memory.learning import batches, indexing, summaries
from banyan.features.memory.models import NewFact
from banyan.features.memory.store import conversations
from banyan.features.memory.store import progress as progress_store
from banyan.features.reminders import service as reminders
from banyan.features.reminders.models import NewReminder, ReminderCare
from banyan.kernel.assessment import Assessment
from banyan.kernel.character import DEFAULT_CHARACTER_ID
from banyan.kernel.errors import found
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.person import Person
from banyan.kernel.text import Language
from banyan.kernel.tool import Caller, Cause
from banyan.kernel.turn import FinishedTurn

_COMPANION = "> "
_PEOPLE = {
    "en": {"display_name": "Sam", "timezone": "America/Chicago", "locale": "en-US"},
    "zh": {"display_name": "小林", "timezone": "Asia/Shanghai", "locale": "zh-CN"},
}


@dataclass(frozen=True)
class Household:
    """One person with one conversation, and how things stood before anything was said."""

    scratch: Scratch
    person: Person
    session_id: str
    devices: Sequence[Device]
    fact_ids: Sequence[str]

    @property
    def host(self) -> Host:
        return self.scratch.host


def set_up(scratch: Scratch, language: Language, given: Given) -> Household:
    host, db = scratch.host, scratch.host.db
    person = Person.of(
        users.create(db, NewUser.model_validate({"username": new_id(), **_PEOPLE[language]})).model_dump()
    )
    session_id = shop.set_up(host, person, given.shop) if given.shop else history.create_session(host, db, person).id
    house = home.home_of(db, person)
    devices = [
        device.model_copy(update={"state": device.state | given.devices.get(device.id, {})})
        for device in (*demo_devices(language), *given.more_devices)
    ]
    home.furnish(host, house, devices)
    fact_ids = [facts.remember(host, person, NewFact(text=text)).id for text in given.facts]
    for document in given.documents:
        documents.add_note(host, db, person, bases.get(db, person, None).id, document.title, document.text)
    caller = Caller.acting(host, person, Cause("page"))
    for name, texts in given.lists.items():
        LISTS.run(caller, ListRequest(action="add", list=name, items=texts))
    for title, when in given.events.items():
        calendar.add(caller, NewEvent(title=title, when=when))
    fact_ids += [facts.remember(host, person, NewFact(text=text, kind="plan")).id for text in given.threads]
    for days, lines in given.past.items():
        said = [{"role": "user", "text": text, "at": person.now() - timedelta(days)} for text in lines]
        import_session(host, db, person, PortableSession.model_validate({"messages": said}))
    for text in given.doses:
        dose = NewReminder(text=text, due_at=person.now(), care=ReminderCare())
        reminders.create(host, db, person, dose, session_id=session_id)
    for name in given.relatives:
        relative = {"username": new_id(), "display_name": name, "household_id": person.household_id}
        users.create(db, NewUser.model_validate(_PEOPLE[language] | relative))
    scratch.settle()
    return Household(scratch, person, session_id, devices, fact_ids)


def _write_down(household: Household, lines: Sequence[str]) -> list[str]:
    """As history, which costs no reply. Returns the messages' ids."""
    db, user_id, session_id = household.host.db, household.person.id, household.session_id
    return [
        messages.append(
            db,
            user_id,
            session_id,
            "assistant" if line.startswith(_COMPANION) else "user",
            line.removeprefix(_COMPANION),
        )
        for line in lines
    ]


def _turn(household: Household, lines: Sequence[str], assessment: Assessment | None = None) -> None:
    """The last line is answered."""
    _write_down(household, lines[:-1])
    with household.host.db.transaction() as tx:
        outside.open_turn(
            household.host, tx, household.person.id, household.session_id, lines[-1], {}, None, assessment
        )


def _customer(household: Household, lines: Sequence[str]) -> None:
    """Each line is answered."""
    for line in lines:
        shop.write(household.host, household.session_id, line)
        household.scratch.settle()


def _unanswered(household: Household, lines: Sequence[str]) -> None:
    """Each line is a question to which the documents had no answer."""
    host, person = household.host, household.person
    base_id = bases.get(host.db, person, None).id
    for message_id, text in zip(_write_down(household, lines), lines, strict=True):
        questions.queue(host, person, message_id, text, base_id, None)


def _index(household: Household, lines: Sequence[str]) -> None:
    _write_down(household, lines)
    indexing.backlog(household.host, household.person.id)
    household.scratch.settle()


def _memory(household: Household, lines: Sequence[str]) -> None:
    """Facts and episodes, as after a pause in the conversation."""
    _index(household, lines)
    batches.schedule(household.host, household.host.db, household.person.id, household.session_id)


def _summary(household: Household, lines: Sequence[str]) -> None:
    """As if these were the oldest lines of a conversation that has outgrown the prompt."""
    host, session_id = household.host, household.session_id
    _index(household, lines)
    progress = found(progress_store.get(host.db, session_id), "conversation")
    block = conversations.read(host.db, session_id, 0, len(lines))
    summaries.cover(host, progress, block, block[-1].position)


def _thinking(household: Household, lines: Sequence[str]) -> None:
    host, session_id = household.host, household.session_id
    _write_down(household, lines)
    said = talk.recent_lines(host.db, session_id, len(lines))
    thinking.think_over(host, household.person, DEFAULT_CHARACTER_ID, session_id, said)


def _speaking_first(household: Household, lines: Sequence[str]) -> None:
    """The last line is the day that has come, such as a birthday."""
    host, person, session_id = household.host, household.person, household.session_id
    _write_down(household, lines[:-1])
    intent = Intent("occasion", new_id(), person.now(), session_id, lines[-1])
    outcome, text = speaking_first.compose(host, person, prepared_for(host, person, None), intent)
    journal.add_beat(host.db, person.id, intent.key, session_id, intent.kind, outcome, text)


def _second_look(household: Household, lines: Sequence[str]) -> None:
    last = _write_down(household, lines)[-1]
    turn = FinishedTurn(new_id(), household.person.id, household.session_id, last, reply_id=new_id())
    second_look.STAGE.run(household.host, turn)


STEPS: dict[str, Callable[[Household, Sequence[str]], None]] = {
    "turn": _turn,
    "customer": _customer,
    "unanswered": _unanswered,
    "alarm": partial(_turn, assessment=Assessment()),
    "memory": _memory,
    "summary": _summary,
    "thinking": _thinking,
    "speaking_first": _speaking_first,
    "second_look": _second_look,
}
