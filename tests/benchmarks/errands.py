"""Everyday requests in a lived-in household, each from its sending to the end of its answer. The model has no delay."""

import statistics
import time
from contextlib import closing
from itertools import count

from banyan.kernel.ids import new_id
from tests.benchmarks.figures import Figure, ms, timed
from tests.benchmarks.household import SCALES, lived_in
from tests.customers.test_site import exchange, visit
from tests.support.client import Client

ROUNDS = 9
_FOR_WHAT_FOLLOWS_S = 0.1


def chatting(home, text, answer, asks_model=False, before=None):
    chat, numbers = home.admin.chat(), count(120)

    def errand():
        if before:
            before(chat)
        home.model.requests.clear()
        began = time.perf_counter()
        reply = chat.say(text.format(next(numbers)))
        seconds = time.perf_counter() - began
        assert (answer in reply.text, bool(home.model.replies)) == (True, asks_model), reply.text
        return seconds

    return errand


def ring_a_dose(chat):
    chat.say("Remind me in 1 second to take my heart pills")
    chat.expect("notification")


def visiting(home):
    (channel,) = home.admin.items("/channels")

    def errand():
        with visit(channel, secret=new_id()) as socket:
            return timed(exchange, socket, '"side":"shop"', type="say", id=new_id(), text="When do you open?")

    return errand


def answering_as_staff(home):
    (channel,) = home.admin.items("/channels")

    def errand():
        with visit(channel, secret=new_id()) as socket:
            exchange(socket, '"side":"shop"', type="say", id=new_id(), text="Is anyone there?")
            began = time.perf_counter()
            room = home.admin.items("/rooms")[0]
            home.admin.get(f"/rooms/{room['id']}/lines")
            home.admin.post(f"/rooms/{room['id']}/lines", text="Here I am")
            while "Here I am" not in socket.recv(20):
                pass
            return time.perf_counter() - began

    return errand


def at_a_satellite(home):
    token = home.admin.post("/me/api-tokens", name="Home", scopes=["home"])["token"]
    satellite, numbers = Client(home.server.url), count(10)
    satellite.http.headers["authorization"] = f"Bearer {token}"

    def errand():
        said = {"role": "user", "content": f"Set the bedroom light to {next(numbers)}%"}
        home.model.requests.clear()
        seconds = timed(satellite.post, "/chat/completions", messages=[said], satellite={"area": "Bedroom"})
        assert not home.model.replies
        return seconds

    return errand


def errands(home):
    yield "A plain message, to compare", chatting(home, "I baked {} rolls", "Mm-hm", asks_model=True)
    yield "Adding to a list, among 100 and 1,000 items", chatting(home, "Add {} eggs to the shopping list", "eggs")
    yield "“What's on Monday?”, among 500 and 5,000 events", chatting(home, "What's on Monday?", "Monday")
    yield "Logging a reading, after 90 and 900 days", chatting(home, "My blood pressure is {} over 80", "80")
    yield "“How is Mum?”", chatting(home, "How is Mum?", "blood pressure")
    yield "A question about a person, among 20 and 200", chatting(home, "What could I give Ada?", "", asks_model=True)
    yield "A question about last month", chatting(home, "What did we talk about last month?", "", asks_model=True)
    yield "A new visitor's question, among 50 and 500 rooms", visiting(home)
    yield "Staff open the inbox and a room, and answer (the CPU includes the question)", answering_as_staff(home)
    yield "A satellite's command, among 50 and 500 devices", at_a_satellite(home)
    yield "Confirming a dose (the CPU includes setting and ringing it)", chatting(home, "Taken", "", before=ring_a_dose)


def measure(home, errand, rounds=ROUNDS):
    errand()
    time.sleep(_FOR_WHAT_FOLLOWS_S)
    cpu_s, times = home.server.cpu_s(), []
    for _ in range(rounds):
        times.append(errand())
        time.sleep(_FOR_WHAT_FOLLOWS_S)
    return f"{ms(statistics.median(times))}, {ms((home.server.cpu_s() - cpu_s) / rounds)}"


def column(scale):
    with lived_in(scale) as home, closing(home.admin):
        return {what: measure(home, errand) for what, errand in errands(home)}


def figures():
    usual, tenfold = map(column, SCALES)
    for what in usual:
        yield Figure(f"{what}: median time, and CPU", usual[what], tenfold[what])
