"""One spelling for each way of typing a thing, so that lexicons and rules list it once."""

import re
import unicodedata
from functools import cache
from pathlib import Path

from banyan.kernel.text import Language

DATA = Path(__file__).with_name("data")

_SPELLINGS = {
    "i am": "im",
    "i have been": "ive been",
    "i will": "ill",
    "cannot": "cant",
    "can not": "cant",
    "do not": "dont",
    "does not": "doesnt",
    "did not": "didnt",
    "is not": "isnt",
    "will not": "wont",
    "wanna": "want to",
    "gonna": "going to",
    "my self": "myself",
}
_SPELLING = re.compile(rf"\b(?:{'|'.join(_SPELLINGS)})\b")
_TOKEN = re.compile(r"[a-z0-9]+|\S")
_BLANKS = re.compile(r"[^\S\n]+")
_INVISIBLE = "'’‘`\u200b\u200c\u200d\u2060\ufeff\ufe0f\u00ad"


@cache
def _characters() -> dict[int, int | None]:
    traditional, simplified = (DATA / "simplified.txt").read_text("utf-8").split()
    return str.maketrans(traditional + "-", simplified + " ", _INVISIBLE)


def fold(text: str) -> str:
    """Lower case, half width, simplified characters, no apostrophes, and contractions contracted."""
    plain = unicodedata.normalize("NFKC", text).lower().translate(_characters()).replace("...", "…")
    return _SPELLING.sub(lambda match: _SPELLINGS[match[0]], _BLANKS.sub(" ", plain)).strip()


def tokenize(folded: str) -> list[str]:
    """Latin words, and every other character on its own."""
    return _TOKEN.findall(folded)


def script_of(tokens: list[str]) -> Language:
    han = sum("一" <= token <= "鿿" for token in tokens)
    return "zh" if han * 3 > len(tokens) else "en"


def language_for(text: str, usual: Language) -> Language:
    """Someone in trouble is answered in the language that they wrote, whatever their settings say."""
    tokens = tokenize(text[:200].lower())
    language = script_of(tokens)
    return language if language == "zh" or sum(map(str.isalpha, tokens)) > 1 else usual


def ends(text: str, length: int) -> str:
    """The start and end of a long text, where people say how they are; what lies between is mostly pasted."""
    return text if len(text) <= length else f"{text[: length // 2]}\n{text[-length // 2 :]}"
