"""Somebody who follows a guide in Chromium, in one language, on a Banyan that has never been used."""

import io
import re

from PIL import Image
from playwright.sync_api import expect

from tests.e2e.browsing import say
from tests.support.client import PASSWORD, Client, eventually

PLACES = {
    "en": {"locale": "en-GB", "timezone_id": "Europe/London"},
    "zh": {"locale": "zh-CN", "timezone_id": "Asia/Shanghai"},
}
DESKTOP, PHONE = (1100, 700), (420, 700)
PATIENCE_MS = 20_000


class Reader:
    """Labels and lines are given in English, then in Chinese."""

    def __init__(self, browser, server, language, folder):
        self.browser, self.server, self.language, self.folder = browser, server, language, folder
        self.page = None

    def word(self, en, zh):
        return en if self.language == "en" else zh

    def open(self, address, size=DESKTOP, **options):
        """Another device. The steps that follow are done on it, until `page` is set back."""
        context = self.browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            device_scale_factor=1.5,
            reduced_motion="reduce",
            service_workers="block",
            **{"base_url": self.server.url} | PLACES[self.language] | options,
        )
        context.set_default_timeout(PATIENCE_MS)
        self.page = context.new_page()
        self.page.goto(address)
        return self.page

    def create_account(self, *purpose):
        self.open(eventually(lambda: re.search(r"/setup#code=\S+(?=\n)", self.server.log.read_text()))[0])
        self.fill("What should I call you?", "怎么称呼你？", self.word("Alex", "小明"))
        self.fill("Username", "用户名", "example")
        self.fill("Password", "密码", PASSWORD)
        self.press("Create an account", "创建账户")
        self.tick(*purpose)

    def choose_model(self, address):
        self.press("Continue", "继续")
        self.find("radio", "Another address", "其他地址").check()
        self.fill("API address", "接口地址", address)
        self.page.get_by_role("textbox", name=self.word("Model", "模型")).fill("primary")
        self.press("Test and use", "测试并使用")
        self.find("button", re.compile("Start chatting|Continue"), re.compile("开始聊天|继续")).click()

    def client(self):
        return Client.signed_in(self.server.url, "example")

    def find(self, role, en, zh):
        """In the dialog, if one is open."""
        dialog = self.page.get_by_role("dialog")
        return (dialog if dialog.count() else self.page).get_by_role(role, name=self.word(en, zh)).first

    def press(self, en, zh):
        self.page.get_by_role("button", name=self.word(en, zh), exact=True).last.click()

    def follow(self, en, zh):
        self.find("link", en, zh).click()

    def tick(self, en, zh):
        self.find("checkbox", en, zh).check()

    def unfold(self, en, zh):
        self.find("heading", en, zh).click()

    def fill(self, en, zh, text):
        self.page.get_by_label(self.word(en, zh)).first.fill(text)

    def see(self, en, zh):
        expect(self.page.get_by_text(self.word(en, zh)).locator("visible=true").first).to_be_visible(
            timeout=PATIENCE_MS
        )

    def save(self):
        self.page.get_by_role("dialog").locator("button[type=submit]").click()
        expect(self.page.get_by_role("dialog")).to_be_hidden(timeout=PATIENCE_MS)

    def say(self, en, zh, patience_ms=PATIENCE_MS):
        """Waits for the whole reply, and prints both."""
        line = self.word(en, zh)
        say(self.page, line)
        own = self.page.get_by_role("article", name=self.word("You", "你"), exact=True).filter(has_text=line).last
        reply = own.locator("xpath=following::article[1]")
        expect(reply).to_have_attribute("aria-busy", "false", timeout=patience_ms)
        print(f"  > {line}\n  {reply.inner_text()}", flush=True)

    def show_all(self):
        """Makes the window tall enough for the whole conversation."""
        for _ in range(2):  # The list measures a message only once it is drawn.
            hidden = self.page.locator("main div").evaluate_all(
                "all => Math.max(...all.map(each => each.scrollTop && each.scrollHeight - each.clientHeight))"
            )
            size = self.page.viewport_size
            self.page.set_viewport_size(size | {"height": size["height"] + int(hidden)})
            self.page.wait_for_timeout(300)

    def picture(self, name, of=None):
        self.page.mouse.move(0, 0)
        expect(self.page.locator("main .animate-spin")).to_have_count(0, timeout=PATIENCE_MS)
        self.page.wait_for_timeout(500)  # Nothing marks the end of a smooth scroll.
        shot = (of or self.page).screenshot(animations="disabled")
        Image.open(io.BytesIO(shot)).save(self.folder / f"{name}.{self.language}.webp", quality=70, method=6)
