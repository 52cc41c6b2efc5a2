"""A true word to a person about what was sent in their name."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta

from banyan.features.accounts.store import people
from banyan.features.notifications import dispatch, outbox
from banyan.features.notifications.models import Note, Notification, Outcome
from banyan.features.notifications.store import deliveries, notifications
from banyan.kernel import clock, jobs
from banyan.kernel.db import Db
from banyan.kernel.host import Host
from banyan.kernel.jobs import Job, JobKind
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase

_WAIT_S = 2
_SOONEST = timedelta(seconds=5)
_SENTENCES: dict[Outcome, Phrase] = {
    "delivered": Phrase(
        "给{name}的消息已送达，但我不知道对方看了没有。",
        "The message to {name} was delivered. I can't tell whether it has been read.",
    ),
    "pending": Phrase(
        "给{name}的消息还没有送到，有结果我再告诉你。",
        "The message to {name} has not arrived yet. I'll tell you when I know more.",
    ),
    "unseen": Phrase(
        "消息留给{name}了，但对方要打开伴言才能看到。",
        "I left the message for {name}, who will see it only on opening Banyan.",
    ),
    "failed": Phrase(
        "给{name}的消息没能送到，请直接联系对方。",
        "The message to {name} could not be delivered. Please get in touch yourself.",
    ),
}
_NOT_AFTER_ALL = Phrase(
    "更正：给{name}的消息其实没能送到，平台刚刚才告诉我。请直接联系对方。",
    "A correction: the message to {name} was not delivered after all, as the platform has only now reported. Please "
    "get in touch yourself.",
)


@dataclass(frozen=True)
class Receipt:
    outcome: Outcome
    sentence: str


def collect(host: Host, sender: Person, sent: Sequence[tuple[str, str]]) -> list[Receipt]:
    """For committed notifications, each a name and an id. One that is still on its way is followed to its end."""
    with ThreadPoolExecutor() as pool:
        outcomes = list(pool.map(lambda each: dispatch.deliver_now(host, each[1], _WAIT_S), sent))
    receipts = []
    for (name, notification_id), outcome in zip(sent, outcomes, strict=True):
        if outcome == "pending":
            payload, at = {"id": notification_id, "name": name}, clock.now() + _SOONEST
            jobs.enqueue(host, host.db, FOLLOW.name, payload, at=at, key=notification_id, user_id=sender.id)
        receipts.append(Receipt(outcome, _SENTENCES[outcome].say(sender.language, name=name)))
    return receipts


def reconsider(host: Host, db: Db, notification: Notification) -> None:
    """It had counted as delivered. A sender who was told so hears if that turns out to be untrue."""
    if (told := notification.meta.get("receipt")) and people.get(db, told["sender_id"]):
        payload, at = {"id": notification.id, "name": told["name"], "corrects": True}, clock.now() + _SOONEST
        jobs.enqueue(host, db, FOLLOW.name, payload, at=at, key=notification.id, user_id=told["sender_id"])


def _follow(host: Host, job: Job) -> datetime | None:
    notification_id, now = job.payload["id"], clock.now()
    outcome = notifications.outcome(host.db, notification_id)
    if outcome == "pending":
        due = min(
            (each.next_at for each in deliveries.of_notification(host.db, notification_id) if each.next_at), default=now
        )
        # One that is overdue waits on its platform, and is looked at less and less often.
        return max(due, now + (now - due) / 2) + _SOONEST
    name, corrects = job.payload["name"], job.payload.get("corrects")
    if (corrects and outcome != "failed") or not (sender := people.get(host.db, str(job.user_id))):
        return None
    if outcome == "delivered":
        notifications.add_meta(host.db, notification_id, {"receipt": {"sender_id": sender.id, "name": name}})
    text = (_NOT_AFTER_ALL if corrects else _SENTENCES[outcome]).say(sender.language, name=name)
    key = f"{'correction' if corrects else 'receipt'} {notification_id}"
    outbox.notify(host, host.db, Note(sender, "receipt", text, key=key))
    return None


FOLLOW = JobKind("notifications.receipt", _follow)
