"""Home Assistant at an address that the server can reach."""

from collections.abc import Sequence
from dataclasses import dataclass

from banyan.features.home import links
from banyan.features.home.assistant.client import Assistant
from banyan.features.home.assistant.socket import AssistantError
from banyan.features.home.drivers import offline
from banyan.features.home.models import Applied, Change, Device, Home
from banyan.kernel.errors import found
from banyan.kernel.host import Host


@dataclass(frozen=True)
class Direct:
    host: Host
    home: Home

    def read(self, devices: Sequence[Device]) -> list[Device]:
        if self.home.problem:
            return offline(devices)
        if self.home.live:
            return list(devices)
        # Nothing can listen for events on Lambda, so there the states are fetched when they are wanted.
        try:
            with self._address().connect(self.host) as socket:
                assistant = Assistant(socket)
                assistant.load(devices, only={device.id for device in devices})
        except AssistantError:
            return offline(devices)
        return [_refreshed(device, assistant.devices.get(device.id)) for device in devices]

    def apply(self, changes: Sequence[Change], devices: Sequence[Device]) -> Applied:
        with self._address().connect(self.host) as socket:
            assistant = Assistant(socket)
            assistant.load(devices, only={device.id for device in devices})
            return assistant.apply(changes)

    def _address(self) -> links.Address:
        key = self.home.household_id
        return found(links.addresses(self.host.db, key).get(key), "link to Home Assistant")


def _refreshed(stored: Device, seen: Device | None) -> Device:
    return stored.model_copy(
        update={"state": seen.state, "available": seen.available} if seen else {"available": False}
    )
