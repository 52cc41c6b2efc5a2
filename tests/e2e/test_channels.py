from playwright.sync_api import expect

from tests.channels.peers import WeComDevice


def test_a_shop_connects_a_device_takes_a_chat_over_and_keeps_a_note(person, open_page):
    page = open_page(person, "/channels")
    page.get_by_role("button", name="Add a channel").click()
    page.get_by_label("Name", exact=True).fill("Front desk")
    page.get_by_label("Its name there").fill("Fern")
    page.get_by_role("button", name="Save").click()
    device = WeComDevice(page.locator("code").inner_text())
    device.show("A visitor", ("A visitor", "Let me talk to a person"), room_type=2)
    assert "staff" in device.command()["receivedContent"]

    page.goto("/inbox?tab=waiting")
    page.get_by_role("link", name="A visitor").click()
    expect(page.get_by_role("log")).to_contain_text("Let me talk to a person")
    page.get_by_label("Your reply").fill("Here I am.")
    page.get_by_role("button", name="Send").click()
    assert device.command()["receivedContent"] == "Here I am."
    page.get_by_role("button", name="Hand back").click()
    expect(page.get_by_role("button", name="Take over")).to_be_visible()

    page.goto("/customers")
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("Add something to remember").fill("Prefers the morning")
    page.get_by_role("button", name="Add").click()
    expect(page.get_by_text("Written by staff")).to_be_visible()
    device.socket.close()
