"""Whether a message asks for a fact, and whether a reply admits to not knowing one."""

import re

from banyan.language.folding import simplified
from banyan.language.overlap import words
from banyan.language.terms import terms

MAX_LENGTH = 300

_QUESTION = re.compile(
    r"[?？]|[吗么呢]\W*$|什么|怎[么样]|多[少久]|几[点号个天]|哪|有没有|能不能|可不可以|是否|请问"
    r"|^(?:what|when|where|which|who|how|why|do you|does|can i|is there|are there)\b",
    re.IGNORECASE,
)
_SMALL_TALK = re.compile(
    r"你(?:好吗|在吗|是谁|叫什么|觉得|喜欢|记得|想|今天|在[干做])|^在吗|我(?:是不是|该不该)"
    r"|\b(?:how|who) are you|\bdo you (?:think|like|love|feel|remember)|\byour (?:name|day|favou?rite)|\bshould i\b",
    re.IGNORECASE,
)
_POLITE = re.compile(r"请问|你好|您好|一下|有没有|能不能|可不可以|可以|\b(?:please|thanks)\b", re.IGNORECASE)
_SHARED_TO_DIFFERING = 3
_ADMISSION = re.compile(
    r"不(?:知道|太?清楚|太?确定)|没(?:有)?(?:找到|查到|提到|相关)|[找查]不到"
    r"|\b(?:do not|don.t) (?:know|have (?:that|any|this) )|\b(?:could not|couldn.t|can.t|cannot) find|\bnot sure\b",
    re.IGNORECASE,
)


def asks_for_a_fact(text: str) -> bool:
    if len(text) > MAX_LENGTH:
        return False
    text = simplified(text)
    return bool(_QUESTION.search(text) and not _SMALL_TALK.search(text) and terms(text))


def admits_not_knowing(reply: str) -> bool:
    return bool(_ADMISSION.search(simplified(reply)))


def keywords(question: str) -> set[str]:
    return set(words(_POLITE.sub(" ", simplified(question))))


def are_alike(first: set[str], second: set[str]) -> bool:
    """Two questions' keywords, of which one more may differ for every three that they share."""
    return bool(first) and len(first & second) >= _SHARED_TO_DIFFERING * len(first ^ second)
