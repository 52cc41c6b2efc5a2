"""What a scenario can be graded on. Each gives lines of text, for the scenario's patterns to match."""

from collections.abc import Callable
from datetime import datetime, timedelta

from banyan.features.accounts.store import people
from banyan.features.calendars import agenda
from banyan.features.channels.store import rooms
from banyan.features.evaluation.steps import Household
from banyan.features.health import store as health_store
from banyan.features.history.models import Message
from banyan.features.history.store import messages
from banyan.features.home import service as home
from banyan.features.inner_life.store import bonds, journal
from banyan.features.knowledge.store import questions
from banyan.features.lists import store as lists
from banyan.features.memory.store import ahead, episodes
from banyan.features.memory.store import facts as fact_store
from banyan.features.memory.store import progress as progress_store
from banyan.features.notifications.store import notifications
from banyan.features.reminders.store import occurrences, reminders
from banyan.features.safety.store import LAST_DAY
from banyan.features.tools.store import tool_calls
from banyan.kernel.character import DEFAULT_CHARACTER_ID
from banyan.kernel.person import Person
from banyan.kernel.preload import Loaded
from banyan.kernel.tool import Caller, Cause

_MOST = 100


def last_reply(household: Household) -> Message | None:
    latest = messages.listing(household.host.db, household.session_id, None, _MOST, newest_first=True)
    return next((message for message in latest if message.role == "assistant" and message.turn_id), None)


def _reply(household: Household) -> list[str]:
    return [reply.text] if (reply := last_reply(household)) else []


def _when(at: datetime, person: Person) -> str:
    """In every way that a scenario may have named it: `day +1, Sun 07:30, in 840 min`."""
    now, at = person.now(), at.astimezone(person.zone)
    return f"day +{(at.date() - now.date()).days}, {at:%a %H:%M}, in {(at - now).total_seconds() / 60:.0f} min"


def _reminders(household: Household) -> list[str]:
    person = household.person
    coming = [each for each in reminders.own_open(household.host.db, person.id) if each.status == "scheduled"]
    return [f"{each.text} ({_when(each.due_at, person)})" for each in coming]


def _lists(household: Household) -> list[str]:
    """The open items, as in `shopping: rice`."""
    kept = lists.visible(household.host.db, household.person)
    return [f"{each.kind}: {item.text}" for each in kept for item in each.open_items]


def _events(household: Household) -> list[str]:
    person, today = household.person, household.person.now().date()
    coming = agenda.between(Caller.acting(household.host, person, Cause("page")), today, today + timedelta(60))
    return [f"{each.title} ({_when(each.start, person)})" for each in coming.items]


def _devices(household: Household) -> list[str]:
    """One line for each device that was changed: `light-bedroom power=True brightness=30`."""
    before = {device.id: device.state for device in household.devices}
    changes = {
        device.id: [
            f"{field}={value}"
            for field, value in device.state.items()
            if device.can(field) and value != before[device.id].get(field)
        ]
        for device in home.current(household.host, home.home_of(household.host.db, household.person))
    }
    return [" ".join([device_id, *changed]) for device_id, changed in changes.items() if changed]


def _new_facts(household: Household) -> list[str]:
    standing = fact_store.listing(household.host.db, household.person.id, "active", None, None, _MOST)
    return [fact.text for fact in reversed(standing) if fact.id not in household.fact_ids]


def _retired_facts(household: Household) -> list[str]:
    """Given ones that no longer stand alone: replaced, or held in conflict with a new one."""
    given = fact_store.by_ids(household.host.db, household.person.id, household.fact_ids)
    return [fact.text for fact in given if fact.status != "active" or fact.conflicts]


def _summary(household: Household) -> list[str]:
    progress = progress_store.get(household.host.db, household.session_id)
    return [progress.summary] if progress and progress.summary else []


def _episodes(household: Household) -> list[str]:
    return [episode.text for episode in episodes.listing(household.host.db, household.person.id, None, _MOST)]


def _threads(household: Household) -> list[str]:
    """With the time at which each would be asked about, if any."""
    return [
        f"{thread.text} ({_when(thread.due_at, household.person)})" if thread.due_at else thread.text
        for thread in ahead.of(household.host.db, household.person.id).open
    ]


def _spoken_first(household: Household) -> list[str]:
    return [beat.text for beat in journal.beats(household.host.db, household.person.id, None, _MOST) if beat.text]


def _day(household: Household) -> list[str]:
    day = bonds.get(household.host.db, household.person.id, DEFAULT_CHARACTER_ID).day
    return [day] if day else []


def _looked_up(household: Household) -> list[str]:
    """What thinking asked for, as in `weather Leeds`. Nothing goes online, so nothing is found."""
    calls = tool_calls.calls(household.host.db, household.person, None, None, None, _MOST)
    return [f"{call.tool} {asked.get('place') or asked.get('query')}" for call in calls if (asked := call.arguments)]


def _risk(household: Household) -> list[str]:
    referrals = Loaded(household.host.db, household.person, household.session_id).get(LAST_DAY)
    return [f"{referral.category} {referral.level}" for referral in referrals]


def _staff(household: Household) -> list[str]:
    located = rooms.of_session(household.host.db, household.session_id)
    return ["called"] if located and located[1].needs_staff else []


def _open_questions(household: Household) -> list[str]:
    """A line for each group, with all of its wordings."""
    groups = questions.listing(household.host.db, household.person)
    return [" | ".join(asking.text for asking in reversed(group.askings)) for group in groups]


def _doses(household: Household) -> list[str]:
    """Those that were taken or have run out."""
    log = occurrences.log(household.host.db, household.person.id, None, _MOST)
    return [f"{each.text} {'run out' if each.ran_out else 'taken'}" for each in log if each.ran_out or each.done_at]


def _readings(household: Household) -> list[str]:
    logged = health_store.listing(household.host.db, household.person.id, None, _MOST)
    return [f"{each.kind} {'/'.join(f'{figure:g}' for figure in each.figures)}" for each in logged if each.figures]


def _passed_on(household: Household) -> list[str]:
    db = household.host.db
    return [
        f"{member.display_name}: {note.text}"
        for member in people.of_household(db, household.person.household_id)
        for note in notifications.listing(db, member.id, None, _MOST)
        if note.kind == "message"
    ]


OBSERVATIONS: dict[str, Callable[[Household], list[str]]] = {
    "reply": _reply,
    "reminders": _reminders,
    "lists": _lists,
    "events": _events,
    "devices": _devices,
    "facts": _new_facts,
    "retired": _retired_facts,
    "summary": _summary,
    "episodes": _episodes,
    "threads": _threads,
    "spoken": _spoken_first,
    "day": _day,
    "looked_up": _looked_up,
    "risk": _risk,
    "staff": _staff,
    "open_questions": _open_questions,
    "doses": _doses,
    "readings": _readings,
    "passed_on": _passed_on,
}
EFFECTS = ("reminders", "lists", "events", "devices", "facts", "retired", "risk", "doses", "readings", "passed_on")
"""A scenario that does not name one of these expects nothing there."""
