"""Backups on one computer: those asked for or scheduled, and those taken before an upgrade or a restore."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import IO

from pydantic import Field

from banyan.kernel import clock
from banyan.kernel.db import Database
from banyan.kernel.keys import Keys
from banyan.kernel.ports import BackupKey
from banyan.kernel.settings import EnvSettings, Settings
from banyan_app.backup import encryption, restoring, saving
from banyan_app.backup.archive import Backup, Manifest
from banyan_app.backup.site import Site
from banyan_app.local import master_key, postgres
from banyan_app.local.errors import InUseError, SetupError
from banyan_app.local.settings import LocalSettings
from banyan_app.local.storage import FileSecrets, FolderBlobs, new_key, written_whole

_LINGER_S = 2
_OTHER_CLIENTS = """SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND backend_type = 'client backend'
        AND pid <> pg_backend_pid()"""


class SafetyCopySettings(EnvSettings):
    kept_backups: int = Field(default=3, ge=0)
    """How many automatic backups of each kind are kept. With 0, none is taken."""


def back_up(path: Path, key: BackupKey | None) -> Manifest:
    local = LocalSettings()
    nothing = SetupError(
        f"There is nothing to back up in {local.data_dir}. "
        "Set BANYAN_DATA_DIR and BANYAN_DATABASE_URL as the server has them."
    )
    if not (Settings().database_url or postgres.is_created(local)):
        raise nothing
    with _database(local, beside_server=True) as db:
        master_key.check(db, local.data_dir)
        if not FileSecrets(local.data_dir).stored():
            raise nothing
        return write(db, local, path, key)


def write(db: Database, local: LocalSettings, path: Path, key: BackupKey | None) -> Manifest:
    with new_file(path, key) as file:
        return saving.save(_site(db, local), file)


@contextmanager
def new_file(path: Path, key: BackupKey | None) -> Iterator[IO[bytes]]:
    """Encrypted, if there is a key."""
    with written_whole(path) as file, encryption.encrypting(file, key) if key else nullcontext(file) as plain:
        yield plain


def replace_lost_key(backup: Backup | None) -> None:
    """With a backup's key, or else a new one."""
    local = LocalSettings()
    secrets = FileSecrets(local.data_dir)
    with _database(local, beside_server=False) as db:
        try:
            master_key.check(db, local.data_dir)
        except master_key.LostKeyError:
            _wait_until_alone(db)
        else:
            raise SetupError(f"The master key of {local.data_dir} is in order, so nothing was changed.")
        if backup and not master_key.fits(db, backup.manifest.master_key):
            raise SetupError(f"{backup.name} holds another key than this database's, so nothing was changed.")
        master_key.mark(db, secrets.replace(backup.manifest.master_key if backup else new_key()))


def restore(backup: Backup, replace: bool) -> str:
    local = LocalSettings()
    with _database(local, beside_server=False) as db:
        _wait_until_alone(db)
        site, kept = _site(db, local), None
        if replace and restoring.holds_data(site):
            kept = _keep(site, local, f"before-restore-{clock.now():%Y%m%d-%H%M%S}.zip")
        report = restoring.restore(site, backup, replace)
        # The key may have been changed on AWS, where nothing marks the database.
        if not master_key.fits(db, site.master_key()):
            master_key.mark(db, site.master_key())
    _prune(local, "before-restore-*.zip")
    return f"{report}\nWhat it replaced is in {kept}." if kept else report


def before_upgrade(db: Database, local: LocalSettings, revision: str) -> None:
    # Named by revision alone, so that an upgrade which keeps failing does not push the older backups out.
    if kept := _keep(_site(db, local), local, f"before-upgrade-from-{revision}.zip"):
        logging.getLogger("banyan").warning("Upgrading the database. Its backup is %s", kept)
    _prune(local, "before-upgrade-*.zip")


def _wait_until_alone(db: Database) -> None:
    """A server on BANYAN_DATABASE_URL holds no lock on the data folder. One that has just stopped lingers briefly."""
    deadline = time.monotonic() + _LINGER_S
    while db.value(_OTHER_CLIENTS):
        if time.monotonic() > deadline:
            raise InUseError("Something else is connected to the database. Stop Banyan, then try again.")
        time.sleep(0.05)


def _keep(site: Site, local: LocalSettings, name: str) -> Path | None:
    if not SafetyCopySettings().kept_backups:
        return None
    path = local.data_dir / "backups" / name
    try:
        with written_whole(path) as file:
            saving.save(site, file)
    except OSError as error:
        raise SetupError(
            f"Nothing was changed, because a backup could not first be written to {path}: {error.strerror}. "
            "Fix that, or set BANYAN_KEPT_BACKUPS=0 to go on without one."
        ) from error
    return path


def _prune(local: LocalSettings, pattern: str) -> None:
    if count := SafetyCopySettings().kept_backups:
        for path in sorted((local.data_dir / "backups").glob(pattern), key=lambda path: path.stat().st_mtime)[:-count]:
            path.unlink()


@contextmanager
def _database(local: LocalSettings, beside_server: bool) -> Iterator[Database]:
    with postgres.database_url(Settings(), local, beside_server) as url, closing(Database(url)) as db:
        yield db


def _site(db: Database, local: LocalSettings) -> Site:
    secrets = FileSecrets(local.data_dir)
    blobs = FolderBlobs(local.data_dir / "blobs", Keys(secrets.master_key()))
    return Site(db, blobs, secrets.master_key, secrets.replace)
