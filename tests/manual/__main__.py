"""Walks the guides in Chromium, each from an empty data folder, and takes the manual's pictures: `make pictures`."""

import argparse
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from banyan_app.local.settings import LocalSettings
from tests.e2e.browsing import ROOT, launch
from tests.manual.guides import GUIDES
from tests.manual.reader import PLACES, Reader
from tests.manual.replies import MODEL, replies
from tests.support.model import ScriptedModel
from tests.support.process import Server

WALKS = [*GUIDES, "replies"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("walks", nargs="*", help=f"of {', '.join(WALKS)}; the last downloads and runs a real model")
parser.add_argument("--language", choices=PLACES, action="append")
parser.add_argument("--to", type=Path, default=ROOT / "docs/images")
options = parser.parse_args()
if unknown := set(options.walks) - set(WALKS):
    parser.error(f"there is no walk called {', '.join(unknown)}")


@contextmanager
def reading(server, language):
    with server, sync_playwright() as playwright:
        reader = Reader(launch(playwright), server, language, options.to)
        try:
            yield reader
        except Exception:
            if reader.page:
                print(reader.page.url, reader.page.locator("body").aria_snapshot(), sep="\n")
            raise


def walk_a_guide(name, language, folder):
    server = Server(folder, admin_username=None, admin_password=None, llm_model=None)
    with closing(ScriptedModel()) as model, reading(server, language) as reader:
        GUIDES[name](reader, model)


def talk_with_the_model(language, folder):
    server = Server(folder, llm_model=MODEL, embedding_model=None)
    # What this computer's own Banyan has read of the prompts saves minutes.
    if (already_read := LocalSettings().data_dir / "chat-model").exists():
        server.data_dir.mkdir()
        (server.data_dir / "chat-model").symlink_to(already_read)
    with reading(server, language) as reader:
        replies(reader)


for walk in options.walks or WALKS:
    for language in options.language or PLACES:
        print(walk, language, flush=True)
        with tempfile.TemporaryDirectory() as name:
            Path(name).chmod(0o755)  # As root, PostgreSQL runs as another user.
            if walk in GUIDES:
                walk_a_guide(walk, language, Path(name))
            else:
                talk_with_the_model(language, Path(name))
