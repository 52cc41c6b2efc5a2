"""The Backups port: the folder that scheduled backups go to."""

import errno
import os
import re
import time
from datetime import UTC, datetime

from banyan.kernel import clock
from banyan.kernel.db import Database
from banyan.kernel.keys import Keys
from banyan.kernel.ports import BackupFile, BackupKey
from banyan_app.local.settings import LocalSettings
from banyan_app.local.storage import UNFINISHED, FileSecrets

_TIME = "%Y%m%dT%H%M%SZ"
_ABANDONED_AFTER_S = 3600


class BackupFolder:
    def __init__(self, db: Database, local: LocalSettings) -> None:
        self._db, self._local = db, local
        self._path = local.backup_dir or local.data_dir / "backups" / "scheduled"
        self.folder = str(self._path)
        # A new installation on the same folder, as after a lost disk, must not prune the backups of the old one.
        mark = Keys(FileSecrets(local.data_dir).master_key()).derive("backup names").hex()[:6]
        self._prefix = f"banyan-{mark}-"
        self._name = re.compile(self._prefix + r"(\d{8}T\d{6}Z)(-by-hand)?(-encrypted)?\.zip")

    def files(self) -> list[BackupFile]:
        try:
            named = [self._name.fullmatch(path.name) for path in sorted(self._path.iterdir(), reverse=True)]
            return [self._described(name) for name in named if name]
        except OSError:
            # The next backup fails for the same reason, and reports it.
            return []

    def new_key(self, passphrase: str) -> BackupKey:
        from banyan_app.backup import encryption

        return encryption.new_key(passphrase)

    def take(self, key: BackupKey | None, by_hand: bool) -> None:
        from banyan_app.local import backups

        # Making it would put the backups on the disk under a mount point whose own disk is away.
        if self._local.backup_dir and not self._path.is_dir():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        self._drop_abandoned()
        marks = ("-by-hand" if by_hand else "") + ("-encrypted" if key else "")
        name = f"{self._prefix}{clock.now().astimezone(UTC):{_TIME}}{marks}.zip"
        backups.write(self._db, self._local, self._path / name, key)

    def delete(self, file: BackupFile) -> None:
        (self._path / file.name).unlink(missing_ok=True)

    def _described(self, name: re.Match[str]) -> BackupFile:
        size = (self._path / name[0]).stat().st_size
        return BackupFile(
            name[0], datetime.fromisoformat(name[1]), size, encrypted=bool(name[3]), by_hand=bool(name[2])
        )

    def _drop_abandoned(self) -> None:
        """What a server that was stopped in the middle of a backup left."""
        for path in self._path.glob(f"{UNFINISHED}*"):
            if time.time() - path.stat().st_mtime > _ABANDONED_AFTER_S:
                path.unlink(missing_ok=True)
