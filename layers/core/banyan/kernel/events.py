"""How features that may not import each other hear of each other's doings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from banyan.kernel.db import Db
from banyan.kernel.host import Host


@dataclass(frozen=True)
class Event:
    name: str
    household_id: str
    user_id: str | None
    data: Mapping[str, Any]


@dataclass(frozen=True)
class Subscription:
    event: str
    """An event's name, or `*` for all."""
    handle: Callable[[Host, Db, Event], None]
    """Runs inside the publisher's transaction, so anything slow belongs in a job."""


def publish(host: Host, db: Db, event: Event) -> None:
    for subscription in host.catalog.collect(lambda feature: feature.subscriptions):
        if subscription.event in (event.name, "*"):
            subscription.handle(host, db, event)
