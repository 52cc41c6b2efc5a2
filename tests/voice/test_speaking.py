import json
from dataclasses import replace
from datetime import timedelta

import psutil
import pytest
import time_machine

from banyan.features.history import service as history
from banyan.features.voice import store
from banyan.features.voice.models import CharacterVoice, HouseholdVoices, SpeechRequest
from banyan.features.voice.speaking import speak
from banyan.kernel import clock
from banyan.kernel.character import DEFAULT_CHARACTER_ID
from banyan.kernel.errors import UnavailableError
from banyan.kernel.speech import PreparingError, Sound
from banyan_app.local.settings import LocalSettings
from banyan_app.speech.engines import SpeechEngines
from tests.support.client import eventually
from tests.support.speech import ENGLISH_VOICE, not_downloaded, prepared, wav

pytestmark = pytest.mark.timeout(900)  # the first run downloads


@pytest.fixture(scope="module", autouse=True)
def piper(app):
    prepared(app.host.speech.piper, "Ready.", ENGLISH_VOICE, 1)


def engine_for(still, person, text="Good evening.", **more):
    return speak(still.host, person, SpeechRequest(text=text, **more))[0]


def test_chinese_is_spoken_even_when_kokoro_cannot_be_had(app, new_person, monkeypatch):
    monkeypatch.setattr(app.host.speech, "kokoro", not_downloaded)
    person = new_person("zh")

    def spoken():
        answer = person.request("POST", "/voice/tts", json={"text": "（笑）晚上好，吃饭了吗？"})
        return answer.status_code != 503 and answer

    answer = eventually(spoken, 800)
    assert answer.headers["content-type"] == "audio/mpeg"
    assert app.host.speech.has_speech(app.host.speech.decode(answer.content, 60))
    assert person.refusal("POST", "/voice/tts", text="(nods) 😊") == (422, "nothing_to_say")
    assert person.refusal("POST", "/voice/tts", text="字" * 1001) == (422, "invalid")


def test_each_character_has_its_voice_and_audio_is_cached_until_a_conversation_is_deleted(still, service):
    person = still.person()
    engine_for(still, person)
    engine_for(still, person, "(smiles) Good evening.")
    calm = HouseholdVoices(characters={DEFAULT_CHARACTER_ID: CharacterVoice(name="calm", speed=0.8)})
    store.save_voices(still.host.db, person.household_id, calm)
    engine_for(still, person)
    history.delete_sessions(still.host, person, history.create_session(still.host, still.host.db, person).id)
    engine_for(still, person)

    asked = [json.loads(body) for _, body in service.requests]
    assert [(each["voice"], each["speed"]) for each in asked] == [("nova", 1), ("onyx", 0.8), ("onyx", 0.8)]
    assert service.requests[0][0] == "Bearer speech-key"


def test_a_fresh_clip_reaches_the_engine_though_it_is_cached(still, service):
    person = still.person()
    for fresh in (False, False, True):
        speak(still.host, person, SpeechRequest(text="Yes"), fresh=fresh)
    assert len(service.requests) == 2


def test_the_cache_drops_the_oldest_clips_at_its_size(still, monkeypatch):
    monkeypatch.setattr(store, "CACHED_BYTES", 250)
    db, person = still.host.db, still.person()
    for key in "abc":
        store.cache_audio(db, person.id, key, bytes(100))
    assert [key for key in "abc" if store.cached_audio(db, person.id, key)] == ["b", "c"]


def test_a_service_is_not_paid_while_the_libraries_download(still, service, monkeypatch):
    def downloading():
        raise PreparingError(0)

    monkeypatch.setattr(still.host.speech, "prepare", downloading)
    with pytest.raises(UnavailableError) as failure:
        engine_for(still, still.person())
    assert (failure.value.code, service.requests) == ("preparing", [])


@pytest.mark.parametrize("audio", [b"<html>", wav(Sound(bytes(32_000)))], ids=["no audio", "silence"])
def test_a_service_that_sends_nothing_to_hear_is_passed_over(still, service, audio):
    service.audio = audio
    assert engine_for(still, still.person()) == "piper"


def test_a_service_that_keeps_failing_is_rested_then_tried_again(still, service):
    person, service.status = still.person(), 500
    assert [engine_for(still, person) for _ in range(5)] == ["piper"] * 5
    assert len(service.requests) == 3
    service.status = 200
    with time_machine.travel(clock.now() + timedelta(minutes=3)):
        assert engine_for(still, person) == "endpoint"


def test_microsoft_is_sent_nothing_until_the_owner_says_so(still, utterance, monkeypatch):
    sent = []

    async def stream(communicate):
        sent.append(communicate.tts_config.rate)
        yield {"type": "audio", "data": wav(utterance)}

    monkeypatch.setattr("edge_tts.Communicate.stream", stream)
    person = still.person()
    assert engine_for(still, person) == "piper"
    store.save_voices(still.host.db, person.household_id, HouseholdVoices(edge=True))
    assert engine_for(still, person, voice=CharacterVoice(speed=1.2)) == "edge"
    assert sent == ["+20%"]


def test_with_no_working_engine_the_failure_is_reported(still, tmp_path):
    (tmp_path / "cache").touch()
    host = replace(still.host, speech=SpeechEngines(LocalSettings(cache_dir=tmp_path / "cache")))
    with pytest.raises(UnavailableError, match=r"piper: .*Not a directory.*espeak: ") as failure:
        speak(host, still.person(), SpeechRequest(text="Hello.", voice=CharacterVoice(name="bright")))
    assert failure.value.code == "no_engine"
    assert "piper：没能下载或载入" in failure.value.say("zh")


def test_the_speaker_is_started_again_after_it_dies(app):
    (speaker,) = [child for child in psutil.Process().children() if child.cmdline()[-1:] == ["piper"]]
    speaker.kill()
    eventually(lambda: speaker.status() == psutil.STATUS_ZOMBIE and speaker.num_threads() == 1)
    assert app.host.speech.piper("Back again.", ENGLISH_VOICE, 1).seconds > 0.3


def test_only_an_owner_chooses_voices_and_only_an_administrator_services(app, person, new_person):
    member = new_person(household_id=person.household_id, role="member")
    person.put("/voice/settings", edge=True)
    assert member.get("/voice/settings")["edge"] is True
    assert member.refusal("PUT", "/voice/settings", edge=False) == (403, "forbidden")
    assert person.refusal("PUT", "/admin/voice", voice="x") == (403, "forbidden")
    assert app.admin.refusal("PUT", "/admin/voice", hearing={"provider": "nobody", "model": "x"}) == (422, "invalid")
