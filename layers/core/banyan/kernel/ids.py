"""Ids are UUIDs, held as text."""

import os
import threading
import time
import uuid
from datetime import datetime
from typing import Annotated

from pydantic import StringConstraints

Id = Annotated[str, StringConstraints(pattern=r"^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$")]


_lock = threading.Lock()
_last_tick = 0


def new_id() -> str:
    """A version 7 UUID: later ones sort later, so indexes stay compact and lists can page by id."""
    global _last_tick
    with _lock:
        _last_tick = tick = max(_last_tick + 1, time.time_ns() * 4096 // 1_000_000)
    milliseconds, fraction = divmod(tick, 4096)
    random = int.from_bytes(os.urandom(8)) >> 2
    return str(uuid.UUID(int=milliseconds << 80 | 7 << 76 | fraction << 64 | 2 << 62 | random))


def first_id_at(moment: datetime) -> str:
    """Sorts before every id made since then, so that a primary key can stand in for an index on time."""
    return str(uuid.UUID(int=int(moment.timestamp() * 1000) << 80))
