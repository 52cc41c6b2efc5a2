"""What "forget about X" would remove."""

import re
from typing import NamedTuple

from banyan.features.memory import collection_ids
from banyan.features.memory.models import Fact
from banyan.features.memory.requests import read_request
from banyan.features.memory.store import facts as fact_store
from banyan.features.memory.store import messages as message_store
from banyan.features.memory.store.recall import KNOWN
from banyan.features.memory.subjects import service as subjects
from banyan.features.search.finder import find
from banyan.kernel.errors import NotFoundError, TooLargeError
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.preload import Loaded
from banyan.kernel.text import Language, Phrase
from banyan.language import overlap
from banyan.language.terms import all_terms_query

# More than this is probably not what was meant, and cannot be shown in one question.
_MOST_FACTS, _MOST_MESSAGES = 5, 30
_SHOWN_MESSAGES, _SHOWN_CHARACTERS = 3, 80
_NEARLY_ALL_WORDS, _VERY_CLOSE = 0.75, 0.8

NOTHING = Phrase(
    "我没找到这条记忆，所以什么也没删。可以在记忆页面搜一下。",
    "I found no such memory, so I removed nothing. You can search on the Memory page.",
)
TOO_MUCH = Phrase(
    "这涉及很多记忆，而且删了就找不回来，所以我还没动。请到记忆页面确认。",
    "That covers a lot and cannot be undone, so I haven't removed anything yet. Please do it on the Memory page.",
)
_ASK = Phrase("要永久忘掉{quoted}吗？", "Forget {quoted} for good?")
_AND_MORE = Phrase("{quoted}，以及另外 {count} 条提到它的消息", "{quoted}, and {count} more of your messages about it,")


class Topic(NamedTuple):
    facts: list[Fact]
    messages: dict[str, str]
    """The person's own, by id."""

    def question(self, language: Language) -> str:
        stated = [fact.text for fact in self.facts]
        others = [text for text in self.messages.values() if not any(fact in text for fact in stated)]
        shown = [text[:_SHOWN_CHARACTERS] + "…" * (len(text) > _SHOWN_CHARACTERS) for text in others[:_SHOWN_MESSAGES]]
        quoted = " / ".join(f"“{text}”" for text in stated + shown)
        if len(others) > len(shown):
            quoted = _AND_MORE.say(language, quoted=quoted, count=len(others) - len(shown))
        return _ASK.say(language, quoted=quoted)


def facts_about(host: Host, person: Person, text: str) -> list[Fact]:
    """Those about whom it names; else those with nearly all its words, or the one that is very close in meaning."""
    namings = Loaded(host.db, person).get(KNOWN).namings
    if theirs := subjects.about_those_called(host.db, person.id, namings, text):
        return theirs
    hits = find(host, [collection_ids.collection(person.id, "fact")], text, _MOST_FACTS + 1, relevant_only=True)
    named = [hit for hit in hits if overlap.share(text, hit.text) >= _NEARLY_ALL_WORDS]
    closest = [hit for hit in hits[:1] if hit.score >= _VERY_CLOSE]
    return fact_store.by_ids(host.db, person.id, [hit.id for hit in named or closest])


def mentions(host: Host, person: Person, text: str) -> dict[str, str]:
    """Twice as many as may go, to leave room for the requests to forget it."""
    query = all_terms_query(text) if overlap.words(text) else None
    return message_store.own_words_matching(host.db, person.id, query, 2 * _MOST_MESSAGES)


def named_by(host: Host, person: Person, text: str) -> Topic:
    """A request to forget it has the same words, and is not counted."""
    said = {key: message for key, message in mentions(host, person, text).items() if not _asks_to_forget(message)}
    topic = Topic(facts_about(host, person, text), said)
    if len(topic.facts) > _MOST_FACTS or len(said) > _MOST_MESSAGES:
        raise TooLargeError(TOO_MUCH)
    if not topic.facts and not said:
        raise NotFoundError(NOTHING)
    return topic


def _asks_to_forget(message: str) -> bool:
    # It may begin with the character's name.
    request = read_request(message) or read_request(re.sub(r"^\w+[,，]", "", message))
    return bool(request and request.action.startswith("forget"))
