"""Where commands go: the simulated home, Home Assistant, or a bridge to it."""

from collections.abc import Sequence
from typing import Protocol

from banyan.features.home.models import Applied, Caution, Change, Device


class Driver(Protocol):
    def read(self, devices: Sequence[Device]) -> list[Device]:
        """The stored devices as they are now."""

    def apply(self, changes: Sequence[Change], devices: Sequence[Device], caution: Caution) -> Applied:
        """Makes changes that the devices, which are online, are known to accept. Raises if the home is out of reach."""


def offline(devices: Sequence[Device]) -> list[Device]:
    return [device.model_copy(update={"available": False}) for device in devices]
