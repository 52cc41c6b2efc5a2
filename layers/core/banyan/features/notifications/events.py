from dataclasses import dataclass
from datetime import datetime

from banyan.kernel.events import PersonEvent


@dataclass(frozen=True)
class NoteSaid(PersonEvent):
    """A note was added to a conversation that is not the person's own, such as a channel's room."""

    session_id: str
    text: str
    urgent: bool


@dataclass(frozen=True)
class NoteForChatApp(PersonEvent):
    """A note is to go to the chat app whose conversation `Feature.chat_apps` named."""

    notification_id: str
    session_id: str
    message_id: str | None
    """If it was also added to that conversation."""
    due: datetime


@dataclass(frozen=True)
class NotesRang(PersonEvent):
    """Notes that are both urgent and part of a conversation, as a timer's is, may be worth saying aloud."""

    notification_ids: list[str]
    kind: str
    session_id: str | None
    """Where it was asked for."""


@dataclass(frozen=True)
class ContactRemoving(PersonEvent):
    """Published while the contact is still there."""

    contact_id: str
