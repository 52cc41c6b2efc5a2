"""Turns a sentence into tokens, giving up early on one that is about something else."""

import unicodedata

from banyan.features.home.understanding.layout import vocabulary
from banyan.features.home.understanding.numerals import read_number
from banyan.features.home.understanding.text import atoms
from banyan.features.home.understanding.tokens import ACTS, NOUNS, Phrases, Role, Token

MAX_LENGTH = 300
_MAX_UNKNOWN = 4
_AFTER_LOCK = frozenset("上好了起住着没")
_SOFT = frozenset({Role.FILL, Role.PLEASE, Role.CAN, Role.LEAD, Role.STOP, Role.AND, Role.REMARK})
_CUES = ACTS | {Role.ASK, Role.STATE, Role.COMPLAINT, Role.UNDO, Role.KIND, Role.FIELD, Role.UNIT}
_DETERMINERS = frozenset({"the", "my", "our", "this", "that", "a", "which", "any", "every", "each"})


def scan(text: str, names: Phrases) -> list[Token] | None:
    """None if the sentence is too foreign to be a command, or speaks of another time."""
    if len(text) > MAX_LENGTH:
        return None
    words = atoms(text)
    tokens: list[Token] = []
    start = unknown = 0
    while start < len(words):
        found, start = _next(words, start, names)
        unknown += found[0].role is Role.UNKNOWN
        if unknown > _MAX_UNKNOWN or found[0].role is Role.LATER:
            return None
        tokens += found
    return [settled for place in range(len(tokens)) for settled in _settle(tokens, place)]


def may_be_about_devices(text: str) -> bool:
    """A first look that needs no home: is there a verb, a value or a question in it?"""
    words = atoms(text) if len(text) <= MAX_LENGTH else []
    roles = {token.role for start in range(len(words)) for token in vocabulary().longest(words, start)[0]}
    return bool(roles & _CUES) or (len(words) <= 12 and any(word[-1].isdecimal() for word in words))


def _next(words: list[str], start: int, names: Phrases) -> tuple[tuple[Token, ...], int]:
    tokens, end = names.longest(words, start)
    common, common_end = vocabulary().longest(words, start)
    if common_end > end:
        tokens, end = common, common_end
    if (number := read_number(words, start)) and number[1] > end:
        return (Token(Role.NUMBER, str(number[0]), words[start]),), number[1]
    if not tokens:
        is_emoji = unicodedata.category(words[start][0]) == "So"
        return (Token(Role.FILL if is_emoji else Role.UNKNOWN, text=words[start]),), start + 1
    if (
        tokens[0].role in NOUNS
        and end - start > 1
        and words[end - 1] == "锁"
        and _AFTER_LOCK & set(words[end : end + 1])
    ):
        return tokens, end - 1  # In 把门锁上 the noun and the verb share a character.
    return tokens, end


def _settle(tokens: list[Token], place: int) -> tuple[Token, ...]:
    """Decides the words whose meaning depends on their neighbours."""
    token = tokens[place]
    before = tokens[place - 1] if place else Token(Role.STOP)
    after = tokens[place + 1] if place + 1 < len(tokens) else Token(Role.STOP)
    is_noun = before.text in _DETERMINERS or before.role in NOUNS
    opens_clause = before.role in _SOFT and not is_noun
    match token.role, token.text:
        case Role.KIND, "switch" if not is_noun:
            return (Token(Role.SET),)
        case Role.KIND, "light" if opens_clause and (after.text in _DETERMINERS or after.text == "up"):
            return Token(Role.VERB, "on"), Token(Role.SENSE, "brightness")
        case Role.VERB, "up" if before.text == "light" and _settle(tokens, place - 1)[0].role is Role.VERB:
            return ()
        case Role.SET, "draw" if not any(other.role in ACTS for other in tokens):
            return (Token(Role.VERB, "close"),)
        case Role.NUMBER, "one" if before.role in NOUNS and after.role is not Role.UNIT:
            return ()  # "the bedroom one"
        case Role.NUMBER, "one" if after.role is Role.KIND:
            return (Token(Role.FILL, "one"),)
        case Role.NUMBER, _ if after.text == "成" and float(token.value) <= 10:  # 八成 is 80%.
            return Token(Role.NUMBER, str(float(token.value) * 10)), Token(Role.UNIT, "percent")
        case Role.UNKNOWN, _ if place == 1 and before.text == "hey":
            return ()  # Whatever the speaker calls us.
        case Role.FILL, "right" | "back" if before.text in _DETERMINERS or (is_noun and token.text == "right"):
            return (Token(Role.WORD, token.text, token.text),)
    return (token,)
