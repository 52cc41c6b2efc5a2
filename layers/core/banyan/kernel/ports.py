"""What differs between AWS and one computer. Every delivery may happen twice."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol

FRAME_LIMIT = 32 * 1024


class Push(Protocol):
    def send(self, connection_id: str, frame: bytes) -> bool:
        """Send one frame of at most FRAME_LIMIT bytes. False means that the connection is gone."""

    def close(self, connection_id: str) -> None:
        """Hang up, if the connection is still there."""


class Invoke(Protocol):
    def start(self, function: Literal["turn", "voice"], payload: Mapping[str, object]) -> None:
        """Start a handler and return at once."""


class Stages(Protocol):
    def start(self, turn_id: str, jobs: Mapping[str, str]) -> None:
        """Fan out the after-turn stages. `jobs` maps a stage's name to the id of its job."""


class Wake(Protocol):
    def at(self, when: datetime) -> None:
        """Have the jobs handler called at `when`, or at once if that has passed."""


class Blobs(Protocol):
    def put(self, key: str, content: bytes, content_type: str) -> None: ...

    def get(self, key: str) -> bytes | None: ...

    def size(self, key: str) -> int | None: ...

    def keys(self, prefix: str) -> Iterator[str]: ...

    def delete(self, key: str) -> None: ...

    def download_url(self, key: str, filename: str, content_type: str) -> str:
        """A short-lived address that serves the blob as an attachment."""

    def upload_url(self, key: str, size: int) -> str:
        """A short-lived address that takes one PUT of exactly `size` bytes."""


class Secrets(Protocol):
    def master_key(self) -> str:
        """The random text from which every signing and encryption key is derived."""


@dataclass(frozen=True)
class BackupKey:
    """Enough to encrypt a backup, and not to read one."""

    public: str
    locked: str
    """The private half, under the passphrase."""


@dataclass(frozen=True)
class BackupFile:
    name: str
    taken_at: datetime
    bytes: int
    encrypted: bool
    by_hand: bool


class Backups(Protocol):
    """Where scheduled backups go. AWS has none, since Aurora keeps its own."""

    folder: str

    def files(self) -> Sequence[BackupFile]:
        """This installation's own, newest first."""

    def new_key(self, passphrase: str) -> BackupKey: ...

    def take(self, key: BackupKey | None, by_hand: bool) -> None: ...

    def delete(self, file: BackupFile) -> None: ...


class Reader(Protocol):
    def __call__(self, texts: Sequence[str], setting: int) -> list[list[float]] | None:
        """The encoder's scores for each folded text, as in `features/safety/labels.py`. None if it is out of reach."""


class Sandbox(Protocol):
    def available(self) -> bool: ...

    def run(self, household_id: str | None, request: Mapping[str, Any]) -> dict[str, Any] | None:
        """None if the sandbox itself failed."""


@dataclass(frozen=True)
class LocalModelState:
    status: Literal["preparing", "ready", "failed"]
    name: str
    """What is really running, which after a fallback is not what was asked for."""
    progress: float | None = None
    detail: str = ""
    fell_back: bool = False
    tiny: bool = False
    """Too small for a full prompt, tools or writing facts."""
    small: bool = False
    """Slow to read and easily confused, so it gets a lean prompt, and is asked about tools in separate questions."""
    runtime: str = ""
    """The program that runs it, and on what."""
    context_tokens: int = 4096
    url: str = ""
    api_key: str = ""


class LocalChat(Protocol):
    def state(self, model: str) -> LocalModelState:
        """Begin preparing `model` ("local", a GGUF path or a hub name) if need be. Never blocks."""

    def keep_only(self, models: Collection[str]) -> None:
        """Free the memory of every other model."""

    def forget_prompts(self) -> None:
        """Delete the heads of prompts that are kept on disk. They may hold a household's own characters."""

    def expect(self, session_id: str) -> None:
        """The next message will probably come in this conversation."""

    def wait_to_read_ahead(self) -> str | None:
        """Until a model has finished something or a conversation is expected. Returns the one expected last."""


class LocalEmbedder(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> list[list[float]] | None:
        """Unit vectors, or None while the model is still being prepared."""
