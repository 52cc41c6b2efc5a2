"""Common symptoms, as a person plainly says that they have one now."""

import re
from functools import cache

from banyan.features.health.models import Measured
from banyan.kernel.text import Phrase
from banyan.language import numerals
from banyan.language.grounding import others_in
from banyan.language.time.text import normalize

_A_BIT = "(?:有点儿?|有些|很|好|特别|还是?|又|一直|老是?)*"
_HURTS = "(?:still |really )?(?:hurts?|aches?|(?:is|are|has been|have been) (?:still )?(?:sore|hurting|aching))"
_KNOWN = {
    "dizziness": ("头晕", f"dizzy|dizziness|light-?headed|头{_A_BIT}[晕昏]|眩晕"),
    "headache": ("头疼", f"headaches?|head {_HURTS}|头{_A_BIT}[疼痛]"),
    "cough": ("咳嗽", "cough(?:ing)?|咳嗽|(?<=[点直还又在老我])咳|咳(?=[了得])"),
    "fever": ("发烧", "fever(?:ish)?|发[烧热]"),
    "nausea": ("恶心", "nausea|nauseous|queasy|犯恶心|想吐|反胃"),
    "breathlessness": ("气短", "breathless|short of breath|气短|气喘"),
    "palpitations": ("心悸", "palpitations|心悸"),
    "stomach ache": ("肚子疼", f"stomach ?ache|(?:stomach|tummy) {_HURTS}|(?:肚子|胃){_A_BIT}[疼痛]"),
    "back pain": ("腰背疼", f"back ?(?:pain|ache)|back {_HURTS}|[腰背]{_A_BIT}[疼痛]"),
    "knee pain": ("膝盖疼", f"knee pain|knees? {_HURTS}|膝盖{_A_BIT}[疼痛]"),
    "leg pain": ("腿疼", f"leg pain|legs? {_HURTS}|腿{_A_BIT}[疼痛]"),
    "sore throat": ("嗓子疼", f"sore throat|throat {_HURTS}|(?:嗓子|喉咙){_A_BIT}[疼痛]"),
    "swelling": ("浮肿", f"swollen (?:ankles?|feet|legs?)|(?:ankles|feet|legs) are swollen|[脚腿]{_A_BIT}肿|浮肿"),
    "diarrhoea": ("拉肚子", "diarrho?ea|拉肚子|腹泻"),
    "constipation": ("便秘", "constipat(?:ed|ion)|便秘"),
    "insomnia": ("失眠", "insomnia|失眠"),
}
_AROUND = (
    r"\b(?:i'm|i've|i|am|have|had|got|been|feel|feeling|keep|my|an?|bit|little|bad|slight|terrible|quite|very|so|really"
    r"|still|again|today|tonight|now|this (?:morning|afternoon|evening)|all day|for)\b"
    r"|我|今天|今早|早上|上午|下午|晚上|现在|最近|觉得|感觉|有点儿?|有些|还是?|一直|老是?|总是|得厉害|得很|已经|[又在都很好了啊呀呢的]"
)
_LASTING = (
    rf"这?(?P<count>{numerals.EN}|{numerals.ZH}) ?(?:days|天)|(?P<several>(?:several|a few) days|[好这]几天)"
    r"|(?P<week>\b(?:a|all) week\b|一个?(?:星期|礼拜|周))"
)
_IS_OVER = re.compile("好[了啦]")
_LONGEST = 300


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {key: re.compile(words) for key, (_, words) in _KNOWN.items()}


def name(text: str) -> Phrase:
    return Phrase(_KNOWN[text][0] if text in _KNOWN else text, text)


def key_of(text: str) -> str:
    folded = normalize(text)
    return next((key for key, words in _patterns().items() if words.search(folded)), text.lower())


def in_clause(clause: str) -> list[Measured]:
    """`clause` is normalized. Empty unless it says nothing else."""
    keys, rest = [], clause.replace("'s been", " has been")
    for key, words in _patterns().items():
        rest, count = words.subn(" ", rest)
        keys += [key] * bool(count)
    if not keys or _IS_OVER.search(clause):
        return []
    lasting = re.search(_LASTING, rest)
    if re.sub(rf"{_AROUND}|\band\b|[和、 ]", "", re.sub(_LASTING, " ", rest)):
        return []
    return [Measured(kind="symptom", text=key, days=_days(lasting) if lasting else 1) for key in keys]


def _days(lasting: re.Match[str]) -> int:
    try:
        return 7 if lasting["week"] else 3 if lasting["several"] else min(max(numerals.value(lasting["count"]), 1), 365)
    except ValueError:
        return 2  # 两三天


def told_in(text: str) -> list[Measured]:
    """The speaker's own. After the first clause, one must say "I": 作业太多，头疼 is about homework."""
    folded = normalize(text[:_LONGEST])
    clauses = [each for each in re.findall(r"[^,.;!。?]+\??", folded) if each.strip()]
    own = [
        clause
        for number, clause in enumerate(clauses)
        if re.match(r" ?(?:i\b|my\b|我)", clause)
        or (number == 0 and (not clause.isascii() or clause.startswith(("feeling ", "still feeling "))))
    ]
    found = [symptom for clause in own for symptom in in_clause(clause)]
    return [] if found and others_in(text[:_LONGEST]) and not re.search(r"\bi\b|^我", folded) else found
