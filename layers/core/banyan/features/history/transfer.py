"""Conversations in and out. The JSON export is what the import takes."""

import re
from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from banyan.features.history import messages, sessions
from banyan.features.history.models import Message, MessageRole, Session, Title
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.events import Event, publish
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.person import Person
from banyan.kernel.terms import tsvector
from banyan.kernel.text import Phrase, storable

IMPORTED = "messages.imported"
"""session_id."""

_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:[ T]*(\d\d?)(:.+))?")
_ROLE_NAMES = {"assistant": Phrase("伴言", "Banyan"), "notice": Phrase("提示", "Notice")}


def _storable(value: object) -> object:
    return storable(value) if isinstance(value, str) else value


def _iso(value: object) -> object:
    """A date with the year first has one reading, however it is spelt."""
    if not isinstance(value, str):
        return value
    if not (written := _YEAR_FIRST.fullmatch(value.strip())):
        return value.strip() or None
    year, month, day, hour, rest = written.groups()
    return f"{year}-{month:0>2}-{day:0>2}" + (f"T{hour:0>2}{rest}" if hour else "")


class PortableMessage(BaseModel):
    role: Annotated[MessageRole, BeforeValidator(lambda role: str(role).strip().lower())]
    speaker: Annotated[str, Field(max_length=100), AfterValidator(storable)] | None = None
    text: Annotated[str, Field(max_length=250_000), BeforeValidator(_storable)]
    at: Annotated[clock.Moment | None, BeforeValidator(_iso)] = Field(
        default=None, description="With the year first. Without an offset, the person's time"
    )


class PortableSession(BaseModel):
    title: Title | None = None
    messages: list[PortableMessage] = Field(max_length=50_000)


class Imported(BaseModel):
    id: str
    message_ids: list[str]


def import_session(
    host: Host, db: Db, person: Person, portable: PortableSession, *, backdated: bool = False
) -> Imported:
    """A `backdated` one takes its place in the list by its last message, instead of at the top."""
    ids, rows, at = [new_id() for _ in portable.messages], [], clock.now()
    for position, message in enumerate(portable.messages, 1):
        if message.at:
            at = message.at if message.at.tzinfo else message.at.replace(tzinfo=person.zone)
        terms = "" if message.role == "notice" else tsvector(message.text)
        rows.append((ids[position - 1], position, message.role, message.speaker, message.text, terms, at))
    with db.transaction() as tx:
        session = sessions.create(host, tx, person, portable.title or "")
        columns = ("session_id", "user_id", "id", "position", "role", "speaker", "text", "terms", "created_at")
        tx.copy("messages", columns, ((session.id, person.id, *row) for row in rows))
        tx.run(
            "UPDATE sessions SET last_position = %(count)s, updated_at = least(updated_at, %(at)s) WHERE id = %(id)s",
            id=session.id,
            count=len(ids),
            at=at if backdated else None,
        )
        publish(host, tx, Event(IMPORTED, person.household_id, person.id, {"session_id": session.id}))
    return Imported(id=session.id, message_ids=ids)


def as_json(db: Db, person: Person, session: Session) -> str:
    portable = [
        PortableMessage.model_construct(
            role=said.role, speaker=said.speaker, text=said.text, at=said.created_at.astimezone(person.zone)
        )
        for said in _said(db, session.id)
    ]
    return PortableSession.model_construct(title=session.title, messages=portable).model_dump_json(exclude_none=True)


def as_markdown(db: Db, person: Person, session: Session) -> str:
    blocks = [f"# {' '.join(session.title.split())}"] if session.title else []
    for message in _said(db, session.id):
        role = _ROLE_NAMES.get(message.role)
        name = message.speaker or (role.say(person.language) if role else person.display_name)
        blocks += [f"**{name}** · {message.created_at.astimezone(person.zone):%Y-%m-%d %H:%M}", message.text]
    return "\n\n".join(blocks) + "\n"


def _said(db: Db, session_id: str) -> Iterator[Message]:
    cursor = None
    while batch := messages.listing(db, session_id, cursor, 1000):
        yield from (message for message in batch if message.status != "failed" and message.text)
        cursor = str(batch[-1].position)
