from datetime import timedelta

import pytest
import time_machine

from banyan.features.channels import inbound, service
from banyan.features.channels.happenings import Arrival, Line, Place
from banyan.features.channels.models import NewChannel
from banyan.features.safety.notices import IS_AN_AI
from banyan.kernel import clock
from banyan.kernel.allowed_hosts import ALLOWED_HOSTS, AllowedHosts
from banyan.kernel.ids import new_id
from tests.channels.peers import HttpPlatform


@pytest.fixture
def platform(app):
    """`platform(answer)` starts a platform's API, and lets the host reach it."""
    started = []

    def start(answer=lambda *_: (200, {}), host=app.host):
        started.append(peer := HttpPlatform(answer))
        ALLOWED_HOSTS.save(host.db, AllowedHosts(hosts=[peer.host]))
        return peer

    yield start
    ALLOWED_HOSTS.save(app.host.db, AllowedHosts())
    for peer in started:
        peer.server.shutdown()
        peer.server.server_close()


class Shop:
    """A webhook channel on a host whose clock the test moves."""

    def __init__(self, still, platform, traveller, answer, options):
        self.still, self.host, self.owner, self._traveller = still, still.host, still.person(), traveller
        self.peer = platform(answer, still.host)
        credentials = {"secret": "s" * 16, "reply_url": f"{self.peer.url}/replies"}
        new = NewChannel(
            kind="webhook", name="Desk", bot_name="Fern", credentials=credentials, sleeps_until=0, **options
        )
        self.channel = service.create(self.host, self.owner, new, "http://test")

    def hear(self, who, text, group=None, **line):
        place = Place(key=group or who, type="group" if group else "private", title=group or who)
        line = Line(**{"id": new_id(), "account": who, "name": who, "text": text, **line})
        inbound.receive(self.host, self.channel, [Arrival(place=place, lines=[line])])

    def wait(self, seconds=30):
        """Returns what was sent meanwhile, less the notice that this is an AI."""
        before, end = len(self.peer.calls), clock.now() + timedelta(seconds=seconds)
        while clock.now() < end:
            self.still.run()
            self._traveller.move_to(min([end, *(at for at in self.still.ports.wakes if at > clock.now())]))
        return [text for call in self.peer.calls[before:] if (text := call["body"]["text"]) != IS_AN_AI.en]

    def ask(self, who, text, group=None, **line):
        self.hear(who, text, group, **line)
        return self.wait()

    def room_id(self, title):
        return self.host.db.value("SELECT id FROM rooms WHERE title = %(title)s", title=title)


@pytest.fixture
def new_shop(still, platform):
    with time_machine.travel(clock.now(), tick=False) as traveller:
        yield lambda answer=lambda *_: (200, {}), **options: Shop(still, platform, traveller, answer, options)


@pytest.fixture
def shop(new_shop):
    return new_shop()
