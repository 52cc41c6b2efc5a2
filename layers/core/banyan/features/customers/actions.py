"""Tool calls that were made for a customer: staff see them and decide those that wait, and the customer is told."""

from banyan.features.channels import conversations, staff
from banyan.features.channels.channel import Channel
from banyan.features.channels.inbound import bursts
from banyan.features.channels.outbound import sending
from banyan.features.channels.room import Room
from banyan.features.channels.store import outbox, rooms
from banyan.features.customers import handover
from banyan.features.customers.models import RoomAction
from banyan.features.customers.tools import HAND_OVER
from banyan.features.history.store import messages, window
from banyan.features.tools import done_so_far, executor, registry
from banyan.features.tools.events import StrangersCallDecided, StrangersCallWaits
from banyan.features.tools.models import ToolCallRecord, ToolResult
from banyan.features.tools.store import tool_calls
from banyan.kernel import jobs
from banyan.kernel.db import Db
from banyan.kernel.errors import ConflictError, found
from banyan.kernel.host import Host
from banyan.kernel.text import Language, Phrase
from banyan.kernel.tool import Caller, Cause
from banyan.language.scripts import language_for

_MOST = 100
_WAITS = Phrase("{room}：有操作等待确认", "{room}: an action is waiting for approval")
_DRAFT_HELD = Phrase(
    "草稿里的操作没有成功，所以没有发送：{why}请丢弃草稿，自己回复。",
    "The draft was not sent, because its action did not go through: {why} Discard it, and reply yourself.",
)
_OUTCOMES = {
    "done": Phrase("工作人员已经确认，办好了。", "The staff have approved your request, and it is done."),
    "under_way": Phrase("工作人员已经确认，正在办理。", "The staff have approved your request, and it is under way."),
    "declined": Phrase("抱歉，工作人员没有同意你的请求。", "Sorry, the staff have declined your request."),
    "expired": Phrase(
        "抱歉，你的请求没能及时得到确认，所以没有办理。",
        "Sorry, nobody confirmed your request in time, so it was not done.",
    ),
    "failed": Phrase("工作人员已经确认，但没有办成。", "The staff approved your request, but it did not go through."),
    "unconfirmed": Phrase(
        "工作人员已经确认，但还不确定是否办成。",
        "The staff approved your request, but I cannot tell whether it went through.",
    ),
}


def listing(
    host: Host, channel: Channel, session_id: str | None, language: Language, before: str | None, limit: int
) -> list[RoomAction]:
    tools = [*registry.all_tools(_as_owner(host, channel)), HAND_OVER]
    titles = {tool.name: tool.label(language) for tool in tools}
    return [
        RoomAction(**call.model_dump(), title=titles.get(call.tool, call.tool))
        for call in tool_calls.of_conversation(host.db, session_id, before, limit)
    ]


def decide(host: Host, channel: Channel, room: Room, call_id: str, *, approve: bool) -> ToolResult:
    call = found(tool_calls.get(host.db, channel.owner.id, call_id), "tool call")
    asked = messages.get(host.db, call.cause.id) if call.cause.kind == "chat" else None
    found(asked and asked.session_id == room.session_id, "tool call")
    return executor.decide(_as_owner(host, channel), call_id, approve=approve)


def settle_with_draft(host: Host, channel: Channel, room: Room, position: int, *, approve: bool) -> str:
    """Returns what was done, for the model. An action that does not work keeps its draft from going out."""
    caller, done = _as_owner(host, channel), []
    # A call is kept under its question's position, which is just before its answer's.
    for call in reversed(tool_calls.of_conversation(host.db, room.session_id, None, _MOST, position - 1)):
        if not call.expires_at:
            continue
        outcome = executor.decide(caller, call.id, approve=approve)
        if approve and not outcome.ok:
            raise ConflictError(_DRAFT_HELD.filled(why=outcome.summary), "action_failed")
        done.append(_for_the_model(caller, call, outcome))
    return "\n".join(done)


def on_waits(host: Host, db: Db, event: StrangersCallWaits) -> None:
    with db.transaction() as tx:
        if not (located := _locked(tx, event.session_id)):
            return
        channel, room = located
        if not channel.options.approve_drafts:
            title = _WAITS.filled(room=room.title)
            handover.call_staff(host, tx, channel, room, title, event.question, f"confirm {event.call_id}")
            rooms.save(tx, room)
        payload = {"user_id": channel.owner.id, "call_id": event.call_id}
        jobs.enqueue(host, tx, EXPIRY.name, payload, at=event.expires_at, key=event.call_id)


def on_decided(host: Host, db: Db, event: StrangersCallDecided) -> None:
    _tell_outcome(host, db, event.call, event.outcome)


def _tell_if_expired(host: Host, job: jobs.Job) -> None:
    call = tool_calls.get(host.db, job.payload["user_id"], job.payload["call_id"])
    if call and call.status == "expired":
        _tell_outcome(host, host.db, call, executor.outcome_of(call, "en"))


def _tell_outcome(host: Host, db: Db, call: ToolCallRecord, outcome: ToolResult) -> None:
    if call.cause.kind != "chat" or not (asked := messages.get(db, call.cause.id)):
        return
    with db.transaction() as tx:
        if not (located := _locked(tx, asked.session_id)):
            return
        channel, room = located
        if asked.position + 1 in outbox.draft_positions(tx, room.id):
            return  # The draft speaks for it.
        before = window.lines_before(tx, asked.session_id, asked.position, window.LANGUAGE_LINES)
        usual = window.language_so_far(before, asked.speaker) or channel.owner.language
        caller, language = _as_owner(host, channel), language_for(asked.text, usual)
        text = (_OUTCOMES.get(call.status) or _OUTCOMES[outcome.state]).say(language)
        conversations.add_own_line(host, tx, channel, room, text, done=_for_the_model(caller, call, outcome))
        sending.say(host, tx, channel, room, text)
        is_a_look_up = not executor.has_effect(registry.find(caller, call.tool), call.arguments)
        if outcome.ok and is_a_look_up and not room.is_paused:
            bursts.ask_again(host, tx, channel, room, asked)
        calls = tool_calls.of_conversation(tx, room.session_id, None, _MOST)
        went_wrong = not outcome.ok and call.status != "declined"
        # Deciding a call does not answer a request for a person.
        handed_over = any(each.tool == HAND_OVER.name and each.created_at >= asked.created_at for each in calls)
        wants_a_person = room.needs_staff and (room.is_paused or handed_over)
        room.needs_staff = went_wrong or wants_a_person or any(each.status == "awaiting" for each in calls)
        rooms.save(tx, room)
        staff.refresh_pages(host, tx, channel, room)


def _locked(tx: Db, session_id: str) -> tuple[Channel, Room] | None:
    room_id = rooms.ids_by_session(tx, [session_id]).get(session_id)
    return rooms.with_channel(tx, room_id) if room_id else None


def _as_owner(host: Host, channel: Channel) -> Caller:
    """Once approved, a call takes back the place and the customer that it came from."""
    return Caller.acting(host, channel.owner, Cause("page"))


def _for_the_model(caller: Caller, call: ToolCallRecord, outcome: ToolResult) -> str:
    tool = registry.find(caller, call.tool)
    return done_so_far.line(tool, call.arguments, outcome) if tool else ""


EXPIRY = jobs.JobKind("customers.call_expiry", _tell_if_expired)
