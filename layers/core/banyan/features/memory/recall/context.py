"""What a turn is told from memory: a profile that is always there, and whatever bears on this message."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain

from banyan.features.conversation import story_prompt
from banyan.features.history.store.window import WINDOW
from banyan.features.memory import collection_ids
from banyan.features.memory.learning import summaries
from banyan.features.memory.models import Fact, ItemKind, Recalled, Use
from banyan.features.memory.recall import outdated_lines, period
from banyan.features.memory.store import facts as fact_store
from banyan.features.memory.store import links
from banyan.features.memory.store.recall import KNOWN
from banyan.features.memory.subjects import service as subjects
from banyan.features.search.finder import find
from banyan.features.search.models import Hit
from banyan.features.search.query import MAX_CHARACTERS, read_query
from banyan.features.search.ranking import DIALOGUE, TEXTS
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Language, Phrase, estimate_tokens
from banyan.kernel.turn import Turn
from banyan.language import overlap
from banyan.language.terms import terms
from banyan.language.time.looking_back import days_looked_back_on
from banyan.language.time.periods import Days
from banyan.llm.routing import Routing, is_answered_by_a_small_model

NAME = "recall"

_LIMITS: dict[ItemKind, int] = {"fact": 8, "episode": 3, "message": 10}
_LIMITS_IF_SMALL: dict[ItemKind, int] = {"fact": 4, "episode": 1, "message": 2}
_RELATED = 3
# Of each person or thing that a message speaks of.
_OF_A_SUBJECT, _OF_A_SUBJECT_IF_SMALL = 6, 3
_EXCERPT = 400
# A frozen fact comes back only when it is as good as asked for.
_THAWS_AT = 0.6
# The share of its score that a wholly faded fact keeps.
_SCORE_WHEN_FADED = 0.35
# A message of no more words than this may lean on one of the last few, of which the beginning is searched with it.
_FEW_WORDS, _LINES_BACK, _BEGINNING = 3, 8, 160

_FILLER = frozenset(
    terms("hmm hm mm mhm uh huh um sure right cool nice wow true well go haha lol thanks see more")
) | frozenset("好对行噢喔额呃唉诶嘿然后继续说真确实样没错谢")
_POINTS_BACK = re.compile(
    r"\b(?:it|that|he|she|him|her|they|them|there)\b|[他她它]|[那这][个件次里儿样事]", re.IGNORECASE
)

_PROFILE = Phrase("你对对方的了解（对方自己的话）：", "About the person, in their words:")
_HEADINGS: dict[Use, Phrase] = {
    "fact": Phrase("对方告诉过你的事（附说的日期）：", "What the person has told you, with the day they said it:"),
    "related": Phrase("可能相关：", "Possibly related:"),
    "episode": Phrase("以前的对话概要：", "Earlier conversations, in brief:"),
    "message": Phrase("以前的原话：", "Said earlier:"),
}
_ALL_SAID = Phrase("{days} 说过的全部的话（{total} 条）：", "Everything said on {days} ({total} messages):")
_SOME_SAID = Phrase(
    "{days} 的概要和摘录（共 {count} 天，{total} 条消息）：",
    "Summaries and excerpts of {days} (in all {total} messages, on {count} days):",
)
_THE_PERSON, _YOU = Phrase("对方", "the person"), Phrase("你", "you")


def may_use_memory(turn: Turn) -> bool:
    return turn.real_life and not turn.loaded.get(KNOWN).paused


def profile(turn: Turn) -> str | None:
    known = turn.loaded.get(KNOWN).profile
    if not known:
        return None
    note_use(turn, "profile", [fact.id for fact in known])
    language = turn.character.language
    return "\n".join([_PROFILE.say(language), *(_fact_line(fact, turn.person, language) for fact in known)])


def has_more_than_the_window(turn: Turn) -> bool:
    known = turn.loaded.get(KNOWN)
    if turn.real_life and known.paused:
        return False
    return (turn.real_life and known.anything_else) or turn.once(_first_shown) > 2


def recall(turn: Turn) -> str | None:
    person, language = turn.person, turn.character.language
    kinds: dict[str, ItemKind] = (
        collection_ids.collections(person.id) if turn.real_life else {turn.session_id: "message"}
    )
    shown = (turn.session_id, turn.once(_first_shown) - 1)
    query = _query_of(turn)
    hits, by_id = _search(turn.host, person, kinds, query, _LIMITS["message"], turn=turn, shown=shown)
    told = _period(turn) if turn.real_life else None
    limits = _LIMITS_IF_SMALL if hits and is_answered_by_a_small_model(turn) else _LIMITS
    in_period = {line.id: line.text for line in told[1].lines} if told else {}
    hits = [hit for hit in hits if hit.id not in in_period]
    chosen = {kind: [hit for hit in hits if kinds[hit.collection] == kind][:limit] for kind, limit in limits.items()}
    direct = [by_id[hit.id] for hit in chosen["fact"]]
    related = links.related(turn.host.db, person.id, [fact.id for fact in direct], _RELATED)
    direct += _of_those_named(turn, query) if turn.real_life else []
    texts = {hit.id: hit.text for hit in chosen["message"] + chosen["episode"]}
    doubted = outdated_lines.marks(turn.host.db, texts | in_period, language)
    parts: dict[Use, dict[str, str]] = {
        "fact": {fact.id: _fact_line(fact, person, language) for fact in direct},
        "related": {fact.id: _fact_line(fact, person, language) for fact in related if fact not in direct},
        "episode": {hit.id: f"- [{hit.day}] {hit.text}{doubted.get(hit.id, '')}" for hit in chosen["episode"]},
        "message": _message_lines(turn, chosen["message"], doubted),
    }
    if NAME in turn.skipped:
        return None  # the turn has gone on without it, so none of this was used
    for use, lines in parts.items():
        note_use(turn, use, list(lines))
    sections = [[_HEADINGS[use].say(language), *lines.values()] for use, lines in parts.items() if lines]
    if told:
        sections.append(_period_lines(turn, *told, doubted))
    return "\n".join(chain.from_iterable(sections)) or None


def _of_those_named(turn: Turn, text: str) -> list[Fact]:
    each = _OF_A_SUBJECT_IF_SMALL if is_answered_by_a_small_model(turn) else _OF_A_SUBJECT
    namings = turn.loaded.get(KNOWN).namings
    return subjects.brought_by(turn.host.db, turn.person.id, namings, text[-MAX_CHARACTERS:], turn.person.now(), each)


def _period(turn: Turn) -> tuple[Days, period.Period] | None:
    """The one that the message asks about, if any."""
    if not (days := days_looked_back_on(turn.text, turn.person.now().date(), turn.person.region)):
        return None
    tokens = period.TOKENS // 3 if is_answered_by_a_small_model(turn) else period.TOKENS
    role = "assistant" if read_query(turn.text).asks_assistant else "user"
    return days, period.read(turn.host.db, turn.person, days, tokens, but=turn.message_id, role=role)


def _period_lines(turn: Turn, days: Days, told: period.Period, doubted: Mapping[str, str]) -> list[str]:
    language, named = turn.character.language, " – ".join(dict.fromkeys(f"{day:%a %Y-%m-%d}" for day in days))
    lines = [(_ALL_SAID if told.is_whole else _SOME_SAID).say(language, days=named, total=told.total, count=told.days)]
    for line in told.lines:
        note_use(turn, "message" if line.role else "episode", [line.id])
        speaker = f"{(_THE_PERSON if line.role == 'user' else _YOU).say(language)}: " if line.role else ""
        lines.append(f"- [{line.day}] {speaker}{' '.join(line.text.split())}{doubted.get(line.id, '')}")
    return lines


def search(host: Host, person: Person, text: str, kind: ItemKind | None, limit: int) -> list[Recalled]:
    """As a turn ranks, without its cut-off."""
    kinds = {
        collection: own for collection, own in collection_ids.collections(person.id).items() if kind in (None, own)
    }
    hits, _ = _search(host, person, kinds, text, limit)
    return [_recalled(hit, kinds[hit.collection]) for hit in hits[:limit]]


def note_use(turn: Turn, use: Use, ids: Sequence[str]) -> None:
    """Only ids go with the reply, so what is forgotten later is gone from there too."""
    if ids:
        used = turn.meta.setdefault("memory", {})
        used[use] = list(dict.fromkeys([*used.get(use, ()), *ids]))


def _search(
    host: Host,
    person: Person,
    kinds: dict[str, ItemKind],
    text: str,
    limit: int,
    *,
    turn: Turn | None = None,
    shown: tuple[str, int] | None = None,
) -> tuple[list[Hit], dict[str, Fact]]:
    weights = {collection: DIALOGUE if kind == "message" else TEXTS for collection, kind in kinds.items()}
    hits = find(host, weights, text, limit, turn=turn, today=person.now().date(), shown=shown, relevant_only=bool(turn))
    fact_ids = [hit.id for hit in hits if kinds[hit.collection] == "fact"]
    by_id = {fact.id: fact for fact in fact_store.by_ids(host.db, person.id, fact_ids)}
    kept = [hit for hit in hits if kinds[hit.collection] != "fact"]
    for hit in hits:
        fact = by_id.get(hit.id)
        if fact and not (turn and fact.frozen and hit.score < _THAWS_AT):
            weight = _SCORE_WHEN_FADED + (1 - _SCORE_WHEN_FADED) * fact.retention
            kept.append(replace(hit, score=hit.score * weight))
    return sorted(kept, key=lambda hit: hit.score, reverse=True), by_id


def _first_shown(turn: Turn) -> int:
    """The oldest message that is sure to be in the prompt, which drops some if a summary is overdue."""
    if turn.in_story:
        lines, budget = turn.once(story_prompt.lines_of), story_prompt.context_tokens_of(turn) // 2
    else:
        lines = turn.loaded.get(WINDOW).lines
        budget = summaries.budget(Routing.of(turn))
    totals = list(accumulate(estimate_tokens(line.text) for line in reversed(lines)))
    shown = bisect_right(totals, budget)
    return lines[-shown].position if shown else turn.position


def _query_of(turn: Turn) -> str:
    """A message that says little by itself, such as 嗯 or "how old is she?", is about what came before it."""
    content = _content_of(turn.text)
    if len(content) > _FEW_WORDS or (content and not _POINTS_BACK.search(turn.text)):
        return turn.text
    lines = turn.loaded.get(WINDOW).lines[-_LINES_BACK:]
    telling = [line for line in lines if line.role == "user" and _content_of(line.text)]
    before = [line.text[:_BEGINNING] for line in (telling or lines)[-1:]]
    return "\n".join([*before, turn.text] if content else before)


def _content_of(text: str) -> set[str]:
    return set(overlap.words(text)) - _FILLER


def _fact_line(fact: Fact, person: Person, language: Language) -> str:
    return (
        f"- [{fact.said_at.astimezone(person.zone).date()}] {fact.text}{outdated_lines.of_fact(fact, person, language)}"
    )


def _message_lines(turn: Turn, hits: Sequence[Hit], doubted: Mapping[str, str]) -> dict[str, str]:
    """In the order they were said. Of those with the same words, only the best hit."""
    distinct = {hit.text: hit for hit in reversed(hits)}.values()
    lines = {}
    for hit in sorted(distinct, key=lambda hit: (hit.day, hit.source, hit.position)):
        speaker = hit.speaker or (_YOU if hit.by_assistant else _THE_PERSON).say(turn.character.language)
        lines[hit.id] = f"- [{hit.day}] {speaker}: {_excerpt(hit.text, turn.text)}{doubted.get(hit.id, '')}"
    return lines


def _excerpt(text: str, query: str) -> str:
    """The stretch of a long message that has most of the query, on one line."""
    text = " ".join(text.split())
    if len(text) <= _EXCERPT:
        return text
    starts = range(0, len(text) - _EXCERPT // 2, _EXCERPT // 2)
    start = max(starts, key=lambda start: overlap.share(query, text[start : start + _EXCERPT]))
    return "…" * (start > 0) + text[start : start + _EXCERPT] + "…" * (start + _EXCERPT < len(text))


def _recalled(hit: Hit, kind: ItemKind) -> Recalled:
    return Recalled(
        kind=kind,
        id=hit.id,
        text=hit.text,
        score=hit.score,
        day=hit.day and hit.day.isoformat(),
        session_id=None if kind == "fact" else hit.source,
        position=None if kind == "fact" else hit.position,
        speaker=(hit.speaker or ("assistant" if hit.by_assistant else "user")) if kind == "message" else None,
    )
