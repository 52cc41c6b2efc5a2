"""The port to the speech engines, which only `banyan serve` and the voice function carry."""

from dataclasses import dataclass
from typing import Protocol

from banyan.kernel.errors import BanyanError

SAMPLE_RATE = 16_000


class PreparingError(Exception):
    """The engine or its model is still being downloaded."""

    def __init__(self, progress: float | None) -> None:
        self.progress = progress


class EngineError(BanyanError):
    """The engine cannot do it. The message never quotes what was said."""


class NotAudioError(Exception):
    pass


@dataclass(frozen=True)
class Sound:
    pcm: bytes
    """Signed 16-bit mono samples."""
    rate: int = SAMPLE_RATE

    @property
    def seconds(self) -> float:
        return len(self.pcm) / 2 / self.rate


class Speech(Protocol):
    def prepare(self) -> None:
        """Comes before the rest. Raises PreparingError or EngineError until the libraries that they need are there."""

    def decode(self, audio: bytes, seconds: float, rate: int = SAMPLE_RATE) -> Sound:
        """The sound in a file, read only until it is longer than `seconds`. Raises NotAudioError."""

    def mp3(self, sound: Sound) -> bytes: ...

    def opus(self, sound: Sound) -> bytes:
        """In Ogg, as chat apps take a voice message."""

    def amr(self, sound: Sound) -> bytes:
        """As WeCom takes a voice message."""

    def has_speech(self, sound: Sound) -> bool: ...

    def transcribe(self, sound: Sound, language: str | None, *, draft: bool = False) -> str:
        """By Whisper. A draft is quicker, and less careful."""

    def sense_voice(self, sound: Sound) -> str:
        """The text of Mandarin or Cantonese."""

    def kokoro(self, text: str, voice: str, speed: float) -> Sound:
        """Says Chinese whose numbers are written out."""

    def piper(self, text: str, voice: str, speed: float) -> Sound: ...

    def espeak(self, text: str, voice: str, speed: float) -> Sound: ...
