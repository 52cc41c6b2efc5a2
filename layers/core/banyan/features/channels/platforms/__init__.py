"""One module a platform. Each turns the platform's wire format into happenings, and an outbox item into a call."""

from importlib import import_module

from banyan.features.channels.models import Kind
from banyan.features.channels.platforms.base import Platform


def platform_of(kind: Kind) -> Platform:
    platform: Platform = import_module(f"{__name__}.{'worktool' if kind == 'wecom' else kind}").PLATFORM
    return platform
