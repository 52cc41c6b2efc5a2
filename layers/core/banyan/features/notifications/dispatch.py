"""Sends deliveries, many at once. Each belongs to a job, and one that fails is given to a later job."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import datetime, timedelta

import orjson

from banyan.features.notifications import senders
from banyan.features.notifications.errors import GONE, REMOVED, UNREACHABLE, UNUSABLE, DeliveryError
from banyan.features.notifications.models import Outcome
from banyan.features.notifications.store import addresses, deliveries, notifications
from banyan.features.notifications.store.deliveries import Attempt
from banyan.kernel import clock, job_runner, jobs
from banyan.kernel.allowed_hosts import allowed_hosts
from banyan.kernel.db import Db
from banyan.kernel.errors import BanyanError
from banyan.kernel.host import Host
from banyan.kernel.jobs import Job, JobKind
from banyan.kernel.logs import log_failure
from banyan.kernel.person import language_of
from banyan.kernel.text import Phrase

RETRY_AFTER_S = (10, 60, 300, 1800, 7200, 21600)
_AT_ONCE = 32
# Four rounds of receivers that hang until their timeout of 15 s fit within the lease.
_BATCH, _LEASE_S = 4 * _AT_ONCE, 90
_LOOK_EVERY_S, _RECORD_EVERY_S = 0.03, 0.1
_MAY_BE_A_REPEAT = Phrase("（发送曾被中断，这条可能重复）", " (Sending was interrupted, so this may be a repeat.)")


def schedule(host: Host, db: Db, delivery_ids: Sequence[int], at: datetime, emergency: bool = False) -> None:
    if delivery_ids:
        kind = SEND_EMERGENCY if emergency else SEND
        deliveries.assign(db, delivery_ids, jobs.enqueue(host, db, kind.name, at=at), at)


def deliver_now(host: Host, notification_id: str, wait_s: float = 4, *, everywhere: bool = False) -> Outcome:
    """Send a committed notification from this process, and say what is known of it within `wait_s`.

    It returns as soon as one way has worked, unless `everywhere`.
    """
    db, began, deadline = host.db, clock.now(), time.monotonic() + wait_s
    if job_id := deliveries.job_under_way(db, notification_id, began):
        threading.Thread(target=job_runner.run_now, args=(host, job_id)).start()
    while deliveries.job_under_way(db, notification_id, began) and time.monotonic() < deadline:
        if not everywhere and notifications.outcome(db, notification_id) != "pending":
            break
        time.sleep(_LOOK_EVERY_S)
    return notifications.outcome(db, notification_id)


def undo_fast_clock(host: Host) -> None:
    """A retry that lies further off than any could was set by a clock that ran ahead."""
    now = clock.now()
    with host.db.transaction() as tx:
        schedule(host, tx, deliveries.retried_after(tx, now + timedelta(seconds=max(RETRY_AFTER_S))), now)


def _send_batch(host: Host, job: Job) -> datetime | None:
    # Left to themselves, the waiting jobs would each ask for a place four times a second, and then go one after
    # another, so that a few receivers that hang would hold up everybody's.
    with host.db.transaction() as tx:
        if waiting := jobs.absorb(tx, job, clock.now() + senders.ASK_AGAIN_AFTER, _BATCH):
            deliveries.move(tx, waiting, job.id)
    attempts, allowed = deliveries.begin_attempts(host.db, job.id, _BATCH), allowed_hosts(host.db)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        under_way = {pool.submit(_send, host, attempt, allowed): attempt for attempt in attempts}
        while under_way:
            # Those that end together are recorded together, and none waits for a receiver that hangs.
            ended = [(under_way.pop(each), each.result()) for each in wait(under_way, _RECORD_EVERY_S).done]
            if delivered := [attempt.id for attempt, error in ended if not error]:
                deliveries.end_attempts(host.db, delivered, "delivered")
            for attempt, error in ended:
                if error:
                    _record_failure(host, attempt, error)
    return clock.now() if deliveries.count_of_job(host.db, job.id) else None


def _send(host: Host, attempt: Attempt, allowed: frozenset[str]) -> DeliveryError | None:
    from banyan.features.notifications import apprise_services, web_push

    if not attempt.sealed_address:
        return DeliveryError(REMOVED, final=True)
    try:
        address, shown = host.keys.unseal(attempt.sealed_address), attempt.shown
        if attempt.target_kind == "push":
            web_push.send(host, orjson.loads(address), shown, allowed)
        else:
            # Nobody can know whether it went out. A lost alarm is worse than a repeat, but must not be a second dose.
            warning = _MAY_BE_A_REPEAT.say(language_of(attempt.locale)) if attempt.follows_interruption else ""
            apprise_services.send(address, shown["title"] or "Banyan", shown["text"] + warning, allowed)
    except DeliveryError as error:
        return error
    except BanyanError:
        return DeliveryError(UNUSABLE, final=True)
    except Exception as error:  # noqa: BLE001 - a fault in one service's plugin must not cost the others their turn
        log_failure("notification", error)
        return DeliveryError(UNREACHABLE)
    return None


def _record_failure(host: Host, attempt: Attempt, error: DeliveryError) -> None:
    is_last = error.final or attempt.number > len(RETRY_AFTER_S)
    with host.db.transaction() as tx:
        if error.reason is GONE and attempt.target_id:
            addresses.delete_target(tx, attempt.target_id)
        reason = error.reason.say(language_of(attempt.locale))
        deliveries.end_attempts(tx, [attempt.id], "failed" if is_last else "pending", reason)
        if not is_last:
            schedule(host, tx, [attempt.id], clock.now() + timedelta(seconds=RETRY_AFTER_S[attempt.number - 1]))


def give_up(host: Host, job: Job) -> None:
    """Only on the batch that it kept failing at. The rest, which it had taken over, get a new job."""
    with host.db.transaction() as tx:
        schedule(host, tx, deliveries.ids_of_job(tx, job.id)[_BATCH:], clock.now(), job.kind == SEND_EMERGENCY.name)
        deliveries.end_all_of_job(tx, job.id, "failed")


SEND = JobKind("notifications.send", senders.at_most(2, _send_batch), _LEASE_S, on_dead=give_up)
SEND_EMERGENCY = JobKind("notifications.emergency", _send_batch, _LEASE_S, on_dead=give_up)
