"""The steps of docs/guides/. The model here is scripted, so no picture shows a reply of its."""

import re
from contextlib import closing

from playwright.sync_api import expect

from tests.e2e.browsing import choose_file
from tests.home.fake_assistant import TOKEN, FakeAssistant
from tests.manual import examples
from tests.manual.reader import DESKTOP, PHONE


def company(reader, model):
    reader.create_account("Company", "陪伴")
    reader.picture("purposes")
    reader.choose_model(model.url)
    reader.say("Remember that my cat is called Miso", "记住我的猫叫年糕")
    reader.say("Remember that I am allergic to peanuts", "记住我对花生过敏")
    reader.say("Remind me at 7 tomorrow evening to buy cat food", "明天晚上七点提醒我买猫粮")
    reader.press("Manage", "管理")
    reader.follow("Memory", "记忆")
    reader.see("Miso", "年糕")
    reader.picture("company-memory")
    reader.follow("Notifications", "通知")
    reader.see("Use this browser", "在此浏览器接收")
    reader.follow("Inner life", "心事")
    reader.see("Let companions speak first", "允许伙伴主动开口")
    reader.follow("Characters", "角色")
    reader.press("New character", "新建角色")


def role_play(reader, model):
    reader.create_account("Company", "陪伴")
    reader.choose_model(model.url)
    reader.press("Manage", "管理")
    reader.follow("Characters", "角色")
    reader.unfold("Move in from SillyTavern", "从 SillyTavern 搬家")
    moving = reader.page.locator("#sillytavern")
    choose_file(moving, "default-user.zip", examples.tavern_folder(reader.language))
    reader.see("Left out", "没有导入的内容")
    moving.scroll_into_view_if_needed()
    reader.picture("role-play-import")
    reader.press("Play", "开始故事")
    reader.press("Next answer", "下一个回答")
    reader.say("I step inside.", "我走了进去。")
    reader.press("Answer again", "重新回答")
    reader.see("2 / 2", "2 / 2")
    reader.press("Story", "故事")
    reader.fill("Author’s note", "作者注释", reader.word("The storm is getting worse.", "风暴越来越大。"))
    reader.picture("role-play-settings", of=reader.page.get_by_role("dialog"))
    reader.save()


def home(reader, model):
    reader.create_account("A home", "智能家居")
    reader.choose_model(model.url)
    reader.follow("Start · Connect your home", "开始 · 连接你的家")
    reader.press("Try the demo home", "试用演示家居")
    reader.see("This is the demo home", "这是演示家居")
    reader.picture("home-rooms")
    reader.page.goto("/chat")
    reader.say("Set the bedroom light to 30%", "卧室灯调到百分之三十")
    reader.say("Is the front door locked?", "门锁好了没")
    reader.picture("home-chat")
    reader.say("Every day at 11 pm, turn off the bedroom light", "每天晚上11点关卧室灯")
    reader.press("Confirm", "确认")
    reader.page.goto("/automations")
    reader.see("11:00", "11:00")
    reader.picture("home-automation")

    with closing(FakeAssistant()) as assistant:
        reader.follow("Home", "家居")
        reader.unfold("Connection to Home Assistant", "与 Home Assistant 的连接")
        reader.fill("Home Assistant's address", "Home Assistant 的地址", assistant.url)
        reader.fill("Long-lived access token", "长期访问令牌", TOKEN)
        reader.press("Connect", "连接")
        reader.press("Go on anyway", "仍然继续")
        reader.see("Sofa Lamp", "Sofa Lamp")
        reader.unfold("Voice satellites", "语音音箱")
        reader.see("Accept connections from", "接受连接的地址")
        reader.page.goto("/chat")
        reader.say("Turn on the sofa lamp", "打开 Sofa Lamp")
        assert assistant.states["light.sofa"]["s"] == "on"


def family(reader, model):
    reader.create_account("A parent", "照顾父母")
    reader.choose_model(model.url)
    own = reader.page
    reader.follow("Start · Add your parent", "开始 · 添加家人")
    reader.press("Add a relative", "添加家人")
    reader.fill("What should Banyan call them?", "伴言该怎么称呼对方？", reader.word("Mum", "妈妈"))
    own.get_by_role("dialog").locator("button[type=submit]").click()
    tablet = reader.open(own.get_by_text(re.compile("/pair#")).inner_text(), size=(700, 600))
    # Reading aloud would download the voices.
    tablet.evaluate("localStorage['banyan.voice'] = JSON.stringify({state: {readAloud: false}, version: 0})")
    tablet.reload()
    reader.press("Start", "开始使用")

    reader.page = own
    own.keyboard.press("Escape")
    reader.follow("Their day", "看看今天")
    reader.press("Set up for them", "替对方设置")
    reader.fill("Medicine and amount", "药名和用量", reader.word("Blood pressure pill, one", "降压药一片"))
    reader.fill("Every day at 8 am", "每天早上八点", reader.word("every day at 8 pm", "每天晚上八点"))
    reader.tick("Readings and symptoms", "读数和症状")
    own.set_viewport_size({"width": DESKTOP[0], "height": 900})
    reader.picture("family-set-up", of=own.get_by_role("dialog"))
    reader.save()

    reader.page = tablet
    expect(tablet).to_have_url(re.compile("/chat/."))
    reader.say("yes", "可以")
    tablet.goto("/")
    reader.see("May Alex know", "可以让小明知道")
    reader.show_all()
    reader.picture("family-tablet")
    for _ in range(2):
        reader.say("yes", "可以")
    reader.say("My blood pressure is 135 over 85", "血压135/85")

    reader.page = own
    own.reload()
    reader.see("135/85", "135/85")
    reader.picture("family-day")
    own.goto("/chat")
    reader.say("How is Mum?", "妈妈今天怎么样")
    reader.say("Tell Mum I will call on Sunday", "告诉妈妈我周日回家")


def shop(reader, model):
    reader.create_account("A business", "做生意")
    reader.choose_model(model.url)
    own, site = reader.page, reader.server.data_dir.with_name("site")
    reader.follow("Start · Add your documents", "开始 · 上传资料")
    name, text = examples.POLICIES[reader.language]
    choose_file(own.locator("#documents"), name, text.encode())
    reader.see("Ready", "可用")
    reader.press("Base settings", "知识库设置")
    reader.tick("Barley", "小麦")
    reader.save()
    reader.picture("shop-documents")

    name, text = examples.ORDERS[reader.language]
    choose_file(own.locator("#tables"), name, text.encode())
    reader.press("Import", "导入")
    reader.see("A1001", "A1001")
    reader.press("Access", "授权")
    barley = own.get_by_role("group", name=reader.word("Barley", "小麦"))
    barley.get_by_role("radio", name=reader.word("Read", "只读"), exact=True).check()
    reader.tick("Order", "订单号")
    reader.tick("Phone", "手机号")
    reader.save()

    with examples.shop_site(site) as address:
        reader.follow("Channels", "渠道")
        reader.press("Add a channel", "添加渠道")
        reader.find("combobox", "Platform", "平台").select_option("web")
        reader.fill("Name", "名称", examples.SHOP[reader.language])
        reader.fill("Its name there", "它在那里的名字", reader.word("Barley", "小麦"))
        reader.find("combobox", "Character", "角色").select_option(label=reader.word("Barley", "小麦"))
        reader.fill("Sites that may show it", "允许显示的网站", address)
        reader.save()
        reader.press("Ask as a customer", "以顾客身份提问")
        reader.fill("What the customer says", "顾客说", reader.word("Can tea be returned?", "茶叶可以退货吗？"))
        reader.press("Ask", "提问")
        reader.see("From Shop policies", "出自 店铺须知")
        own.keyboard.press("Escape")
        examples.write_shop_page(site, reader.language, own.get_by_text("<script").inner_text())

        visitor = reader.open(address, size=PHONE)
        reader.press("Chat with us", "在线咨询")
        reader.fill("Your message", "你的消息", reader.word("Can I speak to someone?", "转人工"))
        reader.press("Send", "发送")
        reader.page = own
        reader.follow("Inbox", "收件箱")
        own.get_by_role("listitem").filter(has_text=reader.word("Needs a person", "需要人工")).get_by_role(
            "link"
        ).click()
        answer = "Hello, this is Alex. How can I help?", "你好，我是小明，请讲。"
        reader.fill("Your reply", "你的回复", reader.word(*answer))
        reader.press("Send", "发送")
        reader.see(*answer)
        own.reload()  # A toast covers the title.
        reader.see("Hand back", "交还")
        reader.picture("shop-inbox")
        reader.page = visitor
        reader.see(*answer)


GUIDES = {"company": company, "role-play": role_play, "home": home, "family": family, "shop": shop}
