"""What `banyan backup`, `banyan restore` and `banyan key` share."""

import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from banyan_app.backup.archive import Backup


def _needs_sdk(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    if name and not find_spec("boto3"):
        raise click.ClickException("--aws needs the AWS extra: run `make dev-env`, or pip install '.[aws]' in a clone.")
    return name


aws_option = click.option(
    "--aws",
    metavar="NAME",
    callback=_needs_sdk,
    help="Use the AWS deployment of this name (`banyan`, unless cdk.json gives another) instead of this computer.",
)


@contextmanager
def undone_if_terminated() -> Iterator[None]:
    """A shutdown or a timeout sends SIGTERM. Taken as Ctrl-C, it leaves no half-written file and no wrong key."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)


@contextmanager
def opened(path: Path) -> Iterator["Backup"]:
    """The backup in a file, or on standard input if the path is `-`. An encrypted one is decrypted first."""
    from banyan_app.backup import archive
    from banyan_app.local.storage import scratch_file

    with ExitStack() as stack:
        if str(path) == "-":
            name, file = "the piped file", stack.enter_context(scratch_file())
            shutil.copyfileobj(sys.stdin.buffer, file)
        else:
            name, file = path.name, stack.enter_context(path.open("rb"))
        if archive.is_encrypted(envelope := stack.enter_context(archive.unzipped(file, name))):
            from banyan_app.backup import encryption

            secret, file = passphrase(f"{name} is encrypted."), stack.enter_context(scratch_file())
            encryption.decrypt(envelope, name, secret, file)
        yield stack.enter_context(archive.opened(file, name))


def passphrase(why: str, new: bool = False) -> str:
    """From the environment, or else asked for. Never an argument, which other users of the computer could read."""
    from banyan.features.operations.backups import BackupSettings
    from banyan.features.operations.models import SHORTEST_PASSPHRASE

    if given := BackupSettings().backup_passphrase:
        return given.get_secret_value()
    if not sys.stdin.isatty():
        raise click.ClickException(f"{why} Set BANYAN_BACKUP_PASSPHRASE, or run this in a terminal to be asked.")
    typed: str = click.prompt("Passphrase", hide_input=True, confirmation_prompt=new, err=True)
    if new and len(typed) < SHORTEST_PASSPHRASE:
        raise click.ClickException(f"A passphrase needs at least {SHORTEST_PASSPHRASE} characters.")
    return typed
