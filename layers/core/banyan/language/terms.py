"""Text to search terms: English stems, and Chinese characters, simplified, alone and in pairs.

PostgreSQL's own parser makes one token of a Chinese sentence, so terms are made here and passed as literals to cast.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import Stemmer  # type: ignore[import-not-found]

from banyan.language.folding import simplified

# Both keep a tsvector under PostgreSQL's limits of 1 MB in all and 2 KB a term.
MAX_CHARACTERS = 40_000
MAX_WORD = 64
MAX_QUERY_TERMS = 64
_LAST_POSITION, _MOST_POSITIONS = 16_383, 255

_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\U00020000-\U0002fa1f"
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|([^\W_{_UNSPACED}]+(?:'[a-z]{{1,2}}\b)?)")
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")

_STOP_CHARACTERS = frozenset(
    "的了是在我你您他她它们这那吗呢吧啊呀哦嗯哈嘛啦么什怎哪和与及或也都就还又很着得个些把被之而且但"
)
_STOP_WORDS = frozenset(
    re.findall(
        r"\S+",
        """a an the this that these those some any each such other another
        i me my mine myself we us our ours you your yours yourself he him his himself she her hers herself
        it its itself they them their theirs themselves
        am is are was were be been being do does did doing done have has had having
        can could will would shall should might must not no nor
        and or but if so as than then because while also too very just really
        of to in on at by for from with about into onto over up out off
        what which who whom whose when where why how there here oh ok okay yeah yes hey hi""",
    )
)
# The stemmer only strips endings, and people tell in the past what they later ask about in the infinitive.
_IRREGULAR = dict(
    re.findall(
        r"(\w+):(\w+)",
        """ate:eat eaten:eat became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring
        built:build came:come caught:catch children:child chose:choose chosen:choose drank:drink drawn:draw drew:draw
        driven:drive drove:drive fed:feed feet:foot fell:fall felt:feel flew:fly flown:fly forgot:forget
        forgotten:forget fought:fight found:find gave:give given:give goes:go gone:go got:get gotten:get grew:grow
        grown:grow heard:hear held:hold kept:keep knew:know known:know led:lead lent:lend lost:lose made:make men:man
        met:meet paid:pay ran:run ridden:ride rode:ride said:say sang:sing sat:sit saw:see seen:see sent:send
        shot:shoot slept:sleep sold:sell spent:spend spoke:speak spoken:speak stole:steal stolen:steal sung:sing
        swam:swim taken:take taught:teach teeth:tooth thought:think threw:throw told:tell took:take went:go woke:wake
        women:woman won:win wore:wear worn:wear written:write wrote:write favourite:favorite colour:color""",
    )
)


def terms(text: str) -> list[str]:
    """The terms that carry meaning, in order and with repeats."""
    return [term for term, meaningful in _scan(text) if meaningful]


def is_pair(term: str) -> bool:
    return len(term) == 2 and not term.isascii()


def tsvector(text: str) -> str:
    """A literal to cast. Stop words are in it too, without positions, so that they can be found but never count."""
    places: dict[str, str] = {}
    count = 0
    for term, meaningful in _scan(text):
        earlier = places.setdefault(term, "")
        if meaningful and (not earlier or earlier.count(",") < _MOST_POSITIONS - 1):
            count += count < _LAST_POSITION
            places[term] = f"{earlier},{count}" if earlier else f":{count}"
    return " ".join([f"'{term}'{positions}" for term, positions in places.items()])


def all_terms_query(text: str) -> str | None:
    """A tsquery literal that needs every term, or every stop word if there is nothing else. None for no words."""
    wanted = dict.fromkeys(terms(text) or (term for term, _ in _scan(text)))
    return " & ".join(f"'{term}'" for term in list(wanted)[:MAX_QUERY_TERMS]) or None


def _scan(text: str) -> Iterator[tuple[str, bool]]:
    """Each term, and whether it carries meaning. A term is only letters and digits, so it needs no escaping."""
    for run, word in _TOKEN.findall(_folded(text)):
        if word:
            yield _stem(word[:MAX_WORD])
            continue
        previous = ""
        for character in run:
            meaningful = character not in _STOP_CHARACTERS
            if previous:
                yield previous + character, meaningful or previous not in _STOP_CHARACTERS
            yield character, meaningful
            previous = character


def _folded(text: str) -> str:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text[:MAX_CHARACTERS]).casefold())
    return simplified(unicodedata.normalize("NFC", plain)[:MAX_CHARACTERS]).replace("’", "'")


@lru_cache(maxsize=20_000)
def _stem(token: str) -> tuple[str, bool]:
    word, _, ending = token.partition("'")
    if word in _STOP_WORDS or ending == "t":
        return word, False
    # A stemmer must not be shared between threads, and making one costs a microsecond.
    stem: str = Stemmer.Stemmer("english", 0).stemWord(_IRREGULAR.get(word, word))
    return stem, True
