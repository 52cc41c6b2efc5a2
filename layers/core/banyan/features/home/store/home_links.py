"""How each home reaches Home Assistant."""

from typing import Literal

from banyan.kernel.db import Db, Row
from banyan.kernel.ids import new_id


def direct(db: Db, household_id: str | None, unless_problem: str | None) -> list[Row]:
    return db.rows(
        """SELECT household_id, url, sealed_token, trusted FROM homes
           WHERE link = 'direct' AND (%(id)s::uuid IS NULL OR household_id = %(id)s)
             AND (problem = %(problem)s) IS NOT TRUE""",
        id=household_id,
        problem=unless_problem,
    )


def bridge_id(db: Db, household_id: str) -> str | None:
    found: str | None = db.value("SELECT bridge_id FROM homes WHERE household_id = %(id)s", id=household_id)
    return found


def save(
    db: Db,
    household_id: str,
    link: Literal["direct", "bridge"] | None,
    url: str | None = None,
    sealed_token: str | None = None,
    *,
    trusted: bool = False,
    bridge_id: str | None = None,
) -> None:
    db.run(
        """UPDATE homes SET link = %(link)s, url = %(url)s, sealed_token = %(token)s, trusted = %(trusted)s,
               bridge_id = %(bridge_id)s, live = false, problem = NULL, layout = %(layout)s, satellites = '[]',
               timezone = NULL
           WHERE household_id = %(id)s""",
        id=household_id,
        link=link,
        url=url,
        token=sealed_token,
        trusted=trusted,
        bridge_id=bridge_id,
        layout=new_id(),
    )


def remove(db: Db, household_id: str) -> None:
    save(db, household_id, None)
    db.run("DELETE FROM devices WHERE household_id = %(id)s AND source = 'assistant'", id=household_id)


def set_health(db: Db, household_id: str, problem: str | None) -> None:
    db.run(
        "UPDATE homes SET live = %(live)s, problem = %(problem)s WHERE household_id = %(id)s",
        id=household_id,
        live=problem is None,
        problem=problem,
    )
