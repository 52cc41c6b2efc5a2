"""Runs beside Home Assistant and connects outward to a Banyan server, so that the home needs no open port."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import orjson
import urllib3
from pydantic import BaseModel, ValidationError
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection
from websockets.sync.client import connect as open_websocket

from banyan.features.home.assistant import problems
from banyan.features.home.assistant.client import Assistant
from banyan.features.home.assistant.follower import follow
from banyan.features.home.assistant.socket import AssistantError, AssistantSocket
from banyan.features.home.models import Applied, Caution, Change, Errand
from banyan.kernel.errors import BanyanError, UnauthorizedError, UnavailableError
from banyan.kernel.text import Phrase

_PING_EVERY_S = 240  # API Gateway hangs up after ten silent minutes.
_LONGEST_PAUSE_S = 60
_REFUSED = Phrase(
    "服务器拒绝了桥接令牌，请在“家居”页面重新生成。",
    "The server refused the bridge's token. Make a new one on the Home page.",
)
_FAILED = Phrase("服务器返回了错误 {status}。", "The server answered with error {status}.")
_NO_SERVER = Phrase("这个地址上没有 Banyan 服务器应答。", "No Banyan server answers at that address.")
_RETRIES = urllib3.Retry(5, backoff_factor=0.3, status_forcelist=(429, 502, 503, 504), allowed_methods=None, redirect=0)

_log = logging.getLogger(__name__)


class _Command(Caution):
    id: str
    changes: list[Change]
    errand: Errand | None = None


class Bridge:
    def __init__(self, server: str, token: str, connect: Callable[[], AbstractContextManager[AssistantSocket]]) -> None:
        self._base = f"{server.rstrip('/')}/api/v1/home/bridge"
        self._http = urllib3.PoolManager(
            headers={"authorization": f"Bearer {token}", "content-type": "application/json"}, maxsize=4
        )
        self._connect = connect
        self._is_refused = False

    @contextmanager
    def open_assistant(self) -> Iterator[AssistantSocket]:
        """Once Home Assistant has refused the token, it is not shown it again."""
        if self._is_refused:
            raise AssistantError(problems.BAD_TOKEN, "bad_token")
        try:
            with self._connect() as socket:
                yield socket
        except AssistantError as error:
            self._is_refused |= error.is_final
            raise

    def run(self, stop: threading.Event, sensor_interval_s: float) -> None:
        """Until `stop`, through any outage. Raises only if the server no longer takes the token."""
        work = (self.open_assistant, lambda report: self._post("report", report), stop, sensor_interval_s)
        threading.Thread(target=follow, args=work, daemon=True).start()
        pause = 1.0
        try:
            while not stop.is_set():
                try:
                    with open_websocket(self._post("ticket")["url"], close_timeout=1) as socket:
                        _log.info("Connected to the server.")
                        pause = 1.0
                        self._obey(socket, stop)
                except (UnavailableError, OSError, WebSocketException) as error:
                    reason = error.message if isinstance(error, BanyanError) else "The connection was lost."
                    _log.warning("%s Trying again in %g s.", reason, pause)
                    stop.wait(pause)
                    pause = min(pause * 2, _LONGEST_PAUSE_S)
        finally:
            stop.set()

    def _obey(self, socket: ClientConnection, stop: threading.Event) -> None:
        quiet_s = 0.0
        while not stop.is_set():
            try:
                command = _Command.model_validate_json(socket.recv(0.5))
            except TimeoutError:
                if (quiet_s := quiet_s + 0.5) >= _PING_EVERY_S:
                    socket.send('{"type": "ping"}')
                    quiet_s = 0
            except ValidationError:
                continue  # A pong.
            else:
                threading.Thread(target=self._answer, args=(command,), daemon=True).start()

    def _answer(self, command: _Command) -> None:
        try:
            answer = self._run(command.errand) if command.errand else self._apply(command.changes, command)
            self._post(f"answers/{command.id}", answer)
        except BanyanError as error:
            _log.warning("A command's outcome could not be reported. %s", error.message)

    def _apply(self, changes: Sequence[Change], caution: Caution) -> Applied:
        """What is exposed is checked here, at home, whatever the server asks for."""
        try:
            with self.open_assistant() as socket:
                assistant = Assistant(socket)
                assistant.load(only={change.device for change in changes})
                return assistant.apply(changes, caution)
        except AssistantError as error:
            return Applied(outcomes=[error.outcome(change) for change in changes])

    def _run(self, errand: Errand) -> Applied:
        try:
            with self.open_assistant() as socket:
                return Applied(outcomes=[], response=Assistant(socket).run(errand))
        except AssistantError as error:
            return Applied(outcomes=[], problem=error.message)

    def _post(self, path: str, body: BaseModel | None = None) -> Any:
        try:
            content = body.model_dump_json(exclude_defaults=True).encode() if body else b""
            response = self._http.request("POST", f"{self._base}/{path}", body=content, retries=_RETRIES, timeout=35)
            if response.status == 401:
                raise UnauthorizedError(_REFUSED)
            if response.status >= 300:
                raise UnavailableError(_FAILED.filled(status=response.status))
            return orjson.loads(response.data) if response.data else None
        except (urllib3.exceptions.HTTPError, orjson.JSONDecodeError) as error:
            raise UnavailableError(_NO_SERVER) from error
