"""Asks the model whether a new fact makes an earlier one untrue, and checks what it says."""

import re

from pydantic import BaseModel

from banyan.features.accounts.store import people
from banyan.features.history.gist import Gist, telling_words
from banyan.features.memory import collection_ids
from banyan.features.memory.facts import changes, wording
from banyan.features.memory.facts import service as facts
from banyan.features.memory.learning import reaching
from banyan.features.memory.models import ChangeKind, Fact
from banyan.features.memory.store import conversations
from banyan.features.memory.store import facts as fact_store
from banyan.features.search.finder import find
from banyan.kernel import jobs
from banyan.kernel.db import Db
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.language import grounding, overlap
from banyan.language.folding import simplified
from banyan.language.scripts import language_for
from banyan.llm.question import Question, one_line

_LOOKED_AT, _COMPARED = 8, 2
_LONGEST = 300
_LINES_BACK = 2
_TAKING = re.compile(r"\b(?:tak(?:e|es|ing)|off|on)\b|吃|服|药|停", re.IGNORECASE)
_TAKES = re.compile(r"\bI(?: take|'m on| am on|'m taking| am taking)\b|我\w{0,6}(?:吃|服)", re.IGNORECASE)
_POINTS_BACK = re.compile(
    r"\b(?:taking|off|stopped|take) (?:it|them|that)\b|[那这]个?药|它|停药|我(?:已经)?(?:不吃|停)了"
)
_LISTS_SEVERAL = re.compile(r"\band\b|[,，、和及]", re.IGNORECASE)


class _Verdict(BaseModel):
    before_is_about: str = ""
    now_is_about: str = ""
    before_still_true: bool = True


def _example(before: str, now: str, topics: tuple[str, str], still_true: bool) -> tuple[str, dict[str, object]]:
    answer = _Verdict(before_is_about=topics[0], now_is_about=topics[1], before_still_true=still_true)
    return f"Before: {before}\nNow: {now}", answer.model_dump()


QUESTION = Question(
    "A person said one thing before, and another now. Name the topic of each. The first is still true unless the "
    "second contradicts it. Answer in JSON.",
    _Verdict,
    en=[
        _example("I drive a Fiat", "I swapped my car for a Kia", ("car", "car"), False),
        _example("I like jazz", "I'm into folk music now", ("jazz", "folk"), True),
        _example("I live in Hull", "I moved to Android", ("home town", "software"), True),
        _example("I teach in Oslo", "I have retired", ("work", "work"), False),
        _example("My mum has a bad hip", "My mum paints now", ("hip", "hobby"), True),
    ],
    zh=[
        _example("我开一辆捷达", "我把车换成了吉利", ("车", "车"), False),
        _example("我喜欢京剧", "我现在也听民谣", ("京剧", "民谣"), True),
        _example("我在西安教书", "我退休了", ("工作", "工作"), False),
        _example("我妈腰不好", "我妈现在学画画", ("腰", "爱好"), True),
    ],
)


def schedule(host: Host, db: Db, user_id: str, fact_id: str, change: ChangeKind | None = None) -> None:
    jobs.enqueue(host, db, COMPARE.name, {"id": fact_id, "change": change}, key=fact_id, user_id=user_id)


def _run(host: Host, job: jobs.Job) -> None:
    person = people.get(host.db, job.user_id or "")
    standing = fact_store.standing(host.db, person.id, [job.payload["id"]]) if person else []
    if not person or not standing:
        return
    fact = standing[0]
    stopped = _stopped_by(host, person, fact)
    for other in [*stopped, *(each for each in _rivals(host, person, fact) if each not in stopped)]:
        # An imported conversation can be older than what is known.
        older, newer = sorted((fact, other), key=lambda each: (each.said_at, each.id))
        if (other in stopped or _may_replace(older, newer)) and _is_outdated(host, person, older, newer):
            _replace(host, person, older, newer, is_settled=other in stopped)
    if change := _change_told(fact, job.payload.get("change")):
        reaching.reach(host, person, fact, change)


def _change_told(fact: Fact, named: ChangeKind | None) -> changes.Change | None:
    """`named` is what the model made of it. Whatever is not plain is only a reason to ask about the facts."""
    matched = changes.change_in(fact.text)
    if named and not (matched and matched.kind == named):
        return matched if matched and matched.is_plain else changes.as_named_by_a_model(named, fact.text)
    return matched


def _stopped_by(host: Host, person: Person, news: Fact) -> list[Fact]:
    """What the person plainly says that they have stopped. Their word retires even a protected fact."""
    if not changes.says_it_stopped(news.text):
        return []
    before = _lines_before(host.db, news) if _POINTS_BACK.search(simplified(news.text)) else ""
    about = f"{news.text}\n{before}"
    hits = find(host, [collection_ids.collection(person.id, "fact")], about, _LOOKED_AT)
    named = [
        fact
        for fact in fact_store.standing(host.db, person.id, [hit.id for hit in hits])
        if fact.said_at < news.said_at
        and not changes.says_it_stopped(fact.text)
        and grounding.others_in(fact.text) == grounding.others_in(news.text)
        and Gist.of(fact.text, any_word=True).is_in(telling_words(about))
        and _is_wholly_stopped(fact.text, news.text)
    ]
    # "It" must have one meaning, though that may be in conflict with itself.
    return named if len({fact.slot or fact.id for fact in named}) == 1 else []


def _is_wholly_stopped(older: str, news: str) -> bool:
    """Giving up peanuts ends no allergy, and stopping one of two medicines leaves the other."""
    older, news = simplified(older), simplified(news)
    is_a_medicine = _TAKES.search(older) and _TAKING.search(news) and not re.search("allerg|过敏", older)
    return bool(is_a_medicine or wording.vital_words(older) <= wording.vital_words(news)) and not _LISTS_SEVERAL.search(
        older
    )


def _lines_before(db: Db, fact: Fact) -> str:
    source = next(iter(fact_store.sources(db, [fact.id]).get(fact.id, ())), None)
    said = (
        conversations.read(db, source.session_id, source.position - _LINES_BACK - 1, source.position) if source else []
    )
    return "\n".join(line.text[:_LONGEST] for line in said)


def _rivals(host: Host, person: Person, fact: Fact) -> list[Fact]:
    """The closest facts about the same people."""
    hits = find(host, [collection_ids.collection(person.id, "fact")], fact.text, _LOOKED_AT)
    about = grounding.others_in(fact.text)
    alike = [
        other
        for other in fact_store.standing(host.db, person.id, [hit.id for hit in hits if hit.id != fact.id])
        if grounding.others_in(other.text) == about
        and (other.kind == fact.kind or overlap.share(other.text, fact.text))
    ]
    return alike[:_COMPARED]


def _may_replace(older: Fact, newer: Fact) -> bool:
    """What passes in hours ends nothing that lasts, and only news of that very thing touches a protected fact."""
    if newer.kind == "state" and older.kind != "state":
        return False
    if not facts.is_protected(older):
        return True
    return bool(grounding.topic(older.text) & grounding.topic(newer.text)) or older.kind == newer.kind != "health"


def _is_outdated(host: Host, person: Person, older: Fact, newer: Fact) -> bool:
    asked = f"Before: {one_line(older.text, _LONGEST)}\nNow: {one_line(newer.text, _LONGEST)}"
    verdict = QUESTION.ask_if_possible(host, person, asked, language_for(newer.text, person.language), max_tokens=60)
    return verdict is not None and not verdict.before_still_true


def _replace(host: Host, person: Person, older: Fact, newer: Fact, *, is_settled: bool) -> None:
    with host.db.transaction() as tx:
        fact_store.lock(tx, person.id)
        # Either may have been edited, pinned or forgotten while the model wrote.
        now = fact_store.standing(tx, person.id, [older.id, newer.id])
        if [fact.text for fact in now] != [older.text, newer.text]:
            return
        if facts.is_protected(now[0]) and not is_settled:
            fact_store.set_in_conflict(tx, *now)
        else:
            facts.retire(tx, person.id, [older.id], "superseded", newer.id)


COMPARE = jobs.JobKind("memory.compare", _run, lease_s=300, max_attempts=4, slow=True, asks_model=True)
