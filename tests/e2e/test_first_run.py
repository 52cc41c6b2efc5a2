"""What a newcomer does, with nothing scripted: the printed link, the model on this computer, a first message."""

import re
import tempfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.browsing import say
from tests.support.client import PASSWORD, Client, eventually
from tests.support.local_model import cache_with_a_tiny_stand_in
from tests.support.process import Server

DOWNLOAD_MS = 1_700_000


@pytest.fixture
def cache():
    """As root, PostgreSQL runs as another user, who could not reach its programs through pytest's folder."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield cache_with_a_tiny_stand_in(Path(name))


@pytest.mark.timeout(1800)
def test_a_fresh_server_is_set_up_and_a_real_model_answers(open_page, model, cache, tmp_path):
    # The scripted model serves no files, so the stand-in runs, and it has the tiny model's weights.
    offline = {"cache_dir": cache, "hub_mirror": model.url}
    with Server(tmp_path, admin_username=None, admin_password=None, rate_limits=None, **offline) as server:
        link = eventually(lambda: re.search(r"/setup#code=\S+(?=\n)", server.log.read_text()))
        page = open_page(server.url, link[0], locale="en-US")
        page.get_by_label("Username").fill("mei")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Create an account").click()

        page.get_by_role("checkbox", name="Company").check()
        page.get_by_role("button", name="Continue").click()

        expect(page.get_by_role("radio", name="On this computer")).to_be_checked()
        page.get_by_role("button", name="Test and use").click()
        outcome = page.get_by_text(re.compile("It answered in|The test failed|could not start"))
        expect(outcome).to_be_visible(timeout=DOWNLOAD_MS)
        assert "It answered in" in outcome.inner_text(), page.locator("body").inner_text()
        owner = Client.signed_in(server.url, "mei")
        assert owner.get("/household")["purposes"] == ["company"]
        expect(page.get_by_text("is standing in")).to_be_visible()

        page.get_by_role("button", name="Start chatting").click()
        say(page, "What is the capital of France? Answer in one sentence.")
        reply = page.locator("article[aria-label=Rong][aria-busy=false]")
        expect(reply).to_be_visible(timeout=300_000)

        (session,) = owner.items("/sessions")
        _, stored = owner.messages(session["id"])
        assert stored["status"] == "complete"
        expect(reply).to_contain_text(re.search(r"\w{3,}", stored["text"])[0])
