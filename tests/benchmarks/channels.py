"""Fifty groups at a hundred lines a second, over a OneBot socket; and the gate alone."""

import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from banyan.features.channels.gate import Manners, Setting, decide
from banyan.features.channels.happenings import Line
from tests.channels.peers import Socket
from tests.support.client import eventually
from tests.support.model import ScriptedModel
from tests.support.process import Server

GROUPS, RATE, SECONDS = 50, 100, 20
TALK = [
    "今天路上有点堵",
    "The ferry was late again this morning",
    "哈哈哈",
    "午饭吃的面，味道还行",
    "See you all at the market",
]


def gate() -> None:
    setting, manners, times = Setting("natural", True, ["小蕨", "Fern"], "1", False), Manners(), []
    for n in range(20_000):
        line = Line(account=str(n % 7), text=TALK[n % len(TALK)] * (1 + n % 9))
        began = time.perf_counter()
        decide(line, setting, manners, n)
        times.append(time.perf_counter() - began)
    median, p99 = statistics.median(times), statistics.quantiles(times, n=100)[-1]
    print(f"gate: median {median * 1e3:.3f} ms, p99 {p99 * 1e3:.3f} ms")


def flood(server: Server, model: ScriptedModel) -> None:
    owner = server.admin()
    qq = Socket(owner.post("/channels", kind="onebot", name="QQ", bot_name="Fern")["url"])
    cpu, began = server.cpu_s(), time.monotonic()
    for n in range(RATE * SECONDS):
        time.sleep(max(0, began + n / RATE - time.monotonic()))
        where = {"group_id": 100 + n % GROUPS, "user_id": 2 + n % 333, "self_id": 1}
        qq.send(post_type="message", message_type="group", message_id=n, message=TALK[n % len(TALK)], **where)
    qq.send(post_type="message", message_type="private", message_id=-1, message="/help", user_id=2, self_id=1)
    qq.expect(lambda frame: frame["action"] == "send_private_msg")
    behind = time.monotonic() - began - SECONDS
    cpu = server.cpu_s() - cpu
    groups = [room for room in eventually(lambda: owner.items("/rooms", limit=500)) if room["type"] == "group"]
    kept = sum(len(owner.items(f"/rooms/{room['id']}/lines", limit=500)) for room in groups)
    print(f"{kept} of {RATE * SECONDS} lines kept in {len(groups)} groups, {behind:.2f} s behind at the end")
    print(f"{cpu / kept * 1e3:.1f} ms of CPU a line, database included; {len(model.requests)} model calls")
    qq.socket.close()


if __name__ == "__main__":
    gate()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(ScriptedModel()) as scripted,
        Server(Path(folder), scripted.url) as running,
    ):
        flood(running, scripted)
