"""A customer shows that a row is theirs by giving some of its values. The model only points at their words."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from banyan.features.accounts import limits
from banyan.features.accounts.store import people
from banyan.features.history.store import messages
from banyan.features.notifications.models import Note
from banyan.features.notifications.outbox import notify
from banyan.features.tables import guessing
from banyan.features.tables.columns import Column, coerce
from banyan.features.tables.models import DataTable, RowFilter, TableRow
from banyan.features.tables.store import rows
from banyan.features.tables.store.selection import SEPARATORS, Selection
from banyan.kernel.audience import customer_of
from banyan.kernel.db import Db
from banyan.kernel.errors import ForbiddenError, NotFoundError
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller
from banyan.language.contacts import is_contact

_POSITIONS_BACK, _LONGEST_VALUE = 60, 200
_ROWS_AROUND = 200
SHARED_DIGITS = 7
"""Every spelling of a phone number ends in the same ones."""
_GUESSES = limits.Limit(
    "proof",
    timedelta(minutes=12),
    5,
    Phrase(
        "对不上的次数太多了。请过一会儿再试，或者联系工作人员。",
        "Too many tries have not matched. Try again later, or ask the staff.",
    ),
    "too_many_attempts",
    guards_data=True,
)
NOT_GIVEN = Phrase("要查到记录，需要本人提供：{columns}。", "To find the record, I need you to give: {columns}.")
_CLOSED = Phrase("顾客暂时查不了“{table}”", "Customers cannot look things up in “{table}” for now")
_ASK_STAFF = Phrase(
    "现在不能在这里查，请联系工作人员。", "That cannot be looked up here for now. Please ask the staff."
)
_NO_MATCH = Phrase("没有记录同时对得上：{columns}。", "No record matches all of these: {columns}.")


def narrowed(db: Db, caller: Caller, selection: Selection, proof: Sequence[str]) -> Selection:
    """To the rows that the filters on the `proof` columns prove. It never tells which value was the wrong one."""
    table, said = selection.table, _own_words(db, caller)
    offered = [each for each in selection.filters if is_offered(selection, each, proof)]
    given = {table.column(each.column).name: _spellings_said(each, said) for each in offered}
    if missing := [name for name in proof if not given.get(name)]:
        raise ForbiddenError(NOT_GIVEN.filled(columns=", ".join(missing)), "needs_proof")
    # A visitor can come back under another name, so misses also count against each value that was tried.
    tried = [f"{table.id} {name} {_counted_as(values[0])}" for name, values in given.items()]
    counted = [f"{table.id}:{customer_of(caller)}", *(hashlib.sha256(each.encode()).hexdigest() for each in tried)]
    for who in counted:
        limits.spend(caller.host, _GUESSES, who)
    proven = Selection(table, proven=given)
    if not (found := rows.find(db, proven, 1)) or not _is_own_secret(db, caller, table, found[0], proof):
        raise NotFoundError(_NO_MATCH.filled(columns=", ".join(proof)), "no_match")
    for who in counted:
        limits.refund(caller.host, _GUESSES, who)
    return replace(proven, filters=[each for each in selection.filters if each not in offered], row_id=selection.row_id)


def _is_own_secret(db: Db, caller: Caller, table: DataTable, row: TableRow, proof: Sequence[str]) -> bool:
    """Rows that were added one by one since the table was shared may have made its proof guessable."""
    around = rows.cells_in(db, table, proof, range(row.id - _ROWS_AROUND, row.id + _ROWS_AROUND))
    if why := guessing.weakness(around, proof):
        for owner in (each for each in people.of_household(db, caller.person.household_id) if each.role == "owner"):
            title, key = _CLOSED.say(owner.language, table=table.name), f"proof {table.id} {owner.now().date()}"
            notify(
                caller.host, db, Note(owner, "channel", why.say(owner.language), title, f"/tables/{table.id}", key=key)
            )
        raise ForbiddenError(_ASK_STAFF, "guessable_proof")
    # Among phone numbers, "none" or "0" is not one that only the customer knows.
    contacts = [str(row.values[name]) for name in guessing.contact_columns(around, proof)]
    return not contacts or any(is_contact(each) or len(set(re.findall(r"\d", each))) > 2 for each in contacts)


def is_offered(selection: Selection, wanted: RowFilter, proof: Sequence[str]) -> bool:
    return wanted.operator in ("=", "contains") and selection.table.column(wanted.column).name in proof


def _own_words(db: Db, caller: Caller) -> str:
    """Up to the message that asked, which a call that waited for a yes still names."""
    if caller.cause.kind != "chat" or not caller.cause.id:
        return ""
    lines = messages.leading_up_to(db, caller.cause.id, _POSITIONS_BACK, _POSITIONS_BACK)
    return _folded(" ¶ ".join(line.text for line in lines if line.role == "user"))


def _spellings_said(wanted: RowFilter, said: str) -> list[str]:
    """The value without separators, if they wrote it. A phone number also as it is dialled within its country."""
    written = _folded(coerce(Column(name=wanted.column), wanted.value) or "")
    bare = re.sub(SEPARATORS, "", written)
    if not (0 < len(bare) <= _LONGEST_VALUE and _stands_in(bare, said)):
        return []
    if written.startswith("+") and re.fullmatch(r"\d{10,}", bare):
        return [bare, *(trunk + bare[digits:] for digits in (1, 2, 3) for trunk in ("", "0"))]
    return [bare, bare[1:]] if re.fullmatch(r"0\d{9,}", bare) else [bare]


def _counted_as(bare: str) -> str:
    return bare[-SHARED_DIGITS:] if bare.isdecimal() else bare


def _stands_in(bare: str, said: str) -> bool:
    """A100 is not in A1001, nor Li in "delivery", but 13800000001 is in +8613800000001."""
    spaced = f"{SEPARATORS}{{0,3}}".join(map(re.escape, bare))
    before = "(?<![a-z])" if re.match("[a-z]{2}", bare) else ""
    after = "(?![a-z])" if re.search("[a-z]$", bare) else ""
    return re.search(rf"(?<![0-9]){before}(?:\+[0-9]{{1,3}})?{spaced}(?![0-9]){after}", said) is not None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().strip()
