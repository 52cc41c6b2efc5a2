"""Takes in what was said on a channel: once, safety first, then commands, then the gate."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from banyan.features.channels import conversations, staff
from banyan.features.channels.channel import Channel
from banyan.features.channels.events import AboutToAnswer, FriendAccepted, MessageHeard, WroteAgain
from banyan.features.channels.inbound import bursts, commands, gate, media, quotes, screens
from banyan.features.channels.inbound.incoming import Incoming
from banyan.features.channels.outbound import notes, placeholders, sending
from banyan.features.channels.platforms.registry import platform_of
from banyan.features.channels.platforms.updates import Arrival, FriendAdded, Line, Origin
from banyan.features.channels.room import Room
from banyan.features.channels.store import lines, rooms, speakers
from banyan.kernel import clock
from banyan.kernel.db import Transaction
from banyan.kernel.events import publish
from banyan.kernel.host import Host
from banyan.kernel.text import Phrase

_ORIGIN_CHARACTERS = 200
_LATE = timedelta(minutes=30)
_WITH_STAFF = gate.Decision("drop", "with_staff")
_ONLY_NOW = Phrase(
    "抱歉，我刚才不在线，现在才看到你 {age}前发的消息。如果还需要，请再告诉我一声。",
    "Sorry, I was offline, and have only now seen what you sent {age} ago. Tell me if you still need it.",
)


def receive(host: Host, channel: Channel, updates: Iterable[Arrival | FriendAdded]) -> None:
    for update in updates:
        with host.db.transaction() as tx:
            if isinstance(update, Arrival):
                placeholders.watch(host, tx, channel, update)
            if not channel.is_on:
                continue
            room, is_new = rooms.enter(tx, channel.id, update.place)
            intake = _Intake(host, tx, channel, room)
            if isinstance(update, FriendAdded):
                intake.welcome(update.id)
            else:
                intake.take(update)
            rooms.save(tx, room)
            staff.refresh_pages(host, tx, channel, room)
        if is_new and room.is_group:
            platform_of(host, channel.kind).ask_for_history(host, channel, room)


@dataclass(frozen=True)
class _Intake:
    host: Host
    tx: Transaction
    channel: Channel
    room: Room

    def welcome(self, event_id: str) -> None:
        if lines.is_first(self.tx, self.channel.id, f"{self.room.key} friend {event_id}"):
            publish(self.host, self.tx, FriendAccepted(*self._where, speaker=self.room.title))

    def take(self, arrival: Arrival) -> None:
        history, new = self._unseen(arrival)
        for line in history:
            if incoming := self._hear(line):
                incoming.keep()
        for line in new:
            if incoming := self._hear(line):
                self._open_window(line)
                reason = self.room.last_reason = self._respond(incoming)
                if self.room.user_id and reason not in ("crisis", "perceiving") and not line.is_event:
                    notes.catch_up(self.host, self.tx, self.channel, self.room, self.room.user_id)

    def _open_window(self, line: Line) -> None:
        room, now = self.room, clock.now()
        if line.is_event:
            return
        room.note_heard(min(line.sent_at or now, now))
        if line.window_token:
            room.sealed_window_token = self.host.keys.seal(line.window_token)

    def _unseen(self, arrival: Arrival) -> tuple[Sequence[Line], Sequence[Line]]:
        """What is only to be known, and what may be answered."""
        shown, before = arrival.lines, self.room.last_window
        if arrival.form == "history":
            return shown, []
        if arrival.form == "new" or not shown:
            return [], shown
        self.room.last_window = screens.fingerprints(shown)
        if before is None:
            return shown[:-1], shown[-1:]
        return [], shown[screens.first_new(before, self.room.last_window) :]

    def _hear(self, line: Line) -> Incoming | None:
        channel, room = self.channel, self.room
        if line.own or not line.text or (channel.account_id and line.account == channel.account_id):
            return None
        # A line with media comes twice: as it was sent, and then in words.
        key = f"{room.key} {line.id} media" if line.media else f"{room.key} {line.id}"
        if line.id and not lines.is_first(self.tx, channel.id, key):
            return None
        has_ids = platform_of(self.host, channel.kind).has_account_ids
        speaker = speakers.of_line(self.tx, channel, line, by_name=not has_ids)
        if speaker.blocked:
            room.last_reason = "blocked"
            return None
        room.belong_to(speaker.paired)
        if room.is_group and has_ids:
            speaker = replace(speaker, name=quotes.unique_name(self.tx, room, speaker.customer_id, speaker.name))
        line = quotes.resolved(self.tx, channel, room, line)
        token = self.host.keys.seal(line.reply_token) if line.reply_token else ""
        text = line.text[:_ORIGIN_CHARACTERS]
        origin = Origin(
            id=line.id, account=line.account, name=speaker.name, text=text, sealed_token=token, spoken=line.spoken
        )
        return Incoming(self.host, self.tx, channel, room, speaker, line, origin)

    def _respond(self, incoming: Incoming) -> str:
        """Returns the reason for what was done."""
        if incoming.reading.risk.is_urgent:
            bursts.add(incoming, at_once=True)
            return "crisis"
        if incoming.line.media and media.is_wanted(incoming, bursts.is_open(incoming)):
            media.queue(incoming)
            return "perceiving"
        sent_at = incoming.line.sent_at
        if sent_at and clock.now() - sent_at > _LATE and not commands.pairing_code(incoming):
            self._take_late(incoming, sent_at)
            return "late"
        if (answer := commands.run(incoming)) is not None:
            sending.say(self.host, self.tx, self.channel, self.room, answer, incoming.origin)
            commands.keep(incoming)
            conversations.add_notice(self.tx, self.channel, self.room, answer)
            return "command"
        if not self.room.user_id:
            publish(self.host, self.tx, MessageHeard(*self._where, incoming.speaker.name, incoming.line.text))
        if incoming.is_for_us and (self.room.is_paused or self.room.needs_staff):
            publish(self.host, self.tx, WroteAgain(self.channel.owner.household_id, incoming))
        decision = self._decide(incoming)
        if decision.verdict == "drop":
            incoming.keep()
            return decision.reason
        if not self.room.user_id:
            publish(self.host, self.tx, asked := AboutToAnswer(self.channel.owner.household_id, incoming))
            if asked.dealt_with:
                return asked.dealt_with[0]
        bursts.add(incoming, optional=decision.verdict == "deliberate")
        return decision.reason

    def _take_late(self, incoming: Incoming, sent_at: datetime) -> None:
        """What was asked for long ago may no longer be wanted, so it is kept, and the speaker is asked."""
        incoming.keep()
        if not (incoming.may_answer and incoming.is_for_us):
            return
        room = self.room
        room.needs_staff = not room.user_id
        # One apology serves for all that was sent before it.
        if all(replied < sent_at.timestamp() for replied in room.manners.replies):
            room.manners.replied(clock.now().timestamp())
            text = _ONLY_NOW.say(incoming.language, age=_roughly(clock.now() - sent_at))
            conversations.add_own_line(self.host, self.tx, self.channel, room, text)
            sending.say(self.host, self.tx, self.channel, room, text, incoming.origin.quoting(True))

    def _decide(self, incoming: Incoming) -> gate.Decision:
        if self.room.is_paused:
            return _WITH_STAFF
        decision = gate.decide(incoming.line, incoming.setting, self.room.manners, clock.now().timestamp())
        if decision.verdict != "force" and decision.reason != "too_many_pokes" and bursts.is_open(incoming):
            decision = gate.Decision("deliberate", "same_burst")
        return decision

    @property
    def _where(self) -> tuple[str, str, str, str, str]:
        """The fields with which a `RoomEvent` begins."""
        owner = self.channel.owner
        return owner.household_id, owner.id, self.channel.options.name, self.room.title, self.room.id


def _roughly(age: timedelta) -> Phrase:
    hours, minutes = round(age / timedelta(hours=1)), age // timedelta(minutes=1)
    return Phrase(f"{hours} 小时", f"{hours} hours") if hours > 1 else Phrase(f"{minutes} 分钟", f"{minutes} minutes")
