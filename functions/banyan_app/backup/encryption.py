"""An encrypted backup: a ZIP of two age files, which the `age` program can also open.

pyrage streams to a key but not to a passphrase, so the backup is encrypted to a key that the passphrase locks.
Writing needs only the key's public half and its locked form, so a server need not keep the passphrase.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from zipfile import ZipFile

import pyrage

from banyan import __version__
from banyan.kernel.errors import InvalidError, UnavailableError
from banyan.kernel.ports import BackupKey
from banyan.kernel.text import Phrase
from banyan.migrations import known_revisions
from banyan_app.backup import archive

_LARGEST_KEY = 4096

_NO_MEMORY = Phrase(
    "无法用口令生成密钥。这一步最多需要 1 GB 空闲内存。",
    "No key could be made from the passphrase. That takes up to 1 GB of free memory.",
)
_WRONG_PASSPHRASE = Phrase("这个口令打不开 {name}。", "That passphrase does not open {name}.")
_CANNOT_UNLOCK = Phrase("在这台电脑上打不开 {name}：{why}", "{name} cannot be unlocked on this computer: {why}")
_ALTERED = Phrase("加密的内容不完整，或者被改动过。", "its encrypted content is cut short or altered.")


def new_key(passphrase: str) -> BackupKey:
    identity = pyrage.x25519.Identity.generate()
    # In a process of its own, since it takes up to 1 GB and stops every thread for seconds.
    command = [sys.executable, "-P", str(Path(__file__).with_name("lock_key.py"))]
    done = subprocess.run(command, input=f"{identity}\n{passphrase}".encode(), capture_output=True, check=False)
    if done.returncode:
        raise UnavailableError(_NO_MEMORY, "no_memory")
    return BackupKey(public=str(identity.to_public()), locked=done.stdout.decode())


@contextmanager
def encrypting(file: IO[bytes], key: BackupKey) -> Iterator[IO[bytes]]:
    """What is written to the stream that this yields reaches `file` encrypted."""
    # An older Banyan reads this, and says that the file is too new for it.
    origin = archive.Origin(format=archive.ENCRYPTED_FORMAT, version=__version__, revision=known_revisions()[-1])
    with ZipFile(file, "w") as envelope:
        envelope.writestr(archive.MANIFEST, origin.model_dump_json())
        envelope.writestr(archive.LOCKED_KEY, key.locked)
        with envelope.open(archive.ENCRYPTED, "w", force_zip64=True) as entry, ThreadPoolExecutor(1) as thread:
            reading, writing = os.pipe()
            encrypted = thread.submit(_encrypt, reading, entry, key.public)
            # The pipe breaks when the thread has failed, and its own error says why.
            with suppress(BrokenPipeError), os.fdopen(writing, "wb") as plain:
                yield plain
            encrypted.result()


def decrypt(envelope: ZipFile, name: str, passphrase: str, plain: IO[bytes]) -> None:
    try:
        with envelope.open(archive.LOCKED_KEY) as entry:
            identity = _unlock(entry.read(_LARGEST_KEY), name, passphrase)
        with envelope.open(archive.ENCRYPTED) as entry, _Output(plain) as output:
            pyrage.decrypt_io(entry, output, [identity])
    except (pyrage.DecryptError, pyrage.IdentityError, *archive.DAMAGE) as error:
        if isinstance(error, OSError) and error.errno:  # The disk's fault, not the file's.
            raise
        raise archive.damaged(name, _ALTERED) from error
    plain.seek(0)


def _unlock(locked: bytes, name: str, passphrase: str) -> object:
    try:
        secret = pyrage.passphrase.decrypt(locked, passphrase)
    except pyrage.DecryptError as error:
        verdict = _WRONG_PASSPHRASE if str(error) == "Decryption failed" else _CANNOT_UNLOCK
        raise InvalidError(verdict.filled(name=name, why=" ".join(str(error).split()))) from None
    return pyrage.x25519.Identity.from_str(secret.decode().strip())


def _encrypt(pipe: int, file: IO[bytes], public_key: str) -> None:
    with os.fdopen(pipe, "rb") as plain, _Output(file) as output:
        pyrage.encrypt_io(plain, output, [pyrage.x25519.Recipient.from_str(public_key)])


class _Output:
    """Raises a failed write as it was. pyrage turns that into text, and drops it if it was the last write."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._failure: OSError | None = None

    def write(self, block: bytes) -> int:
        try:
            return self._file.write(block)
        except OSError as error:
            self._failure = error
            raise

    def flush(self) -> None:
        """The file's owner does that."""

    def __enter__(self) -> "_Output":
        return self

    def __exit__(self, *_: object) -> None:
        if self._failure:
            raise self._failure
