"""A line on WeChat, its Customer Service, Feishu and the WeCom robot, until the platform is handed the reply.

Each platform is the tests' stand-in on loopback, and the model has no delay.
"""

import time
from contextlib import ExitStack

from banyan.features.channels.platforms import feishu, wechat, wechat_kf, wecom_bot
from banyan.features.safety.notices import IS_AN_AI
from banyan.kernel.ids import new_id
from tests.benchmarks.errands import measure
from tests.benchmarks.figures import Figure
from tests.benchmarks.household import SCALES, lived_in
from tests.channels import test_feishu
from tests.channels.peers import HttpPlatform
from tests.channels.tencent import WECOM_CREDENTIALS, CustomerService, Robot, WeChat
from tests.support.client import Client, eventually

QUESTION = "When do you open on Sunday?"


class Desk:
    def __init__(self, home, stack):
        self.owner, self._stack, self._hosts = home.admin, stack, []
        self.caller = Client(home.server.url).http

    def open(self, kind, peer, credentials):
        self._stack.callback(peer.server.shutdown)
        self._hosts.append(peer.host)
        self.owner.put("/admin/allowed-hosts", hosts=self._hosts)
        options = {"name": kind, "bot_name": "Fern", "merge_window_s": 0, "sleeps_until": 0}
        channel = self.owner.post("/channels", kind=kind, credentials=credentials, **options)
        self._stack.callback(self.owner.delete, f"/channels/{channel['id']}")
        return channel

    def open_over_http(self, kind, stand_in, credentials):
        peer = HttpPlatform(stand_in.answer)
        return self.open(kind, peer, credentials | {"api_url": peer.url})


def until_answered(platform, write, shown):
    """`shown()` gives all that the platform has been handed. No line comes so soon that its reply must be held back."""

    def replies():
        return sum(IS_AN_AI.en not in str(each) for each in shown())

    def errand():
        time.sleep(platform.gap_s)
        before, began = replies(), time.perf_counter()
        write()
        eventually(lambda: replies() > before, pause_s=0.002)
        return time.perf_counter() - began

    return errand


def on_wechat(desk):
    phone = WeChat()
    phone.wait_s, phone.scans = 1, ["confirmed"]
    channel = desk.open_over_http("wechat", phone, {})
    code = desk.owner.post("/pairings/links", channel_id=channel["id"], user_id=desk.owner.id)["code"]
    desk.owner.post("/pairings/steps", code=code, attempt=desk.owner.post("/pairings/steps", code=code)["attempt"])
    return until_answered(wechat.PLATFORM, lambda: phone.write(QUESTION), lambda: phone.shown)


def on_customer_service(desk):
    service = CustomerService()
    channel = desk.open_over_http("wechat_kf", service, WECOM_CREDENTIALS)

    def write():
        service.write("ada", QUESTION)
        query, body = service.callback()
        desk.caller.post(channel["url"], params=query, content=body).raise_for_status()

    return until_answered(wechat_kf.PLATFORM, write, lambda: service.shown["ada"])


def on_feishu(desk):
    service = test_feishu.Feishu()
    channel = desk.open_over_http("feishu", service, test_feishu.CREDENTIALS)

    def write():
        body, headers = test_feishu.message(new_id(), {"text": QUESTION})
        desk.caller.post(channel["url"], headers=headers, content=body).raise_for_status()

    return until_answered(feishu.PLATFORM, write, lambda: service.shown)


def on_the_robot(desk):
    robot = Robot()
    desk.open("wecom_bot", robot, robot.credentials)
    # The first subscription only tries the secret.
    eventually(lambda: robot.subscriptions == 2)
    return until_answered(
        wecom_bot.PLATFORM, lambda: robot.write("ada", text={"content": QUESTION}), lambda: robot.shown
    )


PLATFORMS = {
    "Personal WeChat, as the paired person": on_wechat,
    "WeChat Customer Service": on_customer_service,
    "Feishu": on_feishu,
    "The WeCom robot": on_the_robot,
}


def column(scale):
    with lived_in(scale) as home, ExitStack() as stack:
        desk = Desk(home, stack)
        return [measure(home, connect(desk), rounds=5) for connect in PLATFORMS.values()]


def figures():
    names = (f"{name}, from a line to its reply: median time, and CPU" for name in PLATFORMS)
    yield from map(Figure, names, *map(column, SCALES))
