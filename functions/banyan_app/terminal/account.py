"""Calls to the API as a signed-in person. The sign-in is kept between runs; the password never is."""

import json
import os
import time
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import click
import platformdirs
import urllib3

_WAKING_TRIES = 30


class ApiError(click.ClickException):
    def __init__(self, message: str, status: int | None = None, code: str = "") -> None:
        super().__init__(message)
        self.status, self.code = status, code


class Account:
    def __init__(self, url: str) -> None:
        self._url = url.rstrip("/")
        self._file = platformdirs.user_config_path("banyan") / "sign-ins" / quote(self._url, safe="")
        self._saved: dict[str, str] = self._read()

    def sign_in(self, username: str | None, may_ask: bool) -> None:
        self._request("GET", "/health")
        if self._saved and username in (None, self._saved["username"]) and self._is_signed_in():
            return
        password = os.environ.get("BANYAN_PASSWORD")
        if not may_ask and not (username and password):
            raise click.ClickException("Sign in first: run `banyan chat`, or set BANYAN_USERNAME and BANYAN_PASSWORD.")
        username = username or click.prompt("Username", err=True)
        password = password or click.prompt("Password", hide_input=True, err=True)
        self._save(username=username, **self._request("POST", "/auth/login", username=username, password=password))

    def sign_out(self) -> None:
        if self._saved and self._is_signed_in():
            self.call("POST", "/auth/logout")
        self._file.unlink(missing_ok=True)

    def call(self, method: str, path: str) -> Any:
        try:
            return self._request(method, path)
        except ApiError as error:
            if error.status != HTTPStatus.UNAUTHORIZED:
                raise
        # Another terminal may have renewed it meanwhile.
        latest = self._read() or self._saved
        self._save(**self._request("POST", "/auth/refresh", refresh_token=latest["refresh_token"]))
        return self._request(method, path)

    def _is_signed_in(self) -> bool:
        try:
            return bool(self.call("GET", "/me"))
        except ApiError as error:
            if error.status != HTTPStatus.UNAUTHORIZED:
                raise
            return False

    def _read(self) -> dict[str, str]:
        """Nothing, if the file is missing or its writing was cut short."""
        try:
            return dict(json.loads(self._file.read_bytes()))
        except (FileNotFoundError, ValueError):
            return {}

    def _save(self, **fields: str) -> None:
        self._saved |= fields
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._file.touch(mode=0o600)
        self._file.write_text(json.dumps(self._saved))

    def _request(self, method: str, path: str, /, **body: object) -> Any:
        for _ in range(_WAKING_TRIES):
            try:
                return self._exchange(method, path, body)
            except ApiError as error:
                if error.code != "waking":
                    raise
            time.sleep(2)
        return self._exchange(method, path, body)

    def _exchange(self, method: str, path: str, body: dict[str, object]) -> Any:
        headers = {"user-agent": "banyan chat"}
        if self._saved:
            headers["authorization"] = f"Bearer {self._saved['access_token']}"
        try:
            url = f"{self._url}/api/v1{path}"
            response = urllib3.request(method, url, json=body or None, headers=headers, timeout=35, retries=False)
            answer = response.json() if response.data else {}
            if response.status >= HTTPStatus.MULTIPLE_CHOICES:
                raise ApiError(answer["error"]["message"], response.status, answer["error"]["code"])
        except (urllib3.exceptions.HTTPError, ValueError, LookupError, TypeError):
            raise ApiError(f"No Banyan answers at {self._url}. Start it with `make run`, or pass --url.") from None
        return answer
