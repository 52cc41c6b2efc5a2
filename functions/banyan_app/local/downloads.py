"""Model files from Hugging Face or a mirror of it: pinned by digest, resumed when cut, and kept in the cache."""

import hashlib
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException, IncompleteRead
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

from banyan_app.local.errors import SetupError
from banyan_app.local.settings import LocalSettings

Progress = Callable[[float], None]
TIMEOUT_S = 30
CHUNK = 256 * 1024
WORTH_REPORTING = 10_000_000


@dataclass(frozen=True)
class HubFile:
    repo: str
    name: str
    sha256: str | None = None
    revision: str = "main"

    def path(self, settings: LocalSettings) -> Path:
        return settings.cache_dir / "models" / self.repo / self.name

    def fetch(self, settings: LocalSettings, progress: Progress | None = None) -> Path:
        """The file, downloaded first if need be. `progress` is told the share done, from 0 to 1."""
        return _once(self.path(settings), lambda target: self._download(settings, target, progress))

    def _download(self, settings: LocalSettings, target: Path, progress: Progress | None) -> None:
        url = f"{settings.hub_mirror}/{self.repo}/resolve/{self.revision}/{quote(self.name)}"
        partial = target.with_name(target.name + ".partial")
        partial.touch()
        while True:
            had = partial.stat().st_size
            try:
                _resume(url, partial, progress)
                break
            except (OSError, HTTPException) as error:
                if partial.stat().st_size <= had:
                    raise SetupError(
                        f"Could not download {self.repo}/{self.name} ({error}). "
                        "Check the connection, or set BANYAN_HUB_MIRROR to a mirror of Hugging Face."
                    ) from error
        if self.sha256 and _digest(partial) != self.sha256:
            partial.unlink()
            raise SetupError(f"{self.repo}/{self.name} arrived damaged or altered. Try again, or use another mirror.")
        partial.rename(target)


def derived(target: Path, build: Callable[[Path], None]) -> Path:
    """A cached file or folder that `build` writes at the path it is given. It appears whole or not at all."""

    def build_aside(target: Path) -> None:
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch) / target.name
            build(draft)
            shutil.move(draft, target)

    return _once(target, build_aside)


def _once(target: Path, make: Callable[[Path], None]) -> Path:
    if not target.exists():
        from filelock import FileLock

        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not target.exists():
                make(target)
    return target


def _resume(url: str, partial: Path, progress: Progress | None) -> None:
    done = partial.stat().st_size
    try:
        response = urlopen(Request(url, headers={"Range": f"bytes={done}-"} if done else {}), timeout=TIMEOUT_S)
    except HTTPError as error:
        if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # nothing was missing
        raise
    if response.headers.get_content_type() == "text/html":
        # A network's sign-in page, say. A small file has no digest, so it would stay in the cache for good.
        response.close()
        raise HTTPException("a web page came instead")
    if response.status != HTTPStatus.PARTIAL_CONTENT:
        done = 0
    total = done + (response.length or 0)
    with response, partial.open("ab" if done else "wb") as output:
        while chunk := response.read1(CHUNK):
            before, done = done, done + output.write(chunk)
            if total > WORTH_REPORTING and done * 10 // total > before * 10 // total:
                print(f"Downloading {partial.stem}: {done * 100 // total}% of {total // 10**6} MB", file=sys.stderr)
            if progress and total:
                progress(done / total)
    if done < total:
        raise IncompleteRead(b"", total - done)


def _digest(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
