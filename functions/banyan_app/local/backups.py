"""Backups on one computer: those asked for, and those taken before an upgrade or a restore."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pydantic import Field

from banyan.kernel import clock
from banyan.kernel.db import Database
from banyan.kernel.keys import Keys
from banyan.kernel.settings import EnvSettings, Settings
from banyan_app.backup import restoring, saving
from banyan_app.backup.archive import Backup, Manifest
from banyan_app.backup.site import Site
from banyan_app.local import postgres
from banyan_app.local.errors import InUseError, SetupError
from banyan_app.local.settings import LocalSettings
from banyan_app.local.storage import FileSecrets, FolderBlobs, written_whole

_LINGER_S = 2
_OTHER_CLIENTS = """SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user AND backend_type = 'client backend'
        AND pid <> pg_backend_pid()"""


class BackupSettings(EnvSettings):
    kept_backups: int = Field(default=3, ge=0)
    """How many automatic backups of each kind are kept. With 0, none is taken."""


def back_up(path: Path) -> Manifest:
    local = LocalSettings()
    if not _key_file(local).exists() or not (Settings().database_url or postgres.is_created(local)):
        raise SetupError(
            f"There is nothing to back up in {local.data_dir}. "
            "Set BANYAN_DATA_DIR and BANYAN_DATABASE_URL as the server has them."
        )
    with _database(local, beside_server=True) as db, written_whole(path) as file:
        return saving.save(_site(db, local), file)


def restore(backup: Backup, replace: bool) -> str:
    local = LocalSettings()
    with _database(local, beside_server=False) as db:
        _wait_until_alone(db)
        site, kept = _site(db, local), None
        if replace and restoring.holds_data(site):
            kept = _keep(site, local, f"before-restore-{clock.now():%Y%m%d-%H%M%S}.zip")
        report = restoring.restore(site, backup, replace)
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
            raise InUseError("Something else is connected to the database. Stop Banyan, then restore.")
        time.sleep(0.05)


def _keep(site: Site, local: LocalSettings, name: str) -> Path | None:
    if not BackupSettings().kept_backups:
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
    if count := BackupSettings().kept_backups:
        for path in sorted((local.data_dir / "backups").glob(pattern), key=lambda path: path.stat().st_mtime)[:-count]:
            path.unlink()


@contextmanager
def _database(local: LocalSettings, beside_server: bool) -> Iterator[Database]:
    with postgres.database_url(Settings(), local, beside_server) as url, closing(Database(url)) as db:
        yield db


def _key_file(local: LocalSettings) -> Path:
    return local.data_dir / "master.key"


def _site(db: Database, local: LocalSettings) -> Site:
    secrets = FileSecrets(local.data_dir)

    def set_master_key(key: str) -> None:
        for path, text in ((local.data_dir / "master.key.previous", secrets.master_key()), (_key_file(local), key)):
            with written_whole(path) as file:
                file.write(text.encode())

    blobs = FolderBlobs(local.data_dir / "blobs", Keys(secrets.master_key()))
    return Site(db, blobs, secrets.master_key, set_master_key)
