"""The placeholders of character cards, such as `{{char}}`."""

import random
import re

_NAMES = re.compile(r"\{\{\s*(char|user)\s*\}\}|<(char|bot|user)>", re.IGNORECASE)
_OTHERS = re.compile(r"\{\{\s*(//|[a-z_]+)\s*:{0,2}([^{}]{0,5000})\}\}", re.IGNORECASE)
_DICE = re.compile(r"(?:(\d{1,2})?d)?([1-9]\d{0,5})", re.IGNORECASE)
_SILENT = {"//", "comment", "hidden_key", "original", "trim", "noop"}


def expand(text: str, char: str, user: str, seed: str = "") -> str:
    """Random picks depend only on `seed` and the text, so that a prompt stays the same from turn to turn."""
    if "{{" not in text and "<" not in text:
        return text
    named = _NAMES.sub(lambda match: user if (match[1] or match[2]).lower() == "user" else char, text)
    return _OTHERS.sub(lambda match: _value(match, seed), named)


def _value(match: re.Match[str], seed: str) -> str:
    name, argument = match[1].lower(), match[2].strip()
    if name in _SILENT:
        return ""
    if name == "newline":
        return "\n"
    if name == "reverse":
        return argument[::-1]
    chance = random.Random(f"{seed}{match.start()}{argument}")
    if name in ("random", "pick"):
        options = argument.split("::") if "::" in argument else re.split(r"(?<!\\),", argument)
        return chance.choice(options).replace("\\,", ",").strip()
    if name == "roll" and (dice := _DICE.fullmatch(argument)):
        return str(sum(chance.randint(1, int(dice[2])) for _ in range(int(dice[1] or 1))))
    return match[0]
