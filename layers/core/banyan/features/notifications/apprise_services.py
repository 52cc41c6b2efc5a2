"""E-mail, SMS, Bark, ntfy and the rest, through Apprise.

Apprise makes its own connections, and the host in its URLs is often a token rather than a host. So the address guard is
applied where the connection is made, which also covers redirects and a second answer from DNS.
"""

import logging
import sys
from collections.abc import Collection
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from banyan.features.notifications.errors import BLOCKED, UNREACHABLE, DeliveryError
from banyan.kernel import outbound
from banyan.kernel.errors import InvalidError
from banyan.kernel.text import Phrase

if TYPE_CHECKING:
    from apprise import AppriseAsset, NotifyBase

# These act on the server itself: its desktop, log or USB ports.
_ON_THIS_MACHINE = frozenset({"dbus", "glib", "gnome", "macosx", "windows", "syslog", "blink1", "swiftdialog"})
_UNSUPPORTED = Phrase(
    "这不是受支持的服务地址，例如 ntfy://topic 或 mailtos://…",
    "This is not an address of a supported service, such as ntfy://topic or mailtos://…",
)


@dataclass
class _Sending:
    allowed: Collection[str]
    host: str = ""
    blocked: bool = False


_sending: ContextVar[_Sending | None] = ContextVar("sending", default=None)


def _watch_sockets(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("socket.getaddrinfo", "socket.connect", "socket.sendto") or not (sending := _sending.get()):
        return
    if event == "socket.getaddrinfo":
        sending.host = str(arguments[0]).rstrip(".").lower()
    elif not _permitted(sending, arguments[1]):
        sending.blocked = True
        raise PermissionError("not a public address")


def _permitted(sending: _Sending, address: Any) -> bool:
    try:
        return outbound.permits(sending.host or address[0], address[1], address[0], sending.allowed)
    except ValueError:
        # A name or a path, so where it leads cannot be known.
        return False


@cache
def _asset() -> "AppriseAsset":
    from apprise import AppriseAsset

    # Its warnings quote addresses and answers. As they go nowhere, it need not mask each address for them.
    logging.getLogger("apprise").propagate = False
    sys.addaudithook(_watch_sockets)
    # Options such as `template=` would otherwise read the server's files.
    return AppriseAsset(
        app_id="Banyan",
        app_desc="Banyan",
        reject_path="*",
        reject_url="*",
        image_url_mask="",
        image_url_logo="",
        secure_logging=False,
    )


def _service(url: str) -> "NotifyBase":
    from apprise import Apprise

    service = Apprise.instantiate(url, asset=_asset())
    if not service or not service.enabled or type(service).__module__.split(".")[2] in _ON_THIS_MACHINE:
        raise InvalidError(_UNSUPPORTED)
    service.socket_connect_timeout, service.socket_read_timeout = 5, 10
    return service


def name_of(url: str) -> str:
    """Raises InvalidError if the URL is not usable."""
    return str(_service(url).service_name)


def send(url: str, title: str, text: str, allowed: Collection[str]) -> None:
    service, sending = _service(url), _Sending(allowed)
    token = _sending.set(sending)
    try:
        taken = service.notify(body=text, title=title, body_format="text")
    finally:
        _sending.reset(token)
    if not taken:
        raise DeliveryError(BLOCKED if sending.blocked else UNREACHABLE, final=sending.blocked)
