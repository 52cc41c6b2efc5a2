"""A computer on which to run the backup commands, and to see what it holds."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import psycopg
from click.testing import CliRunner

from banyan.kernel.db import Database
from banyan_app.backup import schema
from banyan_app.cli import main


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
