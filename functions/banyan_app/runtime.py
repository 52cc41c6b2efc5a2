"""The host that the handlers of this process run on."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

from banyan.kernel.host import Host

if TYPE_CHECKING:
    from banyan.kernel.feature import Catalog

T = TypeVar("T")
Handler = Callable[[dict[str, Any], Any], T]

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


def entry_point(handler: Handler[T]) -> Handler[T]:
    """Adds logs and metrics to a call that comes from Lambda, which is one that has a context."""

    @wraps(handler)
    def enter(event: dict[str, Any], context: Any) -> T:
        if context is None:
            return handler(event, context)
        from banyan_app.aws.telemetry import observed

        with observed(context):
            return handler(event, context)

    return enter
