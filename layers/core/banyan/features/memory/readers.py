"""Reads a history file: ChatGPT's export, a SillyTavern chat, or one of our own exports."""

import json
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from fnmatch import fnmatch
from itertools import chain
from pathlib import PurePosixPath
from typing import Any
from zipfile import BadZipFile

from pydantic import BaseModel, Field, ValidationError

from banyan.features.history.transfer import PortableMessage, PortableSession
from banyan.features.memory.models import FactKind, FactStatus, FactText, Origin
from banyan.kernel.archives import open_zip, verify
from banyan.kernel.clock import Moment
from banyan.kernel.decoding import UndecodableError, decode
from banyan.kernel.errors import InvalidError, TooLargeError, explain
from banyan.kernel.text import Phrase, storable

MAX_BYTES = 200 * 1024 * 1024
_MOST_MESSAGES = 50_000
_LONGEST_MESSAGE = 250_000
_MOST_FACTS = 100_000
_UNKNOWN = Phrase(
    "这不是 ChatGPT 的 conversations.json、SillyTavern 的聊天记录或伴言导出的文件。",
    "This is not ChatGPT's conversations.json, a SillyTavern chat or a Banyan export.",
)
_BAD_ENTRY = Phrase("第 {number} 项无法读取：{cause}", "Entry {number} cannot be read: {cause}")
_ODD_ENTRY = Phrase("第 {number} 项的结构和其他项不同。", "Entry {number} is not laid out as the others are.")
_NOTHING = Phrase("文件里没有消息，也没有记忆。", "The file holds no messages and no facts.")
_NOT_IN_ARCHIVE = Phrase("压缩包里没有 conversations.json。", "The archive has no conversations.json in it.")
_ARCHIVE_TOO_LARGE = Phrase(
    "压缩包里的对话超过了 {most} MB。", "The conversations in the archive come to more than {most} MB."
)
_BAD_ARCHIVE = Phrase(
    "压缩包已损坏或有密码。请解压后上传 conversations.json。",
    "The archive is damaged or has a password. Unpack it and send conversations.json.",
)
_NOT_JSON = Phrase(
    "文件不完整或不是 JSON：第 {line} 行，第 {column} 列。",
    "The file is cut short or is not JSON: line {line}, column {column}.",
)
_TOO_DEEP = Phrase(
    "文件嵌套太深，或者有过长的数字。", "The file is nested too deeply, or holds a number that is too long."
)
_UNFINISHED = Phrase("文件不完整：列表没有结尾。", "The file is cut short: its list never ends.")
_TOO_MANY_FACTS = Phrase("一次最多导入 {most:,} 条记忆。", "A list may hold up to {most:,} facts.")
_BAD_TIME = Phrase(
    "无法识别时间“{time}”，请写成 2026-03-01T14:30:00Z 这样。",
    "The time “{time}” cannot be read. Write it like 2026-03-01T14:30:00Z.",
)
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff]*")
_CITATION = re.compile("\ue200[^\ue201]{0,500}\ue201|【[^】]{0,40}†[^】]{0,200}】")
_TAVERN_TIME = re.compile(r"(\d{4})-(\d\d?)-(\d\d?) ?@ ?(\d\d?)h ?(\d\d?)m ?(\d\d?)s")


class PortableFact(BaseModel):
    id: str = Field(default="", max_length=100)
    text: FactText
    kind: FactKind = "note"
    slot: str | None = Field(default=None, max_length=60)
    importance: float = Field(default=0.7, ge=0, le=1)
    origin: Origin = "person"
    status: FactStatus = "active"
    replaced_by: str | None = Field(default=None, max_length=100)
    pinned: bool = False
    said_at: Moment | None = None


Piece = PortableSession | list[PortableFact]


def read(name: str, content: bytes) -> Iterator[Piece]:
    """One conversation at a time, since a whole export as objects would take ten times its size."""
    count = 0
    try:
        for text in _texts(content):
            for piece in _pieces(PurePosixPath(name).stem, _values(text)):
                count += 1
                yield piece
    except ValidationError as error:
        raise InvalidError(_BAD_ENTRY.filled(number=count + 1, cause=explain(error.errors()))) from None
    except (LookupError, TypeError, AttributeError, ValueError):
        raise InvalidError(_ODD_ENTRY.filled(number=count + 1)) from None
    if not count:
        raise InvalidError(_NOTHING)


def _texts(content: bytes) -> Iterator[str]:
    try:
        if not content.startswith(b"PK\x03\x04"):
            yield decode(content)
            return
        archive = open_zip(content)
        members = [m for m in archive.infolist() if fnmatch(PurePosixPath(m.filename).name, "conversations*.json")]
        if not members:
            raise InvalidError(_NOT_IN_ARCHIVE)
        if sum(member.file_size for member in members) > MAX_BYTES:
            raise TooLargeError(_ARCHIVE_TOO_LARGE.filled(most=MAX_BYTES >> 20))
        for member in members:
            verify(archive, member)
            yield decode(archive.read(member))
    except UndecodableError as error:
        raise InvalidError(str(error)) from None
    except BadZipFile:
        raise InvalidError(_BAD_ARCHIVE) from None


def _values(text: str) -> Iterator[Mapping[str, Any]]:
    """The objects of a JSON array, of JSON Lines, or a single one."""
    decoder, place = json.JSONDecoder(strict=False), 0
    while (gap := _BETWEEN_VALUES.match(text, place)) and gap.end() < len(text):
        try:
            value, place = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise InvalidError(_NOT_JSON.filled(line=error.lineno, column=error.colno)) from None
        except (RecursionError, ValueError):
            raise InvalidError(_TOO_DEEP) from None
        if not isinstance(value, dict):
            raise InvalidError(_UNKNOWN)
        yield value
    if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
        raise InvalidError(_UNFINISHED)


def _pieces(name: str, values: Iterator[Mapping[str, Any]]) -> Iterator[Piece]:
    for value in values:
        if "mapping" in value:
            yield from _sessions(value.get("title") or "", list(_chatgpt(value)))
        elif value.keys() & {"mes", "chat_metadata", "character_name"}:
            lines = [_tavern(line) for line in chain([value], values) if "mes" in line and not _is_tavern_note(line)]
            yield from _sessions(name, lines)
        elif "messages" in value:
            yield PortableSession.model_validate(value)
        elif "facts" in value:
            if len(value["facts"]) > _MOST_FACTS:
                raise TooLargeError(_TOO_MANY_FACTS.filled(most=_MOST_FACTS))
            yield [PortableFact.model_validate(fact) for fact in value["facts"]]
        else:
            raise InvalidError(_UNKNOWN)


def _sessions(title: str, messages: list[PortableMessage]) -> Iterator[PortableSession]:
    said = [message for message in messages if message.text]
    for start in range(0, len(said), _MOST_MESSAGES):
        yield PortableSession(title=storable(title)[:200], messages=said[start : start + _MOST_MESSAGES])


def _chatgpt(conversation: Mapping[str, Any]) -> Iterator[PortableMessage]:
    """The branch that was last on screen: edits and regenerated answers make each conversation a tree."""
    nodes, branch = dict(conversation["mapping"]), []
    key = conversation.get("current_node") or next(reversed(nodes), None)
    while node := nodes.pop(key, None):
        branch.append(node.get("message"))
        key = node.get("parent")
    at = _time(conversation.get("create_time"))
    for message in filter(None, reversed(branch)):
        role, content = message["author"]["role"], message.get("content") or {}
        hidden = (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
        if role in ("user", "assistant") and not hidden and (message.get("recipient") or "all") == "all":
            parts = [part.get("text") if isinstance(part, dict) else part for part in content.get("parts") or ()]
            at = _time(message.get("create_time")) or at
            yield _message(role, _CITATION.sub("", "\n".join(filter(None, parts))), at)


def _is_tavern_note(line: Mapping[str, Any]) -> bool:
    """`is_system` alone is also set on real messages that were hidden to save tokens."""
    return bool(line.get("is_system") and ((line.get("extra") or {}).get("type") or "System" in line.get("name", "")))


def _tavern(line: Mapping[str, Any]) -> PortableMessage:
    at = _time(line.get("send_date"))
    if line.get("is_user") in (True, "true"):
        return _message("user", line["mes"] or "", at)
    return _message("assistant", line["mes"] or "", at, line.get("name"))


def _message(role: str, text: str, at: datetime | None, speaker: str | None = None) -> PortableMessage:
    fields = {
        "role": role,
        "text": text.strip()[:_LONGEST_MESSAGE],
        "at": at,
        "speaker": speaker and storable(speaker)[:100],
    }
    return PortableMessage.model_validate(fields)


def _time(written: object) -> datetime | None:
    """Every way that the two have written a time. One without a zone is the person's own."""
    text = str(written or "").strip()
    try:
        if re.fullmatch(r"\d+(\.\d+)?", text):
            return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
        if match := _TAVERN_TIME.match(text):
            return datetime.strptime(" ".join(match.groups()), "%Y %m %d %H %M %S")  # noqa: DTZ007
        if text[:1].isalpha():
            return datetime.strptime(re.sub(r" (?=[ap]m$)", "", text.lower()), "%B %d, %Y %I:%M%p")  # noqa: DTZ007
        return datetime.fromisoformat(text) if text else None
    except (ValueError, OverflowError, OSError):
        raise InvalidError(_BAD_TIME.filled(time=storable(text)[:40])) from None
