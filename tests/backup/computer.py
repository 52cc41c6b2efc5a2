"""A computer on which to run the backup commands, and to see what it holds."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import psycopg
from click.testing import CliRunner

from banyan.kernel.db import Database
from banyan_app.backup import schema
from banyan_app.cli import main
from banyan_app.local.storage import FileSecrets, FolderBlobs

HOUSEHOLD = "INSERT INTO households VALUES (gen_random_uuid(), %(name)s, now())"


@dataclass
class Computer:
    folder: Path
    database_url: str = ""

    @property
    def data(self):
        return self.folder / "data"

    def attempt(self, *arguments):
        environment = {"BANYAN_DATA_DIR": str(self.data), "BANYAN_DATABASE_URL": self.database_url}
        return CliRunner().invoke(main, list(map(str, arguments)), env=environment, catch_exceptions=False)

    def banyan(self, *arguments):
        result = self.attempt(*arguments)
        assert result.exit_code == 0, result.output
        return result.stdout

    def refusal(self, *arguments):
        result = self.attempt(*arguments)
        assert result.exit_code == 1, result.output
        return result.stderr

    def db(self):
        return closing(Database(self.database_url))

    def rows(self):
        with psycopg.connect(self.database_url) as connection:
            return {
                table: sorted(text for (text,) in connection.execute(f"SELECT whole::text FROM {table} whole"))
                for table in schema.tables(connection)
            }

    def blobs(self):
        folder = self.data / "blobs"
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    def everything(self):
        return self.rows(), self.blobs(), (self.data / "master.key").read_text()


def settle(computer, name):
    """A row, a file that only it has, a file that every such computer has its own version of, and a key."""
    with computer.db() as db:
        db.run(HOUSEHOLD, name=name)
    for key in (f"users/{name}/own", "users/all/shared"):
        FolderBlobs(computer.data / "blobs", None).put(key, f"the bytes of {name}".encode(), "")
    FileSecrets(computer.data).master_key()
    return computer
