"""What people have chosen for each satellite, the conversations that are held there, and who listens for Wyoming."""

from banyan.features.satellites.models import Choice, Listener, SatelliteChoice
from banyan.kernel.db import Db, Row
from banyan.kernel.person import Person

_STILL_A_MEMBER = "JOIN people p ON p.id = user_id AND p.household_id = own.household_id AND NOT p.disabled"


def choices(db: Db, household_id: str) -> list[Choice]:
    rows = db.rows(
        f"""SELECT user_id, satellite, personal AND p.role = 'owner' AS personal, announces
            FROM satellite_choices own {_STILL_A_MEMBER} WHERE own.household_id = %(id)s""",
        id=household_id,
    )
    return [Choice(**row) for row in rows]


def save_choice(db: Db, person: Person, satellite: str, choice: SatelliteChoice) -> None:
    db.run(
        """INSERT INTO satellite_choices (user_id, household_id, satellite, personal, announces)
           VALUES (%(user_id)s, %(household_id)s, %(satellite)s, %(personal)s, %(announces)s)
           ON CONFLICT (user_id, household_id, satellite)
           DO UPDATE SET personal = excluded.personal, announces = excluded.announces""",
        user_id=person.id,
        household_id=person.household_id,
        satellite=satellite,
        **choice.model_dump(),
    )


def conversation(db: Db, user_id: str, place: str, personal: bool) -> str | None:
    found: str | None = db.value(
        """SELECT session_id FROM satellite_conversations
           WHERE user_id = %(user_id)s AND place = %(place)s AND personal = %(personal)s ORDER BY session_id LIMIT 1""",
        user_id=user_id,
        place=place,
        personal=personal,
    )
    return found


def add_conversation(db: Db, session_id: str, user_id: str, place: str, personal: bool) -> None:
    db.run(
        """INSERT INTO satellite_conversations (session_id, user_id, place, personal)
           VALUES (%(session_id)s, %(user_id)s, %(place)s, %(personal)s)""",
        session_id=session_id,
        user_id=user_id,
        place=place,
        personal=personal,
    )


def shared_conversations(db: Db, user_id: str) -> list[str]:
    return db.values(
        "SELECT session_id FROM satellite_conversations WHERE user_id = %(id)s AND NOT personal", id=user_id
    )


def places_to_ring(db: Db, household_id: str, user_id: str | None, session_id: str | None) -> list[Row]:
    """The conversation's own place, or else the person's announcing satellites. `is_alone` if nothing else will ring.

    What was set at a personal satellite is not said there once that is shared again.
    """
    return db.rows(
        """WITH own AS (SELECT place, NOT personal AS is_alone, true AS set_there FROM satellite_conversations c
                        WHERE session_id = %(session_id)s AND (NOT personal OR place IN (
                            SELECT satellite FROM satellite_choices JOIN people p ON p.id = user_id
                            WHERE user_id = c.user_id AND personal AND p.role = 'owner')))
           SELECT * FROM own UNION ALL SELECT satellite, false, false FROM satellite_choices
           WHERE user_id = %(user_id)s AND household_id = %(household_id)s AND announces
             AND NOT EXISTS (SELECT FROM own)""",
        household_id=household_id,
        user_id=user_id,
        session_id=session_id,
    )


def listeners(db: Db, household_id: str | None = None) -> list[Listener]:
    """Those whose person is still an owner of the household."""
    rows = db.rows(
        f"""SELECT own.household_id, user_id, port, accept_from FROM wyoming_listeners own {_STILL_A_MEMBER}
            WHERE p.role = 'owner' AND coalesce(own.household_id = %(id)s, true)""",
        id=household_id,
    )
    return [Listener(**row) for row in rows]


def save_listener(db: Db, listener: Listener) -> None:
    db.run(
        """INSERT INTO wyoming_listeners (household_id, user_id, port, accept_from)
           VALUES (%(household_id)s, %(user_id)s, %(port)s, %(accept_from)s) ON CONFLICT (household_id)
           DO UPDATE SET user_id = excluded.user_id, port = excluded.port, accept_from = excluded.accept_from""",
        **vars(listener),
    )


def delete_listener(db: Db, household_id: str) -> None:
    db.run("DELETE FROM wyoming_listeners WHERE household_id = %(id)s", id=household_id)
