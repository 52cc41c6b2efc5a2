"""How each part is doing, judged without calling a model."""

import resource
import sys
import threading
import time

from banyan import migrations
from banyan.features.operations import backups, store
from banyan.features.operations.models import Activity, PartHealth, ProcessUse
from banyan.features.search.store import embeddings
from banyan.features.traces import store as traces
from banyan.kernel import clock, job_queue
from banyan.kernel.db import DatabaseDownError, DiskFullError
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.logs import describe
from banyan.llm.routing import Routing

_LATE_S = 120


def parts(host: Host, activity: Activity) -> list[PartHealth]:
    routing = Routing.read(host)
    return [
        _database(host),
        _migrations(host),
        _files(host),
        _jobs(host, activity),
        _chat(host, routing),
        _recall(host, routing),
        *_backups(host),
    ]


def process() -> ProcessUse:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return ProcessUse(cpu_s=time.process_time(), peak_memory_bytes=peak, threads=threading.active_count())


def _database(host: Host) -> PartHealth:
    described = store.database_in_brief(host.db)
    try:
        host.db.check_writable()
    except DatabaseDownError as error:
        return PartHealth(part="database", state="failed", detail=described, cause=error.code)
    return PartHealth(part="database", state="ok", detail=described)


def _migrations(host: Host) -> PartHealth:
    current, latest = migrations.current_revision(host.db), migrations.known_revisions()[-1]
    return PartHealth(part="migrations", state="ok" if current == latest else "failed", detail=f"{current} / {latest}")


def _files(host: Host) -> PartHealth:
    key = f"health/{new_id()}"
    try:
        host.blobs.put(key, b"ok", "text/plain")
        host.blobs.delete(key)
    except DiskFullError as error:
        return PartHealth(part="files", state="failed", detail="", cause=error.code)
    except Exception as error:  # noqa: BLE001 - each host's store fails in its own way, and any failure is the answer
        return PartHealth(part="files", state="failed", detail=describe(error), cause="unwritable")
    return PartHealth(part="files", state="ok", detail="")


def _jobs(host: Host, activity: Activity) -> PartHealth:
    """A job that waits behind other slow ones is not late: they are running."""
    now = clock.now()
    if (late_s := (now - (job_queue.next_time(host) or now)).total_seconds()) > _LATE_S:
        return PartHealth(part="jobs", state="failed", detail=f"+{late_s:.0f} s", cause="late")
    return PartHealth(part="jobs", state="warning" if activity.dead_jobs else "ok", detail="")


def _chat(host: Host, routing: Routing) -> PartHealth:
    names = ", ".join(route.model.name for route in routing.chain("chat"))
    outcomes = traces.latest_chat_outcomes(host.db)
    if not names:
        return PartHealth(part="chat_model", state="failed", detail="", cause="no_model")
    if failure := next((outcome for outcome in outcomes if outcome != "ok"), None):
        state = "warning" if outcomes[0] == "ok" else "failed"
        return PartHealth.model_validate({"part": "chat_model", "state": state, "detail": names, "cause": failure})
    return PartHealth(part="chat_model", state="ok", detail=names)


def _recall(host: Host, routing: Routing) -> PartHealth:
    """With no embedder it works on terms alone, which is a choice rather than a fault."""
    names = ", ".join(routing.config.routing.get("embedding", []))
    failing = names and embeddings.any_failing(host.db)
    return PartHealth(part="recall", state="warning" if failing else "ok", detail=names)


def _backups(host: Host) -> list[PartHealth]:
    """Left out where there is no schedule, since the owner may back up in another way."""
    if host.backups and backups.failure(host.db):
        return [PartHealth(part="backups", state="failed", detail="", cause="backup_failed")]
    return [PartHealth(part="backups", state="ok", detail="")] if backups.planned_at(host.db) else []
