"""Reads and changes a household's devices, whichever driver is behind them."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from datetime import timedelta
from functools import lru_cache
from typing import Any

from banyan.features.accounts.places import known_zone
from banyan.features.home import journal, openings, references
from banyan.features.home.assistant import problems
from banyan.features.home.assistant.socket import AssistantError
from banyan.features.home.drivers import Driver
from banyan.features.home.drivers.bridged import Bridged
from banyan.features.home.drivers.direct import Direct
from banyan.features.home.drivers.simulated import Simulated
from banyan.features.home.events import HomeLocated
from banyan.features.home.models import Applied, Caution, Change, Device, Errand, Home, Outcome, Report
from banyan.features.home.store import home_links, homes
from banyan.features.home.understanding.layout import Layout
from banyan.kernel import clock
from banyan.kernel.db import Db
from banyan.kernel.errors import found
from banyan.kernel.events import publish
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.tool import Caller, Cause

_CLAIM = timedelta(seconds=10)


def home_of(db: Db, person: Person) -> Home:
    if home := homes.get(db, person.household_id):
        return home
    homes.create(db, person.household_id)
    return found(homes.get(db, person.household_id), "home")


def layout_of(db: Db, home: Home) -> Layout:
    latest = _latest_layout(home.household_id)
    if (layout := latest.get(home.layout)) is None:
        layout = Layout(openings.settled(homes.devices(db, home), homes.marks(db, home)))
        latest.clear()
        latest[home.layout] = layout
    return layout


@lru_cache(maxsize=256)
def _latest_layout(_household_id: str) -> dict[str, Layout]:
    """By its version. Only one is kept, because a large home's takes megabytes and is renewed at each renaming."""
    return {}


def driver_of(host: Host, home: Home) -> Driver:
    if home.link is None:
        return Simulated(home.household_id)
    return Direct(host, home) if home.link == "direct" else Bridged(host, home)


def current(host: Host, home: Home, keys: Collection[str] | None = None) -> list[Device]:
    if keys is not None and not keys:
        return []
    return driver_of(host, home).read(homes.devices(host.db, home, keys))


def apply(caller: Caller, home: Home, changes: Sequence[Change]) -> list[Outcome]:
    """An outcome for each change, in order. Only the tools call this, so grants and confirmation come first."""
    host, driver = caller.host, driver_of(caller.host, home)
    devices = driver.read(homes.devices(host.db, home, {change.device for change in changes}))
    online = {device.id: device for device in devices if device.available}
    sendable = [change for change in changes if change.device in online]
    applied = Applied(outcomes=[])
    if sendable and home.link:
        fields = sorted({change.field for change in sendable} | {"power"})
        by = {"cause": asdict(caller.cause), "user_id": caller.person.id, "fields": fields}
        homes.claim(host.db, home, online, by, clock.now() + _CLAIM)
    if sendable:
        applied = _through(driver, sendable, list(online.values()), _caution(layout_of(host.db, home), online))
        with host.db.transaction() as tx:
            if home.link:  # The claim gives our changes their cause; anything else that was read back is not ours.
                journal.record(host, tx, home, applied.devices, Cause("home_assistant"))
            else:
                journal.record(host, tx, home, applied.devices, caller.cause, caller.person.id)
    told = {outcome.change: outcome for outcome in applied.outcomes}
    cause = (home.problem or "")[:300]
    return [told.get(change) or Outcome(change=change, status="offline", detail=cause) for change in changes]


def run_errand(host: Host, home: Home, errand: Errand) -> dict[str, Any]:
    """Raises `AssistantError`, whose code is `timeout` if the errand may have been run all the same."""
    if home.link is None:
        raise AssistantError(problems.NOT_LINKED)
    if home.problem:
        raise AssistantError(problems.as_phrase(home.problem))
    return (Direct(host, home) if home.link == "direct" else Bridged(host, home)).run(errand)


def _caution(layout: Layout, keys: Collection[str]) -> Caution:
    meant = [layout.devices[key] for key in keys if key in layout.devices]
    unguarded = [each for each in meant if not each.guarded and each.marked is None]
    works_others = any(each.members or each.can("run") for each in unguarded)
    ways_in = [each.id for each in layout.fixtures if each.guarded] if works_others else []
    return Caution(unguarded=[each.id for each in unguarded], ways_in=ways_in)


def _through(driver: Driver, changes: Sequence[Change], devices: Sequence[Device], caution: Caution) -> Applied:
    try:
        return driver.apply(changes, devices, caution)
    except AssistantError as error:
        return Applied(outcomes=[error.outcome(change) for change in changes])


def furnish(host: Host, home: Home, devices: Sequence[Device]) -> None:
    with host.db.transaction() as tx:
        _replace(host, tx, home, devices)
    journal.announce(host, home)


def _replace(host: Host, tx: Db, home: Home, devices: Sequence[Device]) -> None:
    before = homes.devices(tx, home)
    homes.replace_devices(tx, home, devices)
    references.tell_of_loss(host, tx, home, references.follow(host, tx, home, before, devices))


def locate(host: Host, db: Db, home: Home, report: Report) -> None:
    """A Home Assistant that was never told where it is says UTC."""
    try:
        zone = known_zone(report.timezone or "UTC")
    except ValueError:
        return
    if zone not in ("UTC", "Etc/UTC", home.timezone):
        homes.save_timezone(db, home.household_id, zone)
        publish(host, db, HomeLocated(home.household_id, zone))


def take_report(host: Host, household_id: str, report: Report) -> None:
    """News from Home Assistant, by way of this server's listener or a bridge."""
    with host.db.transaction() as tx:
        changes_the_home = report.whole or report.problem
        home = homes.hold(tx, household_id) if changes_the_home else homes.get(tx, household_id)
        if home is None or home.link is None:
            return
        journal.record(host, tx, home, report.devices, Cause("home_assistant"))
        if report.whole:
            _replace(host, tx, home, report.devices)
            homes.save_satellites(tx, household_id, report.satellites)
            locate(host, tx, home, report)
        if changes_the_home:
            home_links.set_health(tx, household_id, report.problem)
            tx.after_commit.append(lambda: journal.announce(host, home))
