"""What has rung and may still be answered."""

import re
from collections.abc import Collection, Sequence
from datetime import timedelta

from banyan.features.accounts import sockets
from banyan.features.history.follow_up import FollowUp
from banyan.features.history.store.window import WINDOW
from banyan.features.reminders.models import Reminder, ReminderOccurrence
from banyan.features.reminders.store import occurrences
from banyan.features.reminders.understanding.interpret import MEDICINE
from banyan.kernel import clock
from banyan.kernel.db import Db, Transaction
from banyan.kernel.host import Host
from banyan.kernel.turn import Turn
from banyan.language.time.text import normalize

ANSWERABLE_FOR = timedelta(hours=12)
RANG = FollowUp("rang", list[str], ANSWERABLE_FOR, only_as_last_word=True, aside=True)
"""Keeps the ids of the occurrences that a bare "done" is about."""

_MAY_BE_MADE_UP_FOR = timedelta(days=2)
_TOGETHER = timedelta(minutes=1)
_MOST = 200
_TO_SWALLOW = re.compile(
    r"^take (?!.*\b(?:out|to|off|back|in|break|walk|nap|shower|bath|photo|blood pressure|temperature|reading)\b)"
    r"|^[吃服](?!.*[饭餐果])|药$(?<![买取拿开配]药)",
    re.ASCII,
)


def is_dose(reminder: Reminder | ReminderOccurrence) -> bool:
    """It speaks of medicine, or is something to take that must be confirmed, as "take metformin"."""
    needs_ack = reminder.care if isinstance(reminder, Reminder) else reminder.needs_ack
    return bool(MEDICINE.search(reminder.text) or (needs_ack and _TO_SWALLOW.search(normalize(reminder.text))))


def of_late(db: Db, user_id: str) -> list[ReminderOccurrence]:
    """Since yesterday began at least, newest first."""
    return occurrences.log(db, user_id, None, _MOST, clock.now() - _MAY_BE_MADE_UP_FOR)


def answerable(db: Db, user_id: str, within: timedelta = ANSWERABLE_FOR) -> list[ReminderOccurrence]:
    """The latest of each reminder, if it is still open. The one that rang last comes first."""
    now = clock.now()
    latest = {each.reminder_id: each for each in reversed(of_late(db, user_id)) if each.fired_at}
    still_open = [
        each
        for each in latest.values()
        if now - each.last_rang <= within
        if each.status in ("waiting", "missed")
        or (each.status == "delivered" and now - each.last_rang < occurrences.STILL_RINGING)
    ]
    return sorted(still_open, key=lambda each: each.last_rang, reverse=True)


def together_with(rung: Sequence[ReminderOccurrence], ids: Collection[str]) -> list[ReminderOccurrence]:
    times = [each.last_rang for each in rung if each.id in ids]
    return [
        each for each in rung if each.kind != "check_in" and any(abs(each.last_rang - at) < _TOGETHER for at in times)
    ]


def may_be_an_answer(turn: Turn) -> bool:
    """Nothing else was said since something rang, or this is a new conversation."""
    return bool(RANG.pending(turn)) or not turn.loaded.get(WINDOW).lines


def asked_about(turn: Turn) -> list[ReminderOccurrence]:
    """What a bare "done" means. In the middle of other talk it means nothing, and must not enter the log."""
    if not (turn.private and may_be_an_answer(turn)):
        return []
    rung = answerable(turn.host.db, turn.person.id)
    return together_with(rung, RANG.pending(turn) or [each.id for each in rung[:1]])


def show_change(host: Host, db: Db, user_id: str) -> None:
    """The person's open pages read their cards again."""

    def tell() -> None:
        sockets.tell_person(host, user_id, "reminders_changed")

    if isinstance(db, Transaction):
        db.after_commit.append(tell)
    else:
        tell()
