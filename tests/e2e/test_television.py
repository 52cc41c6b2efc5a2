"""Chromium's fake microphone hears the news from the start, and a command spoken over it."""

import numpy as np
import pytest
from playwright.sync_api import expect

from banyan.kernel.speech import Sound
from tests.e2e.browsing import button
from tests.support.client import eventually
from tests.support.speech import ENGLISH_VOICE, command, prepared, wav

pytestmark = pytest.mark.timeout(900)  # the first run downloads

NEWS = """The council voted on Tuesday to repair the harbour wall before winter. Fishermen welcomed the decision.
    In sport, the home side won by three goals to one. Tomorrow will be cloudy, with rain spreading from the west."""
FAINTER_DB, COMMAND_AT_S = 15, 7


def at_peak(sound, peak):
    samples = np.frombuffer(sound.pcm, np.int16).astype(float)
    return samples * peak / np.abs(samples).max()


@pytest.fixture(scope="module")
def browser_args(browser_args, app, tmp_path_factory):
    speech, said = app.host.speech, command()
    prepared(speech.transcribe, Sound(bytes(3200)), "en")
    news = speech.decode(wav(prepared(speech.piper, NEWS, ENGLISH_VOICE, 1)), 60)
    room, near = np.tile(at_peak(news, 20_000 / 10 ** (FAINTER_DB / 20)), 5), at_peak(said, 20_000)
    room[COMMAND_AT_S * said.rate :][: len(near)] += near
    microphone = tmp_path_factory.mktemp("microphone") / "room.wav"
    microphone.write_bytes(wav(Sound(room.astype(np.int16).tobytes())))
    return [*browser_args, f"--use-file-for-fake-audio-capture={microphone}"]


def test_the_caller_is_answered_and_the_news_is_not_unless_it_is_claimed(open_page, person):
    def said():
        return [each["text"] for each in person.messages(person.items("/sessions")[0]["id"]) if each["role"] == "user"]

    page = open_page(person, "/chat")
    with page.expect_response("**/voice/tts", timeout=60_000):
        page.get_by_role("button", name="Start a call").click()
    expect(page.get_by_text("Other talk in the room")).to_be_visible()
    message = eventually(said, 60)[0]
    # The voice is different at each run, and the recogniser mishears a word of it now and then.
    assert len({"please", "turn", "light", "living"} & set(message.lower().split())) >= 2
    assert "harbo" not in message

    news = page.get_by_role("listitem").filter(has_text="That was me").last  # the oldest
    words = news.inner_text().replace("That was me", "").strip()
    assert not any(words in text for text in said())
    button(news, "That was me").click()
    eventually(lambda: any(words in text for text in said()), 60)

    button(page, "Hear everything").click()
    expect(page.get_by_text("Other talk in the room")).to_be_hidden()
