"""Retries, proxies and connections, against servers on loopback."""

import base64
import gzip
import json
import socket
import ssl
import threading
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from socketserver import StreamRequestHandler, ThreadingTCPServer
from types import SimpleNamespace

import pytest
import trustme

from banyan.kernel.settings import Settings
from banyan.llm.call import Request
from banyan.llm.complete import ask, complete
from banyan.llm.config import Model
from banyan.llm.embeddings import Embedder
from banyan.llm.errors import ModelError
from banyan.llm.race import Race
from banyan.llm.routing import Route

HELLO = Request([{"role": "user", "content": "Hello"}])
ANSWER = json.dumps({"choices": [{"message": {"content": "Through."}}]}).encode()


def route_to(url, key="", **extra_body):
    return Route(Model(id="m", provider="p", name="m"), url, key, extra_body)


@contextmanager
def serving(talk):
    handler = type("Handler", (StreamRequestHandler,), {"handle": talk})
    with ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.daemon_threads, server.block_on_close = True, False
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.server_address[1]
        server.shutdown()


def read_request(peer):
    lines = [line.decode().strip() for line in iter(peer.rfile.readline, b"\r\n")]
    headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
    peer.rfile.read(int(headers["content-length"]))
    return headers


def answer(peer):
    peer.wfile.write(b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%s" % (len(ANSWER), ANSWER))


@pytest.fixture
def use_proxy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    return monkeypatch.setenv


def test_a_proxy_is_given_its_credentials(use_proxy):
    seen = []

    def proxy(peer):
        seen.append(read_request(peer))
        answer(peer)

    with serving(proxy) as port:
        use_proxy("HTTP_PROXY", f"http://lin:p%40ss@127.0.0.1:{port}")
        assert ask(route_to("http://proxied.invalid/v1"), HELLO, "background", 10).text == "Through."
    assert seen[0]["proxy-authorization"] == f"Basic {base64.b64encode(b'lin:p@ss').decode()}"


def test_a_socks_proxy_is_used(use_proxy):
    def proxy(peer):
        peer.rfile.read(peer.rfile.read(2)[1])
        peer.wfile.write(b"\x05\x00")
        peer.rfile.read(peer.rfile.read(5)[4] + 2)
        peer.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        read_request(peer)
        answer(peer)

    with serving(proxy) as port:
        use_proxy("HTTP_PROXY", f"socks5://127.0.0.1:{port}")
        assert ask(route_to("http://socks.invalid/v1"), HELLO, "background", 10).text == "Through."


def test_a_proxy_of_an_unknown_kind_is_named(use_proxy):
    use_proxy("HTTP_PROXY", "gopher://lin:secret@127.0.0.1:1")
    with pytest.raises(ModelError, match="proxy") as raised:
        ask(route_to("http://gopher.invalid/v1"), HELLO, "background", 10)
    assert "secret" not in raised.value.message


def test_a_kept_connection_that_has_gone_stale_is_replaced():
    def answer_once(peer):
        read_request(peer)
        answer(peer)
        peer.rfile.readline()

    with serving(answer_once) as port:
        route = route_to(f"http://127.0.0.1:{port}/v1")
        assert [ask(route, HELLO, "background", 10).text for _ in range(2)] == ["Through."] * 2


def test_the_environments_openai_account_is_not_sent_elsewhere(monkeypatch):
    seen = []

    def provider(peer):
        seen.append(read_request(peer))
        answer(peer)

    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "from-elsewhere")
    with serving(provider) as port:
        ask(route_to(f"http://127.0.0.1:{port}/v1"), HELLO, "background", 10)
    assert "from-elsewhere" not in str(seen)
    assert "authorization" not in seen[0]


def test_a_busy_provider_is_asked_again_no_sooner_than_it_says(new_still, model):
    still, asked = new_still(llm_retries=1, llm_fallback_model=None), []

    class Noting(list):
        def append(self, body):
            asked.append(time.monotonic())
            model.script(**({"fault": 429, "retry_after": "1"} if len(asked) % 2 else {"background": "Now."}))

    model.requests, person = Noting(), still.person()
    assert complete(still.host, person, HELLO.messages).text == "Now."
    assert still.say(person, "Anything new") == "Mm-hm."
    assert min(asked[1] - asked[0], asked[3] - asked[2]) >= 1


def test_nobody_is_kept_waiting_for_a_provider_that_asks_for_an_hour(new_still, model):
    still = new_still(llm_retries=2, llm_fallback_model=None)
    model.script(fault=429, retry_after="3600")
    assert "retry" in still.say(still.person(), "Anything new")
    assert len(model.replies) == 1


def test_each_extra_field_goes_only_where_it_belongs(model):
    route = route_to(model.url, enable_thinking=False, dimensions=64)
    Embedder("m", route, None).embed(["tea"])
    ask(route, HELLO, "background", 10)
    assert model.embedding_requests == [{"model": "m", "dimensions": 64, "input": ["tea"]}]
    assert set(model.requests[0]) == {"model", "messages", "enable_thinking"}


def test_a_model_on_this_computer_is_given_the_time_it_needs(model):
    model.script(delay=0.2, background="At last.")
    assert ask(replace(route_to(model.url), local=True), HELLO, "background", 0.01).text == "At last."


def test_a_model_that_is_reading_shows_its_progress_and_a_stop_closes_its_connection():
    closed = threading.Event()

    def read_for_ever(peer):
        read_request(peer)
        progress = {"choices": [], "prompt_progress": {"total": 300, "cache": 100, "processed": 150}}
        peer.wfile.write(b"HTTP/1.1 200 OK\r\n\r\ndata: %s\n\n" % json.dumps(progress).encode())
        if not peer.rfile.read(1):
            closed.set()

    def stop_once_it_reads():
        if calls[0].progress:
            ticks.append(calls[0].progress)
        if len(ticks) > 2:
            raise InterruptedError

    calls, ticks = [], []
    with serving(read_for_ever) as port:
        chain, listener = [route_to(f"http://127.0.0.1:{port}/v1")], SimpleNamespace(tick=stop_once_it_reads)
        with pytest.raises(InterruptedError):
            Race(Settings(), chain, lambda _: HELLO, listener, calls).run()
    assert ticks == [0.25] * 3
    assert closed.wait(20)


def test_nothing_at_the_address_is_said_in_both_languages():
    with closing(socket.socket()) as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError) as raised:
            ask(route_to(f"http://127.0.0.1:{closed.getsockname()[1]}/v1"), HELLO, "background", 10)
    assert (raised.value.code, "地址" in raised.value.say("zh")) == ("unreachable", True)


def chunked(*pieces):
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces)


def asking_one_who_says(said, times=1, key=""):
    """The answers, and how many connections they took."""
    connections = []

    def provider(peer):
        connections.append(peer)
        while peer.rfile.peek(1):
            read_request(peer)
            peer.wfile.write(said)
            if b"keep-alive" not in said:
                return

    with serving(provider) as port:
        route = route_to(f"http://127.0.0.1:{port}/v1", key)
        return [ask(route, HELLO, "background", 10).text for _ in range(times)], len(connections)


CHUNKS = b"HTTP/1.1 200 OK\r\nconnection: keep-alive\r\ntransfer-encoding: chunked\r\n"


@pytest.mark.parametrize(
    ("said", "connections"),
    [
        (CHUNKS + b"\r\n" + chunked(ANSWER[:9], ANSWER[9:], b""), 1),
        (CHUNKS + b"content-encoding: gzip\r\n\r\n" + chunked(gzip.compress(ANSWER), b""), 1),
        (b"HTTP/1.1 103 Early Hints\r\nlink: </a>\r\n\r\n" + CHUNKS + b"\r\n" + chunked(ANSWER, b""), 1),
        (b"HTTP/1.0 200 OK\r\n\r\n" + ANSWER, 2),
        (b"HTTP/1.1 200 OK\nconnection: close\ncontent-length: %d\n\n%s" % (len(ANSWER), ANSWER), 2),
    ],
    ids=["chunks", "gzip", "hints first", "until it closes", "bare line feeds"],
)
def test_each_way_of_framing_an_answer_is_read(said, connections):
    assert asking_one_who_says(said, times=2) == (["Through."] * 2, connections)


@pytest.mark.parametrize(
    "said",
    [
        b"",
        b"SSH-2.0\r\n",
        b"HTTP/1.1 200 OK\r\ncontent-length: 999\r\n\r\n" + ANSWER,
        b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n" + chunked(ANSWER),
        b"HTTP/1.1 200 OK\r\nx: " + b"y" * 300_000 + b"\r\n\r\n" + ANSWER,
    ],
    ids=["nothing", "no HTTP", "short", "no last chunk", "endless head"],
)
def test_half_an_answer_is_not_taken_for_a_whole_one(said):
    with pytest.raises(ModelError) as raised:
        asking_one_who_says(said)
    assert raised.value.code == "cut_off"


def test_a_key_with_a_line_break_is_not_sent():
    with pytest.raises(ModelError):
        asking_one_who_says(b"HTTP/1.0 200 OK\r\n\r\n" + ANSWER, key="k\r\nx-added: 1")


@pytest.mark.parametrize("name", ["127.0.0.1", "elsewhere.invalid"])
def test_a_providers_certificate_must_be_its_own(monkeypatch, tmp_path, name):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(name).configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))

    def provider(peer):
        with suppress(OSError), context.wrap_socket(peer.connection.dup(), server_side=True) as secure:
            inner = SimpleNamespace(rfile=secure.makefile("rb"), wfile=secure.makefile("wb", 0))
            read_request(inner)
            answer(inner)

    with serving(provider) as port:
        route = route_to(f"https://127.0.0.1:{port}/v1")
        if name == "127.0.0.1":
            assert ask(route, HELLO, "background", 10).text == "Through."
        else:
            with pytest.raises(ModelError, match="certificate"):
                ask(route, HELLO, "background", 10)
