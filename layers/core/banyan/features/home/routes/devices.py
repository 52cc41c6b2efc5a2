from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field, field_validator

from banyan.features.accounts.auth import Me, Owner
from banyan.features.accounts.store import audit
from banyan.features.home import journal, service, tools, watching
from banyan.features.home.drivers.simulated import Simulated
from banyan.features.home.events import DevicesReplaced
from banyan.features.home.models import ALWAYS_GUARDED, MAX_DEVICES, Device, DeviceChange, DeviceReading, Home
from banyan.features.home.routes import editing
from banyan.features.home.store import device_changes, homes
from banyan.features.tools.grants import permits
from banyan.kernel import clock
from banyan.kernel.errors import ForbiddenError, InvalidError, found
from banyan.kernel.events import publish
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Cause
from banyan.kernel.web import ClientAddress, CurrentHost, Page, Paging

router = APIRouter()

_POINTS = 144
_ALWAYS_ASKS = Phrase("开锁和撤防总是需要确认。", "Unlocking and disarming always need confirmation.")


class SimulatedHome(BaseModel):
    items: list[Device] = Field(max_length=MAX_DEVICES)

    @field_validator("items")
    @classmethod
    def _ids_differ(cls, items: list[Device]) -> list[Device]:
        if len({device.id for device in items}) < len(items):
            raise ValueError(Phrase("有两个设备的编号相同", "two devices have the same id"))
        if any(low > high for low, high in (device.range("temperature") for device in items)):
            raise ValueError(
                Phrase("temperature_range 要从低到高", "a temperature_range goes from its lowest value to its highest")
            )
        return items


class DeviceMark(BaseModel):
    marked: bool | None = Field(description="Whether it could open the house. Null leaves that to Banyan")


def _readable_home(host: Host, person: Person) -> Home:
    if not permits(Caller.acting(host, person, Cause("page")), tools.QUERY):
        raise ForbiddenError(
            Phrase("你没有查看设备的权限。", "You are not allowed to see the home's devices."), "not_granted"
        )
    return service.home_of(host.db, person)


@router.get("/devices")
def list_devices(host: CurrentHost, me: Me, paging: Paging) -> Page[Device]:
    home = _readable_home(host, me)
    settled = service.layout_of(host.db, home).devices
    keys = list(settled)
    if paging.cursor and paging.cursor not in keys:
        raise InvalidError(
            Phrase(
                "设备列表已经变了，请从第一页重新读取。",
                "The devices have changed since that page. Start again from the first.",
            )
        )
    start = keys.index(paging.cursor) + 1 if paging.cursor else 0
    shown = [
        each.model_copy(update={"guarded": settled[each.id].guarded, "marked": settled[each.id].marked})
        for each in service.current(host, home, keys[start : start + paging.probe])
    ]
    return paging.page(shown, lambda device: device.id)


@router.put("/devices/{device_id}/mark", status_code=204)
def mark_device(host: CurrentHost, me: Owner, device_id: str, body: DeviceMark, address: ClientAddress) -> None:
    home = service.home_of(host.db, me)
    device = found(service.layout_of(host.db, home).devices.get(device_id), "device")
    if body.marked is False and device.type in ALWAYS_GUARDED:
        raise InvalidError(_ALWAYS_ASKS)
    with host.db.transaction() as tx:
        homes.change_marks(tx, home, {device.id: body.marked})
        audit.record(tx, "device_marked", me.id, address, device=device.id, marked=body.marked)
    journal.announce(host, home)


@router.put("/devices")
def replace_devices(host: CurrentHost, me: Owner, body: SimulatedHome) -> Page[Device]:
    """Replaces the household's simulated home."""
    service.furnish(host, editing.simulated_home(host, me), body.items)
    publish(host, host.db, DevicesReplaced(me.household_id))
    return Page(items=body.items)


@router.post("/devices/watch", status_code=204)
def watch_devices(host: CurrentHost, me: Me) -> None:
    """Reads the devices that do not report by themselves, once. What has changed goes out as `device_update`."""
    watching.refresh(host, _readable_home(host, me))


@router.get("/devices/changes")
def list_changes(
    host: CurrentHost, me: Me, paging: Paging, device: Annotated[str | None, Query(max_length=100)] = None
) -> Page[DeviceChange]:
    changes = device_changes.history(host.db, _readable_home(host, me), device, paging.cursor, paging.probe)
    return paging.page(changes, lambda change: change.id)


@router.get("/devices/readings")
def list_readings(
    host: CurrentHost,
    me: Me,
    device: Annotated[str, Query(max_length=100)],
    hours: Annotated[int, Query(ge=1, le=720)] = 24,
) -> Page[DeviceReading]:
    """A sensor's past values, in at most 145 points."""
    home = _readable_home(host, me)
    (sensor,) = found(homes.devices(host.db, home, [device]), "device")
    since, step = clock.now() - timedelta(hours=hours), timedelta(hours=hours) / _POINTS
    if not (sensor.drifts and sensor.measures):
        return Page(items=device_changes.readings(host.db, home, device, since, step))
    moments = (since + step * index for index in range(_POINTS + 1))
    drift = Simulated(home.household_id).drift
    return Page(items=[DeviceReading(at=at, value=float(drift(sensor, at)["value"])) for at in moments])
