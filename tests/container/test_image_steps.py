"""The server's image without Docker: its Dockerfile's steps, then its command and its health check."""

import json
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
import urllib3

from infra_cdk.options import ROOT
from tests.container import steps
from tests.support.client import PASSWORD, Client, eventually

pytestmark = [pytest.mark.optional, pytest.mark.timeout(1800)]


def health_check(image):
    command = json.loads(image.settings["HEALTHCHECK"].partition("CMD")[2])
    return subprocess.run(command, env=image.env, capture_output=True, text=True, check=False)


@contextmanager
def running(image):
    command = json.loads(image.settings["ENTRYPOINT"]) + json.loads(image.settings["CMD"])
    # Without tini, which is Debian's, and on loopback.
    command = [word.replace("0.0.0.0", "127.0.0.1") for word in command[command.index("--") + 1 :]]
    with subprocess.Popen(command, cwd=image.folder, env=image.env) as server:
        try:
            eventually(lambda: server.poll() is not None or health_check(image).returncode == 0, 200)
            yield Client.signed_in(f"http://127.0.0.1:{image.env['BANYAN_HTTP_PORT']}", "admin")
        finally:
            server.terminate()
    assert server.returncode == 0


def test_the_dockerfile_is_well_formed():
    subprocess.run(["npx", "--yes", "dockerfile-utils@0.16.3", "lint", ROOT / "Dockerfile"], check=True)


def test_it_serves_from_an_outside_database_and_keeps_its_data_over_a_restart(tmp_path, new_database, model):
    image = steps.build(tmp_path)
    for volume in json.loads(image.settings["VOLUME"]):
        Path(image.rooted(volume)).mkdir(exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    image.env |= {
        "BANYAN_HTTP_PORT": str(port),
        "BANYAN_DATABASE_URL": new_database("template0"),
        "BANYAN_ADMIN_USERNAME": "admin",
        "BANYAN_ADMIN_PASSWORD": PASSWORD,
        "BANYAN_EMBEDDING_MODEL": "none",
        "BANYAN_LLM_API_URL": model.url,
        "BANYAN_LLM_MODEL": "primary",
    }
    assert "Nothing answers" in health_check(image).stderr

    with running(image) as admin:
        assert b"<script" in urllib3.request("GET", admin.url).data
        admin.chat().say("A question about herons")
        admin.post("/admin/backups")
        (backup,) = eventually(lambda: admin.get("/admin/backups")["scheduled"]["files"], 60)
    assert (image.root / "backups" / backup["name"]).is_file()
    with running(image) as admin:
        assert "herons" in json.dumps(admin.get("/sessions"))
