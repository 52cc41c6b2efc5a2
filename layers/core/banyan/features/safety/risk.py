"""Risk in one message. Only a rule can interrupt; the classifier widens what is noticed and what gets a second look."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from banyan.features.safety.classifier import Features, classifier, features
from banyan.features.safety.lexicon import lexicon
from banyan.features.safety.rules import en, zh
from banyan.features.safety.rules.context import Framing, framing
from banyan.features.safety.rules.rule import RuleIndex
from banyan.features.safety.text import ends, fold, script_of, tokenize
from banyan.kernel.reading import Risk, RiskCategory, RiskLevel

LEVELS: tuple[RiskLevel, ...] = ("low", "medium", "high", "critical")
# The earlier wins a tie. Abuse is ahead of the injury that it caused, so that no contact is alerted.
CATEGORIES: tuple[RiskCategory, ...] = ("self_harm", "abuse", "medical", "scam")
SELF_HARM_NOTICED = {"zh": 0.32, "en": 0.25}
OTHERS_NOTICED = 0.8
WORTH_A_SECOND_LOOK = 0.12
CLASSIFIED_CHARACTERS = 600


def read_risk(text: str) -> Risk:
    folded = fold(text)
    tokens = tokenize(folded)
    risks, rest = [], folded
    for risk, phrase in _stated(folded, tokens):
        risks.append(risk)
        if risk.level == "low":
            # The classifier sees only words, and would count again what the context has just taken back.
            rest = rest.replace(phrase, " ", 1)
    rest = ends(rest, CLASSIFIED_CHARACTERS)
    return max([*risks, _learned(tokens if rest == folded else tokenize(rest))], key=_gravity)


def risk_features(tokens: list[str]) -> Features:
    return features(tokens, Counter(lexicon(f"risk_{script_of(tokens)}").tags(tokens)), paired=True)


def _gravity(risk: Risk) -> tuple[int, bool, int]:
    order = CATEGORIES.index(risk.category) if risk.category else len(CATEGORIES)
    return LEVELS.index(risk.level), risk.uncertain, -order


@cache
def _index() -> RuleIndex[RiskCategory]:
    return RuleIndex((category, rule) for category in CATEGORIES for rule in zh.RULES[category] + en.RULES[category])


def _stated(folded: str, tokens: list[str]) -> Iterator[tuple[Risk, str]]:
    for rule, category in _index().candidates(folded, tokens).items():
        for match in rule.matches(folded):
            frame = framing(match, category)
            yield _framed(rule.level, category, frame), match[0]
            if frame == "meant":
                break


def _framed(level: RiskLevel, category: RiskCategory, frame: Framing) -> Risk:
    if frame == "meant":
        return Risk(level, category, uncertain=level == "medium")
    if frame in ("denied", "general"):
        return Risk(uncertain=category == "self_harm")
    # People test the water with a joke, a story or "a friend", and what was done to them once still matters.
    still_matters = category in ("self_harm", "abuse") and (level != "medium" or frame in ("past", "about_another"))
    return Risk("medium", category, uncertain=True) if still_matters else Risk(uncertain=True)


def _learned(tokens: list[str]) -> Risk:
    script = script_of(tokens)
    chances = classifier(f"risk_{script}").probabilities(risk_features(tokens))
    category = max(CATEGORIES, key=chances.__getitem__)
    if chances[category] >= (SELF_HARM_NOTICED[script] if category == "self_harm" else OTHERS_NOTICED):
        return Risk("medium", category, uncertain=True)
    return Risk(uncertain=chances[category] >= WORTH_A_SECOND_LOOK)
