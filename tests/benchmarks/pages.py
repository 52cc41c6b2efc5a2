"""Every page, folded part and tab in Chromium, from asking for it until its content shows. Build the web app first."""

import statistics
from dataclasses import dataclass

from playwright.sync_api import sync_playwright

from tests.benchmarks.figures import Figure, ms
from tests.benchmarks.household import SCALES, lived_in
from tests.e2e.browsing import SHOWN, downloaded_kb, launch, listed_paths, signed_in

ROUNDS = 3
UNFOLD = "(part) => { part.open = true; return performance.now(); }"
PRESS = """(tab) => {
    const now = performance.now();
    tab.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
    return now;
}"""


@dataclass
class Timings:
    chat_s: float
    search_hit_s: float
    views_s: dict[str, float]

    def slowest(self):
        name = max(self.views_s, key=self.views_s.get)
        return f"{ms(self.views_s[name])} (`{name}`)"


def shown_s(page):
    return page.wait_for_function(SHOWN).json_value() / 1000


def load_s(page, path):
    page.goto(path, wait_until="commit")
    return shown_s(page)


def views(page, path):
    """The page from a full load, then each folded part and further tab from its click."""
    yield path, load_s(page, path)
    for part in page.locator("#more details[id]").all():
        clicked_ms = part.evaluate(UNFOLD)
        part.locator("> div > *").first.wait_for(state="attached")
        yield f"{path}#{part.get_attribute('id')}", shown_s(page) - clicked_ms / 1000
    for tab in page.get_by_role("tab").all()[1:]:
        clicked_ms = tab.evaluate(PRESS)
        tab.and_(page.locator("[aria-selected=true]")).wait_for()
        yield f"{path}?{page.url.partition('?')[2]}", shown_s(page) - clicked_ms / 1000


def timings(page, household):
    chat = f"/chat/{household.long_session_id}"
    character = f"/characters/{household.admin.items('/personas')[0]['id']}"
    named = {"/tables/{id}": f"/tables/{household.table_id}", "/characters/{id}": character}
    for page_of, name in (("/inbox", "room_id"), ("/family", "user_id"), ("/sheet", "user_id"), ("/chat", "story_id")):
        named[f"{page_of}/{{{name}}}"] = f"{page_of}/{household.ids[name]}"
    paths = {path: path for path in listed_paths()} | named
    return Timings(
        statistics.median(load_s(page, chat) for _ in range(ROUNDS)),
        statistics.median(load_s(page, f"{chat}?at=5") for _ in range(ROUNDS)),
        {view.replace(path, name): seconds for name, path in paths.items() for view, seconds in views(page, path)},
    )


def first_load_kb(page, household, reply):
    household.model.script(text=reply)
    chat = household.admin.chat()
    chat.say("What is on the shelf over there?")
    chat.close()
    load_s(page, f"/chat/{chat.session_id}")
    return downloaded_kb(page)


def figures():
    timed = []
    for scale in SCALES:
        with lived_in(scale) as household, sync_playwright() as playwright:
            page = launch(playwright).new_page(service_workers="block", **signed_in(household.admin))
            if not timed:
                plain, marked = (first_load_kb(page, household, reply) for reply in ("Hello.", "**Hello**."))
                what = "The chat page's first load, gzipped, without and with Markdown"
                yield Figure(what, f"{plain:.0f} KB, {marked:.0f} KB")
            timed.append(timings(page, household))
    yield Figure("Opening a conversation of 1,000 and 10,000 messages", *(ms(each.chat_s) for each in timed))
    yield Figure("Opening it at a search result near its start", *(ms(each.search_hit_s) for each in timed))
    what = f"Median of the other {len(timed[0].views_s)} pages, folded parts and tabs, with 10,000 and 100,000 messages"
    yield Figure(what, *(ms(statistics.median(each.views_s.values())) for each in timed))
    yield Figure("The slowest of them", *(each.slowest() for each in timed))
