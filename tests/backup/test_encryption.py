import errno
import io
import os
import tracemalloc
import zipfile

import pyrage
import pytest
from click.testing import CliRunner

from banyan.kernel.ports import BackupKey
from banyan_app.backup import archive, encryption
from banyan_app.cli import main
from tests.backup.computer import Computer, settle

PASSPHRASE = "榕树 under the old $bridge"


@pytest.fixture(scope="module")
def source(new_database, tmp_path_factory):
    computer = settle(Computer(tmp_path_factory.mktemp("source"), new_database()), "source")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BANYAN_BACKUP_PASSPHRASE", PASSPHRASE)
        assert "It is encrypted" in computer.banyan("backup", computer.folder / "locked.zip")
    return computer


@pytest.fixture
def locked(source, monkeypatch):
    monkeypatch.setenv("BANYAN_BACKUP_PASSPHRASE", PASSPHRASE)
    return source.folder / "locked.zip"


def test_an_encrypted_backup_shows_nothing_and_restores_from_a_pipe(source, locked, new_computer):
    with zipfile.ZipFile(locked) as envelope:
        assert envelope.namelist() == ["banyan-backup.json", "key.age", "backup.zip.age"]
        assert archive.Origin.model_validate_json(envelope.read(archive.MANIFEST)).format > archive.FORMAT
    assert b"source" not in locked.read_bytes()

    target = new_computer()
    environment = {"BANYAN_DATA_DIR": str(target.data), "BANYAN_DATABASE_URL": target.database_url}
    result = CliRunner().invoke(main, ["restore", "-"], input=locked.read_bytes(), env=environment)
    assert result.exit_code == 0, result.output
    assert target.everything()[1:] == source.everything()[1:]
    assert target.rows()["households"] == source.rows()["households"]


def test_without_the_passphrase_nothing_is_touched(locked, tmp_path, monkeypatch):
    target = Computer(tmp_path)
    monkeypatch.setenv("BANYAN_BACKUP_PASSPHRASE", PASSPHRASE.upper())
    assert "That passphrase does not open locked.zip" in target.refusal("restore", locked, "--replace")
    monkeypatch.delenv("BANYAN_BACKUP_PASSPHRASE")
    assert "locked.zip is encrypted. Set BANYAN_BACKUP_PASSPHRASE" in target.refusal("key", "--from", locked)
    assert "--encrypt needs a passphrase" in target.refusal("backup", tmp_path / "b.zip", "--encrypt")
    monkeypatch.setenv("BANYAN_BACKUP_PASSPHRASE", "short")
    assert "PASSPHRASE: it needs at least 12 characters" in target.refusal("backup", tmp_path / "b.zip")
    assert list(tmp_path.iterdir()) == []


def test_a_cut_file_is_refused(locked, tmp_path):
    (cut := tmp_path / "cut.zip").write_bytes(locked.read_bytes()[:-2000])
    assert "cut.zip is damaged: its end is missing" in Computer(tmp_path).refusal("restore", cut)
    assert list(tmp_path.iterdir()) == [cut]


@pytest.fixture
def key(monkeypatch):
    """One that needs no unlocking, which takes seconds."""
    identity = pyrage.x25519.Identity.generate()
    monkeypatch.setattr(encryption, "_unlock", lambda *_: identity)
    return BackupKey(str(identity.to_public()), "")


@pytest.mark.parametrize(
    "change", [lambda data: data[:-70_000], lambda data: data[:900] + b"?!" + data[902:], bytes.upper]
)
def test_content_altered_under_a_good_checksum_is_refused(key, tmp_path, monkeypatch, change):
    monkeypatch.setenv("BANYAN_BACKUP_PASSPHRASE", PASSPHRASE)
    with zipfile.ZipFile(tmp_path / "bad.zip", "w") as envelope:
        envelope.writestr(archive.LOCKED_KEY, "")
        content = pyrage.encrypt(bytes(200_000), [pyrage.x25519.Recipient.from_str(key.public)])
        envelope.writestr(archive.ENCRYPTED, change(content))
    assert "bad.zip is damaged: its encrypted content" in Computer(tmp_path).refusal("restore", tmp_path / "bad.zip")


def test_it_streams_both_ways(key, tmp_path):
    block = os.urandom(2**20)
    tracemalloc.start()
    with (tmp_path / "large").open("w+b") as file, (tmp_path / "plain").open("w+b") as plain:
        with encryption.encrypting(file, key) as stream:
            stream.writelines([block] * 24)
        encryption.decrypt(zipfile.ZipFile(file), "large", PASSPHRASE, plain)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (tmp_path / "plain").read_bytes() == block * 24
    assert peak < 8 * 2**20


class FullForAMoment(io.BytesIO):
    def write(self, block):
        if len(block) > 1000:
            raise OSError(errno.ENOSPC, "No space left on device")
        return super().write(block)


@pytest.mark.parametrize("size", [2000, 2**22])
def test_a_failed_write_is_never_taken_for_a_backup(key, size):
    with pytest.raises(OSError, match="No space") as raised, encryption.encrypting(FullForAMoment(), key) as stream:
        stream.write(bytes(size))
    assert raised.value.errno == errno.ENOSPC
