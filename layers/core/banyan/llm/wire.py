"""The OpenAI-compatible protocol over HTTP.

The vendor's SDK takes 0.7 s to import and builds a model for every chunk; this needs one POST and one line format.
"""

import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import orjson
import urllib3

from banyan.kernel.text import storable
from banyan.llm.errors import ModelError
from banyan.llm.routing import Route

_ANSWER_LIMIT = 32 * 1024 * 1024
_LINE_LIMIT = 1024 * 1024
_AT_HAND_S = 0.001
_REFUSALS = {
    401: ("bad_key", "The provider refused the API key."),
    402: ("no_credit", "The provider's account is out of credit."),
    403: ("bad_key", "The API key may not use this model, or the provider does not serve this region."),
    404: ("not_found", "The provider has no such model, or the address is wrong; most end in /v1."),
    408: ("timeout", "The provider timed out."),
    429: ("busy", "The provider is limiting requests, or the quota is used up."),
}


@lru_cache(maxsize=64)
def _pool(base_url: str) -> urllib3.PoolManager:
    address = urllib3.util.parse_url(base_url)
    direct = address.host in ("127.0.0.1", "localhost", "[::1]") or urllib.request.proxy_bypass(address.host or "")
    proxy = None if direct else urllib.request.getproxies().get(address.scheme or "")
    return urllib3.ProxyManager(proxy, maxsize=200) if proxy else urllib3.PoolManager(maxsize=200)


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except urllib3.exceptions.ReadTimeoutError as error:
        raise ModelError("The provider did not answer in time.", "timeout") from error
    except urllib3.exceptions.ProtocolError as error:
        raise ModelError("The provider broke off its answer.", "cut_off") from error
    except urllib3.exceptions.SSLError as error:
        raise ModelError("The provider's TLS certificate was not accepted.", "unreachable") from error
    except (urllib3.exceptions.HTTPError, OSError) as error:
        raise ModelError("Nothing answers at the provider's address.", "unreachable") from error
    except ValueError as error:
        raise ModelError("The address does not answer as an OpenAI-compatible API does.", "bad_answer") from error


def request_body(route: Route, fields: Mapping[str, object]) -> bytes:
    return orjson.dumps({"model": route.model.name, **route.extra_body, **fields})


def post(
    route: Route, path: str, body: bytes, timeout_s: float, content_type: str = "application/json"
) -> urllib3.BaseHTTPResponse:
    """Returns once the provider has agreed to answer. Redirects are not followed, since the key would go along."""
    base_url = (route.url or "").rstrip("/")
    headers = {"content-type": content_type} | ({"authorization": f"Bearer {route.api_key}"} if route.api_key else {})
    with _translated_errors():
        response = _pool(base_url).urlopen(
            "POST",
            base_url + path,
            body=body,
            headers=headers,
            timeout=urllib3.Timeout(connect=min(10, timeout_s), read=timeout_s),
            retries=False,
            redirect=False,
            preload_content=False,
        )
        if response.status != 200:
            raise _refusal(route, response)
    return response


def post_json(route: Route, path: str, fields: Mapping[str, object], timeout_s: float) -> Any:
    return read_json(post(route, path, request_body(route, fields), timeout_s))


def read_json(response: urllib3.BaseHTTPResponse) -> Any:
    with _translated_errors():
        try:
            return orjson.loads(response.read(_ANSWER_LIMIT))
        finally:
            hang_up(response)


def hang_up(response: urllib3.BaseHTTPResponse) -> None:
    """A response that was read to its end has already given its connection back for reuse."""
    response.close()
    response.release_conn()


def events(response: urllib3.BaseHTTPResponse, caught_up: Callable[[], None]) -> Iterator[Any]:
    """The JSON of each server-sent event, and None for the closing `[DONE]`.

    `caught_up` is called after a piece that had to be waited for, when there is probably nothing more to read yet.
    """
    rest, asked = b"", time.monotonic()
    with _translated_errors():
        while block := response.read1(65536):
            waited = time.monotonic() - asked > _AT_HAND_S
            *lines, rest = (rest + block).split(b"\n")
            if len(rest) > _LINE_LIMIT:
                raise ValueError("an endless line")
            for line in lines:
                if line.startswith(b"data:") and (data := line[5:].strip()):
                    yield None if data == b"[DONE]" else orjson.loads(data)
            if waited:
                caught_up()
            asked = time.monotonic()


def _refusal(route: Route, response: urllib3.BaseHTTPResponse) -> ModelError:
    said = response.read(2000).decode(errors="replace")
    hang_up(response)
    other = ("provider_error", "The provider failed.") if response.status >= 500 else None
    code, cause = _REFUSALS.get(response.status) or other or ("rejected", "The provider rejected the request.")
    quoted = storable(said.replace(route.api_key, "[key]") if route.api_key else said).strip()[:300]
    return ModelError(f"{cause} (HTTP {response.status}: {quoted})", code)
