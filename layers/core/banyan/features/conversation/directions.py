"""Tells a stage direction in brackets from an aside, a kaomoji or a numbered step."""

import re

OPENERS = "(（"
_LONGEST = 120
_HAN = "\u3400-\u9fff"
# Digits, colons, question marks and symbols belong to asides and faces, not to gestures.
_WORDS = re.compile(rf"[A-Za-z\u00c0-\u00ff{_HAN} ,.;!'’\-—–，。、；！…~～“”]*")
_BRACKETED = re.compile(r"[(（]([^()（）]*)([)）]?)")
_SUBSTANCE = re.compile(rf"[{_HAN}]|[A-Za-z][a-z]{{2}}")
_STEP_OR_FACE = re.compile(r"[一二三四五六七八九十甲乙丙丁口皿益囧]{1,3}|[ivx]+|(\w)\w\1|orz", re.IGNORECASE)
_ASIDE = re.compile(
    r"(?:by the way|btw|e\.g|i\.e|p\.?s|note|see|optional|for example|for instance|source|or|and|but|if|because|unless"
    r"|though|although|also|this|that|these|those|it|its|there|you|your|we|just kidding|no|not|don|yes)\b"
    r"|注意[，、]|备注|顺便|比如|例如|也就是|即|当然|不过|其实|如果|要是|因为|但是|或者|可选|仅供|以上|以下|详见|参见|这是|这里",
    re.IGNORECASE,
)


def direction_length(text: str, start: int) -> int | None:
    """For the bracket at `start`: the direction's length with its brackets, 0 for none, None if too soon to say."""
    match = _BRACKETED.match(text, start, start + _LONGEST)
    if not match or not _WORDS.fullmatch(match[1]):
        return 0
    if not match[2]:
        return None if match.end() == len(text) and len(match[0]) < _LONGEST else 0
    inside = match[1].strip()
    is_direction = _SUBSTANCE.search(inside) and not _STEP_OR_FACE.fullmatch(inside) and not _ASIDE.match(inside)
    return len(match[0]) if is_direction else 0
