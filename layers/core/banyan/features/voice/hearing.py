"""Audio to text."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from banyan.features.safety.reading import read
from banyan.features.voice import remote
from banyan.features.voice.engines import Engine, engines_of, first_to_work
from banyan.features.voice.models import ENDPOINTS
from banyan.kernel.errors import InvalidError, TooLargeError
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.speech import NotAudioError, Sound, Speech
from banyan.kernel.text import Phrase, storable

AT_ONCE_S = 30
LONGEST_S = 300
# Encoders pad a recording, and a recorder stops a moment late.
_GRACE_S = 1
_TRADITIONAL = {"tw", "hk", "mo", "hant"}
_NOT_AUDIO = Phrase(
    "这个文件不是音频，或者已经损坏。请发送 WebM、MP4、M4A、Ogg、WAV、MP3、FLAC 或 AMR。",
    "This file is not audio, or is damaged. Send WebM, MP4, M4A, Ogg, WAV, MP3, FLAC or AMR.",
)
_TOO_LONG = Phrase("一段录音最长 5 分钟，请分段发送。", "A recording may be 5 minutes at most. Send it in parts.")


def words_of(host: Host, person: Person, audio: bytes) -> str:
    return hear(host, sound_of(host, audio), person.locale)


def sound_of(host: Host, audio: bytes) -> Sound:
    speech = engines_of(host)
    try:
        # A rare format, known by its first bytes, has a decoder that is downloaded on first use.
        _, sound = first_to_work([Engine("decoder", audio[:4], lambda: speech.decode(audio, LONGEST_S + _GRACE_S))])
    except NotAudioError:
        raise InvalidError(_NOT_AUDIO, "not_audio") from None
    if sound.seconds > LONGEST_S + _GRACE_S:
        raise TooLargeError(_TOO_LONG, "too_long")
    return sound


def hear(host: Host, sound: Sound, language_tag: str, *, draft: bool = False) -> str:
    """A draft is a caption for someone who is still speaking. No service is paid for one."""
    speech = engines_of(host)
    # Given silence, Whisper makes a sentence up.
    if not speech.has_speech(sound):
        return ""
    language, *variants = re.split("[-_]", language_tag.lower())
    _, text = first_to_work(_engines(host, speech, sound, language, draft))
    text = storable(text).strip()
    if language == "zh":
        traditional = _TRADITIONAL.intersection(variants) and "hans" not in variants
        return str(_script("s2t" if traditional else "t2s").convert(text))
    return text


def tells_of_danger(host: Host, text: str) -> bool:
    """A crisis, or what would be asked "Are you hurt?"."""
    risk = read(host.reader, text).risk
    return risk.is_urgent or risk.category == "medical"


def _engines(host: Host, speech: Speech, sound: Sound, language: str, draft: bool) -> Iterator[Engine[str]]:
    endpoint = ENDPOINTS.read(host.db).hearing
    if endpoint and draft:
        yield Engine("no caption", "", lambda: "")
    elif endpoint:
        timeout_s = 15 if sound.seconds <= AT_ONCE_S else 90
        yield Engine(
            "endpoint",
            endpoint,
            lambda: remote.transcribe(remote.route_to(host, endpoint), speech.mp3(sound), language, timeout_s),
        )
    if language in ("zh", "yue"):
        yield Engine("sensevoice", "", lambda: speech.sense_voice(sound))
    yield Engine("whisper", "", lambda: speech.transcribe(sound, language, draft=draft))


@cache
def _script(conversion: str) -> Any:
    from opencc import OpenCC

    return OpenCC(conversion)
