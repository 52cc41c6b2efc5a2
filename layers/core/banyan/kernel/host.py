from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from banyan.kernel import ports
from banyan.kernel.db import Database
from banyan.kernel.settings import Settings
from banyan.kernel.speech import Speech

if TYPE_CHECKING:
    from banyan.kernel.feature import Catalog
    from banyan.kernel.keys import Keys


@dataclass(frozen=True, eq=False)
class Host:
    """The outside world, as AWS or one computer provides it. Services take this; stores take only a `Db`."""

    settings: Settings
    db: Database
    push: ports.Push
    invoke: ports.Invoke
    stages: ports.Stages
    wake: ports.Wake
    blobs: ports.Blobs
    secrets: ports.Secrets
    reader: ports.Reader
    build_catalog: Callable[[], "Catalog"]
    local_chat: ports.LocalChat | None = None
    local_embedder: ports.LocalEmbedder | None = None
    sandbox: ports.Sandbox | None = None
    speech: Speech | None = None
    prepare_ocr: Callable[[], None] | None = None
    """Makes RapidOCR importable, where it can be had."""
    backups: ports.Backups | None = None
    runs_programs: bool = False

    # These are built on first use: the socket handler needs none, and its cold start is short.
    @cached_property
    def installed(self) -> "Catalog":
        """With every plugin that loads, started or not. It is for what must not wait for the database."""
        return self.build_catalog()

    @cached_property
    def catalog(self) -> "Catalog":
        return self.installed.started(self.db)

    @cached_property
    def keys(self) -> "Keys":
        from banyan.kernel.keys import Keys

        return Keys(self.secrets.master_key())
