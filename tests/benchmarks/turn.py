"""A chat turn through `banyan serve`, with every feature on: alone, and among a hundred people.

The model waits 300 ms, then sends 60 pieces 15 ms apart. It and the clients share the machine with the server.
"""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from tests.benchmarks.figures import Figure, ms, p95, timed
from tests.benchmarks.household import converse, serving, settle
from tests.benchmarks.prose import CHINESE, ENGLISH, prose

FIRST_S, ROUNDS, CROWD, CROWD_S = 0.3, 16, 100, 15


@contextmanager
def slow_model_server(**settings):
    with serving(**settings) as (server, model):
        reply = "今天天气很好，适合出去走走。" * 9
        model.script(text=reply, chunk=2, delay=FIRST_S, gap=0.015, background={"facts": [], "summary": "Talk."})
        yield server


def added_s(chat, number):
    """How much later than the model's first text the person's arrives."""
    began = time.perf_counter()
    reply = chat.read(chat.send(prose((CHINESE, ENGLISH)[number % 2], 8)), "delta")
    waited = time.perf_counter() - began
    assert chat.read(reply).status == "complete"
    return waited - FIRST_S


def alone(server, past):
    """For somebody with `past` messages in other conversations."""
    person = server.admin().new_person("zh")
    for days_ago in range(past // 100):
        converse(person, 100, days_ago + 1)
    settle(person)
    turn = partial(added_s, person.chat())
    for number in range(3):
        turn(number)
    cpu_s = server.cpu_s()
    delay = statistics.median(map(turn, range(ROUNDS)))
    return f"{ms(delay)}, {ms((server.cpu_s() - cpu_s) / ROUNDS)}"


def crowd(server):
    admin = server.admin()
    chats = [admin.new_person("zh").chat() for _ in range(CROWD)]
    cpu_s, began = server.cpu_s(), time.perf_counter()

    def talk(place):
        time.sleep(place / CROWD)
        delays = []
        while time.perf_counter() - began < CROWD_S:
            delays.append(added_s(chats[place], len(delays)))
        return delays

    with ThreadPoolExecutor(CROWD) as pool:
        delays = [delay for each in pool.map(talk, range(CROWD)) for delay in each]
    rate = len(delays) / (time.perf_counter() - began)
    return f"{rate:.0f}, {ms(p95(delays))}, {ms((server.cpu_s() - cpu_s) / len(delays))}, {server.memory_mb()} MB"


def figures():
    with slow_model_server() as server:
        server.stop()
        yield Figure("Starting, after the first time", f"{timed(server.start):.1f} s")
        yield Figure("A new person's turn: time added before the first text, and CPU", alone(server, 0))
        yield Figure("The same, recalling from 1,000 and 10,000 messages", alone(server, 1000), alone(server, 10_000))
        yield Figure("100 people at once: turns a second, p95 of the time added, CPU a turn, memory", crowd(server))
    with slow_model_server(embedding_model="local", embedding_api_url=None) as server:
        yield Figure("Recalling from 1,000 messages with the built-in embedder: time added, CPU", alone(server, 1000))
