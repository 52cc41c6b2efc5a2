import pytest
from playwright.sync_api import expect

from tests.e2e.browsing import button, choose
from tests.support.client import Client
from tests.support.process import Server


@pytest.fixture
def server(tmp_path):
    """Of its own, since the shared one lists hundreds of people."""
    with Server(tmp_path) as server:
        yield server


def test_a_password_link_lets_a_person_back_in_and_says_that_it_was_used(server, open_page):
    admin = server.admin()
    person = admin.new_person("zh", display_name="阿梅")
    console = open_page(admin, "/admin/server#users")
    button(console, "Make a password link · 阿梅").click()
    button(console, "Create a link").click()
    link = console.get_by_text("/reset#code=").inner_text()

    page = open_page(server.url, link, phone=True, locale="zh-CN", timezone_id="Asia/Shanghai")
    expect(page.get_by_text(person.me["username"])).to_be_visible()
    page.get_by_label("新密码").fill("一个很长的新密码啊")
    button(page, "登录").click()
    expect(page.get_by_text("你的密码最近一次重设")).to_be_visible()
    page.get_by_role("link", name="查看是谁重设的").click()
    expect(page.get_by_text("密码经admin重设")).to_be_visible()


def test_an_owner_sees_what_passes_on_and_a_tablet_asks_before_signing_out(app, person, new_person, open_page):
    parent = person.post("/family/relatives", display_name="Nan")
    sister = new_person(household_id=person.household_id, role="owner", display_name="Bea")
    sister.post("/reminders", text="insulin", when="every day at 8", user_id=parent["id"])
    tablet = Client(
        app.url, Client(app.url).post("/auth/pair", **person.post("/family/pairings", user_id=parent["id"]))
    )
    tablet.post("/contacts", name="Bea", member_id=sister.id)

    page = open_page(person, "/settings#household", phone=True)
    expect(page.get_by_text("No password")).to_be_visible()
    expect(page.get_by_text(parent["username"])).to_have_count(0)
    button(page, "Remove from the household · Bea").click()
    expect(page.get_by_role("dialog")).to_contain_text("Reminders set for Nan")
    expect(page.get_by_role("dialog")).to_contain_text("Nan will need another contact")
    button(page, "Remove").click()
    expect(page.get_by_text("Bea", exact=True)).to_have_count(0)

    page = open_page(tablet, "/settings")
    choose(page, "Nan", "Sign out")
    expect(page.get_by_role("dialog")).to_contain_text("no password")
    button(page, "Cancel").click()
    assert tablet.get("/me")["display_name"] == "Nan"


def test_a_tablet_shows_the_conversation_in_which_its_owner_is_asked(app, person, open_page):
    parent = person.post("/family/relatives", display_name="Nan")
    code = person.post("/family/pairings", user_id=parent["id"])["code"]
    tablet = open_page(app.url, f"/pair#code={code}&size=large")
    button(tablet, "Start").click()
    expect(tablet.get_by_role("main").get_by_role("textbox")).to_be_visible()
    person.post(f"/family/members/{parent['id']}/requests", share=["readings"])
    tablet.goto("/")
    expect(tablet.get_by_role("article").filter(has_text="see your readings")).to_be_visible()
