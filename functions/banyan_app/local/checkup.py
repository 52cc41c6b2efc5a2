"""What `banyan doctor` looks at. It works whether or not the server is running."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Literal, NamedTuple

import psutil
import psycopg

from banyan import migrations
from banyan.features.plugins import service as plugins
from banyan.features.providers import service as models
from banyan.features.providers.models import ModelChoice, ProviderEdit
from banyan.features.stickers import service
from banyan.kernel.errors import BanyanError
from banyan.kernel.host import Host
from banyan.kernel.settings import Settings
from banyan.llm.config import Purpose
from banyan.llm.routing import Route, Routing
from banyan_app.local import postgres, programs
from banyan_app.local.chat_model import builds, runner, weights
from banyan_app.local.errors import SetupError
from banyan_app.local.host import idle_host
from banyan_app.local.master_key import LostKeyError
from banyan_app.local.server import WEB_FOLDER
from banyan_app.local.settings import LocalSettings
from banyan_app.speech import packages, whisper_model

_LOW_SPACE = 500 * 10**6
_LATER = "not downloaded yet; it arrives when first needed"


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FAIL"]
    subject: str
    detail: str
    fix: str = ""


def examine(settings: Settings, local: LocalSettings) -> Iterator[Finding]:
    yield (data := _folder("data folder", local.data_dir, "BANYAN_DATA_DIR"))
    yield _folder("cache folder", local.cache_dir, "BANYAN_CACHE_DIR")
    built = (WEB_FOLDER / "index.html").exists()
    yield Finding("ok", "web app", "built") if built else Finding("FAIL", "web app", "not built", "Run `make web`.")
    if not settings.database_url:
        yield _program(local, programs.POSTGRES, "postgres")
    for subject, path in (("Whisper", whisper_model.path(local)), ("Piper", packages.PIPER.path(local))):
        yield Finding("ok", subject, str(path)) if path.exists() else Finding("note", subject, _LATER)
    if data.verdict != "FAIL":
        yield from _with_database(settings, local)


def _folder(subject: str, folder: Path, setting: str) -> Finding:
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        return Finding("FAIL", subject, f"cannot write in {nearest}", f"Set {setting} to a folder of your own.")
    free = shutil.disk_usage(nearest).free
    detail = f"{folder}, {free / 10**9:.1f} GB free"
    if free < _LOW_SPACE:
        return Finding("FAIL", subject, detail, f"Free some space, or move the folder and set {setting}.")
    return Finding("ok", subject, detail)


def _program(local: LocalSettings, program: programs.Program, executable: str) -> Finding:
    if not program.is_installed(local):
        return Finding("note", program.name, _LATER)
    try:
        subprocess.run([program.install(local) / executable, "--version"], capture_output=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        fix = f"Delete {program.prefix(local)} and {local.cache_dir / 'conda'}; it will be downloaded again."
        return Finding("FAIL", program.name, f"does not run ({error})", fix)
    return Finding("ok", program.name, str(program.prefix(local)))


def _with_database(settings: Settings, local: LocalSettings) -> Iterator[Finding]:
    if not settings.database_url and not (postgres.is_created(local) and programs.POSTGRES.is_installed(local)):
        yield Finding("note", "database", "not started yet", "Run `make run` or `banyan serve`.")
        return
    with ExitStack() as stack:
        try:
            url = stack.enter_context(postgres.database_url(settings, local, beside_server=True))
            psycopg.connect(url, connect_timeout=10).close()
        except (SetupError, psycopg.OperationalError) as error:
            fix = "Check BANYAN_DATABASE_URL." if settings.database_url else f"See {local.data_dir / 'postgres.log'}."
            yield Finding("FAIL", "database", str(error).strip(), fix)
            return
        try:
            host = stack.enter_context(idle_host(settings, local, url))
        except LostKeyError as error:
            yield Finding("FAIL", "master key", str(error))
            return
        yield (schema := _schema(host))
        if schema.verdict == "ok":
            yield from _models(host, local)
            yield _sandbox(host, local)
            yield _stickers(host)
            yield from _plugins(host)


def _schema(host: Host) -> Finding:
    version = f"PostgreSQL {host.db.value('SHOW server_version')}"
    if not host.db.value("SELECT true FROM pg_available_extensions WHERE name = 'vector'"):
        return Finding("FAIL", "database", f"{version} lacks pgvector", "Install it, or unset BANYAN_DATABASE_URL.")
    current, known = migrations.current_revision(host.db), migrations.known_revisions()
    if current == known[-1]:
        return Finding("ok", "database", f"{version} with pgvector, up to date")
    if current is None or current in known:
        return Finding("note", "database", f"{version}, not migrated yet", "Start Banyan; it migrates by itself.")
    return Finding("FAIL", "database", f"revision {current} is from a newer Banyan", "Upgrade Banyan.")


def _models(host: Host, local: LocalSettings) -> Iterator[Finding]:
    routing = Routing.read(host)
    if not routing.config.routing.get("chat"):
        yield Finding("FAIL", "chat model", "none is chosen", "Choose one in the web app, or set BANYAN_LLM_MODEL.")
    tried = set()
    for purpose in routing.config.routing:
        try:
            for route in routing.configured(purpose):
                if route.model.id not in tried:
                    tried.add(route.model.id)
                    yield _local_model(local, purpose, route) if route.local else _remote_model(host, purpose, route)
        except BanyanError as error:
            yield Finding("FAIL", f"{purpose} model", error.message, "Correct it on the Models page.")


def _remote_model(host: Host, purpose: Purpose, route: Route) -> Finding:
    provider = ProviderEdit.model_validate(
        {"id": route.model.provider, "base_url": route.url, "extra_body": route.extra_body}
    )
    test = models.check_connection(host, ModelChoice(provider=provider, model=route.model.name, purpose=purpose))
    subject = f"{purpose} model {route.model.name}"
    if test.ok:
        return Finding("ok", subject, f"answered in {test.latency_ms:.0f} ms")
    return Finding("FAIL", subject, test.message, "Correct its address, key or name on the Models page.")


def _local_model(local: LocalSettings, purpose: Purpose, route: Route) -> Finding:
    name, subject = route.model.name, f"{purpose} model on this computer"
    if purpose == "embedding":
        return Finding("ok", subject, "built in")
    if (state := runner.running_elsewhere(local, name)) and state.status == "ready":
        return _local_model_finding(subject, f"{state.name} is running with {state.runtime}", state.fell_back)
    try:
        files = [each.path(local) for each in weights.candidates(name, local, psutil.virtual_memory().total)]
    except SetupError as error:
        return Finding("FAIL", subject, str(error), "Correct its name on the Models page.")
    build = builds.suited_to(builds.this_computer(), gpu=local.local_gpu)[0]
    if file := next((each for each in files if each.exists()), None):
        return _local_model_finding(subject, f"{file} will run with {build.name}", file != files[0])
    return Finding("note", subject, f"{files[0].stem}, to run with {build.name}, is {_LATER}")


def _local_model_finding(subject: str, detail: str, is_stand_in: bool) -> Finding:
    fix = "It stands in for the usual model. Set BANYAN_HUB_MIRROR to a mirror of Hugging Face and restart."
    return Finding("note", subject, detail, fix) if is_stand_in else Finding("ok", subject, detail)


def _sandbox(host: Host, local: LocalSettings) -> Finding:
    if sys.platform == "linux" and not (shutil.which("bwrap") or programs.BUBBLEWRAP.is_installed(local)):
        return Finding("note", "sandbox", _LATER)
    if host.sandbox and host.sandbox.available():
        return Finding("ok", "sandbox", "bubblewrap works")
    fix = "It needs Linux with unprivileged user namespaces. Everything else works without it."
    return Finding("note", "sandbox", "cannot run code here", fix)


def _stickers(host: Host) -> Finding:
    if not (damaged := service.damaged(host)):
        return Finding("ok", "stickers", "every file matches its hash")
    names = ", ".join(sticker.caption or sticker.id for sticker in damaged[:10])
    fix = "Add them again under Characters → Stickers, or delete them there."
    return Finding("FAIL", "stickers", f"{len(damaged)} missing or damaged: {names}", fix)


def _plugins(host: Host) -> Iterator[Finding]:
    for plugin in plugins.listing(host, "en"):
        subject, package = f"plugin {plugin.name}", f"{plugin.package} {plugin.version}"
        match plugin.state:
            case "running":
                yield Finding("ok", subject, package)
            case "not_started":
                yield Finding("note", subject, f"{package} has not started yet", "Restart Banyan.")
            case "removed":
                fix = "Install it again, or delete its data on the Server page."
                yield Finding("note", subject, "is uninstalled, and its data is kept", fix)
            case "failed":
                fix = f"Mend, upgrade or uninstall {plugin.package}, then restart Banyan."
                yield Finding("FAIL", subject, f"{package} is skipped. {plugin.problem}", fix)
