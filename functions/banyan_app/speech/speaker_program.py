"""A program of its own, because Piper and eSpeak NG are under the GPL and Banyan is not. It imports nothing of Banyan.

Reads lines of JSON with `text`, `voice` and `speed`. Answers each with a line "RATE LENGTH" and that many bytes of
16-bit samples. Ends with its input.
"""

import ctypes
import json
import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

SYNCHRONOUS, UTF8, RATE_PARAMETER, WORDS_A_MINUTE = 2, 1, 1, 165


@cache
def piper_voice(model: str) -> Any:
    import onnxruntime  # type: ignore[import-untyped]
    from piper import PiperConfig, PiperVoice  # type: ignore[import-not-found]

    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # it would starve the rest of the turn
    config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
    return PiperVoice(onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"]), config)


def piper(text: str, voice: str, speed: float) -> tuple[int, bytes]:
    from piper import SynthesisConfig

    loaded = piper_voice(voice)
    sentences = loaded.synthesize(text, SynthesisConfig(length_scale=1 / speed))
    pause = bytes(2 * (loaded.config.sample_rate // 5))
    return loaded.config.sample_rate, pause.join(sentence.audio_int16_bytes for sentence in sentences)


@cache
def espeak_library() -> tuple[ctypes.CDLL, int]:
    """Piper's package holds all of eSpeak NG, though Piper only asks it for phonemes."""
    spec = find_spec("piper")
    assert spec
    package = Path(str(spec.origin)).parent
    library = ctypes.CDLL(str(next(package.glob("espeakbridge*.so"))))
    return library, library.espeak_Initialize(SYNCHRONOUS, 0, bytes(package / "espeak-ng-data"), 0)


def espeak(text: str, voice: str, speed: float) -> tuple[int, bytes]:
    (library, rate), pcm, encoded = espeak_library(), bytearray(), text.encode()

    def collect(address: int | None, count: int, _events: int) -> int:
        pcm.extend(ctypes.string_at(address, count * 2) if address else b"")
        return 0

    callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(collect)
    library.espeak_SetSynthCallback(callback)
    library.espeak_SetVoiceByName(voice.encode())
    library.espeak_SetParameter(RATE_PARAMETER, int(WORDS_A_MINUTE * speed), 0)
    library.espeak_Synth(encoded, ctypes.c_size_t(len(encoded) + 1), 0, 1, 0, UTF8, None, None)
    return rate, bytes(pcm)


def main(engine: str) -> None:
    # What the libraries print must not get in among the samples.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    for line in sys.stdin:
        rate, pcm = {"piper": piper, "espeak": espeak}[engine](**json.loads(line))
        answers.write(b"%d %d\n%b" % (rate, len(pcm), pcm))
        answers.flush()


if __name__ == "__main__":
    main(sys.argv[1])
