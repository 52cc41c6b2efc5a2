"""Brings the database up to this version, and creates the first account if the settings name one."""

from typing import Any

from banyan.features.accounts import users
from banyan.migrations import migrate
from banyan_app import runtime


def handler(event: dict[str, Any], context: object) -> dict[str, str | None]:
    host = runtime.current()
    migrate(host.db)
    users.create_first_from_settings(host)
    return {"setup_code": users.setup_code(host) if users.setup_needed(host.db) else None}
