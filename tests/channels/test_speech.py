"""Someone who speaks is heard, and answered aloud, on Tencent's platforms."""

import io
from dataclasses import replace

import pysilk
import pytest

from banyan.features.channels import routes
from banyan.kernel.errors import NotFoundError
from banyan_app.local.settings import LocalSettings
from banyan_app.speech import audio
from banyan_app.speech.engines import SpeechEngines
from tests.channels.engines import Engines
from tests.channels.test_wechat import Family
from tests.channels.test_wecom_bot import dialled, robot  # noqa: F401
from tests.support.speech import command, prepared


def give_a_voice(shop, **settings):
    host = replace(shop.host, speech=Engines(), settings=shop.host.settings.model_copy(update=settings))
    shop.host = shop.still.host = host


def test_wechat_gets_a_file_that_leaves_room_for_reminders(new_shop):
    family = Family(new_shop)
    family.scan()
    give_a_voice(family.shop)
    assert family.say(type=3, voice_item={"text": "It is cold today"}) == ["Mm-hm.", "voice.mp3"]
    assert audio._decoded(family.phone.played[0], 60, 16_000).seconds == pytest.approx(1, abs=0.2)
    assert (family.say("And tomorrow?"), family.phone.refused) == (["Mm-hm."], [])


def test_the_robot_uploads_a_voice_message_in_parts_that_fit_a_bridge(shop, robot, dialled):  # noqa: F811
    _, take = dialled
    give_a_voice(shop)
    robot.write("ada", voice={"content": "Who has the key"})
    take()
    shop.pass_time(30)
    take(6)
    assert (robot.shown[-1], robot.speech, robot.refused) == (("aibot_send_msg", "ada", "media"), Engines().amr(0), [])
    assert shop.host.db.values("SELECT DISTINCT state FROM channel_outbox") == ["sent"]


def test_qq_is_heard_and_its_client_fetches_the_answer_until_it_has_sent_it(new_shop, model):
    shop = new_shop(lambda *_: (200, b"Are you open"), kind="onebot")
    give_a_voice(shop, public_url="https://banyan.example")
    shop.connect()
    record = {"type": "record", "data": {"file": "1.amr", "url": shop.peer.url}}
    frames = shop.send_frame(30, post_type="message", message_id=1, user_id=2, message=[record])
    assert model.prompt.endswith("Are you open")
    (spoken,) = [each for each in frames if "record" in str(each)]
    token = spoken["params"]["message"][0]["data"]["file"].removeprefix(
        "https://banyan.example/api/v1/channels/speech/"
    )
    assert routes.fetch_speech(shop.host, token).body.startswith(b"ID3")
    shop.send_frame(echo=spoken["echo"], status="ok")
    with pytest.raises(NotFoundError):
        routes.fetch_speech(shop.host, token)


def test_silk_is_read_whole_or_cut_off():
    engines, said = SpeechEngines(LocalSettings()), command()
    pysilk.encode(io.BytesIO(said.pcm), silk := io.BytesIO(), said.rate, 24_000, 16_000)
    whole = silk.getvalue()
    assert engines.decode(whole, 60).seconds == pytest.approx(said.seconds, abs=0.1)
    assert 0.5 < engines.decode(whole[: len(whole) // 2], 60).seconds < said.seconds
    assert engines.decode(whole[:10] + b"\xff\x7f", 60).seconds == 0


@pytest.mark.optional
def test_amr_is_written_by_the_real_encoder():
    engines, said = SpeechEngines(LocalSettings()), command()
    written = prepared(engines.amr, said)
    assert written.startswith(b"#!AMR\n")
    assert engines.decode(written, 60).seconds == pytest.approx(said.seconds, abs=0.1)
