"""Chromium on the built web app. A page that throws, or that the security policy blocks, fails its test."""

import fcntl
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.e2e.browsing import BUILT, FRONTEND, ROOT, launch, signed_in

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
PATIENCE_MS = 20_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def web_app():
    """Builds the web app if a source file is newer than the last build."""
    built = BUILT / "index.html"
    with (FRONTEND / "package.json").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        sources = [path for path in (FRONTEND / "src").rglob("*.*") if path.name != "schema.d.ts"]
        if not built.exists() or built.stat().st_mtime < max(path.stat().st_mtime for path in sources):
            build = [sys.executable, ROOT / "scripts/with_node.py", "npm", "run", "--silent", "build"]
            subprocess.run(build, cwd=FRONTEND, check=True, stdout=subprocess.DEVNULL)


@pytest.fixture(scope="module")
def browser_args():
    """A module may override this."""
    return ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]


# Playwright keeps an event loop running in this thread, which would break the async tests that come later.
@pytest.fixture(scope="module")
def browser(web_app, browser_args):
    with sync_playwright() as playwright:
        yield launch(playwright, *browser_args)


@pytest.fixture
def open_page(browser):
    """`open_page(person, "/memory")` gives a Playwright page signed in as that `Client`; a URL, one signed out.

    Takes `phone=True` and the options of `new_context`, such as `color_scheme="dark"` or `service_workers="allow"`.
    """
    contexts, faults = [], []

    def create(who, path="/", phone=False, **options):
        visitor = {"base_url": who} if isinstance(who, str) else signed_in(who)
        defaults = {"service_workers": "block", "reduced_motion": "reduce", **visitor}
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
