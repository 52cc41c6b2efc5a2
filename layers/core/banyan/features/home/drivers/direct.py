"""Home Assistant at an address that the server can reach."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from banyan.features.home import links
from banyan.features.home.assistant import problems
from banyan.features.home.assistant.client import Assistant
from banyan.features.home.assistant.socket import AssistantError
from banyan.features.home.drivers import offline
from banyan.features.home.models import Applied, Caution, Change, Device, Errand, Home
from banyan.features.home.store import home_links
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
            with self._assistant(devices) as assistant:
                seen = assistant.devices
        except AssistantError:
            return offline(devices)
        return [_refreshed(device, seen.get(device.id)) for device in devices]

    def apply(self, changes: Sequence[Change], devices: Sequence[Device], caution: Caution) -> Applied:
        with self._assistant(devices) as assistant:
            return assistant.apply(changes, caution)

    def run(self, errand: Errand) -> dict[str, Any]:
        with self._assistant([]) as assistant:
            return assistant.run(errand)

    @contextmanager
    def _assistant(self, devices: Sequence[Device]) -> Iterator[Assistant]:
        key = self.home.household_id
        address = links.addresses(self.host.db, key, usable=True).get(key)
        if address is None:
            raise AssistantError(problems.BAD_TOKEN, "bad_token")
        try:
            with address.connect(self.host) as socket:
                assistant = Assistant(socket)
                if devices:
                    assistant.load(devices, only={device.id for device in devices})
                yield assistant
        except AssistantError as error:
            if error.is_final:
                home_links.set_health(self.host.db, key, error.message)
            raise


def _refreshed(stored: Device, seen: Device | None) -> Device:
    return stored.model_copy(
        update={"state": seen.state, "available": seen.available} if seen else {"available": False}
    )
