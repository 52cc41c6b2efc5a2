"""`banyan serve` as a process of its own, for tests that kill it and for benchmarks."""

import os
import re
import subprocess
import sys
from pathlib import Path

import psutil

from tests.support.client import PASSWORD, Client, eventually


class Server:
    def __init__(self, folder, model_url=None, **settings):
        """Settings are named without their prefix, in lower case; None leaves one out."""
        models = {"llm_api_url": model_url, "llm_model": "primary"} if model_url else {}
        defaults = {"admin_username": "admin", "admin_password": PASSWORD, "rate_limits": "off"}
        chosen = {"data_dir": folder / "data", "embedding_model": "none", **defaults, **models, **settings}
        self.env = os.environ | {f"BANYAN_{name.upper()}": str(value) for name, value in chosen.items() if value}
        self.data_dir, self.log, self.url, self.process = folder / "data", folder / "serve.log", None, None

    def start(self):
        port = self.url.rpartition(":")[2] if self.url else "0"
        with self.log.open("w") as log:
            command = [Path(sys.executable).with_name("banyan"), "serve", "--port", port]
            self.process = subprocess.Popen(command, env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self.url = eventually(self._address, 100)
        Client(self.url).get("/health")
        return self

    def _address(self):
        assert self.process.poll() is None, self.log.read_text()
        match = re.search(r"running at (\S+)\n", self.log.read_text())
        return match and match[1]

    def admin(self):
        return Client.signed_in(self.url, "admin")

    def cpu_s(self):
        """The server's and its database's, so far."""
        process = psutil.Process(self.process.pid)
        return sum(sum(each.cpu_times()[:4]) for each in (process, *process.children(recursive=True)))

    def memory_mb(self):
        return psutil.Process(self.process.pid).memory_info().rss >> 20

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
