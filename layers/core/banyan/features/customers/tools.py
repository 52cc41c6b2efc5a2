"""The model's way to call staff. Only a customer's turn has it."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from banyan.features.channels import staff
from banyan.features.channels.context import among_strangers, in_a_group
from banyan.features.channels.store import channels, rooms
from banyan.features.characters.service import prepared_for
from banyan.features.customers import handover, hours
from banyan.features.knowledge import questions
from banyan.kernel.errors import found
from banyan.kernel.guide import Calls, Filled, Guide
from banyan.kernel.text import Phrase, storable
from banyan.kernel.tool import Caller, Tool
from banyan.kernel.turn import Turn
from banyan.language.asking import asks_for_a_fact

_REASON_CHARACTERS = 300
_NEEDS_STAFF = Phrase("{room}：需要人工处理", "{room}: a person is needed")


class HandOver(BaseModel):
    reason: str = Field("", description="For the staff")


def of_turn(caller: Caller) -> Sequence[Tool[Any]]:
    return [HAND_OVER] if caller.turn and among_strangers(caller.turn) else []


def _hand_over(caller: Caller, asked: HandOver) -> dict[str, str]:
    """The companion goes on answering other questions until a member of staff speaks."""
    host, turn = caller.host, found(caller.turn, "conversation")
    channel = found(channels.get(host.db, caller.channel), "channel")
    with host.db.transaction() as tx:
        # A trial has no room.
        if room := rooms.get(tx, turn.message_meta["room_id"]):
            title, reason = _NEEDS_STAFF.filled(room=room.title), storable(asked.reason)[:_REASON_CHARACTERS]
            handover.call_staff(host, tx, channel, room, title, reason, f"hand over {turn.message_id}")
            rooms.save(tx, room)
            staff.refresh_pages(host, tx, channel, room)
    turn.meta[handover.META] = True
    questions.leave_open(turn)
    return {"summary": hours.what_to_expect(channel).say(caller.language)}


def _passing_on(_: Turn, said: str, __: Filled) -> Calls:
    return [{"reason": said}]


def _complaint(turn: Turn, said: str, _: bool) -> Calls:
    """A small model says that it cannot help, and nobody hears of it. Anger before a companion is only a grumble."""
    from banyan.features.customers.wording import demands_redress

    if in_a_group(turn):
        return None
    is_angry = turn.assessment.emotion.label == "anger" and not asks_for_a_fact(said)
    is_at_us = is_angry and not prepared_for(turn.host, turn.person, turn.character.id).definition.companion
    return _passing_on(turn, said, {}) if is_at_us or demands_redress(said) else None


HAND_OVER = Tool(
    "hand_over",
    Phrase(
        "请工作人员来处理。",
        "Call the staff, for a complaint, a refund or what you cannot answer. Never promise a person without it.",
    ),
    HandOver,
    _hand_over,
    effect="send",
    for_customers=True,
    never_asks=True,
    repeatable=True,
    deeds=("message",),
    title=Phrase("转人工", "Call the staff"),
)
GUIDE = Guide(HAND_OVER.name, calls=_passing_on, recognises=_complaint, at_hand=0)
