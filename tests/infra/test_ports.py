"""What the product may expect of each port, held against both hosts."""

import json
import queue
import threading
from datetime import timedelta
from types import SimpleNamespace
from urllib.parse import parse_qs, urljoin, urlsplit
from uuid import uuid4

import httpx
import pytest

from banyan.kernel import clock
from banyan.kernel.ports import FRAME_LIMIT
from banyan_app.local.workers import ThreadInvoke, ThreadStages, Timer


class OnAws:
    def __init__(self, request):
        self.cloud = request.getfixturevalue("cloud")
        self.host = self.cloud.host("turn")
        self.base_url = ""

    def open_socket(self):
        """Its id, and a function that gives its next frame."""
        frames = self.cloud.services.sockets["open="] = []
        return "open=", lambda: frames.pop(0)

    def deliveries(self, count):
        found = []
        for function, event in self.cloud.take_started():
            stages = [("stage", {"job_id": job_id}) for job_id in event.get("jobs", {}).values()]
            found += stages if function == "stages" else [(function, event)]
        return found

    def woken_at(self):
        ((when, _),) = self.cloud.take_wake_ups()
        return when


class OnOneComputer:
    def __init__(self, request):
        self._request, app = request, request.getfixturevalue("app")
        self._calls = queue.Queue()
        workers = {"invoke": ThreadInvoke(), "stages": ThreadStages(), "wake": Timer()}
        for worker in workers.values():
            worker._run = lambda name, event: self._calls.put((name, event, clock.now()))
            request.addfinalizer(worker.close)
        self.host = SimpleNamespace(**vars(app.host) | workers)
        self.base_url = app.url

    def open_socket(self):
        person = self._request.getfixturevalue("person")
        socket = person.chat().socket
        connection_id = self.host.db.value("SELECT id FROM connections WHERE user_id = %(id)s", id=person.id)
        return connection_id, lambda: json.loads(socket.recv(10))

    def deliveries(self, count):
        return [self._calls.get(timeout=10)[:2] for _ in range(count)]

    def woken_at(self):
        threading.Thread(target=self.host.wake._watch, daemon=True).start()
        name, _, when = self._calls.get(timeout=10)
        assert name == "jobs"
        return when


@pytest.fixture(params=[OnAws, OnOneComputer])
def side(request):
    return request.param(request)


@pytest.fixture
def key():
    return f"users/{uuid4()}/文件 1+1"


def fetch(side, method, url, **options):
    return httpx.request(method, urljoin(side.base_url, url), trust_env=False, **options)


def test_push_delivers_in_order_up_to_the_limit_until_it_hangs_up(side):
    connection_id, receive = side.open_socket()
    full = json.dumps({"t": "x" * (FRAME_LIMIT - 9)}).encode()
    assert len(full) == FRAME_LIMIT
    assert side.host.push.send(connection_id, '{"t": "你好"}'.encode())
    with pytest.raises(ValueError, match="32769 bytes"):
        side.host.push.send(connection_id, full + b" ")
    assert side.host.push.send(connection_id, full)
    assert [receive(), receive()] == [{"t": "你好"}, json.loads(full)]
    side.host.push.close(connection_id)
    side.host.push.close(connection_id)
    assert not side.host.push.send(connection_id, b"{}")
    assert not side.host.push.send("never-seen", b"{}")


def test_invoke_hands_the_payload_to_the_named_handler(side):
    side.host.invoke.start("turn", {"session_id": "会话"})
    assert side.deliveries(1) == [("turn", {"session_id": "会话"})]


def test_stages_run_each_job_that_is_named(side):
    side.host.stages.start("turn", {"memory": "a", "review": "b"})
    assert sorted(side.deliveries(2), key=str) == [("stage", {"job_id": "a"}), ("stage", {"job_id": "b"})]


@pytest.mark.parametrize("seconds", [-60, 0.2])
def test_a_wake_up_comes_and_is_not_early(side, seconds):
    when = clock.now() + timedelta(seconds=seconds)
    side.host.wake.at(when)
    assert side.woken_at() >= when


def test_blobs_are_kept_replaced_listed_and_deleted(side, key):
    blobs, folder = side.host.blobs, key.rpartition("/")[0]
    assert (blobs.get(key), blobs.size(key), list(blobs.keys(folder))) == (None, None, [])
    blobs.put(key, b"first", "text/plain")
    blobs.put(key, b"\x00\xff", "application/octet-stream")
    blobs.put(f"{folder}/deeper/empty", b"", "text/plain")
    assert (blobs.get(key), blobs.size(key)) == (b"\x00\xff", 2)
    assert (blobs.get(f"{folder}/deeper/empty"), blobs.size(f"{folder}/deeper/empty")) == (b"", 0)
    assert sorted(blobs.keys(f"{folder}/")) == [f"{folder}/deeper/empty", key]
    assert list(blobs.keys(f"{folder}/文")) == [key]
    blobs.delete(key)
    blobs.delete(key)
    assert blobs.get(key) is None


def test_signed_addresses_take_a_file_and_give_it_back_as_an_attachment(side, key):
    blobs = side.host.blobs
    assert fetch(side, "PUT", blobs.upload_url(key, 5), content=b"hello").status_code == 200
    answer = fetch(side, "GET", blobs.download_url(key, '报告 "1".txt', "text/csv"))
    assert answer.content == b"hello"
    assert answer.headers["content-type"].startswith("text/csv")
    assert answer.headers["content-disposition"] == "attachment; filename*=UTF-8''%E6%8A%A5%E5%91%8A%20%221%22.txt"


def test_an_upload_address_is_bound_to_its_size(side, key):
    url = side.host.blobs.upload_url(key, 5)
    if isinstance(side, OnAws):
        # moto checks no signature. S3 refuses a request in which a signed header differs.
        assert "content-length" in parse_qs(urlsplit(url).query)["X-Amz-SignedHeaders"][0].split(";")
    else:
        assert fetch(side, "PUT", url, content=b"too long").is_error
        assert side.host.blobs.size(key) is None


def test_the_master_key_stays_the_same(side):
    assert side.host.secrets.master_key() == side.host.secrets.master_key() != ""
