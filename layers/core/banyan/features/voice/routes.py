from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Form, Response

from banyan.features.accounts import limits
from banyan.features.accounts.auth import Admin, Me, Owner
from banyan.features.accounts.store import audit
from banyan.features.files.uploads import Uploaded
from banyan.features.voice import hearing, long_recordings, remote, speaking, store
from banyan.features.voice.models import (
    ENDPOINTS,
    HouseholdVoices,
    LanguageTag,
    SpeechEndpoints,
    SpeechRequest,
    Transcription,
)
from banyan.kernel.errors import InvalidError
from banyan.kernel.ids import Id
from banyan.kernel.preload import Loaded
from banyan.kernel.speech import EngineError
from banyan.kernel.text import Phrase
from banyan.kernel.web import ClientAddress, CurrentHost

router = APIRouter(tags=["voice"])

HEARING = limits.Limit(
    "hearing",
    timedelta(seconds=1),
    15,
    Phrase("录音太频繁了：每秒最多一段。", "Too many recordings: the limit is one a second."),
)
# Apart from HEARING, so that captions never use up what the utterance itself needs.
DRAFTS = limits.Limit(
    "hearing_drafts",
    timedelta(seconds=1),
    15,
    Phrase("字幕请求太频繁了：每秒最多一次。", "Too many captions: the limit is one a second."),
)
SPEAKING = limits.Limit(
    "speaking",
    timedelta(seconds=0.5),
    40,
    Phrase("朗读太频繁了：每秒最多两段。", "Too much to say: the limit is two clips a second."),
)


@router.post("/voice/stt", responses={202: {"model": Transcription}})
def transcribe(
    host: CurrentHost,
    me: Me,
    audio: Uploaded,
    response: Response,
    language: Annotated[LanguageTag | None, Form(description="By default the person's own")] = None,
    draft: Annotated[bool, Form(description="A quick caption of up to 30 seconds, by no speech service")] = False,
    aside: Annotated[bool, Form(description="Talk of up to 30 seconds that will be sent only if `urgent`")] = False,
) -> Transcription:
    """Above 30 seconds, the answer is 202 and an id to poll."""
    limits.spend(host, DRAFTS if draft else HEARING, me.id)
    sound = hearing.sound_of(host, audio.content)
    if sound.seconds <= hearing.AT_ONCE_S:
        text = hearing.hear(host, sound, language or me.locale, draft=draft)
        return Transcription(text=text, urgent=aside and hearing.tells_of_danger(host, text))
    if draft:
        return Transcription()
    response.status_code = 202
    return long_recordings.begin(host, me, audio, language or me.locale)


@router.get("/voice/transcriptions/{transcription_id}")
def get_transcription(host: CurrentHost, me: Me, transcription_id: Id) -> Transcription:
    return store.transcription(host.db, me.id, transcription_id)


@router.post("/voice/tts", response_class=Response, responses={200: {"content": {"audio/mpeg": {}}}})
def speak(host: CurrentHost, me: Me, request: SpeechRequest, fresh: bool = False) -> Response:
    """`fresh` passes the cache by, so that the voice is loaded for what comes next."""
    limits.spend(host, SPEAKING, me.id)
    engine, audio = speaking.speak(host, me, request, fresh=fresh)
    return Response(audio, media_type="audio/mpeg", headers={"x-speech-engine": engine})


@router.get("/voice/settings")
def get_voices(host: CurrentHost, me: Me) -> HouseholdVoices:
    return Loaded(host.db, me).get(store.VOICES)


@router.put("/voice/settings")
def save_voices(host: CurrentHost, me: Owner, voices: HouseholdVoices) -> HouseholdVoices:
    store.save_voices(host.db, me.household_id, voices)
    return voices


@router.get("/admin/voice")
def get_speech_endpoints(host: CurrentHost, _: Admin) -> SpeechEndpoints:
    return ENDPOINTS.read(host.db)


@router.put("/admin/voice")
def save_speech_endpoints(
    host: CurrentHost, me: Admin, endpoints: SpeechEndpoints, address: ClientAddress
) -> SpeechEndpoints:
    for endpoint in filter(None, (endpoints.hearing, endpoints.speaking)):
        try:
            remote.route_to(host, endpoint)
        except EngineError as error:
            raise InvalidError(error.phrase) from None
    ENDPOINTS.save(host.db, endpoints)
    audit.record(host.db, "speech_saved", me.id, address)
    return endpoints
