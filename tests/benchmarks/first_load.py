"""What the chat page downloads on a first visit, compressed. Build the web app first."""

import gzip
import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from tests.support.client import PASSWORD
from tests.support.model import ScriptedModel
from tests.support.process import Server

BUDGET = 250_000
BUILT = Path(__file__).parents[2] / "functions/banyan_app/web"


def compressed_sizes(page):
    """Of each of the app's files that this page has loaded."""
    addresses = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    files = {BUILT / urlsplit(address).path.lstrip("/") for address in addresses} | {BUILT / "index.html"}
    return {file.name: len(gzip.compress(file.read_bytes())) for file in files if file.is_file()}


def report(title, page):
    page.wait_for_load_state("networkidle")
    sizes = compressed_sizes(page)
    largest = ", ".join(f"{name} {sizes[name] / 1000:.0f}" for name in sorted(sizes, key=sizes.get, reverse=True)[:5])
    print(f"{title}: {sum(sizes.values()) / 1000:.0f} KB in {len(sizes)} files ({largest})")


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(ScriptedModel()) as model,
        sync_playwright() as playwright,
        Server(Path(folder), model.url) as server,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=server.url, locale="en-US", service_workers="block")
        page.goto("/sign-in")
        page.get_by_label("Username").fill("admin")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url("**/chat")
        page.reload()
        report("a new conversation", page)
        for title, reply in (("a conversation", "Hello."), ("one with Markdown", "**Hello**.")):
            model.script(text=reply)
            chat = server.admin().chat()
            chat.say("What is on the shelf over there?")
            chat.close()
            page.goto(f"/chat/{chat.session_id}")
            report(title, page)


if __name__ == "__main__":
    main()
