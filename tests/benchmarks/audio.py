"""OpenAI's audio routes, with the built-in English engines. The first run downloads them."""

import statistics
from itertools import count

from tests.benchmarks.figures import Figure, ms, timed
from tests.benchmarks.household import SCALES, serving
from tests.benchmarks.voice_latency import once_prepared
from tests.support.client import Client

ROUNDS = 3
_numbers = count(10)


def speak(program, sentences):
    """Each sentence is new, so that none comes from the cache."""
    text = " ".join(f"There are {next(_numbers)} boats on the river today." for _ in range(sentences))
    asked = {"model": "tts-1", "voice": "alloy", "input": text}
    return once_prepared(lambda: program.request("POST", "/audio/speech", json=asked)).content


def hear(program, clip):
    assert "river" in once_prepared(lambda: program.upload("/audio/transcriptions", "clip.mp3", clip)).json()["text"]


def median(call, *arguments):
    return ms(statistics.median(timed(call, *arguments) for _ in range(ROUNDS)))


def figures():
    with serving() as (server, _):
        token = server.admin().new_person("en").post("/me/api-tokens", name="Speaker", scopes=["voice"])["token"]
        program = Client(server.url)
        program.http.headers["authorization"] = f"Bearer {token}"
        clips = [speak(program, sentences) for sentences in SCALES]
        hear(program, clips[0])
        yield Figure("`/v1/audio/speech`, 1 and 10 sentences as MP3", *(median(speak, program, n) for n in SCALES))
        yield Figure("`/v1/audio/transcriptions` of those", *(median(hear, program, clip) for clip in clips))
