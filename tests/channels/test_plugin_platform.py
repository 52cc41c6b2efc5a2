"""A platform that a plugin adds is used like a built-in one. This module is that plugin's."""

import json

import pytest

from banyan.features.channels import service
from banyan.features.channels.inbound import callbacks
from banyan.features.channels.models import NewChannel
from banyan.features.channels.platforms.base import Callback, CallbackAnswer, Platform, check_signature
from banyan.features.channels.platforms.updates import Arrival, Line, Place
from banyan.kernel.errors import InvalidError, NotFoundError
from banyan.kernel.feature import ChannelKind, Feature
from banyan.kernel.text import Phrase

SENT = []


class Pager(Platform):
    def read_callback(self, proof, callback):
        said = json.loads(callback.body)
        check_signature(said["pin"] == proof["pin"])
        line = Line(id="1", account=said["from"], text=said["text"])
        return CallbackAnswer(update=Arrival(place=Place(key=said["from"], type="private"), lines=[line]))

    def send(self, host, channel, room, item):
        SENT.append((room.address, item.text))
        return True


PLATFORM = Pager(Phrase("寻呼机", "Pager"), 200, credentials={"pin": Phrase("密码", "PIN")}, proof=("pin",))
PLUGIN = Feature("pager", platforms=(ChannelKind("pager", __name__), ChannelKind("broken", f"{__name__}_absent")))
PAGE = Callback("POST", {}, {}, b'{"pin": "42", "from": "7", "text": "Hello"}')


def add(host, owner, kind="pager", **credentials):
    new = NewChannel(kind=kind, name="Desk", bot_name="Fern", merge_window_s=0, credentials=credentials)
    channel = service.create(host, owner, new, "")
    return channel, service.view(host, owner, channel, "").url.rpartition("/")[2]


def test_it_is_listed_with_its_form_and_answers(still, model):
    still = still.with_feature(PLUGIN)
    host, owner = still.host, still.person()
    listed = service.platforms(host, "zh")[-1]
    assert (listed.kind, listed.title, listed.labels) == ("pager", "寻呼机", {"pin": "密码"})
    with pytest.raises(InvalidError, match="needs “PIN”"):
        add(host, owner)
    with pytest.raises(InvalidError, match=r"no platform “broken”.*webhook, web, pager\."):
        add(host, owner, "broken")

    callbacks.answer(host, add(host, owner, pin="42")[1], PAGE)
    still.run()
    assert SENT[0] == ("7", "Mm-hm.")


def test_a_channel_outlives_its_plugin_and_says_what_is_wrong(still):
    owner = still.person()
    channel, token = add(still.with_feature(PLUGIN).host, owner, pin="42")
    assert "not installed" in service.view(still.host, owner, channel, "").problem
    with pytest.raises(NotFoundError):
        callbacks.answer(still.host, token, PAGE)
    service.delete(still.host, channel.owner, channel)
    assert not still.host.db.value("SELECT count(*) FROM channels")
