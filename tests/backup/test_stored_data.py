"""What earlier versions stored. If this fails, write a migration: never change or remake a file in stored/."""

import json
from dataclasses import replace

import pytest
from starlette.testclient import TestClient

from banyan.features.tools.store import tool_grants
from banyan.kernel import job_runner
from banyan.kernel.keys import Keys
from banyan.llm.routing import Routing
from banyan_app.api import create_api
from banyan_app.backup.command_line import opened
from banyan_app.local.storage import FileSecrets, FolderBlobs
from tests.backup import household
from tests.backup.store_fixture import STORED, seen_by
from tests.support.client import PASSWORD, Client
from tests.support.website import site

__all__ = ["site"]

# The search index, which a migration may lay out anew. The searches below show that it still works.
DERIVED = {"search_postings", "search_sketches"}
# A migration may merge jobs. The tests of the features that own them show that none is lost.
DERIVED |= {"jobs"}


def signed_in(host):
    """With no server, so that the stored jobs do not call the addresses of the day they were stored."""
    client = Client("http://localhost")
    client.http = TestClient(create_api(host), "http://localhost/api/v1")
    token = client.post("/auth/login", username="mei", password=PASSWORD)["access_token"]
    client.http.headers["authorization"] = f"Bearer {token}"
    return client


def moved(path):
    """Where a list of the day is now."""
    if path.startswith(("/automation/", "/workflows")):
        return "/automations/runs" if path.endswith("/runs") else "/automations"
    return path


def check_automations_run(host, mei, site):
    stored, me = {each["name"]: each for each in mei.items("/automations")}, mei.get("/me")
    # Nothing that was stored may call the addresses of its day, so only the new runs' jobs are run.
    host.db.run("WITH stale AS (DELETE FROM jobs) DELETE FROM notification_targets")

    def finished(run_id):
        for job_id in host.db.values("SELECT id FROM jobs WHERE key = %(id)s", id=run_id):
            job_runner.run_now(host, job_id)
        return mei.get(f"/automations/runs/{run_id}")["status"]

    # The address is built as the version that stored it did.
    secret = host.db.value("SELECT hook_secret FROM automations WHERE name = 'Orders'")
    token = host.keys.sign("automation webhook", {"sub": stored["Orders"]["id"], "jti": secret}, None)
    assert finished(mei.post(f"/automation/hooks/{token}", order={"id": 8})["run_id"]) == "ok"
    assert mei.items("/notifications")[0]["text"] == "Order 8"

    assert not mei.items("/devices")[0]["state"]["power"]
    assert mei.post("/tools/scene_run/run", arguments={"name": "Evening"})["ok"]
    assert mei.items("/devices")[0]["state"]["power"]

    workflow = stored["Tell the grower"]
    address = mei.get(f"/automations/{workflow['id']}")["draft"]["steps"][0]["url"]
    moving = "UPDATE automations SET definition = replace(definition::text, %(old)s, %(new)s)::json"
    host.db.run(moving, old=address, new=site.page("/orders"))
    host.db.run(
        "UPDATE site_settings SET value = %(to)s WHERE name = %(name)s", name="allowed_hosts", to={"hosts": [site.host]}
    )
    tool_grants.grant(host.db, me["household_id"], "http", "person", me["id"])
    assert mei.post(f"/tools/{workflow['tool']}/run")["ok"]
    assert [request.headers["x-key"] for request in site.requests] == ["a workflow's key"]


@pytest.mark.parametrize("file", sorted(STORED.glob("*.zip")), ids=lambda file: file.stem)
def test_it_opens_whole(file, new_computer, still, site):
    computer = new_computer()
    assert "Left out" not in computer.banyan("restore", file)
    rows = computer.rows()
    with opened(file) as backup:
        assert computer.blobs() == {key: backup.blob(key) for key in backup.manifest.blobs}
        saved = backup.manifest.tables
    assert [name for name in saved.keys() & rows.keys() - DERIVED if len(rows[name]) < saved[name].rows] == []

    secrets = FileSecrets(computer.data)
    blobs = FolderBlobs(computer.data / "blobs", Keys(secrets.master_key()))
    with computer.db() as db:
        host = replace(still.host, db=db, blobs=blobs, secrets=secrets)
        assert Routing.read(host).api_key("shop") == household.MODEL_KEY
        # The stored provider's address is long gone, so the scripted model takes its place.
        db.run("DELETE FROM site_settings WHERE name = 'models'")
        mei = signed_in(host)
        seen = seen_by(mei)
        for path, items in json.loads(file.with_suffix(".json").read_text()).items():
            lost = [item for item in items if not any(item.items() <= now.items() for now in seen[moved(path)])]
            assert lost == [], path
        assert "Hangzhou" in mei.items("/memory/search", q="We met in Hangzhou")[0]["text"]
        assert "bark" in mei.items("/knowledge/search", q="repot orchids")[0]["text"]
        (stored,) = (each for each in seen["/files"] if each["name"] == "笔记.bin")
        link = mei.get(f"/files/{stored['id']}/link")["url"]
        assert blobs.get(host.keys.verify("blob GET", link.rpartition("/")[2])["key"]) == household.FILE
        check_automations_run(host, mei, site)
