"""A week on the channels, in figures. It is worked out when asked for, so what was forgotten is not in it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, time, timedelta
from statistics import median

from banyan.features.accounts.store import people
from banyan.features.channels.room import Room
from banyan.features.channels.store import channels, rooms
from banyan.features.customers import store
from banyan.features.customers.models import AskedQuestion, Lead, WeeklyReport
from banyan.features.notifications.models import Note
from banyan.features.notifications.outbox import notify
from banyan.features.tables.guessing import bare
from banyan.features.tables.proof import SHARED_DIGITS
from banyan.features.tables.tools import INSERT, QUERY
from banyan.features.tools import repeats
from banyan.features.tools.models import ToolCallRecord
from banyan.features.tools.store import tool_calls
from banyan.kernel import clock
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Cause
from banyan.language import asking
from banyan.language.contacts import contacts_in

_LINES_READ, _WORDINGS_COMPARED, _TOP_QUESTIONS, _MOST_LEADS = 20_000, 1000, 10, 200
_Calls = Sequence[tuple[str, ToolCallRecord]]
_TITLE = Phrase("上周的客户周报", "Last week with your customers")
_SUMMARY = Phrase(
    "{conversations} 个会话，{share:.0%} 没有用到人工；请求人工 {waits} 次；{leads} 条线索。",
    "Conversations: {conversations}, {share:.0%} without staff. Calls for staff: {waits}. Leads: {leads}.",
)


def of_week(host: Host, person: Person, weeks_ago: int) -> WeeklyReport:
    db, today = host.db, person.now().date()
    monday = today - timedelta(days=today.weekday(), weeks=weeks_ago)
    since, until = (datetime.combine(monday + timedelta(days), time(), person.zone) for days in (0, 7))
    active = rooms.of_strangers(db, [channel.id for channel in channels.open_to(db, person)], since)
    room_of = {room.session_id: room for room in active if room.session_id}
    has_staff = store.speakers_between(db, room_of, since, until)
    waits = rooms.waits(db, [room.id for room in active], since, until)
    called = {wait.room_id for wait in waits}
    seconds = [((wait.ended_at or clock.now()) - wait.began_at).total_seconds() for wait in waits]
    # What a group's members say to each other is neither a question for the shop nor a lead.
    private = [session_id for session_id in has_staff if not room_of[session_id].is_group]
    said = store.said_between(db, private, since, until, _LINES_READ)
    calls = tool_calls.made_between(db, private, since, until, _LINES_READ)
    return WeeklyReport(
        first_day=monday,
        last_day=monday + timedelta(6),
        conversations=len(has_staff),
        without_staff=sum(not (spoke or room_of[each].id in called) for each, spoke in has_staff.items()),
        waits=len(waits),
        still_waiting=sum(wait.ended_at is None for wait in waits),
        median_wait_s=median(seconds) if seconds else None,
        longest_wait_s=max(seconds, default=None),
        top_questions=_top_questions(text for _, text in set(said)),
        leads=_leads(room_of, said, calls, _with_a_row(Caller.acting(host, person, Cause("page")), calls))[
            :_MOST_LEADS
        ],
    )


def _top_questions(texts: Iterable[str]) -> list[AskedQuestion]:
    """Each is shown in its commonest wording."""
    from banyan.features.customers.wording import asks_for_a_person

    groups: list[tuple[set[str], AskedQuestion]] = []
    for text, times in Counter(sorted(filter(asking.asks_for_a_fact, texts))).most_common(_WORDINGS_COMPARED):
        if asks_for_a_person(text):
            continue
        own = asking.keywords(text)
        if same := next((question for theirs, question in groups if asking.are_alike(own, theirs)), None):
            same.times += times
        else:
            groups.append((own, AskedQuestion(text=text, times=times)))
    return sorted((question for _, question in groups), key=lambda each: -each.times)[:_TOP_QUESTIONS]


def _with_a_row(caller: Caller, calls: _Calls) -> set[str]:
    """The conversations in which one was added, directly or by a workflow."""
    worked = [(session_id, call) for session_id, call in calls if call.status == "ok"]
    samples = {call.tool: call for _, call in reversed(worked)}
    adding = {tool for tool, call in samples.items() if (added := repeats.addition_by(caller, call)) and added.tables}
    return {session_id for session_id, call in worked if call.tool in adding or call.tool == INSERT.name}


def _leads(room_of: Mapping[str, Room], said: Sequence[tuple[str, str]], calls: _Calls, added: set[str]) -> list[Lead]:
    """A number that was given to look an order up is no lead."""
    contacts: dict[str, list[str]] = defaultdict(list)
    looked_up: dict[str, str] = defaultdict(str)
    for session_id, call in calls:
        looked_up[session_id] += bare(str(call.arguments)) if call.tool == QUERY.name else ""
    for session_id, text in said:
        contacts[session_id] += contacts_in(text)
    leads = []
    for session_id, given in contacts.items():
        room, added_a_row = room_of[session_id], session_id in added
        if added_a_row or any(bare(each)[-SHARED_DIGITS:] not in looked_up[session_id] for each in given):
            leads.append(Lead(room_id=room.id, name=room.title, contacts=sorted(set(given)), added_a_row=added_a_row))
    return leads


def send_last_weeks(host: Host) -> None:
    """To owners, on Monday, or on Tuesday if Monday was missed. A week with no conversation is not reported."""
    for household_id in {channel.owner.household_id for channel in channels.switched_on(host.db)}:
        for person in people.of_household(host.db, household_id):
            if person.role == "owner" and person.now().weekday() <= 1:
                _send(host, person, of_week(host, person, 1))


def _send(host: Host, owner: Person, week: WeeklyReport) -> None:
    if week.conversations:
        figures = {"conversations": week.conversations, "waits": week.waits, "leads": len(week.leads)}
        text = _SUMMARY.say(owner.language, **figures, share=week.without_staff / week.conversations)
        title, key = _TITLE.say(owner.language), f"weekly report {week.first_day}"
        notify(host, host.db, Note(owner, "channel", text, title, "/inbox#report", key=key))
