import json
from dataclasses import replace
from datetime import timedelta

import pytest
import time_machine

from banyan.features.channels import addresses, service
from banyan.features.channels.inbound import callbacks, devices, receiving
from banyan.features.channels.models import NewChannel
from banyan.features.channels.platforms.base import Callback
from banyan.features.channels.platforms.updates import Arrival, Line, Place
from banyan.features.channels.store import channels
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
    """A channel, by default a webhook, on a host whose clock the test moves."""

    def __init__(self, still, platform, traveller, answer, kind="webhook", credentials=None, **options):
        # The real speech engines would download their models for any voice message.
        still.host = replace(still.host, speech=None)
        self.still, self.host, self.owner, self._traveller = still, still.host, still.person(), traveller
        self.peer = platform(answer, still.host)
        given = {"secret": "s" * 16, "reply_url": f"{self.peer.url}/replies", "api_url": self.peer.url}
        new = NewChannel(
            kind=kind, name="Desk", bot_name="Fern", credentials=given | (credentials or {}), sleeps_until=0, **options
        )
        self.channel = service.create(self.host, self.owner, new, "http://test")
        self.address = addresses.Address(self.channel.id, kind, 1)

    def view(self, viewer=None):
        return service.view(self.host, viewer or self.owner, channels.get(self.host.db, self.channel.id), "http://test")

    def alerts(self):
        return [f"{row['title']} {row['text']}" for row in self.host.db.rows("SELECT title, text FROM notifications")]

    def connect(self):
        """As its device. Returns the frames that greet it."""
        devices.connect(self.host, self.address, "device")
        return self.frames_within(2)

    def send_frame(self, seconds=10, **frame):
        """From its device. Returns the frames that the device then gets."""
        devices.on_frame(self.host, self.address, "device", json.dumps(frame))
        return self.frames_within(seconds)

    def frames_within(self, seconds):
        self.pass_time(seconds)
        frames, self.still.ports.events[:] = list(self.still.ports.events), []
        return frames

    def call_back(self, body, headers):
        token = self.view().url.rpartition("/")[2]
        return callbacks.answer(self.host, token, Callback("POST", {}, headers, body))

    def hear(self, who, text, group=None, **line):
        place = Place(key=group or who, type="group" if group else "private", title=group or who)
        line = Line(**{"id": new_id(), "account": who, "name": who, "text": text, **line})
        receiving.receive(self.host, self.channel, [Arrival(place=place, lines=[line])])

    def wait(self, seconds=30):
        """Returns what was sent meanwhile, less the notice that this is an AI."""
        before = len(self.peer.calls)
        self.pass_time(seconds)
        return [text for call in self.peer.calls[before:] if (text := call["body"]["text"]) != IS_AN_AI.en]

    def pass_time(self, seconds):
        end = clock.now() + timedelta(seconds=seconds)
        while clock.now() < end:
            self.still.run()
            self._traveller.move_to(min([end, *(at for at in self.still.ports.wakes if at > clock.now())]))

    def ask(self, who, text, group=None, **line):
        self.hear(who, text, group, **line)
        return self.wait()

    def room_id(self, title):
        return self.host.db.value("SELECT id FROM rooms WHERE title = %(title)s", title=title)


@pytest.fixture
def new_shop(still, platform):
    with time_machine.travel(clock.now(), tick=False) as traveller:
        yield lambda answer=lambda *_: (200, {}), **options: Shop(still, platform, traveller, answer, **options)


@pytest.fixture
def shop(new_shop):
    return new_shop()
