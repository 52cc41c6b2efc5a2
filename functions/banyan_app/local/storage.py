"""The Blobs and Secrets ports on one computer: a folder with signed routes, and a private file."""

import asyncio
import errno
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import IO

from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response

from banyan.kernel.db import DiskFullError
from banyan.kernel.downloads import disposition
from banyan.kernel.errors import BanyanError, InvalidError, found
from banyan.kernel.keys import Keys
from banyan.kernel.text import Phrase
from banyan_app.api_guard import error_response
from banyan_app.local.settings import LocalSettings

BLOB_PATH = "/api/v1/blobs/"
_URL_LIFETIME = timedelta(minutes=15)
UNFINISHED = ".unfinished-"

_WRONG_SIZE = Phrase("这个地址只接受 {size} 字节的内容。", "This address takes exactly {size} bytes.")
_BROKEN_OFF = Phrase("上传中断了。", "The upload was broken off.")


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """The file appears under its name only when all of it is on the disk, readable by this user alone."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=UNFINISHED)
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def scratch_file() -> IO[bytes]:
    """With no name, so that not even a kill leaves it behind. On the data's disk, since /tmp may be memory."""
    data_dir = LocalSettings().data_dir
    return tempfile.TemporaryFile(dir=next(folder for folder in (data_dir, *data_dir.parents) if folder.is_dir()))


@contextmanager
def _room_needed() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFullError from error
        raise


def new_key() -> str:
    return secrets.token_urlsafe(48)


class FileSecrets:
    def __init__(self, data_dir: Path) -> None:
        self.path = data_dir / "master.key"

    def master_key(self) -> str:
        """Makes one if there is none, so `master_key.check` must have ruled out that it was lost."""
        return self.stored() or self.replace(new_key())

    def stored(self) -> str:
        return self.path.read_text(errors="replace").strip() if self.path.exists() else ""

    def replace(self, key: str) -> str:
        """The key that was there is kept beside it."""
        for path, text in ((self.path.with_suffix(".key.previous"), self.stored()), (self.path, key)):
            if text:
                with written_whole(path) as file:
                    file.write(text.encode())
        return key


class FolderBlobs:
    def __init__(self, folder: Path, keys: Keys, base_url: str = "") -> None:
        self._folder, self._keys, self._base_url = folder, keys, base_url.rstrip("/")

    def put(self, key: str, content: bytes, content_type: str) -> None:
        with _room_needed(), written_whole(self._path(key)) as file:
            file.write(content)

    def get(self, key: str) -> bytes | None:
        return path.read_bytes() if (path := self._path(key)).is_file() else None

    def size(self, key: str) -> int | None:
        return path.stat().st_size if (path := self._path(key)).is_file() else None

    def keys(self, prefix: str) -> Iterator[str]:
        for path in sorted(self._path(prefix.rpartition("/")[0]).rglob("*")):
            key = path.relative_to(self._folder).as_posix()
            if key.startswith(prefix) and path.is_file() and not path.name.startswith(UNFINISHED):
                yield key

    def delete(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def download_url(self, key: str, filename: str, content_type: str) -> str:
        return self._signed("GET", {"key": key, "name": filename, "type": content_type})

    def upload_url(self, key: str, size: int) -> str:
        return self._signed("PUT", {"key": key, "size": size})

    def _signed(self, method: str, claims: dict[str, object]) -> str:
        return self._base_url + BLOB_PATH + self._keys.sign(f"blob {method}", claims, _URL_LIFETIME)

    def _path(self, key: str) -> Path:
        if key.startswith("/") or ".." in key.split("/"):
            raise ValueError("a blob's key must stay inside the folder")
        return self._folder / key

    async def answer(self, request: Request) -> Response:
        """Serves a signed address."""
        try:
            claims = self._keys.verify(f"blob {request.method}", request.url.path.removeprefix(BLOB_PATH))
            path = self._path(claims["key"])
            if request.method == "PUT":
                await _receive(request, path, claims["size"])
                return Response()
            found(path.is_file(), "file")
        except BanyanError as error:
            return error_response(error)
        headers = {"content-disposition": disposition(claims["name"]), "x-content-type-options": "nosniff"}
        return FileResponse(path, media_type=claims["type"], headers=headers)


async def _receive(request: Request, path: Path, size: int) -> None:
    if request.headers.get("content-length") != str(size):
        raise InvalidError(_WRONG_SIZE.filled(size=size))
    try:
        with _room_needed(), written_whole(path) as file:
            async for block in request.stream():
                file.write(block)
            # Every socket would stand still while a large file went to the disk on this thread.
            await asyncio.to_thread(os.fsync, file.fileno())
    except ClientDisconnect:
        raise InvalidError(_BROKEN_OFF) from None
