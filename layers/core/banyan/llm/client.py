"""The `openai` package. It takes 0.7 s to import, so only `wire` loads this, and only when it is needed."""

import socket
import ssl
import time
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import lru_cache

import httpx2
import openai

from banyan.kernel.text import Phrase
from banyan.llm.errors import MALFORMED, ModelError, Refusal
from banyan.llm.routing import Route
from banyan.llm.stream import Stream
from banyan.llm.transport import Transport

_CONNECT_S = 10

_LATE = Phrase("服务商没有及时回答。", "The provider did not answer in time.")
_BROKEN_OFF = Phrase("服务商的回答中断了。", "The provider broke off its answer.")
_BAD_CERTIFICATE = Phrase("服务商的 TLS 证书未通过验证。", "The provider's TLS certificate was not accepted.")
_UNREACHABLE = Phrase("服务商的地址没有回应。", "Nothing answers at the provider's address.")
_PROXY_REFUSED = Phrase(
    "代理拒绝了连接，请检查它的地址和密码。", "The proxy refused the connection. Check its address and password."
)
_BAD_PROXY = Phrase(
    "代理地址必须以 http://、https://、socks5:// 或 socks5h:// 开头。",
    "A proxy's address must start with http://, https://, socks5:// or socks5h://.",
)


class Answer:
    """A response's body, as bytes: the package would build a model of each streamed chunk."""

    def __init__(self, response: httpx2.Response) -> None:
        self._response = response
        self.stream: Stream = response.extensions["network_stream"]

    def blocks(self) -> Iterator[bytes]:
        with _translated_errors():
            yield from self._response.iter_bytes()

    def interrupt(self) -> None:
        """Wakes the thread that is reading. Once all is read, the connection may be serving another call."""
        if not self._response.is_closed:
            with suppress(OSError):
                self.stream.get_extra_info("socket").shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._response.close()


def post(route: Route, path: str, body: bytes, timeout_s: float, retries: int) -> Answer:
    options = _options(route, timeout_s, retries)
    with _translated_errors(route):
        client = _client(base_url := route.url or "")
        address = base_url.rstrip("/") + path  # The package would parse it three more times to join the two.
        return Answer(client.post(address, cast_to=httpx2.Response, content=body, options=options, stream=True))


def post_form(
    route: Route, path: str, fields: Mapping[str, str], file: tuple[str, bytes, str], timeout_s: float
) -> Answer:
    options = _options(route, timeout_s, 0, {"Content-Type": "multipart/form-data"})
    with _translated_errors(route):
        client = _client(route.url or "")
        return Answer(
            client.post(
                path, cast_to=httpx2.Response, body=dict(fields), files={"file": file}, options=options, stream=True
            )
        )


def _options(
    route: Route, timeout_s: float, retries: int, headers: Mapping[str, str] | None = None
) -> openai.RequestOptions:
    # The package would otherwise send the environment's OPENAI_ account to whichever provider this is.
    account: dict[str, str | openai.Omit] = {
        "Authorization": f"Bearer {route.api_key}" if route.api_key else openai.omit,
        "OpenAI-Organization": openai.omit,
        "OpenAI-Project": openai.omit,
    }
    timeout = httpx2.Timeout(timeout_s, connect=min(_CONNECT_S, timeout_s))
    return {"headers": {**account, **(headers or {})}, "timeout": timeout, "max_retries": retries}


@lru_cache(maxsize=64)
def _client(base_url: str) -> openai.OpenAI:
    """Redirects are not followed, since a key would go along."""
    try:
        transport = Transport(_proxy_for(httpx2.URL(base_url)))
    except ValueError:
        raise ModelError(_BAD_PROXY, "unreachable") from None
    return openai.OpenAI(base_url=base_url, api_key="unused", http_client=httpx2.Client(transport=transport))


def _proxy_for(address: httpx2.URL) -> str | None:
    if address.host in ("127.0.0.1", "localhost", "::1") or urllib.request.proxy_bypass(address.host):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"


@contextmanager
def _translated_errors(route: Route | None = None) -> Iterator[None]:
    try:
        yield
    except openai.APIStatusError as error:
        said = error.body if isinstance(error.body, dict | list) else error.response.text
        words = route.quote(said) if route else ""
        raise Refusal(error.status_code, words, _retry_after_s(error.response.headers)).error() from None
    except openai.APIConnectionError as error:
        raise _failure(error.__cause__) from error
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
        raise _failure(error) from error


def _failure(cause: BaseException | None) -> ModelError:
    match cause:
        case httpx2.ReadTimeout() | httpx2.WriteTimeout():
            return ModelError(_LATE, "timeout")
        case httpx2.ReadError() | httpx2.WriteError() | httpx2.RemoteProtocolError():
            return ModelError(_BROKEN_OFF, "cut_off")
        case httpx2.DecodingError():
            return ModelError(MALFORMED, "bad_answer")
        case httpx2.ProxyError():
            return ModelError(_PROXY_REFUSED, "unreachable")
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    return ModelError(_BAD_CERTIFICATE if cause else _UNREACHABLE, "unreachable")


def _retry_after_s(headers: httpx2.Headers) -> float:
    """For a stream, whose retries `race` makes, so that it can turn to another model meanwhile."""
    value = headers.get("retry-after", "0")
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return 0
