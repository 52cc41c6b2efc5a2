"""The pictures that show a model's replies. Each is whatever the model answers, so look at them after a run."""

from playwright.sync_api import expect

from tests.e2e.browsing import signed_in
from tests.manual import examples
from tests.manual.reader import PHONE
from tests.support.client import PASSWORD, Client, eventually

MODEL = "smollm3"
"""The README and the guides name it under each of these pictures."""
CHAT, REPLY_MS = (700, 360), 200_000


def replies(reader):
    place = reader.word(("en-GB", "Europe/London"), ("zh-CN", "Asia/Shanghai"))
    person = reader.server.admin()
    person.patch("/me", display_name=reader.word("Alex", "小明"), locale=place[0], timezone=place[1])
    person = Client.signed_in(person.url, "admin", PASSWORD)
    eventually(lambda: (person.get("/models/status").get("local") or {"status": "ready"})["status"] == "ready", 1800, 1)
    for scene in (_first_conversation, _story, _customer):
        scene(reader, person)


def _first_conversation(reader, person):
    reader.open("/chat", size=CHAT, **signed_in(person))
    reader.say(
        "I adopted a cat today! She is called Miso, and she is hiding under the sofa.",
        "我今天领养了一只猫，叫年糕，它一直躲在沙发底下。",
        REPLY_MS,
    )
    reader.say("Should I try to get her out?", "我要不要把它抱出来？", REPLY_MS)
    reader.say("Remind me at 7 tomorrow evening to buy cat food", "明天晚上七点提醒我买猫粮")
    reader.show_all()
    reader.picture("chat")


def _story(reader, person):
    keeper = person.upload("/personas/import", "keeper.json", examples.keeper(reader.language)).json()
    session = person.post("/sessions", persona_id=keeper["id"])
    reader.open(f"/chat/{session['id']}", size=CHAT, **signed_in(person))
    reader.say("My boat sank on the rocks. May I come in?", "我的船撞上礁石沉了，能让我进去吗？", REPLY_MS)
    reader.show_all()
    reader.picture("role-play-story")


def _customer(reader, person):
    name, site = reader.word("Barley", "小麦"), reader.server.data_dir.with_name("site")
    barley = next(each["id"] for each in person.items("/personas") if each["name"] == name)
    base = person.post("/knowledge/bases", name="Shop", persona_ids=[barley])
    title, text = examples.POLICIES[reader.language]
    note = person.post("/knowledge/notes", title=title, text=text, base_id=base["id"])
    eventually(lambda: person.get(f"/knowledge/documents/{note['id']}")["status"] == "ready", 60, 0.5)
    with examples.shop_site(site) as address:
        channel = person.post("/channels", kind="web", name="Site", bot_name=name, persona_id=barley, origins=[address])
        examples.write_shop_page(site, reader.language, channel["embed"])
        page = reader.open(address, size=(PHONE[0], 440))
        reader.press("Chat with us", "在线咨询")
        reader.fill("Your message", "你的消息", reader.word("Can I return tea that I bought?", "买的茶叶可以退吗？"))
        reader.press("Send", "发送")
        writing = page.locator(".partial")
        expect(writing).to_be_visible(timeout=REPLY_MS)
        expect(writing).to_be_hidden(timeout=REPLY_MS)
        print(" ", page.get_by_role("log").inner_text(), flush=True)
        reader.picture("shop-site")
