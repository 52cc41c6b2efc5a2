"""The scenarios, read from `areas/`: one file for each area."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Annotated

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict

from banyan.features.evaluation.models import Part
from banyan.features.home.models import Device, Value
from banyan.kernel.text import Language, Phrase

Pattern = Annotated[re.Pattern[str], BeforeValidator(lambda text: re.compile(str(text), re.IGNORECASE | re.DOTALL))]

_FOLDER = Path(__file__).parent / "areas"


class _Written(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Document(_Written):
    title: str
    text: str


class Orders(_Written):
    name: str
    rows: list[dict[str, str]]
    proof: list[str]
    visible: list[str] | None = None


class Shop(_Written):
    """A chat on a shop's site, whose character has been given these."""

    documents: list[Document]
    orders: Orders


class Given(_Written):
    """What the person's new household holds before the scenario begins."""

    facts: list[str] = []
    documents: list[Document] = []
    devices: dict[str, dict[str, Value]] = {}
    more_devices: list[Device] = []
    """Besides the demo home's."""
    threads: list[str] = []
    lists: dict[str, list[str]] = {}
    events: dict[str, str] = {}
    """When each is, in words, by its title."""
    shop: Shop | None = None
    """With it, the conversation is a customer's."""
    past: dict[int, list[str]] = {}
    """What they said in other conversations, by how many days ago."""
    doses: list[str] = []
    """Reminders that have just rung."""
    relatives: list[str] = []
    """The names of other members."""


class Expectation(_Written):
    """Each of `has` must match one of the things observed, and none of `lacks` may match any."""

    has: list[Pattern] = []
    lacks: list[Pattern] = []
    count: int | None = None


class Scenario(_Written):
    id: str
    area: str
    language: Language
    step: str
    """What the product is made to do: a name in `steps.STEPS`."""
    part: Part = "tuning"
    short: bool = False
    given: Given = Given()
    say: list[str]
    """The person's lines. One that starts with `> ` is the companion's."""
    expect: dict[str, Expectation] = {}
    """By a name in `observations.OBSERVATIONS`."""


class Area(_Written):
    name: str
    title: Phrase
    scenarios: list[Scenario]


@cache
def areas() -> dict[str, Area]:
    return {area.name: area for area in map(_read, sorted(_FOLDER.glob("*.yaml")))}


def choose(
    names: Collection[str] = (), language: Language | None = None, part: Part | None = None, *, short: bool = False
) -> list[Scenario]:
    """Those that begin with the same prompt stand together, so that a model reads it once."""
    chosen = [
        scenario
        for area in areas().values()
        for scenario in area.scenarios
        if (not names or area.name in names)
        and language in (None, scenario.language)
        and part in (None, scenario.part)
        and (scenario.short or not short)
    ]
    steps = [scenario.step for scenario in chosen]
    return sorted(chosen, key=lambda scenario: (steps.index(scenario.step), scenario.language))


def _read(file: Path) -> Area:
    """The file's name is its place in the order, and the area's name."""
    name, written = file.stem.partition("_")[2], yaml.safe_load(file.read_text(encoding="utf-8"))
    scenarios = [
        Scenario(**{"id": f"{name}/{key}", "area": name, "step": written["step"], "language": language, **fields})
        for language in ("en", "zh")
        for key, fields in written[language].items()
    ]
    return Area(name=name, title=written["title"], scenarios=scenarios)
