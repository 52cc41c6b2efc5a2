"""The built-in multilingual embedder, downloaded and converted in the background on first use."""

import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from banyan.kernel.logs import log
from banyan_app.local.downloads import HubFile, derived
from banyan_app.local.errors import SetupError
from banyan_app.local.settings import LocalSettings

if TYPE_CHECKING:
    from banyan_app.local.bert import Encoder

REPO = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WEIGHTS = HubFile(REPO, "model.safetensors", "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b")
PIECES = HubFile(REPO, "sentencepiece.bpe.model", "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865")
RETRY_S = 300


class BuiltInEmbedder:
    name = "paraphrase-multilingual-MiniLM-L12-v2"

    def __init__(self, settings: LocalSettings) -> None:
        self._settings = settings
        self._encoder: Encoder | None = None
        self._preparing = threading.Lock()
        self._not_before = 0.0

    def embed(self, texts: Sequence[str]) -> list[list[float]] | None:
        if self._encoder:
            return [self._encoder.encode(text) for text in texts]
        if time.monotonic() >= self._not_before and not self._preparing.locked():
            threading.Thread(target=self._prepare_or_log, name="embedder", daemon=True).start()
        return None

    def prepare(self) -> None:
        """Block until the model is ready."""
        with self._preparing:
            if not self._encoder:
                from banyan_app.local.bert import Encoder

                self._encoder = Encoder(derived(WEIGHTS.path(self._settings).with_name("int8"), self._convert))

    def _prepare_or_log(self) -> None:
        try:
            self.prepare()
        except Exception:  # noqa: BLE001 - logged, and tried again later
            self._not_before = time.monotonic() + RETRY_S
            log.exception("The built-in embedder could not be prepared. Until it is, search uses words alone.")

    def _convert(self, folder: Path) -> None:
        """In a process of its own, because it takes a gigabyte that this one would never give back."""
        folder.mkdir()
        weights, pieces = WEIGHTS.fetch(self._settings), PIECES.fetch(self._settings)
        command = [sys.executable, "-P", "-m", "banyan_app.local.bert", str(weights), str(pieces), str(folder)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2] or "it was killed, probably for lack of memory"
            raise SetupError(f"Converting {REPO} failed: {cause}")
        weights.unlink()  # 470 MB that is never read again
