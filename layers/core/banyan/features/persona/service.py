"""Who speaks in a turn, and in the work that follows it."""

from functools import lru_cache

from banyan.features.persona import store
from banyan.features.persona.casting import Cast, cast
from banyan.features.persona.shipped import FILES
from banyan.kernel.character import DEFAULT_CHARACTER_ID, Character
from banyan.kernel.db import Db
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.preload import Preload
from banyan.kernel.text import Language
from banyan.kernel.turn import Utterance

_SHIPPED_IDS = ", ".join(f"'{each}'" for each in FILES)

# Only the version's number is read on each turn: its text can run to megabytes, and is cached.
CHOSEN: Preload[tuple[str, int, str | None]] = Preload(
    f"""SELECT json_build_array(named.id, coalesce(version, 0), model_id)
        FROM (VALUES (%(persona_id)s, 1), ('{DEFAULT_CHARACTER_ID}', 2)) named (id, rank)
        LEFT JOIN personas p ON p.household_id = %(household_id)s AND p.id = named.id
        WHERE p.id IS NOT NULL OR named.id IN ({_SHIPPED_IDS}) ORDER BY rank LIMIT 1""",
    tuple,
)


def cast_of(utterance: Utterance) -> Cast:
    person = utterance.person
    persona_id, version, model_id = utterance.loaded.get(CHOSEN)
    return _cached(
        utterance.host.db, person.household_id, person.display_name, person.language, persona_id, version, model_id
    )


def character_for(utterance: Utterance) -> Character:
    return utterance.once(cast_of).character


def cast_for(host: Host, person: Person, persona_id: str | None) -> Cast:
    """Outside a turn."""
    persona = store.speaker(host.db, person, persona_id)
    return _cached(
        host.db,
        person.household_id,
        person.display_name,
        person.language,
        persona.id,
        persona.version,
        persona.model_id,
    )


@lru_cache(maxsize=256)
def _cached(
    db: Db, household_id: str, user: str, language: Language, persona_id: str, version: int, model_id: str | None
) -> Cast:
    definition = store.definition(db, household_id, persona_id, version, language)
    return cast(definition, user, language, persona_id, version, model_id)
