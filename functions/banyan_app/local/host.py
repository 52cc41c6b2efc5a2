"""Puts the host for one computer together."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import cast

from banyan.features.plugins import service as plugins
from banyan.kernel.db import Database, DatabaseDownError
from banyan.kernel.host import Host
from banyan.kernel.keys import Keys
from banyan.kernel.settings import Settings
from banyan.llm.config import LOCAL
from banyan.llm.routing import Routing
from banyan.migrations import current_revision, known_revisions
from banyan_app import runtime
from banyan_app.handlers import migrate
from banyan_app.local import master_key, ocr
from banyan_app.local.backup_folder import BackupFolder
from banyan_app.local.chat_model.models import LocalModels
from banyan_app.local.embedder import BuiltInEmbedder
from banyan_app.local.gateway import Gateway
from banyan_app.local.postgres import database_url
from banyan_app.local.sandbox import Bubblewrap
from banyan_app.local.settings import LocalSettings
from banyan_app.local.storage import FileSecrets, FolderBlobs
from banyan_app.local.workers import ThreadInvoke, ThreadStages, Timer
from banyan_app.reader import encoder
from banyan_app.recovery import take_over
from banyan_app.speech.engines import SpeechEngines

_SERVICE_RETRY_S = 5


@dataclass(frozen=True)
class LocalHost:
    host: Host
    gateway: Gateway
    blobs: FolderBlobs
    setup_code: str | None


@contextmanager
def local_host(settings: Settings, local: LocalSettings) -> Iterator[LocalHost]:
    """Start the database and the workers, back up and migrate, and take up what the last run left unfinished."""
    with ExitStack() as stack:
        url = stack.enter_context(database_url(settings, local))
        host = stack.enter_context(idle_host(settings, local, url))
        runtime.use(host)
        revision = current_revision(host.db)
        if outdated := revision if revision in known_revisions()[:-1] else plugins.about_to_change(host):
            from banyan_app.local import backups

            backups.before_upgrade(host.db, local, outdated)
        setup_code = migrate.handler({}, None)["setup_code"]
        master_key.mark(host.db, host.secrets.master_key())
        take_over(host.db)
        stack.callback(_start_services(host).set)
        Routing.read(host).local_states()
        cast(Timer, host.wake).start()
        yield LocalHost(host, cast(Gateway, host.push), cast(FolderBlobs, host.blobs), setup_code)


@contextmanager
def idle_host(settings: Settings, local: LocalSettings, url: str) -> Iterator[Host]:
    """A host on which nothing has been started, so a command may use it beside a running server."""
    secrets = FileSecrets(local.data_dir)
    with ExitStack() as stack:
        master_key.check(db := stack.enter_context(closing(Database(url))), local.data_dir)
        yield Host(
            settings=settings.model_copy(update={"embedding_model": settings.embedding_model or LOCAL}),
            db=db,
            push=Gateway(),
            invoke=stack.enter_context(closing(ThreadInvoke())),
            stages=stack.enter_context(closing(ThreadStages())),
            wake=stack.enter_context(closing(Timer(settings.slow_jobs_at_once))),
            blobs=FolderBlobs(local.data_dir / "blobs", Keys(secrets.master_key()), settings.public_url or ""),
            secrets=secrets,
            reader=encoder.encode,
            build_catalog=runtime.build_catalog,
            local_chat=stack.enter_context(closing(LocalModels(local))),
            local_embedder=BuiltInEmbedder(local),
            sandbox=Bubblewrap(),
            speech=stack.enter_context(closing(SpeechEngines(local))),
            prepare_ocr=partial(ocr.make_importable, local) if local.ocr else None,
            backups=BackupFolder(db, local),
            runs_programs=True,
        )


def _start_services(host: Host) -> threading.Event:
    stopping = threading.Event()
    for service in host.catalog.collect(lambda feature: feature.services):
        threading.Thread(target=_keep_serving, args=(service, host, stopping), daemon=True, name="service").start()
    return stopping


def _keep_serving(service: Callable[[Host, threading.Event], None], host: Host, stopping: threading.Event) -> None:
    """A service outlasts a database that is away for a while, as on a full disk."""
    while not stopping.is_set():
        with suppress(DatabaseDownError):
            service(host, stopping)
            return
        stopping.wait(_SERVICE_RETRY_S)
