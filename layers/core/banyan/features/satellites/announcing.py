"""A timer rings on the satellite that set it, and other reminders on those that their person has chosen."""

from contextlib import suppress
from datetime import datetime, timedelta

from banyan.features.accounts.store import people
from banyan.features.home import service as home_service
from banyan.features.home.assistant.socket import AssistantError
from banyan.features.home.models import Errand
from banyan.features.home.store import homes
from banyan.features.notifications import outbox, senders
from banyan.features.notifications.events import NotesRang
from banyan.features.notifications.models import Note, Notification
from banyan.features.notifications.store import notifications
from banyan.features.satellites import service, store
from banyan.features.voice.speakable import speakable
from banyan.kernel import clock, jobs
from banyan.kernel.db import Db
from banyan.kernel.errors import NotFoundError
from banyan.kernel.host import Host
from banyan.kernel.jobs import Job, JobKind
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase

# A satellite that is still speaking refuses the next announcement.
TRY_FOR, _PAUSE = timedelta(seconds=20), timedelta(seconds=3)
# After an outage, a voice in the night would only startle.
_TOO_LATE = timedelta(minutes=10)
_AT_ONCE = 2
_REMINDERS = ("reminder", "timer", "alarm")
_RINGING = ("timer", "alarm")
_NO_SATELLITE = Phrase("不知道是在哪个音箱上设的。", "It is not known which satellite it was set on.")
_WAS_OFFLINE = Phrase("当时服务不在线。", "Banyan was offline at the time.")
_NOT_ANNOUNCED = Phrase("{text}（没能在音箱上播报：{reason}）", "{text} (It could not be announced. {reason})")


def on_rang(host: Host, db: Db, event: NotesRang) -> None:
    chooser = event.user_id if event.kind in _REMINDERS else None
    for place in store.places_to_ring(db, event.household_id, chooser, event.session_id):
        for notification_id in event.notification_ids:
            jobs.enqueue(host, db, ANNOUNCE.name, {"notification_id": notification_id, **place}, user_id=event.user_id)


def _announce(host: Host, job: Job) -> datetime | None:
    if not (person := people.get(host.db, str(job.user_id))):
        return None
    try:
        note = notifications.get(host.db, person.id, job.payload["notification_id"])
    except NotFoundError:
        return None
    age = clock.now() - note.created_at
    satellites = service.satellites_at(homes.satellites(host.db, person.household_id), job.payload["place"])
    if not satellites or age > _TOO_LATE:
        _tell_instead(host, job, person, note, _WAS_OFFLINE if satellites else _NO_SATELLITE)
        return None
    errand = Errand(entity=satellites[0].id, service="announce", data={"message": speakable(note.text)})
    home = home_service.home_of(host.db, person)
    try:
        home_service.run_errand(host, home, errand)
    except AssistantError as error:
        # After a time-out it may be speaking still, and must not say it twice.
        if age < TRY_FOR and error.code != "timeout" and not error.is_final:
            return clock.now() + _PAUSE
        _tell_instead(host, job, person, note, error.phrase)
        return None
    # Only where it was set is someone likely to be there to stop it.
    if note.kind in _RINGING and job.payload.get("set_there"):
        with suppress(AssistantError):  # It has been announced, and not every satellite can ring.
            home_service.run_errand(host, home, Errand(entity=errand.entity, service="ring"))
    return None


def _tell_instead(host: Host, job: Job, person: Person, note: Notification, reason: Phrase) -> None:
    """What was set in a shared room rings no phone, unless the room cannot be reached."""
    if job.payload["is_alone"]:
        text, key = _NOT_ANNOUNCED.filled(text=note.text, reason=reason).say(person.language), f"unannounced {note.id}"
        outbox.notify(host, host.db, Note(person, note.kind, text, note.title, note.link, urgent=True, key=key))


ANNOUNCE = JobKind("satellites.announce", senders.at_most(_AT_ONCE, _announce), lease_s=60)
