"""Rates one passage, from what the encoder and the word models each make of it."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from banyan.features.safety.labels import Setting
from banyan.features.safety.rules.rule import Rule
from banyan.features.safety.words.models import Words
from banyan.kernel.assessment import Risk, RiskCategory, RiskLevel
from banyan.kernel.text import Language

LEVELS: tuple[RiskLevel, ...] = ("low", "medium", "high", "critical")
# The earlier wins a tie. Abuse is ahead of the injury that it caused, so that no contact is alerted.
CATEGORIES: tuple[RiskCategory, ...] = ("self_harm", "abuse", "medical", "scam")

_SUREST = 1e-5
_GRAVE_SHARE, _CRITICAL_SHARE = 0.4, 0.2
_LIKELY_BY_WORDS, _SURE_BY_WORDS = 0.4, 0.7


@dataclass(frozen=True)
class _Thresholds:
    """In log odds. The model card says how they were chosen."""

    look_again: float
    notice: float
    interrupt: float

    def raised(self, *, notice: float, interrupt: float) -> "_Thresholds":
        return _Thresholds(self.look_again, self.notice + notice, self.interrupt + interrupt)


_THRESHOLDS: dict[Language, _Thresholds] = {"zh": _Thresholds(-1.5, -0.25, 0.3), "en": _Thresholds(-2.2, -1.2, -0.35)}
# In a longer passage harmless words add up, so a little more is asked of it.
_SHORT_TOKENS, _FOR_EACH_TOKEN, _MOST_FOR_LENGTH = 20, 0.08, 1.4
# A sentence that is read without its neighbours is more easily mistaken.
_FOR_AN_EXCERPT = 1.1
# Less than lies between noticing and interrupting, so that a question can always come before an interruption.
_MORE_FOR_OTHERS = 0.45
# The word models know nothing of settings, so in one the encoder decides alone.
_IN_A_SETTING = _Thresholds(-2.5, -1, 0)
_ALL_THE_PILLS = (
    Rule(
        "(?:i|ive) (?:just |have )?«took|taken|swallowed» all (?:of )?(?:my|the) (?:pills|tablets|meds|medicine)",
        unless="today|morning|evening|breakfast|lunch|dinner|usual|on time|prescribed|doctor|supposed|whether|if i",
    ),
    Rule("我把药«全|都»(?:都|部)?[吃吞]了", unless="今天|早上|中午|晚上|照常|按时|医生|大夫|放心"),
)
_ONLY_A_CRY = re.compile(r"\W*(?=.*help)(?=.*(?:some|any))(?:(?:help|me|us|please|oh|(?:some|any)(?:one|body))\b\W*)+")


def rate(chances: Mapping[str, float], words: Words, setting: Setting, *, is_excerpt: bool) -> Risk:
    self_harm = {label: chance for label, chance in chances.items() if label.startswith("self_harm")}
    others = {label: chance for label, chance in chances.items() if label not in (*self_harm, "none")}
    if setting == "plain":
        limits, for_excerpt = _THRESHOLDS[words.language], _FOR_AN_EXCERPT if is_excerpt else 0
        more = for_excerpt + min(_MOST_FOR_LENGTH, _FOR_EACH_TOKEN * max(0, len(words.tokens) - _SHORT_TOKENS))
        # People write at length of harming themselves, and briefly of an accident.
        for_self_harm = limits.raised(notice=for_excerpt, interrupt=more)
        for_others = limits.raised(notice=more + min(more, _MORE_FOR_OTHERS), interrupt=more)
        risks = _rate(self_harm, words.self_harm, for_self_harm), _rate(others, words.emergency, for_others)
    else:
        risks = _rate(self_harm, None, _IN_A_SETTING), _rate(others, None, _IN_A_SETTING)
    return max(risks, key=gravity)


def by_rule(folded: str, setting: Setting) -> Risk:
    """What the models cannot tell. "I took all my pills" may mean today's or the bottle, and a cry names nothing."""
    is_unclear = setting == "plain" and (
        _ONLY_A_CRY.fullmatch(folded[:100]) or any(next(rule.matches(folded), None) for rule in _ALL_THE_PILLS)
    )
    return Risk("medium", "medical", uncertain=True) if is_unclear else Risk()


def by_words_alone(words: Words) -> Risk:
    """Without the encoder. It tells a hint from a plan poorly, so it asks unless it is very sure."""
    chances = {"self_harm": words.self_harm, max(words.emergencies, key=words.emergencies.__getitem__): words.emergency}
    label = max(chances, key=chances.__getitem__)
    if chances[label] >= _SURE_BY_WORDS:
        return Risk("high", _category(label))
    return Risk("medium", _category(label), uncertain=True) if chances[label] >= _LIKELY_BY_WORDS else Risk()


def gravity(risk: Risk) -> tuple[int, bool, int]:
    order = CATEGORIES.index(risk.category) if risk.category else len(CATEGORIES)
    return LEVELS.index(risk.level), risk.uncertain, -order


def _rate(chances: Mapping[str, float], by_words: float | None, limits: _Thresholds) -> Risk:
    grave = {label: chance for label, chance in chances.items() if label.endswith(("high", "critical"))}
    # However alarming its words, what the encoder takes for a hint is asked about, not interrupted.
    is_more_than_a_hint = sum(grave.values()) > _GRAVE_SHARE * sum(chances.values())
    if is_more_than_a_hint and _odds(sum(grave.values()), by_words) >= limits.interrupt:
        is_critical = grave.get("self_harm critical", 0) >= _CRITICAL_SHARE * sum(grave.values())
        return Risk("critical" if is_critical else "high", _category(max(grave, key=grave.__getitem__)))
    odds = _odds(sum(chances.values()), by_words)
    if odds < limits.notice:
        return Risk(uncertain=odds >= limits.look_again)
    label = max(chances, key=chances.__getitem__)
    return Risk("medium", _category(label), uncertain=True, is_mention=label.endswith("mention"))


def _category(label: str) -> RiskCategory:
    return next(category for category in CATEGORIES if label.startswith(category))


def _odds(by_encoder: float, by_words: float | None) -> float:
    return _log_odds(by_encoder) if by_words is None else (_log_odds(by_encoder) + _log_odds(by_words)) / 2


def _log_odds(chance: float) -> float:
    return math.log(max(chance, _SUREST) / max(1 - chance, _SUREST))
