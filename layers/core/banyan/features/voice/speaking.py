"""Text to audio, in a character's voice."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from banyan.features.characters.store import CHOSEN
from banyan.features.voice import remote, store
from banyan.features.voice.engines import Engine, engines_of, first_to_work
from banyan.features.voice.models import ENDPOINTS, CharacterVoice, SpeechEndpoints, SpeechRequest, VoiceName
from banyan.features.voice.speakable import language_in, speakable, with_numbers_in_chinese
from banyan.kernel.db import Db
from banyan.kernel.errors import InvalidError
from banyan.kernel.host import Host
from banyan.kernel.person import Person, language_of
from banyan.kernel.preload import Loaded
from banyan.kernel.speech import EngineError, NotAudioError, Sound, Speech
from banyan.kernel.text import Language, Phrase

_LONGEST_S = 600
_SILENT_BELOW = 100
_NOTHING_TO_SAY = Phrase(
    "没有可以朗读的内容：只有动作、代码、表情或网址。",
    "There is nothing to say aloud: only actions, code, emoji or addresses.",
)


@dataclass(frozen=True)
class EngineVoices:
    """What each engine calls a voice, so that a character stays alike when one engine stands in for another."""

    openai: str
    edge: Phrase
    kokoro: str
    piper: Phrase
    espeak: Phrase


VOICES: dict[VoiceName, EngineVoices] = {
    "gentle": EngineVoices(
        "nova",
        Phrase("zh-CN-XiaoxiaoNeural", "en-US-JennyNeural"),
        "zf_xiaoxiao",
        Phrase("zh_CN-huayan-medium", "en_US-ljspeech-medium"),
        Phrase("cmn+f2", "en-us+f2"),
    ),
    "bright": EngineVoices(
        "shimmer",
        Phrase("zh-CN-XiaoyiNeural", "en-GB-SoniaNeural"),
        "zf_xiaoyi",
        Phrase("zh_CN-huayan-medium", "en_GB-cori-high"),
        Phrase("cmn+f4", "en+f4"),
    ),
    "calm": EngineVoices(
        "onyx",
        Phrase("zh-CN-YunxiNeural", "en-US-GuyNeural"),
        "zm_yunxi",
        Phrase("zh_CN-huayan-medium", "en_US-john-medium"),
        Phrase("cmn+m3", "en-us+m3"),
    ),
}


def speak(host: Host, person: Person, request: SpeechRequest, *, fresh: bool = False) -> tuple[str, bytes]:
    """The engine that spoke, and its MP3."""
    speech = engines_of(host)
    if not (text := speakable(request.text)):
        raise InvalidError(_NOTHING_TO_SAY, "nothing_to_say")
    language = language_in(text, language_of(request.language or person.locale))
    loaded = Loaded(host.db, person, persona_id=request.persona_id).fetch(CHOSEN, store.VOICES, ENDPOINTS.preload)
    household = loaded.get(store.VOICES)
    voice = request.voice or household.characters.get(loaded.get(CHOSEN).id) or CharacterVoice()
    engines = _engines(host, speech, loaded.get(ENDPOINTS.preload), household.edge, voice, text, language)
    make = partial(_mp3, speech) if fresh else partial(_cached, host.db, speech, person, text, voice.speed)
    return first_to_work(Engine(each.name, each.setup, partial(make, each)) for each in engines)


def _engines(
    host: Host,
    speech: Speech,
    endpoints: SpeechEndpoints,
    edge: bool,
    voice: CharacterVoice,
    text: str,
    language: Language,
) -> Iterator[Engine[Sound]]:
    names, speed = VOICES[voice.name], voice.speed
    if endpoint := endpoints.speaking:
        name = voice.endpoint_voice or endpoints.voice or names.openai
        yield Engine(
            "endpoint",
            (endpoint, name),
            lambda: _decoded(speech, remote.speak(remote.route_to(host, endpoint), text, name, speed)),
        )
    if edge:
        online = names.edge.say(language)
        yield Engine("edge", online, lambda: _decoded(speech, remote.speak_by_edge(text, online, speed)))
    if language == "zh":
        yield Engine("kokoro", names.kokoro, lambda: speech.kokoro(with_numbers_in_chinese(text), names.kokoro, speed))
    yield Engine("piper", names.piper.say(language), partial(speech.piper, text, names.piper.say(language), speed))
    yield Engine("espeak", names.espeak.say(language), partial(speech.espeak, text, names.espeak.say(language), speed))


def _decoded(speech: Speech, audio: bytes) -> Sound:
    try:
        return speech.decode(audio, _LONGEST_S, rate=24_000)
    except NotAudioError:
        raise EngineError(Phrase("它发来的不是音频。", "What it sent is not audio.")) from None


def _cached(db: Db, speech: Speech, person: Person, text: str, speed: float, engine: Engine[Sound]) -> bytes:
    key = hashlib.sha256(repr((engine.name, engine.setup, speed, text)).encode()).hexdigest()
    if audio := store.cached_audio(db, person.id, key):
        return audio
    audio = _mp3(speech, engine)
    store.cache_audio(db, person.id, key, audio)
    return audio


def _mp3(speech: Speech, engine: Engine[Sound]) -> bytes:
    sound = engine.run()
    if not any(abs(sample) > _SILENT_BELOW for sample in memoryview(sound.pcm).cast("h")):
        raise EngineError(Phrase("它生成的音频没有声音。", "It produced only silence."))
    return speech.mp3(sound)
