"""The two codecs of Tencent's chat apps that PyAV lacks: reading QQ's SILK, and writing WeCom's AMR."""

import io
import subprocess
import wave
from contextlib import suppress
from pathlib import Path

from banyan.kernel.isolation import isolated
from banyan.kernel.speech import EngineError, Sound
from banyan.kernel.text import Phrase

_SILK_RATE, _MOST_SILK_BYTES_A_SECOND = 24_000, 8000
_ENCODES_WITHIN_S = 30
_NOT_ENCODED = Phrase("没能生成 AMR 语音。", "The speech could not be written as AMR.")


def is_silk(audio: bytes) -> bool:
    return audio.startswith((b"#!SILK_V3", b"\x02#!SILK_V3"))


def silk_to_wav(audio: bytes, seconds: float) -> bytes:
    """Of a longer one, no less than `seconds` and a little more."""
    return isolated(_silk_to_wav, audio[: int((seconds + 1) * _MOST_SILK_BYTES_A_SECOND)], seconds + 1)


def _silk_to_wav(audio: bytes, seconds: float) -> bytes:
    import pysilk

    pcm, output = io.BytesIO(), io.BytesIO()
    # A recording that was cut off still has its beginning.
    with suppress(pysilk.SilkError):
        pysilk.decode(io.BytesIO(audio), pcm, _SILK_RATE)
    with wave.open(output, "wb") as file:
        file.setparams((1, 2, _SILK_RATE, 0, "NONE", ""))
        file.writeframes(pcm.getbuffer()[: int(seconds * _SILK_RATE) * 2])
    return output.getvalue()


def amr(ffmpeg: Path, sound: Sound) -> bytes:
    source = ["-f", "s16le", "-ar", str(sound.rate), "-ac", "1", "-i", "pipe:"]
    command = [str(ffmpeg), "-v", "quiet", *source, "-ar", "8000", "-b:a", "12.2k", "-f", "amr", "pipe:"]
    try:
        return subprocess.run(
            command, input=sound.pcm, capture_output=True, check=True, timeout=_ENCODES_WITHIN_S
        ).stdout
    except (OSError, subprocess.SubprocessError):
        raise EngineError(_NOT_ENCODED) from None
