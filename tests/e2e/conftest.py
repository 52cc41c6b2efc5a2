"""Chromium on the built web app. A page that throws, or that the security policy blocks, fails its test."""

import fcntl
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
PATIENCE_MS = 20_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def web_app():
    """Builds the web app if a source file is newer than the last build."""
    built, frontend = ROOT / "functions/banyan_app/web/index.html", ROOT / "frontend"
    with (frontend / "package.json").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        sources = [path for path in (frontend / "src").rglob("*.*") if path.name != "schema.d.ts"]
        if not built.exists() or built.stat().st_mtime < max(path.stat().st_mtime for path in sources):
            build = [sys.executable, ROOT / "scripts/with_node.py", "npm", "run", "--silent", "build"]
            subprocess.run(build, cwd=frontend, check=True, stdout=subprocess.DEVNULL)
    return built.parent


@pytest.fixture(scope="module")
def browser_args():
    """A module may override this."""
    return ["--disable-gpu", "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]


# Playwright keeps an event loop running in this thread, which would break the async tests that come later.
@pytest.fixture(scope="module")
def browser(web_app, browser_args):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=browser_args)


@pytest.fixture
def open_page(browser):
    """`open_page(person, "/memory")` gives a Playwright page signed in as that `Client`; a URL, one signed out.

    Takes `phone=True` and the options of `new_context`, such as `color_scheme="dark"` or `service_workers="allow"`.
    """
    contexts, faults = [], []

    def create(who, path="/", phone=False, **options):
        url = who if isinstance(who, str) else who.url
        if url is not who:
            auth = json.dumps({"state": {"tokens": who.tokens, "me": who.me}, "version": 0})
            stored = {"origin": url, "localStorage": [{"name": "banyan.auth", "value": auth}]}
            options = {"storage_state": {"origins": [stored]}, "locale": who.me["locale"], **options}
        defaults = {"base_url": url, "service_workers": "block", "reduced_motion": "reduce"}
        contexts.append(context := browser.new_context(**defaults | (PHONE if phone else DESKTOP) | options))
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda event: faults.append(event.error.stack or event.error.message))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page = context.new_page()
        page.goto(path)
        return page

    yield create
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def say():
    """`say(page, text)` sends a message from the chat page."""

    def send(page, text):
        box = page.get_by_role("main").get_by_role("textbox")
        box.fill(text)
        page.locator("main button[type=submit]").click()
        expect(box).to_have_value("")

    return send
