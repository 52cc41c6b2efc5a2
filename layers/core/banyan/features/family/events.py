from dataclasses import dataclass

from banyan.kernel.events import PersonEvent


@dataclass(frozen=True)
class DevicePaired(PersonEvent):
    """A device has signed in to their account by a link."""
