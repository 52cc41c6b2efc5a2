"""`{{ input.name }}` in a node's settings. What is put in is a value, and is never read as a template again."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from banyan.kernel.expressions import ExpressionError, as_text, evaluate, rounded
from banyan.kernel.text import Phrase

MAX_RENDERED = 100_000

_SLOT = re.compile(r"\{\{((?:(?!\{\{|\}\}).){1,1000})\}\}", re.DOTALL)

Scope = Mapping[str, Any]


def render(template: Any, scope: Scope) -> Any:
    """Fill every text inside `template`. A text that is one slot and nothing else keeps the value's type."""
    if isinstance(template, dict):
        return {key: render(value, scope) for key, value in template.items()}
    if isinstance(template, list):
        return [render(value, scope) for value in template]
    if not isinstance(template, str):
        return template
    whole = _SLOT.fullmatch(template.strip())
    return _value(whole[1], scope) if whole else render_text(template, scope)


def render_text(template: str, scope: Scope, escape: Callable[[str], str] = str) -> str:
    room = MAX_RENDERED

    def fill(slot: re.Match[str]) -> str:
        nonlocal room
        text = escape(as_text(_value(slot[1], scope)))
        if (room := room - len(text)) < 0:
            raise ExpressionError(
                Phrase(
                    f"模板填入内容后最多 {MAX_RENDERED:,} 个字符。",
                    f"A filled template has at most {MAX_RENDERED:,} characters.",
                )
            )
        return text

    return _SLOT.sub(fill, template)


def render_url(template: str, scope: Scope) -> str:
    """Values are escaped, so that none can add a parameter or a path; unless one slot is the whole address."""
    if _SLOT.fullmatch(template.strip()):
        return render_text(template.strip(), scope)
    return render_text(template, scope, lambda text: quote(text, safe=""))


def slots(template: Any) -> Iterator[str]:
    if isinstance(template, str):
        yield from _SLOT.findall(template)
    elif isinstance(template, dict | list):
        for value in template.values() if isinstance(template, dict) else template:
            yield from slots(value)


def _value(expression: str, scope: Scope) -> Any:
    value = evaluate(expression, {**scope, "true": True, "false": False, "null": None}, _FUNCTIONS)
    if callable(value) or isinstance(value, bytes | complex | type(...)):
        raise ExpressionError(Phrase(f"“{expression.strip()}”不是一个值。", f"“{expression.strip()}” is not a value."))
    return value


def _pluck(rows: list[dict[str, Any]], key: str) -> list[Any]:
    return [row[key] for row in rows if row[key] is not None]


def _join(values: list[Any], separator: str = ", ") -> str:
    return as_text(separator)[:20].join(map(as_text, values[:1000]))


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "len": len,
    "round": rounded,
    "number": float,
    "text": as_text,
    "pluck": _pluck,
    "join": _join,
    "sum": lambda values: sum(values),
    "min": min,
    "max": max,
}
NAMES = {*_FUNCTIONS, "input", "nodes", "caller", "now", "today", "true", "false", "null"}
