import gzip
import socket
import time

import pytest

from banyan.kernel import outbound
from banyan.kernel.outbound import OutboundError, fetch, is_public, permits
from tests.support.website import website


@pytest.fixture
def site():
    with website() as site:
        yield site


def refusal(url, **options):
    with pytest.raises(OutboundError) as caught:
        fetch(url, **options)
    return caught.value.code


@pytest.mark.parametrize("address", ["8.8.8.8", "2606:4700::1111", "::ffff:8.8.8.8", "64:ff9b::808:808"])
def test_public_addresses(address):
    assert is_public(address)


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "0.0.0.0",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.1.1",
        "100.64.0.1",
        "192.0.0.8",
        "224.0.0.1",
        "255.255.255.255",
        "::",
        "::1",
        "fe80::1",
        "fd00::1",
        "fec0::1",
        "ff0e::1",
        "::ffff:10.0.0.1",
        "::10.0.0.1",
        "64:ff9b::a00:1",
        "2002:7f00:1::",
        "2001::1",
    ],
)
def test_other_addresses(address):
    assert not is_public(address)


def test_an_allowed_host_may_be_private_but_never_link_local():
    assert permits("nas.home", 80, "192.168.1.5", {"nas.home"})
    assert permits("nas.home", 81, "192.168.1.5", {"nas.home:81"})
    assert not permits("nas.home", 80, "192.168.1.5", {"nas.home:81"})
    assert not permits("nas.home", 80, "169.254.1.1", {"nas.home"})


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1", "[::ffff:127.0.0.1]"])
def test_this_computer_is_refused_however_it_is_spelled(site, host):
    assert refusal(f"http://{host}:{site.server_port}/") == "blocked_address"
    assert site.requests == []


@pytest.mark.parametrize("url", ["", "ftp://files.invalid/", "files.invalid", "http://", "http://a:b@files.invalid/"])
def test_only_plain_web_addresses_are_taken(url):
    with pytest.raises(OutboundError) as caught:
        outbound.check(url)
    assert caught.value.code == "bad_url"


def test_the_name_is_resolved_once_and_sent_as_the_host(site, monkeypatch):
    real, asked = socket.getaddrinfo, []

    def lookup(host, *rest, **options):
        asked.append(host)
        return real("127.0.0.1", *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", lookup)
    site.page("/", "hello")
    assert fetch(f"http://shop.invalid:{site.server_port}/", allowed_hosts={"shop.invalid"}).body == b"hello"
    assert asked == ["shop.invalid", "127.0.0.1"]
    assert site.requests[0].headers["host"] == f"shop.invalid:{site.server_port}"


def test_each_redirect_is_checked_and_credentials_stay_behind(site):
    with website() as other:
        url = site.page("/", status=302, location=other.page("/end", "end"))
        assert refusal(url, allowed_hosts={site.host}) == "blocked_address"
        assert other.requests == []
        answer = fetch(url, method="POST", body=b"x", headers={"X-Key": "k"}, allowed_hosts={site.host, other.host})
        assert (answer.url, answer.body) == (other.url + "/end", b"end")
        assert other.requests[0].method == "GET"
        assert "x-key" not in other.requests[0].headers


def test_a_redirect_loop_ends(site):
    assert refusal(site.page("/", status=307, location="/"), allowed_hosts={site.host}) == "too_many_redirects"


def test_size_is_counted_after_decompression(site):
    url = site.page("/", gzip.compress(bytes(200_000)), content_encoding="gzip")
    assert len(fetch(url, allowed_hosts={site.host}).body) == 200_000
    assert refusal(url, allowed_hosts={site.host}, max_bytes=100_000) == "too_large"


def test_a_server_that_drips_is_cut_off(site):
    def drip(out):
        for _ in range(500):
            out.write(b"x")
            time.sleep(0.02)

    assert refusal(site.page("/", drip), allowed_hosts={site.host}, timeout=0.15) == "timeout"


def test_a_header_cannot_start_another(site):
    assert refusal(site.page("/"), allowed_hosts={site.host}, headers={"a": "b\r\nc: d"}) == "bad_url"
