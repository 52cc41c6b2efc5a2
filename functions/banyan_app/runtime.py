"""The host that the handlers of this process run on."""

from typing import TYPE_CHECKING

from banyan.kernel.host import Host

if TYPE_CHECKING:
    from banyan.kernel.feature import Catalog

_host: Host | None = None


def use(host: Host) -> None:
    global _host
    _host = host


def current() -> Host:
    """Lambda's, unless `banyan serve` has put its own in place."""
    global _host
    if _host is None:
        from banyan_app.aws.host import build_host

        _host = build_host()
    return _host


def build_catalog() -> "Catalog":
    from banyan_app import catalog

    return catalog.build()
