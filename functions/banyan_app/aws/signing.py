"""Signature Version 4 for a request that has no query string."""

import hmac
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import sha256
from urllib.parse import quote, urlsplit

ALGORITHM = "AWS4-HMAC-SHA256"


@dataclass(frozen=True)
class Signer:
    region: str
    access_key: str
    secret_key: str = field(repr=False)
    session_token: str = field(repr=False)

    def sign(self, service: str, method: str, url: str, headers: Mapping[str, str], body: bytes) -> dict[str, str]:
        """The given headers, with those that prove who sent the request."""
        address = urlsplit(url)
        stamp = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
        signed = {name.lower(): value for name, value in headers.items()}
        signed |= {"host": address.netloc, "x-amz-date": stamp}
        if self.session_token:
            signed["x-amz-security-token"] = self.session_token
        names = sorted(signed)
        lines = "".join(f"{name}:{signed[name]}\n" for name in names)
        # The path is already escaped. Every service but S3 wants it escaped once more here.
        request = "\n".join([method, quote(address.path), "", lines, ";".join(names), sha256(body).hexdigest()])
        scope = f"{stamp[:8]}/{self.region}/{service}/aws4_request"
        signature = self._signature(scope, "\n".join([ALGORITHM, stamp, scope, sha256(request.encode()).hexdigest()]))
        proof = f"Credential={self.access_key}/{scope}, SignedHeaders={';'.join(names)}, Signature={signature}"
        return signed | {"authorization": f"{ALGORITHM} {proof}"}

    def _signature(self, scope: str, text: str) -> str:
        key = f"AWS4{self.secret_key}".encode()
        for part in scope.split("/"):
            key = hmac.digest(key, part.encode(), "sha256")
        return hmac.digest(key, text.encode(), "sha256").hex()
