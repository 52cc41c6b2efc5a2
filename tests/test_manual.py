"""The manual's links lead somewhere, and the guides call things what the pages call them."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
GUIDES = sorted(ROOT.glob("docs/guides/*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")), *GUIDES]
FULL_STOPS = (".", "。")


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_and_picture_is_there():
    links = [(page, link) for page in PAGES for link in re.findall(r'(?:\]\(|src=")([^\s:)"]+)[)"]', prose(page))]
    assert len(links) > 100
    assert [f"{page.name}: {link}" for page, link in links if not leads_somewhere(page, link)] == []


@pytest.fixture(scope="module")
def labels():
    """The server names the site's platform, and the web app all else."""
    sources = [*ROOT.glob("frontend/src/**/*.ts"), ROOT / "layers/core/banyan/features/customers/widget/platform.py"]
    return {label for source in sources for label in re.findall(r'(?="([^"\n]+)")', source.read_text())}


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.name)
def test_what_a_guide_has_in_bold_is_a_label_or_a_sentence(guide, labels):
    bold = [words for words in re.findall(r"\*\*(.+?)\*\*", prose(guide)) if not words.endswith(FULL_STOPS)]
    assert bold
    assert {label for words in bold for label in words.split(" → ")} - labels == set()
