"""News that something in a person's life has ended. It only says where to look, and retires nothing.

The model that draws facts names such news, however it is worded. The patterns are for when there is no model, and for
facts that it does not read.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from banyan.features.memory.models import ChangeKind
from banyan.features.memory.subjects import mentions
from banyan.language.folding import simplified
from banyan.language.time.names import WEEKDAYS

_JUST = r"(?:'ve|'s)?(?: (?:have|has|had|just|finally|recently|now|sadly|actually|officially))*"
_WHOM = r"(?:my|our) (?:[\w-]+ )??[\w-]+(?: (?-i:[A-Z])\w+)?|(?-i:[A-Z])\w+"
_PARTED = (
    r"(?:(?:broke|broken|split) up|(?:got |are |am )?divorced|(?:are |am )?separated)"
    r"(?! (?:the|an?|some|my|our|it|them|into|to|for|by|with laughter)\b)"
)
_ZH_JUST = r"(?:已经|刚刚?|终于|最近|昨[天晚]|今天|前天|[上这]个?(?:周|月|星期)|[去今]年|正式|还是|也|\s?\([\d/-]+\))*"
_ZH_WHOM = r"[^，。！\s不没想要会快差]{1,8}?"
_STARTS = r"(?:^|(?<=[,.!;] )|(?<=[，。！；]))"
_NO_JOB = r"(?! (?:application|description|interview|offer|search|title))"
_TO_BED = r"(?! (?:early )?(?:last night|tonight|to (?:bed|my room)|for the (?:night|evening)))"
_STATEMENTS: dict[ChangeKind, tuple[str, ...]] = {
    "parting": (
        rf"\b(?P<whom>{_WHOM}) and I{_JUST} {_PARTED}",
        rf"\b(?:I|we){_JUST} {_PARTED}(?: (?:with|from) (?P<whom>{_WHOM}))?",
        rf"\b(?P<whom>{_WHOM}){_JUST} (?:broke up with|dumped|divorced) me\b",
        rf"(?:我们?俩?|{_STARTS}){_ZH_JUST}(?:[和跟](?P<whom>{_ZH_WHOM}))?{_ZH_JUST}(?:分手|离婚)了",
        rf"{_STARTS}(?P<whom>{_ZH_WHOM}){_ZH_JUST}[和跟]我(?:分手|离婚)了",
    ),
    "death": (
        rf"(?<!'s )\b(?P<whom>{_WHOM}){_JUST} (?:died(?! (?:of )?laugh)|passed away|was put (?:down|to sleep))",
        rf"{_STARTS}{_ZH_JUST}(?P<whom>[^，。！\s]{{1,10}}?){_ZH_JUST}(?:去世|过世|离世|病逝)",
        rf"{_STARTS}(?P<whom>[^，。！\s]{{0,5}}[猫狗]){_ZH_JUST}死了",
    ),
    "giving_up": (
        rf"\b(?:I|we){_JUST} (?:sold|rehomed|gave away|got rid of) (?P<whom>(?:my|our) \w+)",
        rf"我们?{_ZH_JUST}把(?P<whom>{_ZH_WHOM})(?:卖掉?|送人)了",
    ),
    "move": (
        rf"\b(?:I|we){_JUST} (?:relocated|moved (?:house|home|out|away|in with))\b",
        rf"\b(?:I|we){_JUST} moved (?:back )?(?:to|into|from) "
        r"(?:(?P<somewhere>(?-i:[A-Z]))|\w+ (?:new )?(?:flat|house|apartment|city))",
        rf"(?:我们?|{_STARTS}){_ZH_JUST}(?:从\w{{1,6}})?搬(?:家了|(?P<somewhere>[到去]\w+(?<![上旁边])了|[到去]了))",
    ),
    "job": (
        rf"\b(?:I|I'm){_JUST} (?:(?:quit|left|lost|changed) (?:my )?jobs?{_NO_JOB}|resigned|retired{_TO_BED}"
        r"|(?:got|was|been) (?:fired|laid off|made redundant)|(?:got|started|have|start) (?:a|my) new job(?! for you)"
        r"|started work(?:ing)? (?:at|for))\b",
        rf"(?:我|{_STARTS}){_ZH_JUST}(?:从\w{{1,8}})?(?:辞职了|离职了|退休了|被裁员?了|失业了|跳槽[了到去]|换了?新?工作了|换了新?工作)",
    ),
}
_UNSURE = (
    r"\b(?:if|maybe|might|nearly|almost|wish|dream\w*|think|thinking|for (?:a|one|two|the) (?:day|week|while|bit)s?)\b"
    r"|如果|要是|可能|也许|好像|差点|梦见|打算|[想快要](?=分手|离婚|搬|辞|停)|暂时|[一两几]天"
)
# All that may stand before and after a pattern's words in their clause, if it is to have understood the clause.
_WHEN = (
    rf"yesterday|today|recently|(?:last|this) (?:night|morning|week|weekend|month)|on (?:{'|'.join(WEEKDAYS)})"
    r"|\w+ (?:day|week|month)s? ago|\([\d/-]+\)"
)
_BEFORE = rf"(?:^|[,.!;:，。！；])\s*(?:(?:so|and|but|well|sadly|{_WHEN}) )*$"
_AFTER = rf"(?: (?:{_WHEN}|early|for good))*了?\s*(?:[,.!;，。！；]|$)"
_WITH_THE_SPEAKER = r"\b(?:I|we|me|us)\b|我们|我[和跟俩]|[和跟把]我"
_DENIED = r"\b(?:not|never)\b|n't\b|没有?(?:分|离|搬|辞|死|去世|卖)|不会"
_LONG_AGO = r"\bin (?:19|20)\d\d\b|years ago|when I was|年前|\d{4}年|小时候"
_STOPPED = (
    rf"\bI{_JUST} (?:stopped|quit|gave up|given up|came off|come off)\b|\bI(?:'m| am)? no longer\b|\btook me off\b"
    r"|\bI(?:'m not| am not| don't| do not) [^,.]+ any ?more\b"
    rf"|(?:我|{_STARTS}|药){_ZH_JUST}(?:现在)?(?:把?\w{{0,6}}?{_ZH_JUST}(?:停掉?|戒掉?)了|停药|不再|不(?:用|需要)?再?[吃喝打对]\w*了)"
)


class Change(NamedTuple):
    kind: ChangeKind
    whom: str
    """Words among which the other one is named, if there is one."""
    is_plain: bool = False
    """A pattern has understood all of its clause. "I moved to York" reads just like "I moved to Python"."""


@lru_cache(maxsize=2048)
def change_in(text: str) -> Change | None:
    """Of the speaker's own life, and told as done."""
    plain = simplified(text).replace("’", "'")
    for kind, pattern in _patterns(is_chinese=not plain.isascii()):
        if (match := pattern.search(plain)) and not re.search(_UNSURE, plain[: match.end()], re.IGNORECASE):
            if kind in ("move", "job") and re.search(_LONG_AGO, plain, re.IGNORECASE):
                continue  # what they said of their home or work was about the time since
            whom = match.groupdict().get("whom") or ""
            whom = "" if whom.lower() in ("he", "she", "him", "her", "他", "她") else whom
            return Change(kind, whom, _is_the_whole_clause(match) and not match.groupdict().get("somewhere"))
    return None


def _is_the_whole_clause(match: re.Match[str]) -> bool:
    before, after = match.string[: match.start()], match.string[match.end() :]
    return bool(re.search(_BEFORE, before, re.IGNORECASE) and re.match(_AFTER, after, re.IGNORECASE))


def as_named_by_a_model(kind: ChangeKind, text: str) -> Change | None:
    """Unless its words show it to be unsure, denied, long past or somebody else's."""
    plain = simplified(text).replace("’", "'")
    if re.search(f"{_UNSURE}|{_DENIED}", plain, re.IGNORECASE):
        return None
    if kind in ("move", "job") and re.search(_LONG_AGO, plain, re.IGNORECASE):
        return None
    relations = [each.relation for each in mentions.mentions_in(text) if each.relation]
    others = [each for each in relations if not (mentions.is_partner(each) or mentions.is_thing(each))]
    is_anothers = others and not re.search(_WITH_THE_SPEAKER, plain, re.IGNORECASE)
    return None if is_anothers and kind != "death" else Change(kind, text)


def says_it_stopped(text: str) -> bool:
    """The speaker says without doubt that they no longer do or have something."""
    plain = simplified(text).replace("’", "'")
    return bool(re.search(_STOPPED, plain, re.IGNORECASE)) and not re.search(_UNSURE, plain, re.IGNORECASE)


@cache
def _patterns(*, is_chinese: bool) -> list[tuple[ChangeKind, re.Pattern[str]]]:
    wanted = ((kind, each) for kind, own in _STATEMENTS.items() for each in own if is_chinese or each.isascii())
    return [(kind, re.compile(pattern, re.IGNORECASE)) for kind, pattern in wanted]
