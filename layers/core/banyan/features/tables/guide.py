"""For a small model, code finds a customer's order or the goods that they name. Left to itself it makes things up."""

import re
import unicodedata
from collections.abc import Container, Sequence
from typing import Any

from banyan.features.tables import guessing, naming, proof
from banyan.features.tables.context import readable
from banyan.features.tables.models import GrantedTable
from banyan.features.tables.store import rows, tables
from banyan.features.tables.tools import QUERY
from banyan.kernel.guide import Arguments, Calls, Guide
from banyan.kernel.text import Language, Phrase
from banyan.kernel.tool import Caller
from banyan.kernel.turn import Turn
from banyan.language.asking import asks_for_a_fact
from banyan.language.contacts import contacts_in, is_contact
from banyan.language.folding import fold

_ROWS_SAMPLED, _ROWS_TOLD = 200, 5
_CODE = re.compile(r"(?:[a-z0-9]+[-_/])*[a-z]*\d[a-z0-9]*(?:[-_/][a-z0-9]+)*")
_OWN_RECORD = re.compile(r"\b(?:my|mine|our|order(?:ed)?|bought|booked)\b|我的|我[^，,]{0,4}[买订]的|[订下这那]单|单号")
_STORED_TIME = re.compile(r"^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)(?::00\b)?")
_YES, _NO = Phrase("是", "yes"), Phrase("否", "no")
_FOUND = Phrase("查到了：\n{rows}", "Here it is:\n{rows}")


def _recognised(turn: Turn, said: str, is_chosen: bool) -> Calls:
    calls = _by_proof(turn, said, is_chosen)
    is_asked = Caller.of(turn).by_a_customer and (is_chosen or asks_for_a_fact(said))
    return _by_name(turn, said) if calls is None and is_asked else calls


def _by_name(turn: Turn, said: str) -> Calls:
    """The model takes "how much is a loaf" for talk."""
    lists = [each for each in readable(turn) if not each.is_personal]
    named = naming.named_in(turn.host.db, turn.person.household_id, lists, said)[:_ROWS_TOLD]
    return [
        {"table": each.table, "filters": [{"column": each.column, "value": each.value}], "limit": _ROWS_TOLD}
        for each in named
    ] or None


def _by_proof(turn: Turn, said: str, is_chosen: bool) -> Calls:
    """Values are known by their shapes, so it acts only on what could be a proof of this table's."""
    granted, text = readable(turn), fold(said)
    for table in (each for each in granted if each.proof and re.search(r"\d|@", text)):
        given = _offered(turn, table, text)
        if len(given) == len(table.proof):
            return [{"table": table.name, "filters": [{"column": name, "value": given[name]} for name in given]}]
        # A bare number may be a quantity or a price, and a phone number a wish to be rung.
        is_a_code = any(not (is_contact(each) or each.isdecimal()) for each in given.values())
        if not table.own_rows and (is_a_code or (given and is_chosen and _all_by_proof(granted))):
            return _ask_for(table, given)
    if not is_chosen or re.search(r"\d{3}|@", text) or not _all_by_proof(granted):
        return None
    return _ask_for(granted[0]) if _OWN_RECORD.search(text) else []


def _all_by_proof(granted: Sequence[GrantedTable]) -> bool:
    return all(each.proof and not each.own_rows for each in granted)


def _ask_for(table: GrantedTable, given: Container[str] = ()) -> Phrase:
    return proof.NOT_GIVEN.filled(columns=", ".join(name for name in table.proof if name not in given))


def _offered(turn: Turn, granted: GrantedTable, text: str) -> dict[str, str]:
    """For each proof column, the last thing said that looks like one of its values."""
    if not (table := tables.named(turn.host.db, turn.person.household_id, granted.name)):
        return {}
    sample = rows.latest_cells_in(turn.host.db, table, granted.proof, _ROWS_SAMPLED)
    contacts = contacts_in(text)
    for contact in contacts:
        text = text.replace(contact, " ")
    words = [*_CODE.findall(text), *contacts]
    given: dict[str, str] = {}
    for name in granted.proof:
        shapes = {shape for cells in sample if cells[name] for shape in _shapes(cells[name])}
        if fitting := [word for word in words if shapes & _shapes(word) and word not in given.values()]:
            given[name] = fitting[-1]
    return given


def _shapes(value: str) -> set[str]:
    contact = {"e-mail" if "@" in value else "phone"} if is_contact(value) else set()
    return contact | {re.sub(r"\d", "9", re.sub("[a-z]", "a", guessing.bare(value)))}


def _answer(turn: Turn, arguments: Arguments, result: Any) -> str | None:
    named = str(arguments["table"]).strip().casefold()
    if not (result["rows"] and any(each.proof and each.name.casefold() == named for each in readable(turn))):
        return None
    language = Caller.of(turn).language
    return _FOUND.say(language, rows="\n\n".join(_listed(row, language) for row in result["rows"][:_ROWS_TOLD]))


def _told(result: Any) -> str:
    units = result.get("units", {})
    lines = [
        "; ".join(
            f"{name}: {_measured(cell, units.get(name))}" for name, cell in row["values"].items() if cell is not None
        )
        for row in result["rows"]
    ]
    totals = [f"Sum: {result['sum']}"] if "sum" in result else []
    if result["count"] != 1:
        totals.append(f"{result['count']} rows match.")
    return "\n".join(totals + lines)


def _measured(cell: object, unit: str | None) -> str:
    if not unit:
        return _shown(cell, "en")
    if unicodedata.category(unit[-1]) == "Sc":
        return f"{unit}{cell:.2f}" if isinstance(cell, float) and round(cell, 2) == cell else f"{unit}{cell}"
    return f"{cell} {unit}"


def _listed(row: dict[str, Any], language: Language) -> str:
    return "\n".join(f"{name}: {_shown(cell, language)}" for name, cell in row["values"].items() if cell is not None)


def _shown(cell: object, language: Language) -> str:
    if isinstance(cell, bool):
        return (_YES if cell else _NO).say(language)
    return _STORED_TIME.sub(r"\1 \2", str(cell))


GUIDE = Guide(
    QUERY.name,
    "look up an order, or another record in a table",
    ("帮我看看 K318 这单发了没有",),
    recognises=_recognised,
    tell=_told,
    answer=_answer,
    refusals=("needs_proof", "no_match", "too_many_attempts", "guessable_proof"),
    at_hand=10,
)
