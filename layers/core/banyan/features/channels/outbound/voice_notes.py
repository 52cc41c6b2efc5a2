"""Someone who speaks is answered aloud too. The text goes first, so that nothing depends on a speech engine."""

from banyan.features.accounts.store import people
from banyan.features.channels import conversations
from banyan.features.channels.channel import Channel
from banyan.features.channels.outbound import sending
from banyan.features.channels.platforms.registry import platform_of
from banyan.features.channels.platforms.updates import VOICE, Origin
from banyan.features.channels.room import Room
from banyan.features.channels.store import rooms
from banyan.features.channels.store.outbox import NewEntry
from banyan.features.history.store import sessions
from banyan.features.voice import passing_on, speaking
from banyan.features.voice.engines import Engine, engines_of, first_to_work
from banyan.features.voice.models import SpeechRequest
from banyan.kernel import jobs
from banyan.kernel.db import Db
from banyan.kernel.errors import BanyanError
from banyan.kernel.host import Host
from banyan.kernel.logs import describe, log

_MOST_CHARACTERS, _LONGEST_S = 1000, 60


def follow(host: Host, db: Db, channel: Channel, room: Room, text: str, origin: Origin) -> None:
    can_speak = platform_of(host, channel.kind).can_speak(host) and len(text) <= _MOST_CHARACTERS
    if origin.spoken and can_speak and not room.is_group:
        payload = {"room_id": room.id, "session_id": room.session_id, "sealed_text": host.keys.seal(text)}
        payload |= {"line_id": origin.id, "account": origin.account}
        jobs.enqueue(host, db, JOB.name, payload, user_id=conversations.holder_id(channel, room))


def _record(host: Host, job: jobs.Job) -> None:
    if passing_on.pass_on(host, job):
        return
    asked, person = job.payload, people.get(host.db, str(job.user_id))
    located, session = rooms.with_channel(host.db, asked["room_id"]), sessions.find(host.db, asked["session_id"])
    if not (person and located and session):
        return
    channel, room = located
    if room.session_id != session.id or not (codec := platform_of(host, channel.kind).voice):
        return
    try:
        request = SpeechRequest(text=host.keys.unseal(asked["sealed_text"]), persona_id=session.persona_id)
        speech = engines_of(host)
        sound = speech.decode(speaking.speak(host, person, request)[1], _LONGEST_S)
        encode = {"opus": speech.opus, "mp3": speech.mp3, "amr": speech.amr}[codec]
        _, audio = first_to_work([Engine(codec, "", lambda: encode(sound))])
    except BanyanError as error:
        log.info("channel %s could not answer aloud: %s", channel.id, describe(error))
        return
    if sound.seconds <= _LONGEST_S:
        origin = Origin(id=asked["line_id"], account=asked["account"], name="", text="")
        audio_ms = round(sound.seconds * 1000)
        sending.queue(host, host.db, room, NewEntry("voice", VOICE, origin, audio=audio, audio_ms=audio_ms))


JOB = jobs.JobKind("channel.speak", _record, lease_s=120, max_attempts=2, slow=True)
