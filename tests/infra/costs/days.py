"""Each kind of user. A function sets one up, and returns what makes a day: minutes after midnight, and actions."""

from functools import partial

from tests.benchmarks.model_use import MESSAGES
from tests.infra.costs.clients import SITE, Bridge, Browser, Visitor

HOUR = 60
LAMP = {"id": "light.bedroom", "name": "Bedroom light", "type": "light", "area": "Bedroom", "state": {"power": False}}
THERMOMETER = {"id": "sensor.hall", "name": "Hall temperature", "type": "sensor", "state": {"value": 20}}
QUESTIONS = ("When do you open on Sunday?", "Do you send tea abroad?", "Thanks, that is all")


def idle(cloud, tokens):
    return list


def company(cloud, tokens):
    person = Browser(cloud, tokens)

    def day():
        for sitting, hour in enumerate((8, 13, 21)):
            yield from person.stays(hour * HOUR, hour * HOUR + 15)
            yield from person.says(hour * HOUR, 1, MESSAGES[sitting * 10 :][:10])

    return day


def story(cloud, tokens):
    player = Browser(cloud, tokens, mode="story")
    lines = [f"*I open door {number} and look inside.* Is anyone here?" for number in range(80)]
    return lambda: [*player.stays(20 * HOUR, 22 * HOUR), *player.says(20 * HOUR, 1.5, lines)]


def home(cloud, tokens, sensors=False):
    owner = Browser(cloud, tokens)
    bridge = Bridge(cloud, owner.api("POST", "/home/bridge")["token"])
    bridge.report(LAMP, THERMOMETER, whole=True)
    for hour, power in ((7, True), (19, True), (23, False)):
        step = {"kind": "device", "device": LAMP["id"], "field": "power", "value": power}
        trigger = {"type": "cron", "expression": f"30 {hour} * * *"}
        owner.api("POST", "/automations", name=f"At {hour}", trigger=trigger, steps=[step])

    def day():
        yield from bridge.stays(0, 24 * HOUR)
        for hour in (7, 8, 12, 18, 22):
            yield from owner.stays(hour * HOUR, hour * HOUR + 3)
            yield from owner.says(hour * HOUR, 1, ["Turn on the bedroom light", "Turn off the bedroom light"])
        for number in range(40):
            yield 7 * HOUR + 24 * number, partial(bridge.report, LAMP | {"state": {"power": number % 2 == 0}})
        for minute in range(24 * HOUR if sensors else 0):
            yield minute, partial(bridge.report, THERMOMETER | {"state": {"value": 20 + minute % 5}})

    return day


def family(cloud, tokens):
    daughter = Browser(cloud, tokens)
    user_id = daughter.api("POST", "/family/relatives", display_name="Mum")["id"]
    code = daughter.api("POST", "/family/pairings", user_id=user_id)["code"]
    mother = Browser(cloud, daughter.api("POST", "/auth/pair", code=code))
    medicines = [{"name": f"Pill {hour}", "when": f"every day at {hour:02}:30"} for hour in (8, 13, 20)]
    wanted = {"medicines": medicines, "check_in_at": "10:30", "share": ["doses", "readings", "check_in"]}
    daughter.api("POST", f"/family/members/{user_id}/requests", **wanted)
    while asked := mother.api("GET", "/family/requests")["items"]:
        mother.api("PUT", f"/family/requests/{asked[0]['id']}", agreed=True)

    def day():
        yield from mother.stays(0, 24 * HOUR)
        yield from mother.says(8 * HOUR + 33, 1, ["Taken", "My blood pressure is 138 over 85"])
        yield from mother.says(10 * HOUR + 35, 1, MESSAGES[:6])
        yield from mother.says(13 * HOUR + 33, 1, ["Taken"])
        yield from mother.says(20 * HOUR + 33, 1, ["Not yet"])
        yield from mother.says(20 * HOUR + 45, 1, ["Taken"])
        yield from daughter.stays(19 * HOUR, 19 * HOUR + 5)
        yield from daughter.says(19 * HOUR, 1, ["How is Mum?"])

    return day


def shop(cloud, tokens):
    owner = Browser(cloud, tokens)
    channel = owner.api("POST", "/channels", kind="web", name="Site", bot_name="Fern", origins=[SITE])

    def look_at_inbox():
        owner.renew()
        owner.api("GET", "/rooms")

    def day():
        yield from owner.stays(9 * HOUR, 18 * HOUR)
        for arrives in range(9 * HOUR, 21 * HOUR, 36):
            yield from Visitor(cloud, channel).asks(arrives, QUESTIONS)
            if arrives < 18 * HOUR:
                yield from ((arrives + number, look_at_inbox) for number in range(len(QUESTIONS)))

    return day


DAYS = {
    "Idle": idle,
    "Company": company,
    "Stories": story,
    "Home": home,
    "Home with sensors": partial(home, sensors=True),
    "Family": family,
    "Shop": shop,
}
