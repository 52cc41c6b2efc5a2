"""The local gateway ends a socket when API Gateway would. The limits on frames are tested with the turn."""

import pytest
from websockets.exceptions import ConnectionClosed

from banyan_app.local import gateway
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
