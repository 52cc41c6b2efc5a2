"""The engines' Python packages. Most people never use them, so they go into the cache folder on first use."""

import importlib
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from banyan_app.local.downloads import Progress, derived
from banyan_app.local.errors import SetupError
from banyan_app.local.settings import LocalSettings


@dataclass(frozen=True)
class Packages:
    name: str
    folder: str
    pins: tuple[str, ...]
    """All that is imported and is not a dependency of Banyan itself."""

    def path(self, settings: LocalSettings) -> Path:
        return settings.cache_dir / "programs" / self.folder

    def fetch(self, settings: LocalSettings, progress: Progress | None = None) -> Path:
        return derived(self.path(settings), lambda target: self._install(target, progress))

    def _install(self, target: Path, progress: Progress | None) -> None:
        from uv import find_uv_bin

        if progress:
            progress(0)
        options = ["--no-config", "--no-cache", "--no-deps", "--no-build", f"--python={sys.executable}"]
        command = [find_uv_bin(), "pip", "install", *options, f"--target={target}", *self.pins]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            advice = "Check the connection, or set UV_DEFAULT_INDEX to a mirror of PyPI."
            raise SetupError(f"Could not install {self.name} ({done.stderr.strip()[-300:]}). {advice}")


PIPER = Packages("Piper", "piper-tts-1.8.0", ("piper-tts==1.8.0",))
# CTranslate2 is built for one version of Python. PyAV, which brings FFmpeg, serves speaking too.
FASTER_WHISPER = Packages(
    "faster-whisper",
    f"faster-whisper-1.2.1-{sys.implementation.cache_tag}",
    (
        "faster-whisper==1.2.1",
        "av==18.1.1",
        "ctranslate2==4.9.5",
        "huggingface-hub==2.9.0",
        "tokenizers==0.23.3",
        "tqdm==4.70.2",
    ),
)


def make_importable(settings: LocalSettings, progress: Progress | None = None) -> None:
    """faster-whisper and PyAV run in this process. An environment that has them already needs no download."""
    if not find_spec("faster_whisper"):
        sys.path.append(str(FASTER_WHISPER.fetch(settings, progress)))
        importlib.invalidate_caches()
