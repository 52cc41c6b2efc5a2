"""The chat model "on this computer": llama-server on loopback, behind a random key."""

import os
import re
import secrets
import socket
import threading
import time
from collections.abc import Collection
from contextlib import closing
from dataclasses import replace
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from banyan.kernel.ports import LocalModelState
from banyan_app.local import smol
from banyan_app.local.child import Child
from banyan_app.local.downloads import HubFile
from banyan_app.local.errors import SetupError
from banyan_app.local.programs import LLAMA
from banyan_app.local.settings import LocalSettings

DEFAULT = HubFile(
    "Qwen/Qwen3-1.7B-GGUF",
    "Qwen3-1.7B-Q8_0.gguf",
    sha256="061b54daade076b5d3362dac252678d17da8c68f07560be70818cace6590cb1a",
    revision="90862c4b9d2787eaed51d12237eafdfe7c5f6077",
)
HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)/((?:\w[\w.-]*/)*\w[\w.-]*\.gguf)")
RETRY_AFTER_S = 15
UNUSED_AFTER_S = 600


def source_of(model: str) -> Path | HubFile:
    if model == "local":
        return DEFAULT
    if (file := Path(model).expanduser()).is_file():
        return file
    if name := HUB_NAME.fullmatch(model):
        return HubFile(name[1], name[2])
    raise SetupError(f"{model} is neither a file on this computer nor a name like owner/repository/file.gguf.")


class LlamaServer:
    def __init__(self, settings: LocalSettings) -> None:
        self._settings = settings
        self._runners: dict[str, _Runner] = {}
        self._lock = threading.Lock()

    def state(self, model: str) -> LocalModelState:
        now = time.time()
        with self._lock:
            runner = self._runners.get(model)
            if runner is None or (runner.failed_at and now - runner.failed_at > RETRY_AFTER_S):
                # Those that were only tried out would otherwise add up.
                self._stop([name for name, each in self._runners.items() if now - each.asked_at > UNUSED_AFTER_S])
                runner = self._runners[model] = _Runner(self._settings, model)
            runner.asked_at = now
            return runner.state

    def keep_only(self, models: Collection[str]) -> None:
        with self._lock:
            self._stop([name for name in self._runners if name not in models])

    def close(self) -> None:
        with self._lock:
            while self._runners:
                self._runners.popitem()[1].stop()

    def _stop(self, models: list[str]) -> None:
        for model in models:
            threading.Thread(target=self._runners.pop(model).stop).start()


class _Runner:
    """Fetches one model and keeps its server running."""

    def __init__(self, settings: LocalSettings, model: str) -> None:
        self._settings, self._model = settings, model
        self._server: Child | None = None
        self._stopped = False
        self._starting = threading.Lock()
        self.state = LocalModelState("preparing", Path(DEFAULT.name if model == "local" else model).stem)
        self.asked_at = time.time()
        self.failed_at: float | None = None
        threading.Thread(target=self._run, name="llama", daemon=True).start()

    def stop(self) -> None:
        with self._starting:
            self._stopped = True
        if self._server:
            self._server.stop(patience=5)

    def _run(self) -> None:
        try:
            weights = self._weights()
            self.state = replace(self.state, progress=None)
            program = LLAMA.install(self._settings) / "llama-server"
            while not self._stopped:
                self._serve(program, weights)
        except Exception as error:  # noqa: BLE001 - the thread's last stop: whatever went wrong, the page must say so
            self.state = replace(self.state, status="failed", progress=None, detail=str(error))
            self.failed_at = time.time()

    def _weights(self) -> Path:
        source = source_of(self._model)
        try:
            return source if isinstance(source, Path) else source.fetch(self._settings, self._report)
        except SetupError as error:
            if source != DEFAULT:
                raise
            self.state = LocalModelState("preparing", smol.NAME, detail=str(error), fell_back=True, tiny=True)
            return smol.fetch(self._settings, self._report)

    def _report(self, share: float) -> None:
        self.state = replace(self.state, progress=share)

    def _serve(self, program: Path, weights: Path) -> None:
        """Run the server until it ends. One that never came up is a failure; one that did is started again."""
        port, key, context = _free_port(), secrets.token_urlsafe(), self._settings.local_context_tokens
        command = [str(program), "--model", str(weights), "--host", "127.0.0.1", "--port", str(port)]
        command += ["--ctx-size", str(context), "--cache-ram", "512", "--reasoning", "off", "--no-ui", "--no-slots"]
        self._settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._starting:
            if self._stopped:
                return
            # The key goes in the environment because every user of the computer can read a command line.
            log = self._settings.data_dir / "llama.log"
            server = self._server = Child(command, log, env=os.environ | {"LLAMA_API_KEY": key})
        try:
            while not _is_healthy(port):
                if server.has_ended(0.05):
                    raise SetupError(f"llama-server could not load {weights.name}:\n{server.last_words()}")
            url = f"http://127.0.0.1:{port}/v1"
            self.state = replace(self.state, status="ready", url=url, api_key=key, context_tokens=context)
            server.has_ended(within=None)
            self.state = replace(self.state, status="preparing")
        finally:
            server.stop()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def _is_healthy(port: int) -> bool:
    with closing(HTTPConnection("127.0.0.1", port, timeout=2)) as connection:
        try:
            connection.request("GET", "/health")
            return connection.getresponse().status == HTTPStatus.OK
        except (OSError, HTTPException):
            return False
