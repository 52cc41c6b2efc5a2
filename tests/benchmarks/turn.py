"""A chat turn through `banyan serve`, with every feature on: alone, and among a hundred people.

The model waits 300 ms, then sends 60 pieces 15 ms apart. It and the clients share the machine with the server.
"""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil

from tests.support.client import eventually
from tests.support.model import ScriptedModel
from tests.support.process import Server

FIRST_S, CROWD, SECONDS = 0.3, 100, 15
TEXTS = ["早上去市场买了点菜", "有点困了", "我上次说的那本书叫什么？", "The plum tree has come into flower"]


def first_text_ms(chat, text):
    began = time.monotonic()
    reply = chat.read(chat.send(text), "delta")
    waited = time.monotonic() - began
    assert chat.read(reply).status == "complete"
    return (waited - FIRST_S) * 1000


def with_a_past(server):
    """Somebody whose other conversation is there to be recalled."""
    person = server.admin().new_person("zh")
    lines = [{"role": ("user", "assistant")[n % 2], "text": f"{TEXTS[n % 4]}，第{n}回"} for n in range(500)]
    person.post("/sessions/import", messages=lines)
    eventually(lambda: person.get("/memory/status")["pending"] == 0, 600)
    return person


def alone(label, server, person, rounds=20):
    chat = person.chat()
    for text in TEXTS:
        first_text_ms(chat, text)
    cpu = server.cpu_s()
    delays = [first_text_ms(chat, TEXTS[n % 4]) for n in range(rounds)]
    cpu_ms = (server.cpu_s() - cpu) / rounds * 1000
    print(f"| {label} | {statistics.median(delays):.0f} ms added before the first text, {cpu_ms:.0f} ms of CPU |")


def crowd(server):
    admin = server.admin()
    chats = [admin.new_person("zh").chat() for _ in range(CROWD)]
    cpu, began = server.cpu_s(), time.monotonic()

    def talk(place):
        time.sleep(place / CROWD)
        delays = []
        while time.monotonic() - began < SECONDS:
            delays.append(first_text_ms(chats[place], TEXTS[(place + len(delays)) % 4]))
        return delays

    with ThreadPoolExecutor(CROWD) as pool:
        delays = [delay for each in pool.map(talk, range(CROWD)) for delay in each]
    rate, cpu_ms = len(delays) / (time.monotonic() - began), (server.cpu_s() - cpu) / len(delays) * 1000
    p95 = statistics.quantiles(delays, n=20)[-1]
    print(f"| {CROWD} at once | {rate:.0f} turns a second, {p95:.0f} ms added at p95, {cpu_ms:.0f} ms of CPU each |")
    print(f"| The server's memory after that | {psutil.Process(server.process.pid).memory_info().rss >> 20} MB |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--built-in", action="store_true", help="embed on this computer, rather than at an endpoint")
    built_in = parser.parse_args().built_in
    with tempfile.TemporaryDirectory() as folder, closing(ScriptedModel()) as model:
        model.script(
            text="今天天气很好，适合出去走走。" * 9, chunk=2, delay=FIRST_S, gap=0.015, background={"facts": []}
        )
        embedding = (
            {"embedding_model": "local"} if built_in else {"embedding_model": "e", "embedding_api_url": model.url}
        )
        server = Server(Path(folder), model.url, **embedding)
        with server:
            pass
        began = time.monotonic()
        with server:
            print(f"| Starting, after the first time | {time.monotonic() - began:.1f} s |")
            alone("A turn of a new person", server, server.admin().new_person("zh"))
            alone("A turn that recalls from 500 messages", server, with_a_past(server))
            if not built_in:
                crowd(server)


if __name__ == "__main__":
    main()
