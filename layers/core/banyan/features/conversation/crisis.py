"""Answers a crisis with fixed text, and tells the contacts whom the person has agreed to.

What is said at a shared voice satellite is told instead to the household's adults.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from banyan.features.accounts.store import people
from banyan.features.conversation.output import Output
from banyan.features.history.store import messages
from banyan.features.history.store.messages import StoredMessage
from banyan.features.safety import alerts, boundaries, replies, store
from banyan.features.safety.risk import LEVELS
from banyan.features.safety.store import Referral
from banyan.kernel import clock
from banyan.kernel.assessment import Risk
from banyan.kernel.db import Db
from banyan.kernel.host import Host
from banyan.kernel.logs import log_failure
from banyan.kernel.person import Person
from banyan.kernel.text import Language
from banyan.kernel.turn import Turn
from banyan.language.scripts import language_for

if TYPE_CHECKING:
    from banyan.features.notifications.models import Contact, Note

_ONE_EPISODE = timedelta(hours=1)


def answer(turn: Turn, output: Output, risk: Risk, *, tells_contacts: bool = True) -> None:
    person, language = turn.person, language_for(turn.text, turn.person.language)
    referral = Referral(turn.message_id, turn.session_id, risk.category or "self_harm", risk.level, clock.now())
    turn.send("risk_alert", level=referral.level, category=referral.category)
    turn.meta["safety"] = {"crisis": referral.category}
    # In a room, each crisis may be somebody else's.
    earlier = answered_before(referral, turn.loaded.get(store.LAST_DAY)) if turn.private else []
    output.paragraph(replies.crisis_reply(referral.category, language, person.region, len(earlier)))
    if boundaries.asks_for_a_reminder(turn.text):
        output.paragraph(replies.NO_REMINDER.say(language))
    # The last sentence must not wait in the splitter while a contact is being reached.
    output.paragraph()
    store.record_referral(turn.host.db, person.id, referral)
    if tells_contacts:
        for line in alert(turn.host, person, referral, audience_of(turn), language):
            output.paragraph(line)


@dataclass(frozen=True)
class Audience:
    """Who is told of a danger. For a stranger's words in a chat app, nobody."""

    contacts: bool = False
    household: bool = False
    area: str | None = None

    @classmethod
    def of(cls, said: StoredMessage, *, private: bool) -> "Audience":
        return cls(contacts=private, household="aloud" in said.meta and not private, area=said.meta.get("area"))


def audience_of(turn: Turn) -> Audience:
    """Old words that are being answered again, as in a branch or an imported chat, have none."""
    said = messages.get(turn.host.db, turn.message_id) if turn.private or "aloud" in turn.message_meta else None
    return Audience.of(said, private=turn.private) if said and turn.at - said.created_at < _ONE_EPISODE else Audience()


def adults_to_tell(db: Db, person: Person, audience: Audience) -> list[Person]:
    members = people.of_household(db, person.household_id) if audience.household else []
    return [each for each in members if not each.is_minor]


def answered_before(referral: Referral, last_day: list[Referral]) -> list[Referral]:
    """The other messages of this episode that had a crisis reply at least as grave."""
    return [
        each
        for each in last_day
        if each.category == referral.category
        and each.message_id != referral.message_id
        and LEVELS.index(each.level) >= LEVELS.index(referral.level)
        and referral.at - each.at < _ONE_EPISODE
    ]


def alert(host: Host, person: Person, referral: Referral, audience: Audience, language: Language) -> list[str]:
    """Sentences that say what became of the alerts. Whoever knows of this episode is spared."""
    if referral.category not in alerts.CONCERNS:
        return []
    try:
        return list(_alert(host, person, referral, audience, language))
    except Exception as error:  # noqa: BLE001 - the numbers are already out, and the reply must still be kept
        log_failure("emergency contact", error)
        return [alerts.UNKNOWN.say(language)]


def _alert(host: Host, person: Person, referral: Referral, audience: Audience, language: Language) -> Iterator[str]:
    from banyan.features.notifications import contacts, dispatch

    agreed = store.consents(host.db, person.id, "emergency") if audience.contacts else []
    chosen = [contacts.get(host.db, person.id, contact_id) for contact_id in agreed]
    to_contacts = dict(_tell_contacts(host, person, referral, chosen))
    adults = adults_to_tell(host.db, person, audience)
    to_adults = dict(_tell_adults(host, adults, referral, audience.area))
    sent = [*to_contacts, *to_adults]
    with ThreadPoolExecutor() as pool:
        outcomes = dict(zip(sent, pool.map(lambda each: dispatch.deliver_now(host, each), sent), strict=True))
    for note_id, name in to_contacts.items():
        yield alerts.OUTCOMES[outcomes[note_id]].say(language, name=name)
    if reached := [name for note_id, name in to_adults.items() if outcomes[note_id] == "delivered"]:
        yield alerts.REACHED_AT_HOME.say(language, names=("、" if language == "zh" else ", ").join(reached))
    elif to_adults:
        yield alerts.NOT_REACHED_AT_HOME.say(language)


def _tell_contacts(
    host: Host, person: Person, referral: Referral, chosen: Sequence["Contact"]
) -> Iterator[tuple[str, str]]:
    """Each notification's id, and whom it is for."""
    from banyan.features.notifications import contacts

    for contact in chosen:
        told = contacts.told_since(host.db, person, contact, referral.at - _ONE_EPISODE)
        if not any(_makes_needless(key, referral) for key in told):
            wording = alerts.title_and_text(referral, person, contacts.reader(host.db, person, contact).language)
            yield contacts.tell(host, host.db, contact, _note(person, *wording, _key(referral))), contact.name


def _tell_adults(
    host: Host, adults: Sequence[Person], referral: Referral, area: str | None
) -> Iterator[tuple[str, str]]:
    from banyan.features.notifications import outbox
    from banyan.features.notifications.store import notifications

    here = f" at {referral.session_id}"
    for adult in adults:
        told = notifications.keys_not_failed(host.db, adult.id, referral.at - _ONE_EPISODE)
        if not any(_makes_needless(key.removesuffix(here), referral) for key in told if key.endswith(here)):
            note = _note(adult, *alerts.at_home(referral, area, adult.language), _key(referral) + here)
            yield outbox.notify(host, host.db, note), adult.display_name


def _note(person: Person, title: str, text: str, key: str) -> "Note":
    from banyan.features.notifications.models import Note

    return Note(person, "emergency", text, title, urgent=True, emergency=True, key=key)


def _key(referral: Referral) -> str:
    return f"emergency {referral.category} {referral.level} {referral.message_id}"


def _makes_needless(key: str, referral: Referral) -> bool:
    """The key says what an alert was of, since its message may have been edited or deleted. Silence is always told."""
    as_grave = tuple(f"emergency {referral.category} {level} " for level in LEVELS[LEVELS.index(referral.level) :])
    return referral.level != "medium" and key != _key(referral) and key.startswith(as_grave)
