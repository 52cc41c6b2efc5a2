"""Who may use which tool."""

from collections.abc import Mapping
from typing import Any

from banyan.features.tools.models import Subject, ToolGrant
from banyan.kernel.db import Db
from banyan.kernel.preload import Preload
from banyan.kernel.tool import Caller, Tool

Grants = Mapping[tuple[str, str, str], bool]

GRANTS: Preload[Grants] = Preload(
    """SELECT json_agg(json_build_array(permission, subject, subject_id, allowed)) FROM tool_grants
       WHERE household_id = %(household_id)s AND (subject <> 'person' OR subject_id = %(user_id)s::text)""",
    lambda rows: {(permission, subject, key): allowed for permission, subject, key, allowed in rows or ()},
)


def permits(caller: Caller, tool: Tool[Any]) -> bool:
    """A refusal for the person, the character or the channel always stands. Otherwise one grant is enough."""
    grants, name = caller.loaded.get(GRANTS), tool.granted_as
    person = grants.get((name, "person", caller.person.id), grants.get((name, "household", "")))
    character = grants.get((name, "character", caller.persona_id or ""))
    if person is False or character is False:
        return False
    if not caller.in_private_web_chat:
        # Strangers speak here, so what the person may do at home counts for nothing.
        return grants.get((name, "channel", caller.channel), bool(character) and tool.access != "admin")
    if caller.person.is_minor:
        return tool.access == "everyone" or (name, "person", caller.person.id) in grants
    return bool(person or character) or tool.access in ("everyone", "adults")


def grant(
    db: Db, household_id: str, permission: str, subject: Subject, subject_id: str = "", *, allowed: bool = True
) -> None:
    """The caller has checked that whoever asks may grant this; see `Tool.access`."""
    db.run(
        """INSERT INTO tool_grants (household_id, permission, subject, subject_id, allowed)
           VALUES (%(household_id)s, %(permission)s, %(subject)s, %(subject_id)s, %(allowed)s)
           ON CONFLICT (household_id, permission, subject, subject_id) DO UPDATE SET allowed = excluded.allowed""",
        household_id=household_id,
        permission=permission,
        subject=subject,
        subject_id=subject_id,
        allowed=allowed,
    )


def reset(db: Db, household_id: str, permission: str, subject: Subject, subject_id: str = "") -> None:
    db.run(
        """DELETE FROM tool_grants WHERE household_id = %(household_id)s AND permission = %(permission)s
           AND subject = %(subject)s AND subject_id = %(subject_id)s""",
        household_id=household_id,
        permission=permission,
        subject=subject,
        subject_id=subject_id,
    )


def of_household(db: Db, household_id: str) -> list[ToolGrant]:
    rows = db.rows(
        """SELECT permission, subject, subject_id, allowed FROM tool_grants WHERE household_id = %(household_id)s
           ORDER BY permission, subject, subject_id""",
        household_id=household_id,
    )
    return [ToolGrant(**row) for row in rows]


def forget(db: Db, household_id: str, permission: str) -> None:
    """For when a household's own tool is deleted, so that a later one of the same name starts with no grant."""
    db.run(
        "DELETE FROM tool_grants WHERE household_id = %(household_id)s AND permission = %(permission)s",
        household_id=household_id,
        permission=permission,
    )
