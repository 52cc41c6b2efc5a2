"""The HTTP API as it is reached through CloudFront."""

import hmac
from collections.abc import Callable

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from banyan.kernel.logs import log


class BehindCloudFront:
    """Gives each request its viewer's address, which sign-in limits count by, and logs its route."""

    def __init__(self, app: ASGIApp, proof: Callable[[], str]) -> None:
        self._app, self._proof = app, proof

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        viewer, shown = headers.get("cloudfront-viewer-address"), headers.get("x-banyan-edge")
        # The API can be called directly too, and there anyone can claim an address.
        if viewer and shown and hmac.compare_digest(shown.encode(), self._proof().encode()):
            scope["client"] = (viewer.rpartition(":")[0], 0)

        async def logged_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "path", None)
                log.info("request", extra={"method": scope["method"], "route": route, "status": message["status"]})
            await send(message)

        await self._app(scope, receive, logged_send)
