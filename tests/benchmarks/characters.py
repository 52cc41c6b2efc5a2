"""The CPU time that a character costs: importing its card, its first use, and its lore on each turn."""

import time

from banyan.features.persona.cards.files import read_card_file
from banyan.features.persona.casting import cast
from tests.persona.cards import as_png, card

MESSAGES = ["We walked past place7 in the rain, and talked about the old clock tower for an hour. " * 2] * 2


def cpu_ms(work, rounds):
    started = time.process_time()
    results = [work() for _ in range(rounds)]
    return results[0], (time.process_time() - started) * 1000 / rounds


def measure(size):
    entries = [{"keys": [f"place{n}", f"地点{n}", f"name {n}"], "content": "Some lore. " * 30} for n in range(size)]
    content = as_png(chara=card(character_book={"entries": entries}))
    read_card_file(content)
    imported, importing = cpu_ms(lambda: read_card_file(content), 3)
    ready, casting = cpu_ms(lambda: cast(imported.definition, "Ines", "en"), 3)
    _, turn = cpu_ms(lambda: ready.lore.triggered(MESSAGES), 100)
    print(f"{size} entries: import {importing:.0f} ms, first use {casting:.0f} ms, each turn {turn:.2f} ms")


if __name__ == "__main__":
    for entries in (50, 500, 5000):
        measure(entries)
