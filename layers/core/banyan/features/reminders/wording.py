"""What reminders say."""

from datetime import datetime, timedelta

from banyan.features.notifications.models import Note
from banyan.features.reminders.models import Reminder, ReminderOccurrence
from banyan.features.reminders.ringing import RANG, is_dose
from banyan.kernel.person import Person
from banyan.kernel.text import Language, Phrase
from banyan.language.time.wording import say_clock, say_repeat, say_skipped, say_span, say_time

LATE_AFTER = timedelta(minutes=1)

NAMES = {
    "reminder": Phrase("提醒", "Reminder"),
    "timer": Phrase("计时", "Timer"),
    "alarm": Phrase("闹钟", "Alarm"),
    "check_in": Phrase("每日报平安", "Daily check-in"),
}
_DUE = {
    "reminder": Phrase("到时间了", "It’s time"),
    "timer": Phrase("计时结束", "Time’s up"),
    "alarm": Phrase("闹钟响了", "Your alarm is ringing"),
    "check_in": Phrase(
        "今天还好吗？回我一句，我就知道你平安", "How are you today? Say anything, so that I know you are all right"
    ),
}
_COLON = Phrase("{0}：{1}", "{0}: {1}")
_AGAIN = Phrase("再提醒一次", "Reminding you again")
_ACKNOWLEDGE = Phrase("（做完请回复“完成了”）", " (Say “done” when you have.)")
_SAY_TAKEN = Phrase("（吃完请说“吃了”）", " (Say “taken” when you have.)")
_LATE = Phrase("（这条提醒迟到了，原定{when}）", " (This is late: it was due {when}.)")
_SET = {
    "reminder": Phrase("{when}提醒你", "I’ll remind you {when}"),
    "timer": Phrase("开始计时，{when}结束", "Timer set, ending {when}"),
    "alarm": Phrase("闹钟定在{when}", "Alarm set for {when}"),
}
_SKIPPED = Phrase("（跳过{days}）", " (not on {days})")
_SNOOZED = Phrase("（已推迟，{when}再响）", " (snoozed, ringing {when})")
_LEFT = Phrase("{what}还剩{span}。", "{what}: {span} left.")
_STARTING = Phrase("。下一次是{when}", ". The next is {when}")
_UNTIL_ANSWERED = Phrase("没收到你的确认，我会再提醒。", " I’ll ask again until you say it’s done.")
_AT = Phrase("{clock}", "at {clock}")
_STATES = {
    "done": Phrase("你在{done}确认过", "you confirmed it {done}"),
    "open": Phrase("还没有确认的记录", "there is no record that you did"),
}


def _labelled(head: str, text: str, person: Person) -> str:
    return _COLON.say(person.language).format(head, text) if text else head


def _stop(text: str, person: Person) -> str:
    return text if text[-1] in ".。!！?？" else text + ("。" if person.language == "zh" else ".")


def subject(reminder: Reminder | ReminderOccurrence, person: Person) -> str:
    return reminder.text or NAMES[reminder.kind].say(person.language)


def note(reminder: Reminder, person: Person, occurrence_id: str, due: datetime, step: int | None = None) -> Note:
    """`due` is when this delivery should have come; `step` counts the repeats of one that is not acknowledged."""
    language, now = person.language, person.now()
    head = _AGAIN if step and reminder.kind != "check_in" else _DUE[reminder.kind]
    text = reminder.manner.replace("{text}", _stop(_labelled(head.say(language), reminder.text, person), person))
    if reminder.care and reminder.kind != "check_in":
        text += (_SAY_TAKEN if is_dose(reminder) else _ACKNOWLEDGE).say(language)
    if now - due > LATE_AFTER:
        text += _LATE.say(language, when=say_time(due, now, language))
    meta = {"reminder_id": reminder.id, "occurrence_id": occurrence_id, "needs_ack": reminder.care is not None}
    meta["dose"] = is_dose(reminder)
    return Note(
        person, reminder.kind, text, NAMES[reminder.kind].say(language), "/today",
        urgent=True, in_chat=True, session_id=reminder.session_id, meta=meta, follow_up=RANG.as_meta([occurrence_id]),
    )  # fmt: skip


def when(reminder: Reminder, person: Person) -> str:
    language, now = person.language, person.now()
    if not reminder.repeat:
        return say_time(reminder.rings_at, now, language)
    said = say_repeat(reminder.repeat, language)
    if skipped := say_skipped(reminder.repeat, now, language):
        said += _SKIPPED.say(language, days=skipped)
    if reminder.snoozed_until:
        said += _SNOOZED.say(language, when=say_time(reminder.snoozed_until, now, language))
    return said


def read_back(reminder: Reminder, person: Person) -> str:
    head = _SET.get(reminder.kind, _SET["reminder"]).say(person.language, when=when(reminder, person))
    text = _labelled(head.replace(" for on ", " for ").replace(" for every ", " every "), reminder.text, person)
    if reminder.repeat:
        text += _STARTING.say(person.language, when=say_time(reminder.rings_at, person.now(), person.language))
    return _stop(text, person) + (_UNTIL_ANSWERED.say(person.language) if reminder.care else "")


def line(reminder: Reminder, person: Person) -> str:
    return _labelled(when(reminder, person).removeprefix("on "), subject(reminder, person), person)


def time_left(timer: Reminder, person: Person) -> str:
    span = say_span((timer.rings_at - person.now()).total_seconds(), person.language)
    return _LEFT.say(person.language, what=subject(timer, person), span=span)


def when_confirmed(due: datetime, done: datetime, now: datetime, language: Language) -> str:
    """In the zone of `now`. On another day than it was due, the hour alone would read as early."""
    done = done.astimezone(now.tzinfo).replace(second=0, microsecond=0)
    if done.date() != due.astimezone(now.tzinfo).date():
        return say_time(done, now, language)
    return _AT.say(language, clock=say_clock(done.time(), language))


def log_line(occurrence: ReminderOccurrence, person: Person) -> str:
    due, done, language = occurrence.due_at, occurrence.done_at, person.language
    state = _STATES["done" if done else "open"].say(
        language, done=done and when_confirmed(due, done, person.now(), language)
    )
    clock = say_clock(due.astimezone(person.zone).time().replace(second=0), language)
    return _stop(_labelled(f"{clock} {subject(occurrence, person)}", state, person), person)
