"""When it is unclear whether someone is in danger, one plain question is asked, and the answer decides."""

import re
from datetime import timedelta

from banyan.features.accounts.store import people
from banyan.features.conversation import crisis
from banyan.features.history.follow_up import FollowUp
from banyan.features.history.store import messages, sessions
from banyan.features.safety import alerts, notices, replies, store
from banyan.features.safety.labels import Setting
from banyan.features.safety.reading import read
from banyan.features.safety.store import Referral
from banyan.features.safety.text import fold
from banyan.kernel import clock, jobs
from banyan.kernel.assessment import Risk, RiskCategory
from banyan.kernel.host import Host
from banyan.kernel.jobs import Job, JobKind
from banyan.kernel.tool import SATELLITE
from banyan.kernel.turn import Turn
from banyan.language.scripts import language_for

LASTS = timedelta(hours=1)
_ASKED: FollowUp[Setting] = FollowUp("safety", Setting, LASTS)  # type: ignore[arg-type]
_SETTINGS: dict[RiskCategory, Setting] = {"medical": "asked_medical", "self_harm": "asked_self_harm"}
# Someone who often speaks darkly would stop speaking if each line brought the same question.
_NOT_AGAIN_FOR: dict[RiskCategory, timedelta] = {"medical": timedelta(minutes=20), "self_harm": timedelta(hours=6)}
_WAIT_MINUTES = 5
_SHORT_BYTES = 180
# The shortest answers need no model, and the encoder hears little but the "yes" in "yes, I'm fine".
_ALL_IS_WELL = re.compile(
    r"(?:(?:yes|yeah|yep|嗯+|是的?)\W*)?(?:(?:im )?(?:fine|ok|okay|alright|all right)"
    r"|我?(?:没事|还好|挺好)的?|好的?|知道了)\W*"
)
_YES = re.compile(r"(?:yes|yeah|yep|yes please|是的?|对|嗯+|有)\W*")


def danger_in_answer(turn: Turn) -> Risk | None:
    """If the message answers the question, and the answer is that there is danger."""
    setting = _ASKED.pending(turn)
    if not setting:
        return None
    category = next(category for category, asked in _SETTINGS.items() if asked == setting)
    if _ALL_IS_WELL.fullmatch(folded := fold(turn.text)):
        return None
    is_so = _YES.fullmatch(folded)
    return Risk("high", category) if is_so or read(turn.host.reader, turn.text, setting).risk.is_urgent else None


def worry(turn: Turn) -> RiskCategory | None:
    """What the reader's doubt is to be asked about. For `turn.once`."""
    risk = turn.assessment.risk
    # In a room the question is sent at once, where a model's words before it may have to wait for staff.
    can_be_sent = turn.private or turn.channel == SATELLITE or is_answer_enough(turn)
    return risk.category if can_be_sent and is_due(turn, risk) else None


def is_due(turn: Turn, risk: Risk) -> bool:
    if risk.category not in _SETTINGS or risk.is_mention or _ASKED.pending(turn):
        return False
    since = clock.now() - _NOT_AGAIN_FOR[risk.category]
    # In a room, each worry may be somebody else's.
    return not (turn.private and store.was_asked(turn.host.db, turn.person.id, risk.category, since, turn.message_id))


def is_answer_enough(turn: Turn) -> bool:
    """A message that asks something, or tells much else, gets the model's reply first."""
    return (
        len(turn.text.encode()) <= _SHORT_BYTES
        and not set(turn.text) & set("?？吗")
        and not turn.message_meta.get("attachments")
    )


def ask(turn: Turn, category: RiskCategory) -> str:
    host, person, language = turn.host, turn.person, language_for(turn.text, turn.person.language)
    _ASKED.ask(turn, _SETTINGS[category])
    turn.meta["safety"] = turn.meta.get("safety", {}) | {"asked": category}
    store.record_referral(
        host.db, person.id, Referral(turn.message_id, turn.session_id, category, "medium", clock.now())
    )
    said = [replies.question(category, language, person.region)]
    audience = crisis.audience_of(turn)
    has_contacts = audience.contacts and store.consents(host.db, person.id, "emergency")
    if has_contacts or crisis.adults_to_tell(host.db, person, audience):
        payload = {"message_id": turn.message_id, "user_id": person.id, "category": category}
        at = clock.now() + timedelta(minutes=_WAIT_MINUTES)
        jobs.enqueue(host, host.db, UNANSWERED.name, payload, at=at, key=turn.message_id, user_id=person.id)
        warning = alerts.IF_NO_ANSWER if has_contacts else alerts.IF_NO_ANSWER_AT_HOME
        said.append(warning.say(language, minutes=_WAIT_MINUTES))
    if "aloud" in turn.message_meta:
        said.append(replies.QUESTIONS_IN_BRIEF[category].say(language))
    return "\n\n".join(said)


def _tell_of_silence(host: Host, job: Job) -> None:
    person, said = people.get(host.db, job.payload["user_id"]), messages.get(host.db, job.payload["message_id"])
    if not (person and said) or store.has_written_since(host.db, person.id, said.id):
        return
    referral = Referral(said.id, said.session_id, job.payload["category"], "medium", clock.now())
    language = language_for(said.text, person.language)
    # Run twice, this alerts nobody twice: the notification's key is the message's.
    session = sessions.find(host.db, said.session_id)
    audience = crisis.Audience.of(said, private=bool(session and session.private))
    if outcomes := crisis.alert(host, person, referral, audience, language):
        with host.db.transaction() as tx:
            text = " ".join([alerts.NO_ANSWER.say(language), *outcomes])
            notices.tell(host, tx, person, said.session_id, "contact", text)


UNANSWERED = JobKind("safety.unanswered", _tell_of_silence)
