import pytest

from banyan.kernel.allowed_hosts import ALLOWED_HOSTS, AllowedHosts
from tests.support.website import website


@pytest.fixture
def receiver():
    with website() as site:
        site.page("/", "{}")
        yield site


@pytest.fixture
def allow():
    """`allow(host, "127.0.0.1:8025")` lets that installation reach a receiver of the test's."""

    def add(host, address):
        ALLOWED_HOSTS.save(host.db, AllowedHosts(hosts=[*ALLOWED_HOSTS.read(host.db).hosts, address]))

    return add
