"""What earlier versions stored. If this fails, write a migration: never change or remake a file in stored/."""

import json
from dataclasses import replace

import pytest
from starlette.testclient import TestClient

from banyan.kernel.keys import Keys
from banyan.llm.routing import Routing
from banyan_app.api import create_api
from banyan_app.backup import archive
from banyan_app.local.storage import FileSecrets, FolderBlobs
from tests.backup import household
from tests.backup.store_fixture import STORED, seen_by
from tests.support.client import PASSWORD, Client

# The search index, which a migration may lay out anew. The searches below show that it still works.
DERIVED = {"search_postings", "search_sketches"}


def signed_in(host):
    """With no server, so that the stored jobs do not call the addresses of the day they were stored."""
    client = Client("http://localhost")
    client.http = TestClient(create_api(host), "http://localhost/api/v1")
    token = client.post("/auth/login", username="mei", password=PASSWORD)["access_token"]
    client.http.headers["authorization"] = f"Bearer {token}"
    return client


@pytest.mark.parametrize("file", sorted(STORED.glob("*.zip")), ids=lambda file: file.stem)
def test_it_opens_whole(file, new_computer, still):
    computer = new_computer()
    assert "Left out" not in computer.banyan("restore", file)
    rows = computer.rows()
    with archive.opened(file) as backup:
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
            lost = [item for item in items if not any(item.items() <= now.items() for now in seen[path])]
            assert lost == [], path
        assert "Hangzhou" in mei.items("/memory/search", q="We met in Hangzhou")[0]["text"]
        assert "bark" in mei.items("/knowledge/search", q="repot orchids")[0]["text"]
        (stored,) = (each for each in seen["/files"] if each["name"] == "笔记.bin")
        link = mei.get(f"/files/{stored['id']}/link")["url"]
        assert blobs.get(host.keys.verify("blob GET", link.rpartition("/")[2])["key"]) == household.FILE
        assert "a workflow's key" in str(mei.get(f"/workflows/{seen['/workflows'][0]['id']}"))
