"""The JSON schema of a tool's arguments: in full for a form, and in brief for a model, which pays by the word."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]

# These only guard against abuse. A call that breaks one is told so.
_GUARDS = ("title", "pattern", "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_LARGEST_TOLD_BOUND = 1000


def in_full(model: type[BaseModel]) -> Schema:
    """Without the titles, in which pydantic only repeats each field's name."""
    return _rewritten(model.model_json_schema(), lambda part: {key: part[key] for key in part if key != "title"})


def in_brief(model: type[BaseModel]) -> Schema:
    return _rewritten(model.model_json_schema(), _brief)


def _rewritten(schema: Schema, rewrite: Callable[[Schema], Schema]) -> Schema:
    """Innermost first. The keys under `properties` are fields' names, which may look like keywords."""
    inner: Schema = {}
    for key, value in schema.items():
        if key in ("properties", "$defs"):
            inner[key] = {name: _rewritten(part, rewrite) for name, part in value.items()}
        elif key in ("anyOf", "oneOf"):
            inner[key] = [_rewritten(part, rewrite) for part in value]
        elif key in ("items", "additionalProperties") and isinstance(value, dict):
            inner[key] = _rewritten(value, rewrite)
    return rewrite(schema | inner)


def _brief(schema: Schema) -> Schema:
    kept = {key: value for key, value in schema.items() if _is_worth_telling(key, value)}
    # What may be null may be left out, and a number may be whole.
    needless = [{"type": "null"}, {"type": "integer"} if {"type": "number"} in kept.get("anyOf", ()) else None]
    choices = [choice for choice in kept.pop("anyOf", ()) if choice not in needless]
    return kept | ({"anyOf": choices} if len(choices) > 1 else choices[0] if choices else {})


def _is_worth_telling(key: str, value: Any) -> bool:
    if key in _BOUNDS:
        return bool(abs(value) <= _LARGEST_TOLD_BOUND)
    if key == "default":
        return bool(value)
    return key not in _GUARDS
