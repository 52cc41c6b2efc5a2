import re

from banyan.features.briefing import service, store
from banyan.features.briefing.sections import gather
from banyan.kernel.tool import Caller
from banyan.kernel.turn import Turn
from banyan.language.folding import simplified

_ASKED = re.compile(
    r"(?:(?:give me|show me|what's) )?(?:my|the|today's) (?:daily |morning )?briefing\W*"
    r"|(?:给我|看看|来一?[份个])?(?:我的)?(?:今[天日]的?|每日)?简报\W*",
    re.IGNORECASE,
)


def answer(turn: Turn) -> str | None:
    if not _ASKED.fullmatch(simplified(turn.text.strip()[:60])) or not (caller := Caller.of(turn)).in_own_chat:
        return None
    return service.plain(gather(caller, store.settings_of(turn.host.db, turn.person.id))) or None
