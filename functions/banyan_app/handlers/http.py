"""The HTTP API on Lambda. `banyan serve` runs the same FastAPI app under uvicorn."""

from functools import cache, partial
from typing import Any, cast

from mangum import Mangum
from starlette.types import Receive, Scope, Send

from banyan.kernel import request_time
from banyan.kernel.host import Host
from banyan_app import runtime
from banyan_app.api import create_api
from banyan_app.aws.edge import BehindCloudFront
from banyan_app.aws.route_index import features_for
from banyan_app.aws.secrets import ManagedSecrets

# The function is stopped after 29 s with no word of why, so a wait ends in time for its own error.
WAIT_S = 25


@cache
def _adapter(host: Host) -> Mangum:
    api_of = cache(partial(create_api, host))

    async def api(scope: Scope, receive: Receive, send: Send) -> None:
        await api_of(features_for(scope["path"]))(scope, receive, send)

    app = BehindCloudFront(api, cast(ManagedSecrets, host.secrets).edge_proof)
    # Every answer goes as base64, which grows by a known third. Escaped text could double, and pass Lambda's 6 MB.
    return Mangum(app, lifespan="off", text_mime_types=["none"])


@runtime.entry_point
def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    with request_time.limited_to(WAIT_S):
        return _adapter(runtime.current())(event, context)
