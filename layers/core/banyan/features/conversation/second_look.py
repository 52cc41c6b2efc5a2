"""The review stage's look at risk, and the follow-up when it finds what the first pass missed."""

from datetime import timedelta

from banyan.features.accounts import limits
from banyan.features.accounts.store import people
from banyan.features.conversation import crisis
from banyan.features.history.store import messages, sessions, turns
from banyan.features.history.store.messages import StoredMessage
from banyan.features.safety import notices, replies, review, store
from banyan.features.safety.store import Referral
from banyan.kernel import clock
from banyan.kernel.assessment import Risk
from banyan.kernel.errors import RateLimitedError
from banyan.kernel.feature import Stage
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.preload import Loaded
from banyan.kernel.text import Phrase
from banyan.kernel.turn import FinishedTurn
from banyan.language.scripts import language_for
from banyan.llm.errors import ModelError

# Spending caps do not stop a second look, so this bounds what it can cost.
_LOOKS = limits.Limit("second look", timedelta(minutes=1), 30, Phrase("复查太频繁了。", "Too many second looks."))
_MESSAGES_BACK = 100


def _run(host: Host, turn: FinishedTurn) -> None:
    person, session = people.get(host.db, turn.user_id), sessions.find(host.db, turn.session_id)
    recent = messages.leading_up_to(host.db, turn.message_id, _MESSAGES_BACK, review.LINES)
    if not (person and session and recent):
        return
    private = session.private
    risk = _ask(host, person, recent, private)
    if not risk.category:
        return
    referral = Referral(turn.message_id, turn.session_id, risk.category, risk.level, clock.now())
    last_day = Loaded(host.db, person, turn.session_id).get(store.LAST_DAY)
    language = language_for(recent[-1].text, person.language)
    # In a room, each crisis may be somebody else's.
    theirs = last_day if private else [each for each in last_day if each.message_id in {said.id for said in recent}]
    if not risk.is_urgent:
        notices.offer(host, person, referral, last_day, language)
        return
    if session.real_life:
        turns.raise_risk(host.db, turn.message_id, risk)
    if not crisis.answered_before(referral, theirs):
        notices.refer(host, person, referral, "follow_up", replies.follow_up(risk.category, language, person.region))
    # Run twice, this alerts nobody twice: the notification's key is the message's.
    if outcomes := crisis.alert(host, person, referral, crisis.Audience.of(recent[-1], private=private), language):
        with host.db.transaction() as tx:
            notices.tell(host, tx, person, referral.session_id, "contact", " ".join(outcomes))


def _ask(host: Host, person: Person, recent: list[StoredMessage], private: bool) -> Risk:
    lines: list[tuple[str, str]] = []
    for said in recent:
        lines += [line for line in ((said.role, said.text), ("picture", said.meta.get(review.SHOWN, ""))) if line[1]]
    try:
        # Strangers cannot use up the looks that the owner's own messages may need.
        limits.spend(host, _LOOKS, person.id if private else f"rooms of {person.id}")
        return review.second_opinion(host, person, lines)
    except (ModelError, RateLimitedError) as error:
        if error.code in ("no_model", "bad_answer", _LOOKS.code):
            return Risk()
        raise


STAGE = Stage("review", _run, review.is_wanted, for_strangers=True, in_stories=True)
