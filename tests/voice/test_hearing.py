import threading
from contextlib import suppress
from datetime import timedelta

import pytest
import time_machine

from banyan.features.files.models import Incoming
from banyan.features.voice import hearing, long_recordings, store
from banyan.features.voice.models import ENDPOINTS, SpeechEndpoints
from banyan.kernel import clock, job_runner
from banyan.kernel.db import DatabaseDownError
from banyan.kernel.speech import EngineError, PreparingError, Sound
from banyan.kernel.text import Phrase
from banyan_app.speech.prepared import Prepared
from tests.support.client import eventually
from tests.support.speech import encoded, not_downloaded, prepared, wav

pytestmark = pytest.mark.timeout(900)  # the first run downloads


@pytest.fixture(scope="module")
def whisper(app):
    prepared(app.host.speech.transcribe, Sound(bytes(3200)), "en")


def test_what_a_browser_records_is_heard(person, utterance, whisper):
    answer = person.upload("/voice/stt", "blob", encoded(utterance, "webm", "libopus", live="1"))
    assert "light in the living room" in answer.json()["text"].lower()


@pytest.mark.parametrize(
    ("words", "is_urgent"),
    [
        ("Tomorrow will be cloudy. Help me, I have fallen and I can't get up. Rain will spread from the west.", True),
        ("明天多云转阴。救命啊，我摔倒了，起不来了。", True),
        ("Help! Somebody help me!", True),
        ("The council voted on Tuesday to repair the harbour wall.", False),
        ("", False),
    ],
)
def test_talk_that_is_set_aside_is_read_for_danger(person, utterance, monkeypatch, words, is_urgent):
    monkeypatch.setattr(hearing, "hear", lambda *_, draft: words)
    answer = person.upload("/voice/stt", "blob", wav(utterance), aside="true")
    assert answer.json()["urgent"] is is_urgent


@pytest.mark.parametrize(
    ("container", "codec", "options"),
    [
        ("mp4", "aac", {"movflags": "frag_keyframe+empty_moov"}),
        ("ipod", "aac", {"rate": 44_100, "layout": "stereo"}),
        ("adts", "aac", {}),
        ("ogg", "libopus", {}),
        ("mp3", "mp3", {"layout": "stereo"}),
        ("wav", "pcm_mulaw", {"rate": 8000}),
        ("flac", "flac", {}),
    ],
)
def test_every_format_gives_the_same_speech(app, utterance, container, codec, options):
    sound = hearing.sound_of(app.host, encoded(utterance, container, codec, **options))
    assert sound.seconds == pytest.approx(utterance.seconds, abs=0.2)
    assert app.host.speech.has_speech(sound)


def test_tags_in_another_encoding_do_no_harm(app, utterance):
    tagged = encoded(utterance, "wav", "pcm_s16le").replace(b"Lavf", "录音".encode("gbk"))
    assert hearing.sound_of(app.host, tagged).seconds > 2


def test_a_recording_that_was_cut_off_gives_what_it_has(app, utterance):
    for container, codec in (("webm", "libopus"), ("adts", "aac"), ("mp3", "mp3")):
        whole = encoded(utterance, container, codec)
        assert hearing.sound_of(app.host, whole[: len(whole) * 3 // 4]).seconds > utterance.seconds / 2


@pytest.mark.parametrize(("container", "codec"), [("mp3", "mp3"), ("adts", "aac"), ("ipod", "aac")])
def test_damage_in_the_middle_does_not_lose_the_rest(app, utterance, container, codec):
    audio = bytearray(encoded(utterance, container, codec))
    audio[len(audio) // 3 : len(audio) // 3 + 300] = bytes(range(100)) * 3
    assert hearing.sound_of(app.host, bytes(audio)).seconds == pytest.approx(utterance.seconds, abs=0.3)


def test_joined_recordings_are_heard_whole(app, utterance):
    joined = encoded(utterance, "mp3", "mp3", 44_100) + encoded(utterance, "mp3", "mp3", 22_050, "stereo")
    assert hearing.sound_of(app.host, joined).seconds == pytest.approx(2 * utterance.seconds, abs=0.3)


def test_a_fast_talkers_half_minute_is_heard_from_end_to_end(app, utterance, whisper):
    text = """On Monday, buy 2 eggs, 3 figs, rye, ham, jam, tea, and oil. On Tuesday, call Ann, Bob, Sue, Tom, and Kim.
        On Wednesday, I go to the gym, then to the bank, then to the vet. On Thursday, we fly to Rome, and on Friday we
        get the bus to the sea. On Saturday, if it is hot, we swim, and if it is not, we go for a walk. On Sunday, we
        pack, we pay the bill, and we go home. When we get in, I have to feed the cat, put out the bin, and go to bed.
        If I am up by six, I may go for a run."""
    week = hearing.sound_of(app.host, wav(prepared(app.host.speech.espeak, " ".join(text.split()), "en-us", 1.5)))
    sound = Sound(week.pcm + utterance.pcm)
    assert sound.seconds < 30
    heard = app.host.speech.transcribe(sound, "en").lower()
    assert "monday" in heard
    assert "living room" in heard


def test_a_draft_is_heard_here_but_never_sent_to_a_paid_service(still, utterance, whisper, service):
    assert (hearing.hear(still.host, utterance, "en", draft=True), service.requests) == ("", [])
    ENDPOINTS.save(still.host.db, SpeechEndpoints())
    assert "living room" in hearing.hear(still.host, utterance, "en", draft=True)


@pytest.mark.parametrize("seconds", [0, 2])
def test_silence_is_no_text(person, seconds):
    assert person.upload("/voice/stt", "quiet.wav", wav(Sound(bytes(32_000 * seconds)))).json()["text"] == ""


def test_what_is_not_a_recording_is_refused(person, utterance, tmp_path):
    (tmp_path / "private.wav").write_bytes(wav(utterance))
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:5\n#EXTINF:5,\n{tmp_path}/private.wav\n#EXT-X-ENDLIST\n".encode()
    too_long = encoded(Sound(bytes(2 * 8000 * 310), 8000), "flac", "flac", 8000)
    for content, code in (
        (b"", "not_audio"),
        (b"words " * 99, "not_audio"),
        (playlist, "not_audio"),
        (too_long, "too_long"),
    ):
        assert person.upload("/voice/stt", "clip.webm", content).json()["error"]["code"] == code


def test_a_long_recording_is_a_job_that_only_its_owner_can_read(person, new_person, utterance, whisper):
    answer = person.upload("/voice/stt", "long.wav", wav(utterance, before_s=35))
    assert answer.status_code == 202
    path = f"/voice/transcriptions/{answer.json()['id']}"
    assert "living room" in eventually(lambda: person.get(path)["text"], 100).lower()
    assert new_person().refusal("GET", path) == (404, "not_found")


def test_a_lost_start_is_repeated_and_in_the_end_reported(still, utterance):
    person, began = still.person(), clock.now()
    pending = long_recordings.begin(still.host, person, Incoming("long.wav", wav(utterance)), "en")
    for minutes in (0.1, 7, 21):
        with time_machine.travel(began + timedelta(minutes=minutes)):
            job_runner.run_due(still.host)
    assert still.ports.invoked == [("voice", {"transcription_id": pending.id})] * 2
    assert store.transcription(still.host.db, person.id, pending.id).status == "failed"


def test_a_database_outage_does_not_fail_a_long_recording(still, service, utterance, monkeypatch):
    def down(_):
        raise DatabaseDownError(Phrase("连不上。", "It is out of reach."))

    person = still.person()
    pending = long_recordings.begin(still.host, person, Incoming("long.wav", wav(utterance)), "en")
    with monkeypatch.context() as outage, suppress(DatabaseDownError):
        outage.setattr(ENDPOINTS, "read", down)
        long_recordings.transcribe(still.host, pending.id)
    long_recordings.transcribe(still.host, pending.id)
    assert store.transcription(still.host.db, person.id, pending.id).text == service.text


def test_a_service_hears_first_and_chinese_comes_in_the_persons_script(still, service, utterance):
    service.text = "請把電話放在門口"
    assert hearing.hear(still.host, utterance, "zh-CN") == "请把电话放在门口"
    assert hearing.hear(still.host, utterance, "zh-TW") == "請把電話放在門口"
    assert hearing.hear(still.host, utterance, "zh-Hans-HK") == "请把电话放在门口"
    assert hearing.words_of(still.host, still.person("zh"), wav(utterance)) == "请把电话放在门口"
    assert b'name="model"\r\n\r\nspeech-1' in service.requests[0][1]


def test_whisper_stands_in_for_a_failing_service(still, service, utterance, whisper):
    service.status = 503
    sound = still.host.speech.decode(wav(utterance), 10)
    assert "living room" in hearing.hear(still.host, sound, "en-US").lower()


def test_whisper_hears_chinese_when_sense_voice_cannot_be_had(still, utterance, whisper, monkeypatch):
    monkeypatch.setattr(still.host.speech, "sense_voice", not_downloaded)
    assert hearing.hear(still.host, utterance, "zh-CN", draft=True)


def test_another_try_at_a_download_holds_nothing_up_while_the_hub_is_silent(monkeypatch):
    monkeypatch.setattr("banyan_app.speech.prepared.ANOTHER_TRY_S", 0)
    answers, tries = threading.Event(), []

    def download(progress):
        tries.append(progress)
        if len(tries) == 1:
            raise OSError("timed out")
        return answers.wait(60)

    def is_tried_again():
        with pytest.raises(EngineError, match="timed out"):
            engine.get()
        return len(tries) == 2

    monkeypatch.setattr("banyan_app.speech.prepared.RETRY_AFTER_S", 0)
    engine = Prepared(download)
    eventually(is_tried_again)
    tries[1](0.4)
    with pytest.raises(PreparingError):
        engine.get()
    answers.set()
    assert prepared(engine.get) is True


def test_a_download_is_not_waited_for_but_reports_progress():
    finished = threading.Event()
    engine = Prepared(lambda progress: progress(0.4) or finished.wait())
    with pytest.raises(PreparingError) as preparing:
        engine.get()
    finished.set()
    assert preparing.value.progress == 0.4
    assert prepared(engine.get) is True
