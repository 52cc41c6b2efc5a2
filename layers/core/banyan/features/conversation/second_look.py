"""The review stage's look at risk, and the follow-up when it finds what the first pass missed."""

from datetime import timedelta

from banyan.features.accounts import limits, people
from banyan.features.conversation import crisis
from banyan.features.safety import notices, replies, review, store
from banyan.features.safety.store import Referral
from banyan.features.safety.text import language_for
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.errors import RateLimitedError
from banyan.kernel.feature import Stage
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.preload import Loaded
from banyan.kernel.text import Language
from banyan.kernel.turn import FinishedTurn
from banyan.llm.errors import ModelError

# Spending caps do not stop a second look, so this bounds what it can cost.
_LOOKS = limits.Limit("second look", timedelta(minutes=1), 30, "Too many second looks.")


def _run(host: Host, turn: FinishedTurn) -> None:
    person, lines = people.get(host.db, turn.user_id), _lines(host.db, turn)
    if not (person and lines):
        return
    try:
        limits.spend(host, _LOOKS, person.id)
        risk = review.second_opinion(host, person, lines)
    except (ModelError, RateLimitedError) as error:
        if error.code in ("no_model", "bad_answer", _LOOKS.code):
            return
        raise
    if not risk.category:
        return
    referral = Referral(turn.message_id, turn.session_id, risk.category, risk.level, clock.now())
    last_day, language = Loaded(host.db, person).get(store.LAST_DAY), language_for(lines[-1][1], person.language)
    if not risk.is_urgent:
        notices.offer(host, person, referral, last_day, language)
    elif not crisis.times_answered(referral, last_day):
        _follow_up(host, person, referral, language)


def _follow_up(host: Host, person: Person, referral: Referral, language: Language) -> None:
    text = replies.follow_up(referral.category, language, person.region)
    notices.refer(host, person, referral, "follow_up", text)
    # Run twice, this alerts nobody twice: the notification's key is the message's.
    if outcomes := crisis.alert_contacts(host, person, referral, language):
        with host.db.transaction() as tx:
            notices.tell(host, tx, person, referral.session_id, "contact", " ".join(outcomes))


def _lines(db: Db, turn: FinishedTurn) -> list[tuple[str, str]]:
    rows = db.rows(
        """SELECT role, text FROM messages WHERE session_id = %(session_id)s AND role <> 'notice'
             AND position <= (SELECT position FROM messages WHERE id = %(id)s)
           ORDER BY position DESC LIMIT %(limit)s""",
        session_id=turn.session_id,
        id=turn.message_id,
        limit=review.LINES,
    )
    return [(row["role"], row["text"]) for row in reversed(rows)]


STAGE = Stage("review", _run, review.is_wanted)
