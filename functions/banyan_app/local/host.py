"""Puts the host for one computer together."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from banyan.features.conversation import store as turns
from banyan.kernel import job_runner
from banyan.kernel.db import Database
from banyan.kernel.host import Host
from banyan.kernel.keys import Keys
from banyan.kernel.settings import Settings
from banyan.llm.config import LOCAL
from banyan.llm.routing import Routing
from banyan_app import runtime
from banyan_app.handlers import migrate
from banyan_app.local.gateway import Gateway
from banyan_app.local.llama import LlamaServer
from banyan_app.local.postgres import embedded_postgres
from banyan_app.local.sandbox import Bubblewrap
from banyan_app.local.settings import LocalSettings
from banyan_app.local.storage import FileSecrets, FolderBlobs
from banyan_app.local.workers import ThreadInvoke, ThreadStages, Timer


@dataclass(frozen=True)
class LocalHost:
    host: Host
    gateway: Gateway
    blobs: FolderBlobs
    setup_code: str | None


@contextmanager
def local_host(settings: Settings, local: LocalSettings) -> Iterator[LocalHost]:
    """Start the database and the workers, migrate, and take up what the last run left unfinished."""
    settings = settings.model_copy(update={"embedding_model": settings.embedding_model or LOCAL})
    with ExitStack() as stack:
        given_url = settings.database_url
        url = given_url.get_secret_value() if given_url else stack.enter_context(embedded_postgres(local))
        secrets, gateway = FileSecrets(local.data_dir), Gateway()
        blobs = FolderBlobs(local.data_dir / "blobs", Keys(secrets.master_key()), settings.public_url or "")
        host = Host(
            settings=settings,
            db=stack.enter_context(closing(Database(url))),
            push=gateway,
            invoke=stack.enter_context(closing(ThreadInvoke())),
            stages=stack.enter_context(closing(ThreadStages())),
            wake=(timer := stack.enter_context(closing(Timer()))),
            blobs=blobs,
            secrets=secrets,
            build_catalog=runtime.build_catalog,
            local_chat=stack.enter_context(closing(LlamaServer(local))),
            sandbox=Bubblewrap(),
            runs_programs=True,
        )
        runtime.use(host)
        setup_code = migrate.handler({}, None)["setup_code"]
        _recover(host)
        stack.callback(_start_services(host).set)
        Routing.read(host).local_states()
        timer.start()
        yield LocalHost(host, gateway, blobs, setup_code)


def _recover(host: Host) -> None:
    """This is the database's only server, so no earlier socket or worker is alive."""
    host.db.run("DELETE FROM connections")
    job_runner.release_leases(host.db)
    turns.release_leases(host.db)


def _start_services(host: Host) -> threading.Event:
    stopping = threading.Event()
    for service in host.catalog.collect(lambda feature: feature.services):
        threading.Thread(target=service, args=(host, stopping), daemon=True, name="service").start()
    return stopping
