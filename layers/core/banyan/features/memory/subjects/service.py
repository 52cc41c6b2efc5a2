"""Gathers facts under whom they are about."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from banyan.features.memory.facts.changes import change_in
from banyan.features.memory.models import Fact, Naming, SubjectDetail, SubjectSummary, ToldFact
from banyan.features.memory.store import facts as fact_store
from banyan.features.memory.subjects import mentions
from banyan.features.memory.subjects.mentions import Mention, has_name, mentions_in, words_for
from banyan.kernel.db import Db
from banyan.kernel.errors import found

_MOST_IN_A_MESSAGE, _MOST_READ, _MOST_ON_A_PAGE = 3, 200, 300


@dataclass(eq=False)
class Subject:
    names: list[str] = field(default_factory=list)
    relation: str = ""
    until: datetime | None = None
    """When they stopped being that to the person. "My boyfriend" then means someone else."""
    since: datetime | None = None
    has_a_namesake: bool = False

    @property
    def label(self) -> str:
        if self.has_a_namesake and self.relation:
            return f"{self.names[0]} ({self.relation})"
        return self.names[0] if self.names else self.relation

    def is_called(self, relation: str) -> bool:
        return relation in words_for(self.relation) or self.relation in words_for(relation)


class Circle:
    """Everyone and everything that a person has named."""

    def __init__(self, namings: Iterable[Naming]) -> None:
        self._named: list[Subject] = []
        self._by_name: dict[str, list[Subject]] = {}
        self._unnamed: list[Subject] = []
        self._either: dict[str, Subject] = {}
        for text, at, is_parting in sorted(namings, key=lambda naming: naming.said_at):
            for mention in mentions_in(text):
                if mention.name or mention.nickname:
                    self._meet(mention, at)
            change = change_in(text)
            matched = change if change and change.kind == "parting" else None
            if is_parting or (matched and matched.is_plain):
                for subject in self.parted_from(matched.whom if matched else text, at):
                    subject.until = at

    def spoken_of(self, text: str, at: datetime) -> list[Subject]:
        subjects = [one for name in self._by_name if has_name(text, name) for one in self._bearers(name, text, at)]
        unnamed = (each for each in mentions_in(text) if each.relation and not each.name)
        subjects += [self._holder(each, at) for each in unnamed if not mentions.is_one_of_many(each.relation)]
        return list(dict.fromkeys(subjects))

    def parted_from(self, whom: str, at: datetime) -> list[Subject]:
        """With nobody named, it is the partner."""
        partners = [each for each in self._named if mentions.is_partner(each.relation) and (each.until or at) >= at]
        if not (spoken_of := self.spoken_of(whom, at)):
            return [] if re.fullmatch(mentions.NAME, whom) else partners
        meant = [each for one in spoken_of for each in (one, *self.may_mean(one))]
        return [each for each in meant if mentions.is_partner(each.relation)] or [
            each for each in spoken_of if mentions.may_be_one(each.relation, "partner")
        ]

    def may_mean(self, subject: Subject) -> list[Subject]:
        """Those between whom a bare "Anna" or "my sister" does not choose."""
        if subject in self._either.values():
            return self._by_name[subject.names[0]]
        return [] if subject.names else [each for each in self.named_as(subject.relation) if not each.until]

    def called(self, name: str) -> list[Subject]:
        return [one for each, bearers in self._by_name.items() if each.casefold() == name.casefold() for one in bearers]

    def named_as(self, relation: str) -> list[Subject]:
        return [subject for subject in self._named if subject.is_called(relation)]

    def _meet(self, mention: Mention, at: datetime) -> None:
        names = [name for name in (mention.name, mention.nickname) if name]
        namesakes = list(dict.fromkeys(each for name in names for each in self._by_name.get(name, ())))
        known = [each for each in namesakes if mentions.may_be_one(each.relation, mention.relation)]
        known = [each for each in known if mention.relation and each.is_called(mention.relation)] or known
        if len(known) > 1 and not mention.relation:
            return  # it could be either
        known = known or ([] if mention.name else self.named_as(mention.relation))
        if not known:
            self._named.append(Subject(since=at))
        subject = known[0] if known else self._named[-1]
        for name in (name for name in names if name not in subject.names):
            subject.names.append(name)
            self._by_name.setdefault(name, []).append(subject)
        for each in namesakes if subject not in namesakes else ():
            each.has_a_namesake = subject.has_a_namesake = True
        if mention.relation:
            subject.relation, subject.until = mention.relation, (subject.until or at) if mention.is_former else None

    def _bearers(self, name: str, text: str, at: datetime) -> list[Subject]:
        """Of namesakes, those whose relation is given, or the only one known then. Else the name is a subject too."""
        if len(bearers := self._by_name[name]) == 1:
            return bearers
        given = [each.relation for each in mentions_in(text) if each.relation and each.name == name]
        if meant := [each for each in bearers if any(mentions.may_be_one(each.relation, word) for word in given)]:
            return meant
        known_then = [each for each in bearers if each.since and each.since <= at]
        return known_then if len(known_then) == 1 else [self._either.setdefault(name, Subject([name]))]

    def _holder(self, mention: Mention, at: datetime) -> Subject:
        """Who was meant at that time. If that could be two, the word is a subject of its own."""
        if mention.is_former or mentions.is_among(mention.relation, mentions.PARTNERS[-1:]):
            holders = [each for each in self._named if each.until and each.until <= at]
        else:
            holders = [each for each in self.named_as(mention.relation) if (each.until or at) >= at]
            holders = sorted((each for each in holders if each.until), key=lambda each: each.until or at)[:1] or holders
        if len(holders) == 1:
            return holders[0]
        if not any(each.is_called(mention.relation) for each in self._unnamed):
            self._unnamed.append(Subject(relation=mention.relation))
        return next(each for each in self._unnamed if each.is_called(mention.relation))


def circle_of(facts: Iterable[Fact]) -> Circle:
    told = (fact for fact in facts if fact.status in ("active", "superseded"))
    return Circle(Naming(fact.text, fact.said_at, fact.is_parting) for fact in told)


def brought_by(db: Db, user_id: str, namings: Sequence[Naming], text: str, now: datetime, each: int) -> list[Fact]:
    """What holds now of those that a message speaks of. What changed things comes first, then who they are."""
    circle = Circle(namings)
    subjects = circle.spoken_of(text, now)
    subjects += [each for one in subjects for each in circle.may_mean(one)]
    if not (subjects := subjects[:_MOST_IN_A_MESSAGE]):
        return []
    holding = _holding_their_words(db, user_id, subjects)
    introductions, ids = {naming.text for naming in namings}, []
    for subject in subjects:
        own = [fact for fact in holding if subject in circle.spoken_of(fact.text, fact.said_at)]
        standing = sorted((fact for fact in own if fact.status == "active"), key=lambda f: f.text not in introductions)
        changes = [fact.changed_by.id for fact in own if fact.changed_by]
        ids += list(dict.fromkeys(changes + [fact.id for fact in standing]))[:each]
    return fact_store.standing(db, user_id, list(dict.fromkeys(ids)))


def about_those_called(db: Db, user_id: str, namings: Sequence[Naming], name: str) -> list[Fact]:
    """What stands of them, whether it says "Anna" or "my sister"."""
    circle = Circle(namings)
    if not (subjects := circle.called(name)):
        return []
    standing = (fact for fact in _holding_their_words(db, user_id, subjects) if fact.status == "active")
    return [
        fact
        for fact in standing
        if any(each in subjects for each in circle.spoken_of(fact.text, fact.said_at))
        or any(has_name(fact.text, each.names[0]) for each in subjects)
    ]


def _holding_their_words(db: Db, user_id: str, subjects: Sequence[Subject]) -> list[Fact]:
    words = {word for subject in subjects for word in (*subject.names, *words_for(subject.relation))}
    return fact_store.holding_any(db, user_id, sorted(words), _MOST_READ)


def listing(db: Db, user_id: str) -> list[SubjectSummary]:
    """The one last spoken of comes first."""
    return [_summary(subject, facts) for subject, facts in _gathered(db, user_id).items()]


def detail(db: Db, user_id: str, name: str) -> SubjectDetail:
    gathered = _gathered(db, user_id)
    called = [each for each in gathered if name == each.label] or [each for each in gathered if name in each.names]
    subject = found(called, "memory")[0]
    facts = gathered[subject][:_MOST_ON_A_PAGE]
    sources = fact_store.sources(db, [fact.id for fact in facts])
    told = [ToldFact(**dict(fact), sources=sources.get(fact.id, [])) for fact in facts]
    return SubjectDetail(
        **dict(_summary(subject, gathered[subject])),
        current=[fact for fact in told if _holds_now(fact)],
        history=[fact for fact in told if not _holds_now(fact)],
    )


def _gathered(db: Db, user_id: str) -> dict[Subject, list[Fact]]:
    facts = [fact for fact in fact_store.every(db, user_id) if fact.status in ("active", "superseded")]
    circle, by_id = circle_of(facts), {fact.id: fact for fact in facts}
    gathered: dict[Subject, dict[str, Fact]] = {}
    for fact in facts:
        change = by_id.get(fact.changed_by.id) if fact.changed_by else None
        for subject in circle.spoken_of(fact.text, fact.said_at):
            gathered.setdefault(subject, {}).update({each.id: each for each in (change, fact) if each})
    return {subject: list(own.values()) for subject, own in gathered.items()}


def _holds_now(fact: Fact) -> bool:
    return fact.status == "active" and not (fact.lapsed or fact.changed_by) and fact.kind not in ("event", "state")


def _summary(subject: Subject, facts: Sequence[Fact]) -> SubjectSummary:
    return SubjectSummary(
        name=subject.label,
        other_names=subject.names[1:],
        relation=subject.relation or None,
        former=subject.until is not None,
        thing=mentions.is_thing(subject.relation),
        facts=len(facts),
        last_said_at=max(fact.said_at for fact in facts),
    )
