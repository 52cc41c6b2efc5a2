"""The backup file: a ZIP of a manifest, each table as PostgreSQL's COPY text, and each blob."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Annotated
from zipfile import BadZipFile, ZipFile

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, ValidationError

from banyan.features.plugins.models import AppliedMigration
from banyan.kernel.errors import InvalidError, explain
from banyan.kernel.text import Phrase
from banyan.migrations import known_revisions

FORMAT = 1
MANIFEST = "banyan-backup.json"
# An encrypted backup has these in place of tables and blobs. See encryption.py.
ENCRYPTED_FORMAT = 2
LOCKED_KEY = "key.age"
ENCRYPTED = "backup.zip.age"
BLOCK = 2**20
# A blob or the manifest is held in memory whole. Tables are not, and have no limit.
LARGEST_HELD = 256 * 2**20
_ZIP_PASSWORD = 0x1
DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError)

_DAMAGED = Phrase("{name} 已损坏：{how}", "{name} is damaged: {how}")
_BROKEN_END = Phrase("结尾缺失或损坏。", "its end is missing or broken.")
_BAD_ENTRY = Phrase("{entry} 缺失，或者校验不通过。", "{entry} is missing or fails its checksum.")
_LARGE_ENTRY = Phrase("{entry} 超过了 {mb} MB。", "{entry} is larger than {mb} MB.")
_BAD_MANIFEST = Phrase("{manifest}：{why}", "{manifest}: {why}")
_HAS_PASSWORD = Phrase("{name} 设有密码，请先解密。", "{name} has a password. Decrypt it first.")
_NOT_A_BACKUP = Phrase("{name} 不是伴言的备份。", "{name} is not a Banyan backup.")
_NO_MANIFEST = Phrase(
    "{name} 不是伴言的备份：它是 ZIP 文件，但最外层没有 {manifest}。",
    "{name} is not a Banyan backup: it is a ZIP file with no {manifest} at its top.",
)
_FROM_NEWER = Phrase(
    "{name} 来自更新的伴言（版本 {version}，数据库版本 {revision}）。请升级伴言后再恢复。",
    "{name} is from a newer Banyan (version {version}, revision {revision}). Upgrade Banyan to restore it.",
)


def _inside(key: str) -> str:
    if "\0" in key or {"", ".", ".."} & set(key.split("/")):
        raise ValueError(Phrase("有个文件名指向了文件夹之外", "a file's name leads outside its folder"))
    return key


class Table(BaseModel):
    columns: list[str]
    rows: int


class Origin(BaseModel):
    """The part of the manifest that every format must keep, so that an older Banyan can say why it refuses."""

    format: int
    version: str
    revision: str


class Manifest(Origin):
    taken_at: AwareDatetime
    master_key: str = Field(min_length=1, repr=False)
    tables: dict[str, Table]
    sequences: dict[str, int]
    plugin_migrations: list[AppliedMigration] = []
    blobs: list[Annotated[str, AfterValidator(_inside)]]

    def summary(self) -> str:
        counts = {name: table.rows for name, table in self.tables.items()}
        return (
            f"accounts: {counts.get('users', 0):,}, messages: {counts.get('messages', 0):,}, "
            f"files: {len(self.blobs):,}, as of {self.taken_at:%Y-%m-%d %H:%M} UTC"
        )


def table_entry(name: str) -> str:
    return f"tables/{name}.tsv"


def blob_entry(key: str) -> str:
    return f"blobs/{key}"


class Backup:
    """A file that has been read through once, and found whole and not too new."""

    def __init__(self, file: IO[bytes], archive: ZipFile, name: str) -> None:
        self.file, self._archive, self.name = file, archive, name
        self.manifest = self._read_manifest()
        for entry in map(table_entry, self.manifest.tables):
            self._check(entry)
        for entry in map(blob_entry, self.manifest.blobs):
            self._check(entry, held=True)

    def table(self, name: str) -> Iterator[bytes]:
        return self._blocks(table_entry(name))

    def blob(self, key: str) -> bytes:
        return self._archive.read(blob_entry(key))

    def damaged(self, how: Phrase) -> InvalidError:
        return damaged(self.name, how)

    def _blocks(self, entry: str) -> Iterator[bytes]:
        with self._archive.open(entry) as stream:
            while block := stream.read(BLOCK):
                yield block

    def _check(self, entry: str, held: bool = False) -> None:
        try:
            if held and self._archive.getinfo(entry).file_size > LARGEST_HELD:
                raise self.damaged(_LARGE_ENTRY.filled(entry=entry, mb=LARGEST_HELD >> 20))
            for _ in self._blocks(entry):
                pass
        except DAMAGE as error:
            raise self.damaged(_BAD_ENTRY.filled(entry=entry)) from error

    def _read_manifest(self) -> Manifest:
        if any(entry.flag_bits & _ZIP_PASSWORD for entry in self._archive.infolist()):
            raise InvalidError(_HAS_PASSWORD.filled(name=self.name))
        if MANIFEST not in self._archive.namelist():
            raise InvalidError(_NO_MANIFEST.filled(name=self.name, manifest=MANIFEST))
        self._check(MANIFEST, held=True)
        text = self._archive.read(MANIFEST)
        try:
            origin = Origin.model_validate_json(text)
            if origin.format > FORMAT or origin.revision not in known_revisions():
                raise InvalidError(_FROM_NEWER.filled(name=self.name, version=origin.version, revision=origin.revision))
            return Manifest.model_validate_json(text)
        except ValidationError as error:
            raise self.damaged(_BAD_MANIFEST.filled(manifest=MANIFEST, why=explain(error.errors()))) from None


def damaged(name: str, how: Phrase) -> InvalidError:
    return InvalidError(_DAMAGED.filled(name=name, how=how))


def unzipped(file: IO[bytes], name: str) -> ZipFile:
    try:
        return ZipFile(file)
    except DAMAGE as error:
        file.seek(0)
        verdict = _DAMAGED if file.read(2) == b"PK" else _NOT_A_BACKUP
        raise InvalidError(verdict.filled(name=name, how=_BROKEN_END)) from error


def is_encrypted(archive: ZipFile) -> bool:
    return not {LOCKED_KEY, ENCRYPTED}.isdisjoint(archive.namelist())


@contextmanager
def opened(file: IO[bytes], name: str) -> Iterator[Backup]:
    """Takes one that is not encrypted."""
    with unzipped(file, name) as archive:
        yield Backup(file, archive, name)
