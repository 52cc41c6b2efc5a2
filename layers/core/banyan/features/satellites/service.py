"""A satellite has one lasting conversation, so that its timers can be asked after. It is a shared room's by default."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from banyan.features.accounts.store import people
from banyan.features.conversation import following, outside
from banyan.features.conversation.following import Piece
from banyan.features.history import service as history
from banyan.features.history.store import sessions
from banyan.features.home.models import Satellite
from banyan.features.home.store import homes
from banyan.features.satellites import store
from banyan.features.satellites.models import Whence
from banyan.kernel import clock
from banyan.kernel.db import Db, Transaction
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.tool import SATELLITE

SHARED_FOR = timedelta(minutes=15)
"""After this long a silence, whoever speaks in a shared room was not there to hear what was said before."""
_IN_AREA = "area "


@dataclass(frozen=True)
class Spot:
    """Where a message was spoken, and so who is taken to have spoken it."""

    person: Person
    place: str
    """A satellite's id, or else a room, or else empty."""
    area: str | None
    title: str = ""
    personal: bool = False


def locate(db: Db, person: Person, whence: Whence, *, may_be_another: bool = False) -> Spot:
    """With `may_be_another`, a satellite that another owner has made their own speaks for them."""
    known = homes.satellites(db, person.household_id)
    named = [each for each in known if each.id == whence.satellite_id or each.device_id == (whence.device_id or "")]
    in_room = f"{_IN_AREA}{whence.area}" if whence.area else ""
    if len(fitting := named[:1] or satellites_at(known, in_room)) != 1:
        return Spot(person, in_room, whence.area)
    (satellite,) = fitting
    choices = store.choices(db, person.household_id)
    owner_id = next((each.user_id for each in choices if each.satellite == satellite.id and each.personal), None)
    speaker = people.get(db, owner_id) if owner_id and (may_be_another or owner_id == person.id) else None
    return Spot(speaker or person, satellite.id, satellite.area, satellite.name, personal=speaker is not None)


def satellites_at(known: list[Satellite], place: str) -> list[Satellite]:
    return [each for each in known if place == each.id or (each.area and place == f"{_IN_AREA}{each.area}")]


def conversation_at(host: Host, db: Db, spot: Spot) -> str:
    if session_id := store.conversation(db, spot.person.id, spot.place, spot.personal):
        held = None if spot.personal else sessions.idle(db, session_id)
        if held and clock.now() - held.updated_at > SHARED_FOR:
            history.remove_messages(host, db, spot.person, session_id)
        return session_id
    with db.transaction() as tx:
        session = history.create_session(
            host, tx, spot.person, spot.title, channel=None if spot.personal else SATELLITE
        )
        store.add_conversation(tx, session.id, spot.person.id, spot.place, spot.personal)
    return session.id


def answer(host: Host, spot: Spot, text: str, channel: str = SATELLITE, *, live: bool = False) -> Iterator[Piece]:
    """When the model fails, the reason is the answer: Home Assistant would say only that something went wrong."""
    plain = following.admit(host, spot.person.id, text)

    def begin(tx: Transaction, turn_id: str) -> str:
        session_id = conversation_at(host, tx, spot)
        meta = {"channel": channel, "aloud": True} | ({"area": spot.area} if spot.area else {})
        outside.open_turn(host, tx, spot.person.id, session_id, text, meta, turn_id, plain)
        return session_id

    has_begun = False
    try:
        for piece in following.new_turn(host, begin, live):
            has_begun = True
            yield piece
    except following.ReplyFailedError as error:
        yield Piece("" if has_begun else error.message)
