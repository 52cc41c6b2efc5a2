from banyan.features.accounts import limits
from banyan.features.notifications import outbox
from banyan.features.notifications.models import Note, OutsideNotification
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Tool, never


def _notify(caller: Caller, new: OutsideNotification) -> dict[str, str]:
    limits.spend(caller.host, outbox.SENDING, caller.person.id)
    note = Note(caller.person, caller.cause.kind, new.text, new.title, urgent=new.urgent, key=caller.key)
    return {"id": outbox.notify(caller.host, caller.host.db, note)}


# For workflows. In a chat the reply itself reaches the person, so the model is not offered it.
NOTIFY = Tool(
    "notify",
    Phrase(
        "给自己发一条通知。", "Send the person a notification, in the app and at every address that they have added."
    ),
    OutsideNotification,
    _notify,
    effect="change",
    access="everyone",
    title=Phrase("发送通知", "Send a notification"),
    offered=never,
    repeatable=True,
)
