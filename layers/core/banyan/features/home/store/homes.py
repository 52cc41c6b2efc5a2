"""Homes and their devices."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

import orjson

from banyan.features.home.models import Device, Home, Satellite
from banyan.kernel import clock
from banyan.kernel.db import Db, Row
from banyan.kernel.ids import new_id
from banyan.kernel.preload import Preload

_HOME = """SELECT json_build_object('household_id', household_id, 'layout', layout, 'link', link, 'live', live,
                                    'problem', problem, 'timezone', timezone)
           FROM homes WHERE household_id = %(household_id)s"""
_OF_HOME = "household_id = %(household_id)s AND source = %(source)s"
_DEVICE = "spec || jsonb_build_object('id', id, 'state', state, 'available', available)"

HOME: Preload[Home | None] = Preload(_HOME, lambda found: Home(**found) if found else None)
HAS_DEVICES = Preload(
    """SELECT EXISTS (SELECT FROM devices WHERE household_id = homes.household_id
                      AND source = CASE WHEN link IS NULL THEN 'simulated' ELSE 'assistant' END)
       FROM homes WHERE household_id = %(household_id)s""",
    bool,
)


def _of(home: Home) -> dict[str, object]:
    return {"household_id": home.household_id, "source": home.source}


def get(db: Db, household_id: str) -> Home | None:
    return HOME.parse(db.value(_HOME, household_id=household_id))


def hold(tx: Db, household_id: str) -> Home | None:
    """Keeps its link as it is. Whoever changes both a home and its devices must lock the home first."""
    return HOME.parse(tx.value(f"{_HOME} FOR NO KEY UPDATE", household_id=household_id))


def create(db: Db, household_id: str) -> None:
    sql = "INSERT INTO homes (household_id, layout) VALUES (%(household_id)s, %(layout)s) ON CONFLICT DO NOTHING"
    db.run(sql, household_id=household_id, layout=new_id())


def devices(db: Db, home: Home, keys: Collection[str] | None = None) -> list[Device]:
    some = "" if keys is None else "AND id = ANY(%(keys)s)"
    found = db.value(
        f"SELECT jsonb_agg({_DEVICE} ORDER BY place) FROM devices WHERE {_OF_HOME} {some}",
        **_of(home),
        keys=list(keys or ()),
    )
    return [Device(**item) for item in found or ()]


def lock(tx: Db, home: Home, keys: Collection[str]) -> list[Row]:
    return tx.rows(
        f"""SELECT id, spec ->> 'name' AS name, state, available,
                CASE WHEN claimed_until > %(now)s THEN claim END AS claim
            FROM devices WHERE {_OF_HOME} AND id = ANY(%(keys)s) ORDER BY id FOR UPDATE""",
        **_of(home),
        keys=list(keys),
        now=clock.now(),
    )


def save_states(tx: Db, home: Home, states: Sequence[Mapping[str, Any]]) -> None:
    tx.run(
        f"""UPDATE devices SET state = new.state, available = new.available
            FROM jsonb_to_recordset(%(states)s::jsonb) AS new (id text, state jsonb, available boolean)
            WHERE {_OF_HOME} AND devices.id = new.id""",
        **_of(home),
        states=orjson.dumps(states).decode(),
    )


def replace_devices(tx: Db, home: Home, items: Sequence[Device]) -> None:
    renew_layout(tx, home)  # First, because its row lock puts two replacements in order.
    rows = [
        {"id": device.id, "place": place, "state": device.state, "available": device.available}
        | {"spec": device.model_dump(exclude={"id", "state", "available", "marked"}, exclude_defaults=True)}
        for place, device in enumerate(items)
    ]
    tx.run(f"DELETE FROM devices WHERE {_OF_HOME}", **_of(home))
    tx.run(
        """INSERT INTO devices (household_id, source, id, place, spec, state, available)
           SELECT %(household_id)s, %(source)s, * FROM jsonb_to_recordset(%(rows)s::jsonb)
               AS new (id text, place integer, spec jsonb, state jsonb, available boolean)""",
        **_of(home),
        rows=orjson.dumps(rows).decode(),
    )


def marks(db: Db, home: Home) -> dict[str, bool]:
    """The owners' own word on which devices could open the house."""
    return db.value("SELECT marks FROM homes WHERE household_id = %(household_id)s", **_of(home)) or {}


def change_marks(db: Db, home: Home, changes: Mapping[str, bool | None]) -> None:
    """None takes a mark away."""
    sql = """UPDATE homes SET marks = jsonb_strip_nulls(marks || %(changes)s), layout = %(layout)s
             WHERE household_id = %(household_id)s"""
    db.run(sql, **_of(home), changes=dict(changes), layout=new_id())


def satellites(db: Db, household_id: str) -> list[Satellite]:
    found = db.value("SELECT satellites FROM homes WHERE household_id = %(id)s", id=household_id)
    return [Satellite(**each) for each in found or ()]


def save_satellites(db: Db, household_id: str, items: Sequence[Satellite]) -> None:
    sql = "UPDATE homes SET satellites = %(items)s::jsonb WHERE household_id = %(id)s"
    db.run(sql, id=household_id, items=orjson.dumps([each.model_dump() for each in items]).decode())


def save_timezone(db: Db, household_id: str, timezone: str) -> None:
    db.run("UPDATE homes SET timezone = %(zone)s WHERE household_id = %(id)s", id=household_id, zone=timezone)


def renew_layout(db: Db, home: Home) -> None:
    db.run("UPDATE homes SET layout = %(layout)s WHERE household_id = %(household_id)s", **_of(home), layout=new_id())


def claim(db: Db, home: Home, keys: Collection[str], by: Mapping[str, object], until: datetime) -> None:
    """Says who is about to change these devices: Home Assistant's event may arrive before its answer does."""
    db.run(
        f"UPDATE devices SET claim = %(by)s, claimed_until = %(until)s WHERE {_OF_HOME} AND id = ANY(%(keys)s)",
        **_of(home),
        keys=list(keys),
        by=dict(by),
        until=until,
    )
