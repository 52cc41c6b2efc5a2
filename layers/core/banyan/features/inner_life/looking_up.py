"""The read-only tools that thinking may use, so that a companion can come back with something."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from banyan.features.builtin_tools.tools import WEATHER, WEB_SEARCH
from banyan.features.builtin_tools.weather import Place
from banyan.features.builtin_tools.web import WebSearch
from banyan.features.tools import executor
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller, Cause
from banyan.language.overlap import share
from banyan.llm.question import one_line

LONGEST = 600
_LONGEST_QUERY, _RESULTS, _DAYS = 80, 2, 5
_MAY_IDENTIFY = re.compile(r"\d{3}|[@/]")
_DAY = Phrase("{date} {sky}，{low}～{high}°C", "{date} {sky}, {low} to {high}°C")


class LookUp(BaseModel):
    tool: Literal["none", "weather", "web"] = "none"
    words: str = ""


def look_up(host: Host, person: Person, character_id: str, wish: LookUp, said: Sequence[str], *, web: bool) -> str:
    """What was found, or nothing. Only the person's own words go out, and no number or address among them."""
    words = one_line(wish.words, _LONGEST_QUERY)
    if _MAY_IDENTIFY.search(words) or share(words, " ".join(said)) < 1:
        return ""
    caller = Caller.acting(host, person, Cause("reflection"), persona_id=character_id)
    if wish.tool == WEATHER.name:
        outcome = executor.call(caller, WEATHER, Place(place=words, days=_DAYS), may_ask=False)
        found = [_DAY.say(person.language, **day) for day in outcome.result["days"]] if outcome.ok else []
    elif wish.tool == "web" and web:
        outcome = executor.call(caller, WEB_SEARCH, WebSearch(query=words), may_ask=False)
        found = [result["snippet"] for result in outcome.result["results"][:_RESULTS]] if outcome.ok else []
    else:
        return ""
    return one_line(f"{words}: {'; '.join(found)}", LONGEST) if found else ""
