from datetime import timedelta

import httpx
import time_machine

from banyan.features.files import service
from banyan.features.files.models import Incoming, NewUpload
from banyan.kernel import clock


def downloaded(person, file_id):
    return httpx.get(httpx.URL(person.url).join(person.get(f"/files/{file_id}/link")["url"]), trust_env=False)


def test_a_file_is_listed_downloaded_and_deleted_by_its_owner_alone(app, person, new_person):
    file = person.upload("/files", "../菜单.html", b"<script>x</script>").json()
    assert [each["name"] for each in person.items("/files", q="菜")] == ["菜单.html"]
    answer = downloaded(person, file["id"])
    assert answer.content == b"<script>x</script>"
    assert answer.headers["content-disposition"].startswith("attachment")

    housemate = new_person(household_id=person.household_id)
    assert housemate.items("/files") == []
    assert housemate.refusal("GET", f"/files/{file['id']}/link") == (404, "not_found")
    assert housemate.refusal("DELETE", f"/files/{file['id']}") == (404, "not_found")

    person.delete(f"/files/{file['id']}")
    assert list(app.host.blobs.keys(f"users/{person.id}/")) == []


def test_a_large_file_goes_through_a_signed_address(person):
    content = bytes(5 << 20)
    assert person.upload("/files", "big.bin", content).status_code == 413
    ticket = person.post("/files/uploads", name="big.bin", size=len(content))
    assert person.refusal("POST", f"/files/{ticket['id']}/complete") == (409, "upload_incomplete")
    assert person.items("/files") == []

    httpx.put(httpx.URL(person.url).join(ticket["url"]), content=content, trust_env=False).raise_for_status()
    assert person.post(f"/files/{ticket['id']}/complete")["size"] == len(content)
    assert downloaded(person, ticket["id"]).content == content


def test_sizes_are_limited(person, monkeypatch):
    assert person.refusal("POST", "/files/uploads", name="a", size=service.MAX_BYTES + 1) == (413, "too_large")
    monkeypatch.setattr(service, "QUOTA_BYTES", 100)
    person.post("/files/uploads", name="a", size=60)
    assert person.refusal("POST", "/files/uploads", name="b", size=60) == (413, "quota")


def test_temporary_and_unfinished_uploads_are_swept(still):
    host, person = still.host, still.person()
    kept = service.save(host, person.id, Incoming("kept.txt", b"a"))
    service.save(host, person.id, Incoming("passing.txt", b"b"), temporary=True)
    service.begin(host, person.id, NewUpload(name="never.txt", size=1))
    with time_machine.travel(clock.now() + timedelta(days=2)):
        service.sweep(host)
    assert [row["id"] for row in host.db.rows("SELECT id FROM files")] == [kept.id]
    assert len(list(host.blobs.keys(f"users/{person.id}/"))) == 1
