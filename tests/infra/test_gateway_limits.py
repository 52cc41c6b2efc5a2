"""API Gateway's limits on time. The limits on frames are tested with the turn."""

import time

import pytest
from websockets.exceptions import ConnectionClosed

from banyan.kernel import request_time
from banyan.kernel.errors import TooLargeError
from banyan.kernel.isolation import isolated
from banyan_app.handlers import http
from banyan_app.local import gateway
from tests.infra.samples import body_of, http_event
from tests.support.client import eventually


def keep_talking(chat):
    while True:
        chat.frame(type="ping")
        chat.expect("pong")


@pytest.mark.parametrize(("limit", "use"), [("IDLE_S", lambda chat: chat.expect()), ("LIFETIME_S", keep_talking)])
def test_a_socket_is_closed_at_its_limit_and_the_conversation_goes_on(app, person, monkeypatch, limit, use):
    with monkeypatch.context() as shortened:
        shortened.setattr(gateway, limit, 0.2)
        chat = person.chat()
        with pytest.raises(ConnectionClosed) as closed:
            use(chat)
    assert closed.value.rcvd.code == 1001
    eventually(lambda: not app.host.db.rows("SELECT FROM connections WHERE user_id = %(id)s", id=person.id))
    assert person.chat(chat.session_id).say("still there?").status == "complete"


def test_a_reply_that_outlasts_the_request_says_so_and_the_retry_gets_it(cloud, model, monkeypatch):
    monkeypatch.setattr(http, "WAIT_S", 0)
    cloud.set_up()
    token, asked = cloud.api("POST", "/me/api-tokens", name="App")["token"], {"role": "user", "content": "Hello"}

    def ask(retry):
        event = http_event("POST", "/chat/completions", {"messages": [asked]}, token, x_stainless_retry_count=retry)
        return body_of(cloud.run("http", event))

    assert ask("0")["error"]["code"] == "timeout"
    cloud.deliver()
    assert ask("1")["choices"][0]["message"]["content"].startswith("Mm-hm.")
    assert len(model.replies) == 1


def test_an_upload_is_read_only_for_as_long_as_its_request_has_left():
    with request_time.limited_to(0), pytest.raises(TooLargeError, match="more than 1 seconds"):
        isolated(time.sleep, 30)
