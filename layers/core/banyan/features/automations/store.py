"""Automations, and the log of their runs, which is also all the state that a run has."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

import orjson

from banyan.features.automations.models import Automation, AutomationRun, Kind, RunStatus, Start, StepLog
from banyan.features.tools.store.tool_calls import viewer
from banyan.kernel import clock
from banyan.kernel.db import Db, Row, assignments
from banyan.kernel.errors import found
from banyan.kernel.person import Person
from banyan.kernel.preload import Preload
from banyan.kernel.retention import Retention

RETENTION = Retention("automation_runs", timedelta(days=30))

_OF_HOUSEHOLD = "FROM automations WHERE household_id = %(household_id)s"
# An owner answers for all that runs in the household, but what a member asked for in chat is theirs alone.
_VISIBLE = f"{_OF_HOUSEHOLD} AND (user_id = %(user_id)s OR kind = 'scene' OR %(is_owner)s AND kind <> 'delayed')"
_VISIBLE_RUNS = (
    "FROM automation_runs r WHERE household_id = %(household_id)s AND (%(is_owner)s OR actor_id = %(user_id)s)"
)
_RUN = """id, automation_id, actor_id, kind, name, why, status, error, created_at,
    ARRAY(SELECT log FROM automation_steps WHERE run_id = r.id ORDER BY number) AS steps"""
_DEFINITION = {"trigger", "conditions", "steps", "cooldown_s", "max_runs", "expires_at", "timezone"}
_STEP_DATA = {"input", "output"}

SCENE_NAMES: Preload[Mapping[str, str]] = Preload(
    f"SELECT json_object_agg(name, id) {_OF_HOUSEHOLD} AND kind = 'scene' AND enabled", lambda names: names or {}
)
HAS_ANY = Preload(f"SELECT EXISTS (SELECT {_OF_HOUSEHOLD})", bool)
HAS_DELAYED = Preload(f"SELECT EXISTS (SELECT {_OF_HOUSEHOLD} AND kind = 'delayed' AND user_id = %(user_id)s)", bool)
WORKFLOWS: Preload[str] = Preload(
    f"""SELECT json_agg(json_build_array(id, name, description, inputs, as_tool) ORDER BY id)::text
        {_OF_HOUSEHOLD} AND kind = 'workflow' AND enabled""",
    lambda listed: listed or "[]",
)


def _automations(db: Db, clauses: str, **params: object) -> list[Automation]:
    return [Automation.model_validate(row["definition"] | row) for row in db.rows(f"SELECT * {clauses}", **params)]


def get(db: Db, person: Person, automation_id: str) -> Automation:
    """Like every reader here, it leaves the headers sealed."""
    return found(_automations(db, f"{_VISIBLE} AND id = %(id)s", id=automation_id, **viewer(person)), "automation")[0]


def lock(db: Db, automation_id: str) -> Automation | None:
    return next(iter(_automations(db, "FROM automations WHERE id = %(id)s FOR UPDATE", id=automation_id)), None)


def listing(db: Db, person: Person, after: str | None, limit: int) -> list[Automation]:
    clauses = f"{_VISIBLE} AND coalesce(id > %(after)s, true) ORDER BY id LIMIT %(limit)s"
    return _automations(db, clauses, after=after, limit=limit, **viewer(person))


def visible(db: Db, person: Person) -> list[Automation]:
    return _automations(db, f"{_VISIBLE} ORDER BY id", **viewer(person))


def of_household(db: Db, household_id: str, kind: Kind | None = None) -> list[Automation]:
    clauses = f"{_OF_HOUSEHOLD} AND coalesce(kind = %(kind)s, true) ORDER BY id"
    return _automations(db, clauses, household_id=household_id, kind=kind)


def listeners(db: Db, household_id: str, topics: list[str]) -> list[Automation]:
    clauses = f"{_OF_HOUSEHOLD} AND listens_to = ANY(%(topics)s) AND enabled ORDER BY id FOR UPDATE"
    return _automations(db, clauses, household_id=household_id, topics=topics)


def watching_devices(db: Db, household_id: str) -> list[Automation]:
    clauses = f"{_OF_HOUSEHOLD} AND starts_with(listens_to, 'device ') AND enabled"
    return _automations(db, clauses, household_id=household_id)


def run_after(db: Db, moment: datetime) -> list[Automation]:
    """Missed and skipped runs count too."""
    clauses = "FROM automations WHERE id IN (SELECT automation_id FROM automation_runs WHERE created_at > %(moment)s)"
    return _automations(db, clauses, moment=moment)


def names_of_others(db: Db, automation: Automation) -> list[str]:
    """Of its kind, in its household."""
    sql = f"SELECT name {_OF_HOUSEHOLD} AND kind = %(kind)s AND id <> %(id)s"
    return [row["name"] for row in db.rows(sql, **automation.model_dump(include={"household_id", "kind", "id"}))]


def save(db: Db, automation: Automation) -> None:
    columns = automation.model_dump(exclude=_DEFINITION) | _definition_of(automation)
    columns |= {"inputs": _json(columns["inputs"]), "hook_secret": automation.hook_secret}
    db.run(
        f"""INSERT INTO automations ({", ".join(columns)}) VALUES ({", ".join(f"%({name})s" for name in columns)})
            ON CONFLICT (id) DO UPDATE SET {assignments(columns)}""",
        **columns,
    )


def save_definition(db: Db, automation: Automation) -> None:
    update(db, automation.id, **_definition_of(automation))


def _definition_of(automation: Automation) -> Row:
    listens_to = automation.trigger and automation.trigger.listens_to
    return {"definition": automation.model_dump_json(include=_DEFINITION), "listens_to": listens_to}


def update(db: Db, automation_id: str, **changes: object) -> None:
    db.run(f"UPDATE automations SET {assignments(changes)} WHERE id = %(id)s", id=automation_id, **changes)


def delete(db: Db, automation_id: str) -> None:
    """Its runs stay in the log, and one that is going on stops."""
    db.run(
        """WITH gone AS (DELETE FROM automations WHERE id = %(id)s)
           UPDATE automation_runs SET status = 'cancelled', start = NULL
           WHERE automation_id = %(id)s AND status = 'running'""",
        id=automation_id,
    )


def add_run(db: Db, start: Start, actor_id: str, key: str | None, asker_id: str | None = None) -> str:
    """Returns the run's id, which is an earlier run's if that had the same key."""
    run_id: str = db.value(
        """INSERT INTO automation_runs (id, household_id, user_id, actor_id, automation_id, kind, name, why, key, start,
               created_at)
           VALUES (%(run_id)s, %(household_id)s, %(asker_id)s, %(actor_id)s, %(id)s, %(kind)s, %(name)s, %(why)s,
               %(key)s, %(start)s, %(now)s)
           ON CONFLICT (automation_id, key) DO UPDATE SET key = excluded.key RETURNING id""",
        **start.automation.model_dump(include={"household_id", "id", "kind", "name"}),
        run_id=start.id, asker_id=asker_id or actor_id, actor_id=actor_id, why=start.why, key=key,
        start=start.model_dump_json(), now=clock.now(),
    )  # fmt: skip
    return run_id


def running(db: Db, run_id: str) -> tuple[Start, str, bool] | None:
    """What the run started from, its actor's id, and whether it has begun. None once it has ended."""
    row = db.row(
        "SELECT start, actor_id, begun FROM automation_runs WHERE id = %(id)s AND status = 'running'", id=run_id
    )
    return (Start(**row["start"]), row["actor_id"], row["begun"]) if row else None


def begin_run(db: Db, start: Start) -> None:
    db.run(
        """WITH begun AS (UPDATE automation_runs SET begun = true WHERE id = %(run_id)s)
           UPDATE automations SET runs = runs + 1, last_run_at = %(now)s WHERE id = %(id)s""",
        run_id=start.id,
        id=start.automation.id,
        now=clock.now(),
    )


def end_run(db: Db, run_id: str, status: RunStatus, error: str | None = None, output: object = None) -> bool:
    """False if it had ended. Only a workflow's log keeps all that went in and out: a trigger's data is not kept."""
    ended = db.value(
        """WITH ended AS (
               UPDATE automation_runs SET status = %(status)s, error = %(error)s, output = %(output)s, start = NULL,
                   input = CASE WHEN kind = 'workflow' THEN start -> 'input' END
               WHERE id = %(id)s AND status = 'running' RETURNING id, kind),
           emptied AS (UPDATE automation_steps SET data = '{}' FROM ended WHERE run_id = id AND kind <> 'workflow')
           SELECT true FROM ended""",
        id=run_id, status=status, error=error, output=_json(output),
    )  # fmt: skip
    return bool(ended)


def add_steps(db: Db, run_id: str, before: int, logs: Sequence[StepLog]) -> bool:
    """Whether to go on: not if another worker got here first, nor if the run was cancelled meanwhile."""
    going_on = db.value(
        """INSERT INTO automation_steps (run_id, number, log, data)
           SELECT id, %(before)s + place, log::jsonb, data::json
           FROM automation_runs, unnest(%(logs)s::text[], %(data)s::text[]) WITH ORDINALITY AS new (log, data, place)
           WHERE id = %(id)s ON CONFLICT DO NOTHING
           RETURNING (SELECT status = 'running' FROM automation_runs WHERE id = %(id)s)""",
        id=run_id,
        before=before,
        logs=[each.model_dump_json(exclude=_STEP_DATA, exclude_defaults=True) for each in logs],
        data=[_json({"input": each.input, "output": each.output}) for each in logs],
    )
    return bool(going_on)


def steps(db: Db, run_id: str) -> list[StepLog]:
    rows = db.rows("SELECT log, data FROM automation_steps WHERE run_id = %(id)s ORDER BY number", id=run_id)
    return [StepLog(**row["log"], **row["data"]) for row in rows]


def restate_run(db: Db, run_id: str, status: RunStatus, logs: Sequence[StepLog]) -> None:
    db.run(
        """WITH run AS (UPDATE automation_runs SET status = %(status)s WHERE id = %(id)s)
           UPDATE automation_steps SET log = (%(logs)s::text[])[number]::jsonb WHERE run_id = %(id)s""",
        id=run_id,
        status=status,
        logs=[each.model_dump_json(exclude=_STEP_DATA, exclude_defaults=True) for each in logs],
    )


def hand_over_runs(db: Db, automation_id: str, actor_id: str) -> None:
    db.run(
        "UPDATE automation_runs SET actor_id = %(actor)s WHERE automation_id = %(id)s", id=automation_id, actor=actor_id
    )


def count_runs(db: Db, automation_id: str, within: timedelta) -> int:
    sql = (
        "SELECT count(*) FROM automation_runs WHERE automation_id = %(id)s AND created_at BETWEEN %(since)s AND %(now)s"
    )
    return int(db.value(sql, id=automation_id, since=clock.now() - within, now=clock.now()))


def get_run(db: Db, household_id: str, run_id: str) -> AutomationRun:
    """With all that went in and out."""
    sql = f"SELECT {_RUN}, input, output FROM automation_runs r WHERE household_id = %(household_id)s AND id = %(id)s"
    row = found(db.row(sql, id=run_id, household_id=household_id), "run")
    return AutomationRun(**row | {"steps": steps(db, run_id)})


def waiting_runs(db: Db, household_id: str) -> list[AutomationRun]:
    sql = f"""SELECT {_RUN} FROM automation_runs r WHERE household_id = %(id)s AND status <> 'running'
              AND id IN (SELECT run_id FROM automation_steps WHERE log ->> 'state' = 'waiting')"""
    return [AutomationRun(**row) for row in db.rows(sql, id=household_id)]


def runs(
    db: Db, person: Person, before: str | None, limit: int, automation_id: str | None, device: str | None
) -> list[AutomationRun]:
    """Newest first."""
    rows = db.rows(
        f"""SELECT {_RUN} {_VISIBLE_RUNS} AND coalesce(id < %(before)s, true)
              AND coalesce(automation_id = %(automation_id)s, true)
              AND (%(device)s::text IS NULL OR EXISTS (SELECT FROM automation_steps WHERE run_id = r.id
                   AND log ->> 'device' = %(device)s AND log ->> 'state' IN ('done', 'under_way')))
            ORDER BY id DESC LIMIT %(limit)s""",
        before=before, limit=limit, automation_id=automation_id, device=device, **viewer(person),
    )  # fmt: skip
    return [AutomationRun(**row) for row in rows]


def _json(value: Any) -> str:
    """As text, since jsonb would put a row's columns out of order."""
    return orjson.dumps(value).decode()
