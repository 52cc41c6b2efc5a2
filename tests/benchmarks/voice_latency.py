"""From the end of a 3 s utterance to the first audio of the reply, in a call in Chromium.

The model is scripted and has no delay, so all of the time is Banyan's.
"""

import base64
import shutil
import statistics
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from banyan_app.speech.audio import decode
from tests.benchmarks.figures import Figure
from tests.e2e.browsing import signed_in
from tests.support.model import ScriptedModel
from tests.support.process import Server
from tests.support.speech import wav


@dataclass(frozen=True)
class Call:
    name: str
    utterance: str
    replies: list[str]
    """Each opens differently, so that no first clip comes from the cache."""
    start: str
    listening: str
    speaking: str


OPENINGS = "这个主意不错 好啊 那太好了 听起来很不错 行啊 我也正想出去走走 当然可以 河边风大 嗯 天气正合适"
CALLS = {
    "en": Call(
        "English",
        "I think we should have a picnic by the river.",
        [f"That is the best of {number} good ideas. Shall we go?" for number in range(2, 12)],
        *("Start a call", "Listening…", "Speaking…"),
    ),
    "zh": Call(
        "Chinese",
        "我们去河边野餐吧，你看怎么样？",
        [f"{opening}，走吧。" for opening in OPENINGS.split()],
        *("开始通话", "我在听…", "正在说…"),
    ),
}

# A microphone that speaks when it is told to, and a note of when sound next starts.
INSTRUMENTS = """
const start = AudioBufferSourceNode.prototype.start;
performance.setResourceTimingBufferSize(10_000);
let room, microphone, onSound;
navigator.mediaDevices.getUserMedia = async () => {
  room = new AudioContext();
  microphone = room.createMediaStreamDestination();
  const silence = new ConstantSourceNode(room, { offset: 0 });
  silence.connect(microphone);
  silence.start();
  return microphone.stream;
};
AudioBufferSourceNode.prototype.start = function () { onSound?.(performance.now()); start.call(this); };
window.measure = async ([wav, seconds]) => {
  const buffer = await room.decodeAudioData(Uint8Array.from(atob(wav), (c) => c.charCodeAt(0)).buffer);
  const mouth = new AudioBufferSourceNode(room, { buffer });
  mouth.connect(microphone);
  start.call(mouth);
  const ends = performance.now() + seconds * 1000;
  const sounds = await new Promise((resolve) => { onSound = resolve; });
  const clips = performance.getEntriesByName(`${location.origin}/api/v1/voice/tts`);
  const clip = clips.find((each) => each.startTime > ends);
  return [(sounds - ends) / 1000, clip.duration / 1000];
};
"""


def once_prepared(call):
    while (answer := call()).status_code == 503 and answer.json()["error"]["code"] == "preparing":
        time.sleep(1)
    return answer.raise_for_status()


def measure(page, model, call, sound):
    last_loud = np.flatnonzero(np.abs(np.frombuffer(sound.pcm, np.int16)) > 500)[-1]
    utterance = [base64.b64encode(wav(sound)).decode(), float(last_loud / sound.rate)]
    page.get_by_role("button", name=call.start).click()
    for reply in call.replies:
        model.script(text=reply)
        page.get_by_text(call.listening).wait_for(timeout=60_000)
        page.wait_for_timeout(1000)
        yield page.evaluate("measure", utterance)
        page.get_by_text(call.speaking).wait_for()


def figures():
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(ScriptedModel()) as model,
        Server(Path(folder), model.url) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for language, call in CALLS.items():
            person = server.admin().new_person(language)
            spoken = once_prepared(partial(person.request, "POST", "/voice/tts", json={"text": call.utterance}))
            once_prepared(partial(person.upload, "/voice/stt", "clip", spoken.content))
            person.chat().say("Hello")
            asked = len(model.replies)
            with browser.new_context(**signed_in(person)) as context:
                context.add_init_script(INSTRUMENTS)
                (page := context.new_page()).goto("/chat")
                _, *rounds = measure(page, model, call, decode(spoken.content, 10, 16_000))
            assert len(model.replies) == asked + len(call.replies), "an utterance did not reach the model"
            whole, voice = (statistics.median(each) for each in zip(*rounds, strict=True))
            what = f"A call in {call.name}, from the end of a 3 s utterance to the reply's first sound"
            yield Figure(
                f"{what}: median, and {spoken.headers['x-speech-engine']}'s part of it",
                f"{whole:.2f} s, {voice:.2f} s",
            )
