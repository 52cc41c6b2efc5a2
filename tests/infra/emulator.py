"""ministack, an AWS emulator, confined to loopback."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager

from infra_cdk import tools
from tests.infra.offline import offline


def eventually(find, seconds=60):
    """Poll something that runs in other processes, on the real clock."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"Nothing within {seconds} s"
        time.sleep(0.2)
    return found


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def ministack(folder):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    # Left alone it would listen on every interface, twice, and remove Docker containers that it takes for its own.
    confined = offline(
        BIND_HOST="127.0.0.1",
        MINISTACK_HOST="127.0.0.1",
        GATEWAY_PORT=str(port),
        IOT_MTLS_ENABLED="0",
        SFTP_ENABLED="0",
        DOCKER_HOST=f"unix://{folder}/no-docker.sock",
        TMPDIR=str(folder),
        # Makes it check signatures and IAM policies.
        AUTH="true",
    )
    program = tools.environment("ministack") / "bin" / "ministack"
    with (folder / "ministack.log").open("w") as log:
        process = subprocess.Popen([program], env=confined, cwd=folder, stdout=log, stderr=log, start_new_session=True)
    try:
        eventually(lambda: _listening(port))
        yield f"http://127.0.0.1:{port}"
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
