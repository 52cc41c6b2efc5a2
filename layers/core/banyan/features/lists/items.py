"""The items in a stretch of words: "milk, eggs and bread" is three, and "call Mum and Dad" is one."""

import re

from banyan.features.lists.models import Kind
from banyan.language.folding import fold

_LONGEST = 120
_VERB = (
    r"(?:ask|book|bring|buy|call|cancel|change|charge|check|clean|clear|collect|cook|do|drop|email|empty|feed|file|fill"
    r"|find|finish|fix|get|give|go|hang|hoover|iron|make|mend|mop|mow|order|organi[sz]e|pack|paint|pay|phone|pick|plan"
    r"|post|practi[sc]e|prepare|print|put|read|renew|repair|replace|reply|return|ring|schedule|sell|send|sign|sort"
    r"|submit|sweep|take|text|tidy|update|vacuum|visit|walk|wash|water|write) \w"
    r"|(?:整理|收拾|预约|联系|准备|提交|复习|[买修交缴取寄洗打写还订拖扫倒浇换办给去做看接送遛擦发查])\w"
)
_STARTS_A_TASK = re.compile(_VERB)
_JOINT = r" ?(?:, ?(?:and |还有|以及)?| and | & | plus |还有|以及|(?<=\w)(?<![调温暖])[和跟与及](?=\w)) ?"
_BETWEEN_THINGS = re.compile(rf" ?[、;] ?|{_JOINT}|(?<=[\u4e00-\u9fff]) (?=[\u4e00-\u9fff])")
_BETWEEN_TASKS = re.compile(rf" ?[、;] ?|{_JOINT}(?={_VERB})")
_ONE_THING = re.compile(
    r"(?:mac(?:aroni)? (?:and|&) cheese|fish (?:and|&) chips|salt (?:and|&) vinegar|cheese (?:and|&) onion"
    r"|sweet (?:and|&) sour|half (?:and|&) half|head (?:and|&) shoulders|ben (?:and|&) jerry|black and white"
    r"|and a half)|\d,\d|(?<=[的个块点些斤盒份])和牛(?![奶肉油排])|\"[^\"]*\"|“[^”]*”|《[^》]*》|\([^)]*\)"
)
_NO_PART_OF_IT = re.compile(
    r"(?:(?:buy|some|the|more|also|an?(?!.*\b(?:of|dozen|few|couple|half)\b)) |一?些|一?点儿?(?!心)|一下|个(?!人)"
    r"|要?买(?=..))*"
)
# These stand for something that only the conversation, a recipe or a program can tell.
_POINTS_ELSEWHERE = re.compile(
    r"(?:it|me|him|her|us|one|both|all|not|nothing|anything|something|items?|things?|stuff)$"
    r"|(?:that|this|them|these|those|every\w*|all (?:the|of)|what\w*|which|the (?:rest|same|usual|above|last|first))\b"
    r"|(?:.* )?(?:ingredients|(?:things|stuff|items) (?:for|i|we|you|that)|(?:i|we|you) need)\b"
    r"|(?:(?:an?|the|new|each) )*(?:element|value|entry|entries|node|object|integer|tuple|variable)s?$"
    r"|(?:[一每]个|新的?)*(?:元素|数据|对象|字符串|[数键]?值|变量|节点|字典|元组)$"
    r"|[它他她我你]们?$|[这那][个些几两]|刚才|刚刚|上面|所有|全部|东西$|.*(?:什么|啥|食材|的材料|的东西|哪)"
)
_CLAUSE = re.compile(
    r"\?|^(?:i|we|you|he|she|they|it|then|but|so|if|when|how|why|who|where|is|are|can|could|will|do you|don't|not"
    r"|never|remind|tell me|show|turn|set|thanks?|please)\b|\bremind me\b|\blist\b|^(?:add|remove)\b"
    r"|提醒我|把|然后|^(?:但是?|如果|因为|已经|不[要用]|别|没|谁|怎么|[我你他她](?!的))|[吗呢了]$"
    r"|清单|多少|^(?:起来|得)",
    re.ASCII,
)
_SMALL_WORD = re.compile(
    r"\b(?:i|you|we|it|me|my|your|is|are|was|be|to|on|off|in|at|about|that|now|yes|no|ok|okay|good\w*|bye|hello|again"
    r"|feel\w*|very|so|really|sorry|happy|cheers|love|nothing|done|stop|play|weather"
    r"|today|tomorrow|minutes?|hours?)\b|['.!]|[我你他她是了在吗呢很不没事]|问题|分钟|小时|[今明]天|多[少久]|晚安",
    re.ASCII,
)


def is_a_task(text: str) -> bool:
    return bool(_STARTS_A_TASK.match(fold(text)))


def is_a_bare_thing(text: str) -> bool:
    """It has none of the small words that a sentence would, and does not begin as a request."""
    return not (_SMALL_WORD.search(fold(text)) or is_a_task(text))


def split(text: str, kind: Kind) -> list[str] | None:
    """As they were written. None if any part is not plainly an item."""
    folded = fold(text)
    whole = [match.span() for match in _ONE_THING.finditer(folded)]
    joints = (_BETWEEN_TASKS if kind == "todo" else _BETWEEN_THINGS).finditer(folded)
    cuts = [
        joint.span() for joint in joints if not any(start < joint.end() and joint.start() < end for start, end in whole)
    ]
    edges = [0, *(edge for cut in cuts for edge in cut), len(text)]
    parts = [text[start:end].strip(" \"'“”‘’「」") for start, end in zip(edges[::2], edges[1::2], strict=True)]
    parts = [part for part in parts if part]
    if not parts or any(len(part) > _LONGEST or not _is_an_item(fold(part)) for part in parts):
        return None
    return [_bare(part) if kind == "shopping" else part for part in parts]


def _is_an_item(folded: str) -> bool:
    return any(map(str.isalpha, folded)) and not (_POINTS_ELSEWHERE.match(folded) or _CLAUSE.search(folded))


def _bare(text: str) -> str:
    lead = _NO_PART_OF_IT.match(fold(text))
    return text[lead.end() if lead else 0 :] or text
