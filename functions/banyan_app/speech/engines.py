"""The Speech port. Creating it costs nothing: each engine is imported and fetched on first use."""

import base64
from functools import partial
from typing import TYPE_CHECKING

from banyan.kernel.speech import SAMPLE_RATE, Sound
from banyan_app.local.downloads import Progress
from banyan_app.local.settings import LocalSettings
from banyan_app.speech import model_files, packages, tencent_audio, whisper_model
from banyan_app.speech.prepared import Prepared
from banyan_app.speech.program import Program

if TYPE_CHECKING:
    from banyan_app.speech.whisper import Whisper


class SpeechEngines:
    def __init__(self, settings: LocalSettings) -> None:
        self._settings = settings
        self._libraries = Prepared(partial(packages.make_importable, settings))
        self._whisper = Prepared(self._load_whisper)
        self._piper = Prepared(partial(packages.PIPER.fetch, settings))
        self._mandarin = Prepared(partial(packages.MANDARIN.fetch, settings))
        self._sherpa = Prepared(partial(packages.SHERPA.fetch, settings))
        self._silk = Prepared(partial(packages.make_silk_importable, settings))
        self._ffmpeg = Prepared(partial(packages.ffmpeg, settings))
        self._piper_voices = {
            voice: Prepared(partial(model_files.piper_voice, settings, voice)) for voice in model_files.PIPER_VOICES
        }
        self._kokoro = Prepared(partial(model_files.kokoro, settings))
        self._sense_voice = Prepared(partial(model_files.sense_voice, settings))
        self._programs = {engine: Program(engine) for engine in ("piper", "kokoro", "espeak", "sense_voice")}

    def prepare(self) -> None:
        self._libraries.get()

    def decode(self, audio: bytes, seconds: float, rate: int = SAMPLE_RATE) -> Sound:
        from banyan_app.speech.audio import decode

        if tencent_audio.is_silk(audio):
            self._silk.get()
            audio = tencent_audio.silk_to_wav(audio, seconds)
        return decode(audio, seconds, rate)

    def mp3(self, sound: Sound) -> bytes:
        from banyan_app.speech.audio import mp3

        return mp3(sound)

    def opus(self, sound: Sound) -> bytes:
        from banyan_app.speech.audio import opus

        return opus(sound)

    def amr(self, sound: Sound) -> bytes:
        return tencent_audio.amr(self._ffmpeg.get(), sound)

    def has_speech(self, sound: Sound) -> bool:
        from banyan_app.speech.whisper import has_speech

        return has_speech(sound)

    def transcribe(self, sound: Sound, language: str | None, *, draft: bool = False) -> str:
        return self._whisper.get().transcribe(sound, language, draft)

    def sense_voice(self, sound: Sound) -> str:
        from banyan_app.speech.whisper import stretches_of_speech

        folder, sherpa, program = str(self._sense_voice.get()), [self._sherpa.get()], self._programs["sense_voice"]
        stretches = (base64.b64encode(pcm).decode() for pcm in stretches_of_speech(sound))
        return "".join(program.ask(sherpa, {"folder": folder, "pcm": pcm}).decode() for pcm in stretches)

    def piper(self, text: str, voice: str, speed: float) -> Sound:
        return self._programs["piper"].speak([self._piper.get()], text, str(self._piper_voices[voice].get()), speed)

    def kokoro(self, text: str, voice: str, speed: float) -> Sound:
        file = self._kokoro.get() / "voices" / f"{voice}.bin"
        return self._programs["kokoro"].speak([self._piper.get(), self._mandarin.get()], text, str(file), speed)

    def espeak(self, text: str, voice: str, speed: float) -> Sound:
        return self._programs["espeak"].speak([self._piper.get()], text, voice, speed)

    def close(self) -> None:
        for program in self._programs.values():
            program.close()

    def _load_whisper(self, progress: Progress) -> "Whisper":
        from banyan_app.speech.whisper import Whisper

        return Whisper(whisper_model.fetch(self._settings, progress))
