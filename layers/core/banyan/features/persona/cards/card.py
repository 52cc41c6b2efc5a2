"""Character Card V1, V2 and V3 to a definition, and back."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from banyan.features.persona.cards.books import read_book, write_book
from banyan.features.persona.cards.values import CardError, Fields, as_fields, as_text, as_texts, take
from banyan.features.persona.definition import CharacterDefinition, Lorebook, Manner

M = TypeVar("M", bound=BaseModel)

# Our name for a text, then the card's, then the one that tools used before V1.
_TEXTS = {
    "name": ("name", "char_name"),
    "nickname": ("nickname",),
    "background": ("description", "char_persona"),
    "voice": ("personality",),
    "scenario": ("scenario", "world_scenario"),
    "examples": ("mes_example", "example_dialogue"),
    "instructions": ("system_prompt",),
    "closing_instructions": ("post_history_instructions",),
    "creator": ("creator",),
    "creator_notes": ("creator_notes", "creatorcomment"),
}
_FIRST_GREETING = ("first_mes", "char_greeting")
_V1_FIELDS = ("name", "description", "personality", "scenario", "first_mes", "mes_example")


def read_card(document: object) -> CharacterDefinition:
    outer = as_fields(document)
    take(outer, "spec", "spec_version")
    data = as_fields(take(outer, "data"))
    if not data:
        outer, data = {}, outer

    def either(*names: str) -> object:
        # Later cards repeat the V1 fields at the top, and some fill in only that copy.
        inner, repeated = take(data, *names), take(outer, *names)
        return repeated if inner is None else inner

    texts = {ours: as_text(either(*theirs)) for ours, theirs in _TEXTS.items()}
    texts["name"] = " ".join(texts["name"].split())
    greetings = [*as_texts(either(*_FIRST_GREETING)), *as_texts(either("alternate_greetings"))]
    book = read_book(either("character_book"))
    _require_character(texts, greetings, data)
    extensions = as_fields(take(data, "extensions"))
    manner = validated(Manner, as_fields(extensions.pop("banyan", None)))
    other_fields = {**outer, "data": {**data, "extensions": extensions}}
    return validated(
        CharacterDefinition,
        {**dict(manner), **texts, "greetings": greetings, "lorebook": book, "other_fields": other_fields},
    )


def _require_character(texts: dict[str, str], greetings: list[str], rest: Fields) -> None:
    has_content = greetings or any(text for field, text in texts.items() if field != "name")
    if "entries" in rest and not greetings:
        raise CardError("This is a lorebook, not a character. Import it on a character's Lore tab.", "is_lorebook")
    if not texts["name"].strip():
        raise CardError("The card has no `name`." if has_content else "This JSON is not a character card.")


def validated(model: type[M], fields: Fields) -> M:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        raise CardError(f"`{where}` in this file cannot be used: {problem['msg']}.") from None


def write_card(definition: CharacterDefinition, version: int = 3) -> Fields:
    outer = dict(definition.other_fields)
    kept = as_fields(outer.pop("data", None))
    first, *alternates = definition.greetings or [""]
    manner = definition.model_dump(mode="json", include=set(Manner.model_fields))
    data = {
        "tags": [],
        "character_version": "",
        "group_only_greetings": [],
        **{name: value for name, value in kept.items() if value is not None or name != "tags"},
        **{theirs[0]: getattr(definition, ours) for ours, theirs in _TEXTS.items()},
        "first_mes": first,
        "alternate_greetings": alternates,
        "extensions": {**as_fields(kept.get("extensions")), "banyan": manner},
    }
    if definition.lorebook != Lorebook():
        data["character_book"] = write_book(definition.lorebook)
    repeated = {name: data[name] for name in _V1_FIELDS}
    return {**outer, **repeated, "spec": f"chara_card_v{version}", "spec_version": f"{version}.0", "data": data}
