"""The few AWS calls on the way to a reply, made without the SDK.

Loading botocore takes half of the CPU that the socket handler has for a cold start. The tests hold every
request made here against the one that botocore makes, signature included.
"""

import os
import ssl
from collections.abc import Container, Mapping
from typing import Any

import orjson
import urllib3

from banyan_app.aws.signing import Signer

TIMEOUT = urllib3.Timeout(connect=2, read=5)
# Every delivery may happen twice, so a POST may be repeated. That also replaces a connection that died in a freeze.
RETRY = urllib3.Retry(
    total=3,
    backoff_factor=0.1,
    backoff_jitter=0.1,
    allowed_methods=None,
    status_forcelist=(429, 500, 502, 503, 504),
    raise_on_status=False,
    respect_retry_after_header=False,
)


class AwsError(Exception):
    def __init__(self, service: str, response: urllib3.BaseHTTPResponse) -> None:
        super().__init__(f"{service} answered {response.status}: {response.data[:500].decode(errors='replace')}")
        self.code = response.headers.get("x-amzn-errortype", "").partition(":")[0]


class Client:
    """Signs with the role's credentials, which Lambda keeps valid for as long as the process lives."""

    def __init__(self) -> None:
        self._signer = Signer(
            region=os.environ["AWS_REGION"],
            access_key=os.environ["AWS_ACCESS_KEY_ID"],
            secret_key=os.environ["AWS_SECRET_ACCESS_KEY"],
            session_token=os.environ.get("AWS_SESSION_TOKEN", ""),
        )
        self._emulator = os.environ.get("AWS_ENDPOINT_URL")
        # One context for all, or each new connection would parse the root certificates again.
        self._http = urllib3.PoolManager(maxsize=8, ssl_context=ssl.create_default_context())

    def endpoint(self, service: str) -> str:
        return self._emulator or f"https://{service}.{self._signer.region}.amazonaws.com"

    def request(
        self,
        service: str,
        method: str,
        url: str,
        body: bytes = b"",
        headers: Mapping[str, str] | None = None,
        tolerate: Container[int] = (),
        *,
        timeout: urllib3.Timeout = TIMEOUT,
        retries: urllib3.Retry = RETRY,
    ) -> urllib3.BaseHTTPResponse:
        signed = self._signer.sign(service, method, url, headers or {}, body)
        response = self._http.request(
            method, url, body=body, headers=signed, redirect=False, timeout=timeout, retries=retries
        )
        if response.status >= 300 and response.status not in tolerate:
            raise AwsError(service, response)
        return response

    def call(self, service: str, target: str, arguments: Mapping[str, object], version: str = "1.0") -> Any:
        """Call an operation of a service that speaks AWS's JSON protocol."""
        headers = {"x-amz-target": target, "content-type": f"application/x-amz-json-{version}"}
        return self.request(service, "POST", f"{self.endpoint(service)}/", orjson.dumps(arguments), headers).json()
