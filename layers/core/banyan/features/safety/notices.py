"""What the product itself tells the person. It bypasses the model and the character, so neither can leave it out."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta

from banyan.features.accounts import sockets
from banyan.features.history.store import messages, sessions
from banyan.features.safety import replies, review, store
from banyan.features.safety.events import NoticeGiven
from banyan.features.safety.store import Referral, Use
from banyan.kernel import clock
from banyan.kernel.db import Transaction
from banyan.kernel.errors import NotFoundError
from banyan.kernel.events import publish
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Language, Phrase
from banyan.kernel.turn import Turn
from banyan.language.scripts import language_for

EVERY = timedelta(hours=2)
EVERY_FOR_MINORS = timedelta(hours=1)
# A longer silence is a break, and does not count as use.
_BREAK = timedelta(minutes=30)
# Use is saved no more often than this, so that most turns write nothing.
_STEP = timedelta(minutes=5)

IS_AN_AI = Phrase(
    "你正在和 AI 对话，不是真人。它可能出错，也不是紧急求助服务。",
    "You are talking to an AI, not a person. It can be wrong, and it is not an emergency service.",
)
_TAKE_A_BREAK = Phrase(
    "提醒一下：你正在和 AI 对话，不是真人。已经聊了好一阵，起来休息一会儿吧。",
    "A reminder: you are talking to an AI, not a person. You have been here a while, so it may be time for a break.",
)


def give(turn: Turn) -> None:
    """Whatever is due with this turn."""
    # A room's speakers are not its owner, so its channel keeps the time for it.
    if turn.private:
        _remind(turn)
    if not review.was_answered(turn) and (category := turn.assessment.risk.category or review.plainly_shown(turn)):
        referral = Referral(turn.message_id, turn.session_id, category, "medium", clock.now())
        language = language_for(turn.text, turn.person.language)
        offer(turn.host, turn.person, referral, turn.loaded.get(store.LAST_DAY), language)


def offer(host: Host, person: Person, referral: Referral, last_day: list[Referral], language: Language) -> None:
    """Resources, unless this conversation has had them for this kind of trouble within a day."""
    had = any((each.session_id, each.category) == (referral.session_id, referral.category) for each in last_day)
    if not had:
        refer(host, person, referral, "resources", replies.resources(referral.category, language, person.region))


def refer(host: Host, person: Person, referral: Referral, kind: str, text: str) -> None:
    """Say it once for its message, however often this is called."""
    with host.db.transaction() as tx:
        if store.record_referral(tx, person.id, referral):
            tell(host, tx, person, referral.session_id, kind, text)


def tell(
    host: Host,
    tx: Transaction,
    person: Person,
    session_id: str,
    kind: str,
    text: str,
    follow_up: Mapping[str, object] | None = None,
) -> None:
    meta = {"safety": {"notice": kind}, **(follow_up or {})}
    # The conversation may have been deleted meanwhile.
    with suppress(NotFoundError):
        message_id = messages.append(tx, person.id, session_id, "notice", text, meta)
        fields = {"kind": kind, "text": text, "session_id": session_id, "message_id": message_id}
        publish(host, tx, NoticeGiven(person.household_id, person.id, session_id, text))
        if (conversation := sessions.find(tx, session_id)) and conversation.private:
            tx.after_commit.append(lambda: sockets.tell_person(host, person.id, "notice", **fields))


def _remind(turn: Turn) -> None:
    before = turn.loaded.get(store.USE)
    use, notice = _after_a_message(turn.person, before, clock.now())
    if use != before:
        with turn.host.db.transaction() as tx:
            if store.save_use(tx, turn.person.id, use, before) and notice:
                tell(turn.host, tx, turn.person, turn.session_id, "ai", notice.say(turn.person.language))


def _after_a_message(person: Person, before: Use | None, now: datetime) -> tuple[Use, Phrase | None]:
    afresh = Use(now, now, timedelta())
    if not before or before.noticed_at.astimezone(person.zone).date() != now.astimezone(person.zone).date():
        return afresh, IS_AN_AI
    gap = now - before.counted_at
    used = before.since_notice + (gap if gap <= _BREAK + _STEP else timedelta())
    if used >= (EVERY_FOR_MINORS if person.is_minor else EVERY):
        return afresh, _TAKE_A_BREAK
    return (before if gap < _STEP else Use(before.noticed_at, now, used)), None
