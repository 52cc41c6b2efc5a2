"""From sending a device command to its confirmation, through `banyan serve`; and what understanding costs."""

import os
import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import psutil

from banyan.features.home.drivers.simulated import default_devices
from banyan.features.home.models import Device
from banyan.features.home.understanding.interpret import understand
from banyan.features.home.understanding.layout import Layout
from banyan.features.home.understanding.meaning import Situation
from tests.support.process import Server

COMMANDS = ["打开卧室灯", "把卧室灯调到百分之三十", "关掉卧室灯", "客厅空调调到二十四度", "把客厅的空调关了"]
SMALL_TALK = ["今天上班好累，开了一天的会", "I was thinking about my sister and how close we used to be"]
WARM_UP, ROUNDS = 20, 300


def home_of(size):
    devices = default_devices("zh")
    lamp = {"type": "light", "state": {"power": False, "brightness": 50}}
    extra = range(size - len(devices))
    return devices + [Device(id=f"lamp-{n}", name=f"{n}号射灯", area=f"{n // 10}号展厅", **lamp) for n in extra]


def cpu_ms(server):
    """The server's and its database's."""
    process = psutil.Process(server.process.pid)
    return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children(recursive=True))) * 1000


def round_trips(server, size):
    """The times, and the CPU time of one."""
    person = server.admin().new_person("zh")
    person.put("/devices", items=[device.model_dump() for device in home_of(size)])
    chat, times = person.chat(), []
    for text in islice(cycle(COMMANDS), WARM_UP):
        chat.say(text)
    before = cpu_ms(server)
    for text in islice(cycle(COMMANDS), ROUNDS):
        started = time.perf_counter()
        reply = chat.say(text)
        times.append((time.perf_counter() - started) * 1000)
        assert "已" in reply.text, reply.text
        chat.unread.clear()
    chat.close()
    return times, (cpu_ms(server) - before) / ROUNDS


def understanding_ms(size, sentences):
    situation = Situation(Layout(home_of(size)), list)
    started = time.process_time()
    for text in islice(cycle(sentences), ROUNDS):
        understand(text, situation)
    return (time.process_time() - started) * 1000 / ROUNDS


def main():
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    print("devices  median ms  p95 ms  CPU ms  | CPU ms to read a command  to turn small talk away")
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        for size in (8, 500, 5000):
            times, cpu = round_trips(server, size)
            print(
                f"{size:7}  {statistics.median(times):9.1f}  {statistics.quantiles(times, n=20)[-1]:6.1f}  {cpu:6.1f}"
                f"  | {understanding_ms(size, COMMANDS):24.2f}  {understanding_ms(size, SMALL_TALK):23.3f}"
            )


if __name__ == "__main__":
    main()
