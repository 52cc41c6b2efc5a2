"""Carries out a delayed device action, and says how it went."""

from datetime import timedelta

from banyan.features.accounts import people
from banyan.features.notifications import outbox
from banyan.features.notifications.models import Note
from banyan.features.reminders.wording import NAMES
from banyan.features.tools.executor import execute
from banyan.kernel import clock
from banyan.kernel.host import Host
from banyan.kernel.jobs import Job, JobKind
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Cause
from banyan.when.wording import say_time

# Switching a heater on hours after it was wanted is worse than not at all.
STALE_AFTER = timedelta(minutes=30)
_DONE = Phrase("已按约定执行：{text}。", "Done as scheduled: {text}.")
_FAILED = Phrase("没能执行“{text}”：{problem}", "I could not “{text}”: {problem}")
_STALE = Phrase(
    "原定{when}，当时服务不在线，现在已经太晚了。", "It was due {when}, while I was offline, and is now too late."
)


def _run(host: Host, job: Job) -> None:
    row = host.db.row(
        """SELECT r.id, r.user_id, text, actions, session_id, o.due_at FROM reminder_occurrences o
           JOIN reminders r ON r.id = o.reminder_id WHERE o.id = %(id)s AND r.status <> 'cancelled'""",
        id=job.payload["occurrence_id"],
    )
    person = people.get(host.db, row["user_id"]) if row else None
    if not row or not person:
        return
    language, key = person.language, f"reminder {job.payload['occurrence_id']}"
    if clock.now() - row["due_at"] > STALE_AFTER:
        problems = [_STALE.say(language, when=say_time(row["due_at"], person.now(), language))]
    else:
        caller = Caller.acting(host, person, Cause("reminder", row["id"], row["text"]))
        results = [execute(caller, "iot_control", each, f"{key} {index}") for index, each in enumerate(row["actions"])]
        problems = [result.error.message for result in results if result.error]
    text = (_FAILED if problems else _DONE).say(language, text=row["text"], problem=" ".join(dict.fromkeys(problems)))
    note = Note(
        person, "action", text, NAMES["action"].say(language), key=key, in_chat=True, session_id=row["session_id"]
    )
    outbox.notify(host, host.db, note)


JOB = JobKind("reminders.act", _run, lease_s=60)
