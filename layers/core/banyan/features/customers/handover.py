"""Calling staff to a room, and handing it over to them and back."""

from collections.abc import Iterable
from datetime import timedelta
from itertools import takewhile

from banyan.features.channels import conversations, staff
from banyan.features.channels.channel import Channel
from banyan.features.channels.events import AboutToAnswer, Replied, ReplyFailed, WroteAgain
from banyan.features.channels.inbound import bursts
from banyan.features.channels.outbound import sending
from banyan.features.channels.platforms.updates import Origin
from banyan.features.channels.room import Room
from banyan.features.customers import hours, store
from banyan.features.history.store import messages, sessions, turns
from banyan.features.history.store.window import LANGUAGE_LINES, Line, language_so_far
from banyan.features.notifications.store import notifications
from banyan.kernel import clock
from banyan.kernel.db import Db, Transaction
from banyan.kernel.host import Host
from banyan.kernel.text import Phrase
from banyan.language.scripts import language_for

PAUSE = timedelta(minutes=30)
META = "staff_called"
"""In the meta of a reply whose model handed over."""

_SUMMARY_LINES, _SUMMARY_LINE_CHARACTERS = 6, 120
_OPEN_LINES = 10
_REMIND_EVERY_S = 300

_WANTS_STAFF = Phrase("{who} 请求人工", "{who} asks for a person")
_WAS_PROMISED = Phrase("{room}：已答应对方会有人来处理", "{room}: a person was promised")
_WROTE_AGAIN = Phrase("{who} 又发来了消息", "{who} has written again")
_CANNOT_ANSWER = Phrase(
    "抱歉，我现在答不上来，已经通知工作人员。", "Sorry, I cannot answer just now. I have told the staff."
)
_SORRY = Phrase("抱歉，我现在答不上来。{expect}", "Sorry, I cannot answer just now. {expect}")
_UNANSWERED = Phrase("{room}：有消息没能回答", "{room}: a message could not be answered")
_DRAFT = Phrase("{room}：有草稿待审核", "{room}: a draft is waiting for approval")


def call_staff(
    host: Host, db: Db, channel: Channel, room: Room, title: Phrase, reason: str = "", key: str | None = None
) -> None:
    """They are sent the scene and the latest lines. The caller saves the room."""
    room.needs_staff = True
    lines = store.latest_lines(db, room.session_id, _SUMMARY_LINES)
    said = [f"{line.speaker or channel.options.bot_name}: {line.text[:_SUMMARY_LINE_CHARACTERS]}" for line in lines]
    scene = conversation.summary if (conversation := sessions.find(db, room.session_id)) else ""
    staff.alert(host, db, channel, title, staff.link_to(room.id), "\n".join(filter(None, [reason, scene, *said])), key)


def tell(host: Host, db: Db, channel: Channel, room: Room, text: str, origin: Origin | None = None) -> None:
    conversations.add_notice(db, channel, room, text)
    sending.say(host, db, channel, room, text, origin)


def begin_if_asked_for(host: Host, db: Db, event: AboutToAnswer) -> None:
    """While nobody is on duty the companion goes on answering, since silence would help nobody."""
    # Imported late, so that only a customer's line pays for compiling the patterns.
    from banyan.features.customers.wording import asks_for_a_person

    incoming = event.incoming
    if not asks_for_a_person(incoming.words):
        return
    channel, room, name = incoming.channel, incoming.room, incoming.speaker.name
    if not hours.back_at(channel):
        bursts.abandon(db, channel, room)
        pause(db, room)
    incoming.keep()
    event.dealt_with.append("with_staff")
    if not room.needs_staff:
        who = name if room.title == name else f"{name} ({room.title})"
        call_staff(host, db, channel, room, _WANTS_STAFF.filled(who=who))
    tell(host, db, channel, room, hours.what_to_expect(channel).say(incoming.language), incoming.origin)


def pause(db: Db, room: Room) -> None:
    """The companion keeps quiet until staff hand the room back, or have themselves been quiet for a while."""
    room.paused_until = clock.now() + PAUSE
    turns.stop_matching(db, room.session_id, {})


def hand_back(host: Host, tx: Transaction, channel: Channel, room: Room) -> None:
    """What the customer last asked is answered, if nobody has answered it."""
    from banyan.features.customers.wording import asks_for_a_person

    room.paused_until = None
    latest = reversed(store.latest_lines(tx, room.session_id, _OPEN_LINES))
    unanswered = takewhile(lambda line: line.role == "user" and not line.turn_id, latest)
    question = next((line for line in unanswered if line.customer_id and not asks_for_a_person(line.text)), None)
    # In a group, the last line need not have been for us.
    if question and channel.is_on and not room.is_group and (line := messages.get(tx, question.id)):
        bursts.ask_again(host, tx, channel, room, line)


def on_wrote_again(host: Host, db: Db, event: WroteAgain) -> None:
    incoming, stretch = event.incoming, int(clock.now().timestamp()) // _REMIND_EVERY_S
    room, title = incoming.room, _WROTE_AGAIN.filled(who=incoming.speaker.name)
    room.needs_staff = True
    text, key = incoming.words[:_SUMMARY_LINE_CHARACTERS], f"channel again {room.id} {stretch}"
    staff.alert(host, db, incoming.channel, title, staff.link_to(room.id), text, key)


def on_reply_failed(host: Host, db: Db, event: ReplyFailed) -> None:
    """The customer is not told the cause."""
    channel, room = event.channel, event.room
    room.manners.replied(clock.now().timestamp())
    call_staff(host, db, channel, room, _UNANSWERED.filled(room=room.title), key=_hourly("failed", room))
    apology = _SORRY.filled(expect=hours.what_to_expect(channel)) if hours.back_at(channel) else _CANNOT_ANSWER
    latest = [] if room.is_group else store.latest_lines(db, room.session_id, LANGUAGE_LINES)
    usual = language_so_far([Line(0, each.role, None, each.text) for each in latest]) or channel.owner.language
    tell(host, db, channel, room, apology.say(language_for(event.origin.text, usual)), event.origin)


def on_replied(host: Host, db: Db, event: Replied) -> None:
    """A reply that promises a person is made true, and the customer hears when to expect them."""
    from banyan.features.customers.wording import promises_a_person

    channel, room = event.channel, event.room
    if event.is_draft:
        title = _DRAFT.filled(room=room.title)
        staff.alert(host, db, channel, title, staff.link_to(room.id), key=_hourly("draft", room))
        return
    if not (reply := messages.latest(db, str(room.session_id), "assistant", before=event.position + 1)):
        return
    expect = hours.what_to_expect(channel).say(language_for(reply.text, channel.owner.language))
    if not room.needs_staff and promises_a_person(reply.text):
        call_staff(host, db, channel, room, _WAS_PROMISED.filled(room=room.title))
        tell(host, db, channel, room, expect)
    elif META in reply.meta and hours.back_at(channel) and expect not in reply.text:
        tell(host, db, channel, room, expect)


def _hourly(topic: str, room: Room) -> str:
    return f"channel {topic} {room.id} {clock.now():%Y%m%d%H}"


def delete_alerts(db: Db, room_ids: Iterable[str]) -> None:
    """What staff were sent holds the scene and the latest lines."""
    notifications.delete_linked(db, list(map(staff.link_to, room_ids)))
