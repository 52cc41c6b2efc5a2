"""Logging, reading, and telling those whom the person has agreed to."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from statistics import fmean
from uuid import UUID, uuid5

from banyan.features.accounts import limits as rates
from banyan.features.accounts.store import people
from banyan.features.health import store, symptoms, units, wording
from banyan.features.health.models import HealthChart, HealthLimit, HealthPoint, HealthReading, Measured, StoredReading
from banyan.features.history.events import Forgotten
from banyan.features.notifications import contacts, outbox, receipts
from banyan.features.notifications.models import Note
from banyan.features.safety import store as safety
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.errors import InvalidError, found
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase

_Alerts = Sequence[tuple[StoredReading, dict[str, object]]]

PERSISTS_AFTER_DAYS = 3
_SAID_AGAIN_WITHIN = timedelta(minutes=10)
_WEEK = timedelta(days=7)
_STILL_WORRYING = timedelta(days=1)
_MOST_CHARTED, _MOST_RETRACTED = 5000, 10
_LOGGING = rates.Limit(
    "health", timedelta(seconds=10), 60, Phrase("记得太快了，请稍等再试。", "Too many readings at once. Wait a little.")
)
_IMPOSSIBLE = Phrase(
    "这个{name}的数字或单位不太可能，也许是我听错了，所以没有记。请再说一遍。",
    "That figure or unit is not possible for {name}, so I have not logged it. Please give it again.",
)
_NO_SYMPTOM = Phrase("是哪里不舒服？", "What is the symptom?")
_NOT_THEN = Phrase("时间必须在过去十年之内。", "The time must lie within the last ten years.")
_WRONG_UNIT = Phrase("{name}不能用 {unit} 作单位。", "The unit of {name} cannot be {unit}.")
_OUTSIDE = Phrase("这超出了设定的范围（{limits}）。", "That is outside the limits that were set ({limits}).")
_PERSISTS = Phrase("{what}已经有 {days} 天了。", "You have had this on {days} days now: {what}.")
_OUTSIDE_ALERT = Phrase(
    "{name}{when}记录了{what}，超出了设定的范围（{limits}）。这不是诊断。",
    "{name} logged {what}, {when}, outside the limits that were set ({limits}). This is not a diagnosis.",
)
_PERSISTS_ALERT = Phrase(
    "{name}说{what}，已经有 {days} 天了。这不是诊断。",
    "{name} has had this on {days} days now: {what}. This is not a diagnosis.",
)
_TAKEN_BACK_ALERT = Phrase(
    "{name}说这条记录有误，已经删掉：{what}。", "{name} says that this was a mistake, and has taken it back: {what}."
)
_DELETED_ALERT = Phrase(
    "之前通知过你的记录，{name}已经删掉了：{what}。", "{name} has deleted what you were alerted to: {what}."
)
_SEE_A_DOCTOR = Phrase(
    "我不能判断这说明什么；不舒服或不放心，请联系医生。",
    "I can't say what it means. If you feel unwell or unsure, ask a doctor.",
)
_NEW_LIMITS = Phrase(
    "{name}改了你的读数范围。现在会告诉家人的情况：{limits}。",
    "{name} changed your limits. Your family is now told of: {limits}.",
)
_NONE = Phrase("没有", "nothing")


@dataclass(frozen=True)
class Logged:
    readings: list[StoredReading]
    remarks: list[str]
    """For the person: what lies outside a limit or persists, and what became of telling the family."""
    new_ids: list[str]
    """A message that is answered again logs nothing twice."""
    repeated: list[StoredReading]
    """Those of `readings` that had just been logged, and were only said again."""


def log(
    host: Host,
    person: Person,
    measured: Sequence[Measured],
    at: datetime,
    message_id: str | None,
    *,
    key: str | None = None,
    may_be_repeated: bool = False,
) -> Logged:
    """Outside a chat, `key` stands for the message: a call that is made again with it logs nothing twice."""
    if not timedelta(minutes=-5) <= clock.now() - at <= timedelta(days=3660):
        raise InvalidError(_NOT_THEN)
    wanted = [_checked(person, each, at, message_id) for each in measured]
    for number, reading in enumerate(wanted if key else ()):
        reading.id = str(uuid5(UUID(person.id), f"{key} {number} {reading.kind} {reading.figures}"))
    rates.spend(host, _LOGGING, person.id)
    readings, remarks, alerts, new_ids, repeated = [], [], [], [], []
    with host.db.transaction() as tx:
        store.lock(tx, person.id)
        agreed = safety.consents(tx, person.id, "readings")
        for said, new in zip(measured, wanted, strict=True):
            earlier = store.from_an_earlier_attempt(tx, new)
            if not earlier and may_be_repeated and (earlier := _just_logged(tx, new)):
                repeated.append(earlier)
            if not earlier:
                store.add(tx, new)
                new_ids.append(new.id)
            if (reading := earlier or new) in readings:
                continue
            readings.append(reading)
            if concern := _concern(tx, person, reading, said.days, bool(agreed)):
                remarks.append(concern[0].say(person.language))
                alerts.append((reading, concern[1]))
        sent = _alert_once(host, tx, person, alerts, agreed)
    remarks += [receipt.sentence for receipt in receipts.collect(host, person, sent)]
    return Logged(readings, [*remarks, _SEE_A_DOCTOR.say(person.language)] if remarks else [], new_ids, repeated)


def _just_logged(db: Db, new: StoredReading) -> StoredReading | None:
    """With another figure in between, the same figure is a new measurement."""
    last = store.latest_like(db, new, _SAID_AGAIN_WITHIN)
    return (
        last if last and (last.figures, last.unit) == (new.figures, new.unit) and new.text in ("", last.text) else None
    )


def _alert_once(host: Host, db: Db, person: Person, alerts: _Alerts, agreed: Collection[str]) -> list[tuple[str, str]]:
    """Returns each name and the id of its notification."""
    sent = []
    for contact in contacts.listing(db, person.id) if alerts else ():
        if contact.id in agreed and (news := [each for each in alerts if contact.id not in each[0].alerted]):
            note_for = partial(_alert, person, news)
            sent.append((contact.name, contacts.tell_in_their_words(host, db, person, contact, note_for)))
            store.mark_alerted(db, [reading.id for reading, _ in news], contact.id)
    return sent


def take_back(host: Host, person: Person, ids: Sequence[str], *, as_a_mistake: bool) -> list[StoredReading]:
    with host.db.transaction() as tx:
        deleted = store.delete(tx, person.id, ids)
        _retract(host, tx, person, deleted, as_a_mistake)
    return deleted


def _retract(host: Host, db: Db, person: Person, deleted: Sequence[StoredReading], as_a_mistake: bool) -> None:
    """Whoever was alerted hears of it, even if the limits or the consent have changed since."""
    latest = sorted((each for each in deleted if each.alerted), key=lambda each: each.at)
    for contact in contacts.listing(db, person.id) if latest else ():
        if theirs := [each for each in latest if contact.id in each.alerted][-_MOST_RETRACTED:]:
            contacts.tell_in_their_words(host, db, person, contact, partial(_retraction, person, theirs, as_a_mistake))


def _retraction(person: Person, readings: Sequence[StoredReading], as_a_mistake: bool, reader: Person) -> Note:
    """What was only deleted is named by its kind and time, since the person may want its figures gone."""
    language, name = reader.language, person.display_name
    named = [
        wording.reading(each, language) if as_a_mistake else wording.kind_and_time(each, reader.now(), language)
        for each in readings
    ]
    text = (_TAKEN_BACK_ALERT if as_a_mistake else _DELETED_ALERT).say(
        language, name=name, what=wording.joined(named, language)
    )
    is_urgent = any(each.kind != "symptom" and clock.now() - each.at < _STILL_WORRYING for each in readings)
    return Note(person, "care", text, name, f"/family/{person.id}", urgent=is_urgent)


def _checked(person: Person, said: Measured, at: datetime, message_id: str | None) -> StoredReading:
    row = partial(StoredReading, id=new_id(), user_id=person.id, kind=said.kind, at=at, message_id=message_id)
    if said.kind == "symptom":
        if not said.text:
            raise InvalidError(_NO_SYMPTOM, "unclear_reading")
        return row(figures=[], unit=None, text=symptoms.key_of(said.text))
    unit = said.unit or units.likely(said.kind, said.values, person)
    if not units.is_possible(said.kind, said.values, unit):
        raise InvalidError(_IMPOSSIBLE.filled(name=wording.NAMES[said.kind]), "unclear_reading")
    return row(figures=said.values, unit=unit, text=said.text)


def _concern(
    db: Db, person: Person, reading: StoredReading, days: int, is_shared: bool
) -> tuple[Phrase, dict[str, object]] | None:
    """What the person is told, and the values of the family's alert."""
    if reading.kind != "symptom":
        crossed = _crossed(reading, store.limits(db, person.id))
        limits = Phrase.worded(partial(wording.limits, crossed))
        return (_OUTSIDE.filled(limits=limits), {"limits": limits}) if crossed else None
    since = clock.now() - _WEEK
    days = max(days, store.days_with(db, reading, since, person.timezone))
    if days < PERSISTS_AFTER_DAYS or not is_shared or not store.mark_told(db, reading, since):
        return None
    return _PERSISTS.filled(what=symptoms.name(reading.text), days=days), {"days": days}


def _alert(person: Person, alerts: _Alerts, reader: Person) -> Note:
    language, name = reader.language, person.display_name
    lines = [
        (_PERSISTS_ALERT if reading.kind == "symptom" else _OUTSIDE_ALERT).say(
            language,
            name=name,
            what=wording.reading(reading, language),
            when=contacts.marked_as_theirs(wording.when(reading.at, reader.now(), language), reader, person),
            **values,
        )
        for reading, values in alerts
    ]
    is_urgent = any(reading.kind != "symptom" for reading, _ in alerts)
    return Note(
        person, "care", "\n".join(lines), name, f"/family/{person.id}", urgent=is_urgent, meta={"problem": True}
    )


def _crossed(reading: StoredReading, limits: Sequence[HealthLimit]) -> list[HealthLimit]:
    """Each with only the side that was crossed."""
    figures, crossed = dict(zip(units.MEASURES[reading.kind], reading.figures, strict=True)), []
    for limit in (each for each in limits if each.measure in figures):
        figure = units.convert(figures[limit.measure], reading.unit, limit.unit)
        if limit.low is not None and figure < limit.low:
            crossed.append(limit.model_copy(update={"high": None}))
        elif limit.high is not None and figure > limit.high:
            crossed.append(limit.model_copy(update={"low": None}))
    return crossed


def subject(db: Db, reader: Person, user_id: str | None) -> Person:
    """Whose readings are asked for. Someone who has not shared them looks like nobody at all."""
    if user_id in (None, reader.id):
        return reader
    person = people.get(db, str(user_id))
    agreed = safety.consents(db, person.id, "readings") if person and person.household_id == reader.household_id else []
    is_shared = any(each.member_id == reader.id and each.id in agreed for each in contacts.listing(db, str(user_id)))
    return found(person if is_shared else None, "person")


def views(db: Db, readings: Sequence[StoredReading], reader: Person) -> list[HealthReading]:
    """Of one person."""
    limits = store.limits(db, readings[0].user_id) if readings else []
    return [
        HealthReading(
            id=each.id, kind=each.kind, values=each.figures, unit=each.unit, at=each.at.astimezone(reader.zone),
            text=wording.reading(each, reader.language), outside_limits=bool(_crossed(each, limits)),
        )
        for each in readings
    ]  # fmt: skip


def recent(db: Db, user_id: str, reader: Person, since: datetime, limit: int) -> list[HealthReading]:
    return views(db, store.listing(db, user_id, since, limit), reader)


def charts(db: Db, user_id: str, since: datetime) -> list[HealthChart]:
    readings, drawn = store.listing(db, user_id, since, _MOST_CHARTED)[::-1], []
    for kind in units.UNITS:
        if (own := [each for each in readings if each.kind == kind]) and (unit := own[-1].unit):
            points = [
                HealthPoint(at=each.at, values=[units.convert(figure, each.unit, unit) for figure in each.figures])
                for each in own
            ]
            columns = list(zip(*(point.values for point in points), strict=True))
            lowest, mean, highest = ([round(figure(column), 1) for column in columns] for figure in (min, fmean, max))
            drawn.append(HealthChart(kind=kind, unit=unit, points=points, lowest=lowest, mean=mean, highest=highest))
    return drawn


def set_limits(host: Host, by: Person, person: Person, wanted: Sequence[HealthLimit]) -> None:
    """The person hears of a change that somebody else makes."""
    kept = list({each.measure: each for each in wanted if each.low is not None or each.high is not None}.values())
    for limit in kept:
        if not any(limit.measure in units.MEASURES[kind] and limit.unit in own for kind, own in units.UNITS.items()):
            raise InvalidError(_WRONG_UNIT.filled(name=wording.NAMES[limit.measure], unit=limit.unit))
    with host.db.transaction() as tx:
        before = store.limits(tx, person.id)
        store.replace_limits(tx, person.id, kept)
        if by.id != person.id and store.limits(tx, person.id) != before:
            text = _NEW_LIMITS.say(
                person.language, name=by.display_name, limits=wording.limits(kept, person.language) or _NONE
            )
            outbox.notify(host, tx, Note(person, "family", text, link="/family#health"))


def on_forgotten(host: Host, db: Db, event: Forgotten) -> None:
    if event.everything or event.message_ids:
        deleted = store.delete_said(db, event.user_id, None if event.everything else event.message_ids)
        if deleted and (person := people.get(db, event.user_id)):
            _retract(host, db, person, deleted, as_a_mistake=False)
