"""The engines' Python packages."""

import importlib
import sys
from importlib.util import find_spec
from pathlib import Path

from banyan_app.local.downloads import Progress
from banyan_app.local.packages import Packages
from banyan_app.local.settings import LocalSettings

PIPER = Packages("Piper", "piper-tts-1.8.0", ("piper-tts==1.8.0",))
MANDARIN = Packages(
    "Kokoro's Mandarin",
    "misaki-0.9.4",
    ("misaki==0.9.4", "ordered-set==4.1.0", "pypinyin==0.55.0", "rjieba==0.2.2"),
)
SHERPA = Packages(
    "sherpa-onnx",
    f"sherpa-onnx-2.0.4-{sys.implementation.cache_tag}",
    ("sherpa-onnx==2.0.4", "sherpa-onnx-core==2.0.4"),
)
SILK = Packages("silk-python", "silk-python-0.2.9", ("silk-python==0.2.9",))
# PyAV's build of FFmpeg reads AMR, and cannot write it.
FFMPEG = Packages("FFmpeg", "imageio-ffmpeg-0.8.2", ("imageio-ffmpeg==0.8.2",))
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
    _make_importable("faster_whisper", FASTER_WHISPER, settings, progress)


def make_silk_importable(settings: LocalSettings, progress: Progress | None = None) -> None:
    _make_importable("pysilk", SILK, settings, progress)


def ffmpeg(settings: LocalSettings, progress: Progress | None = None) -> Path:
    return next(FFMPEG.fetch(settings, progress).glob("imageio_ffmpeg/binaries/ffmpeg-*"))


def _make_importable(module: str, packages: Packages, settings: LocalSettings, progress: Progress | None) -> None:
    if not find_spec(module):
        sys.path.append(str(packages.fetch(settings, progress)))
        importlib.invalidate_caches()
