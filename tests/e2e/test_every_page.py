"""Follows the navigation itself, so a new page is covered as soon as it is listed."""

import re

from playwright.sync_api import expect

from tests.e2e.browsing import FRONTEND, SHOWN, listed_paths

VIOLATIONS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${location.pathname}: ${id}: ${html}`))"""


def follow(page, link):
    """Waits for the page and its data, and gives its path."""
    path = link.get_attribute("href")
    link.dispatch_event("click")
    expect(link).to_have_attribute("aria-current", re.compile("true|page"))
    page.wait_for_function(SHOWN)
    return path


def visit_all(page):
    for section in page.get_by_role("navigation", name="Navigation").get_by_role("link").all():
        yield follow(page, section)
        for neighbour in page.locator("header nav a").all()[1:]:
            yield follow(page, neighbour)


def test_every_page_in_the_navigation_opens_without_an_error_or_an_axe_violation(new_person, open_page):
    page = open_page(new_person(is_admin=True), "/chat")
    page.evaluate((FRONTEND / "node_modules/axe-core/axe.min.js").read_text())
    expect(page.get_by_role("heading", name="Rong")).to_be_visible()
    faults, visited = page.evaluate(VIOLATIONS), set()
    page.on("response", lambda response: response.status >= 400 and faults.append(response.url))

    page.get_by_role("button", name="Manage").click()
    for path in visit_all(page):
        visited.add(path)
        faults += page.evaluate(VIOLATIONS) + page.get_by_text("This could not be loaded").all_inner_texts()

    assert faults == []
    assert visited == set(listed_paths())
