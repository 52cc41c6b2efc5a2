"""Reads a `models.json` of `providers`, `models` and `routing`, in the shapes in which people write one."""

import json
from typing import Any, get_args

from pydantic import ValidationError

from banyan.features.models.models import ConfigEdit
from banyan.kernel.decoding import UndecodableError, decode
from banyan.kernel.errors import InvalidError, explain
from banyan.llm.config import Purpose

_SPELLINGS = {
    "baseurl": "base_url",
    "apiurl": "base_url",
    "apibase": "base_url",
    "url": "base_url",
    "apikey": "api_key",
    "key": "api_key",
    "extrabody": "extra_body",
    "providerid": "provider",
    "apiprovider": "provider",
    "model": "model_name",
    "modelid": "model_name",
    "modelname": "model_name",
    "modelidentifier": "model_name",
    "contexttokens": "context_tokens",
    "contextwindow": "context_tokens",
    "inputprice": "input_price",
    "outputprice": "output_price",
}
_PURPOSES = {"main": "chat", "default": "chat", "embeddings": "embedding"} | {name: name for name in get_args(Purpose)}


def read(content: bytes) -> ConfigEdit:
    try:
        document = _fields(json.loads(decode(content)), "The file")
    except json.JSONDecodeError as error:
        raise InvalidError(f"The file is not valid JSON: {error.msg} at line {error.lineno}.") from None
    except UndecodableError as error:
        raise InvalidError(str(error)) from None
    except RecursionError:
        raise InvalidError("The file is nested too deeply.") from None
    if missing := [name for name in ("providers", "models", "routing") if not document.get(name)]:
        raise InvalidError(f"The file has no `{missing[0]}`.")
    providers, models = _entries(document["providers"], "providers"), _entries(document["models"], "models")
    for provider in providers:
        if "base_url" not in provider and provider["id"] != "local":
            raise InvalidError(f"The provider {provider['id']} has no `base_url`.")
    for model in models:
        model["name"] = model.get("model_name") or model.get("name") or model["id"]
    try:
        return ConfigEdit.model_validate(
            {"providers": providers, "models": models, "routing": _routing(document["routing"])}
        )
    except ValidationError as error:
        raise InvalidError(explain(error.errors())) from None


def _fields(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InvalidError(f"{what} must be a JSON object.")
    plain = {"".join(filter(str.isalnum, name)).lower(): field for name, field in value.items() if field is not None}
    return {_SPELLINGS.get(name, name): field for name, field in plain.items()}


def _entries(value: object, what: str) -> list[dict[str, Any]]:
    """A list of objects that name themselves, or an object of them by name."""
    each = f"Each of `{what}`"
    if isinstance(value, dict):
        return [_fields(entry, each) | {"id": name} for name, entry in value.items()]
    if not isinstance(value, list):
        raise InvalidError(f"`{what}` must be a list or an object.")
    entries = [_fields(entry, each) for entry in value]
    return [{"id": entry.get("name") or entry.get("model_name")} | entry for entry in entries]


def _routing(value: object) -> dict[str, list[object]]:
    routing = {}
    for name, chain in _fields(value, "`routing`").items():
        if name not in _PURPOSES:
            raise InvalidError(f"`routing` has the purpose {name}; use {', '.join(get_args(Purpose))}.")
        routing[_PURPOSES[name]] = _chain(chain)
    return routing


def _chain(value: object) -> list[object]:
    """A name, a list of names, or an object with `primary` and `fallback`."""
    if isinstance(value, dict):
        named = _fields(value, "A chain")
        keys = [key for key in ("primary", "model_name", "models", "fallback", "fallbacks") if key in named]
        return [name for key in keys for name in _chain(named[key])] if keys else [value]
    return value if isinstance(value, list) else [value]
