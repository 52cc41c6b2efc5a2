"""Reads a message that holds readings and nothing else."""

import re
from collections.abc import Sequence

from banyan.features.health import symptoms
from banyan.features.health.models import Kind, Measured, Unit
from banyan.language import numerals
from banyan.language.grounding import others_in
from banyan.language.time.text import normalize

_LONGEST = 160
_KINDS: dict[Kind, str] = {
    "blood_pressure": r"blood pressure|\bbp\b|血压|(?:高压|收缩压)",
    "glucose": r"(?:blood )?glucose|blood sugar|(?:^|(?<=my ))sugar|血糖",
    "weight": r"\bweigh(?:t|ed)?\b|体重",
    "temperature": r"(?:(?<=my )|body )temp(?:erature)?|体温",
    "pulse": r"\bpulse\b|heart rate|心率|心跳|脉搏",
}
_KIND = re.compile("|".join(f"(?P<{kind}>{words})" for kind, words in _KINDS.items()))
_UNITS: dict[Unit, str] = {
    "mmHg": "mmhg|毫米汞柱",
    "mmol/L": "mmol(?:/l)?|毫摩尔",
    "mg/dL": "mg/dl",
    "kg": "kg|kilos?|kilograms?|公斤|千克",
    "lb": "lbs?|pounds?|磅",
    "斤": "斤",
    "°F": "°?f|℉|fahrenheit",
    "°C": "°?c|℃|celsius|摄氏度",
    "bpm": "bpm|beats(?: (?:a|per) minute)?|每分钟|[次下](?:/分钟?)?",
}
# "Over 100" with no figure before it is a bound, and "checked it at 8" is a time.
_IS_NO_FIGURE = re.compile(
    rf"(?:{'|'.join(_KINDS.values())}|\bis|\bwas|'s|\bjust|\bnow|\bstill|\bagain) over\b"
    r"|(?:took|taken|measured|checked) [a-z ]* at\b|(?:measurement|reading|again|sugar|glucose) at\b"
    r"|[\d一二三四五六七八九十百]\W*还是"
)
_DAYS_AGO = (
    r"\btoday(?:'s)?|\bthis (?:morning|afternoon|evening)|\btonight|今天|今儿个?|今[早晚]",
    r"\byesterday(?:'s)?(?: morning| afternoon| evening)?|昨天|昨儿个?",
    r"\bthe day before yesterday|前天",
)
_DAY = re.compile("|".join(f"({words})" for words in _DAYS_AGO))
# All that may stand with a day that is apart from its figures. With more, it is a remark on that day.
_ONLY_DATES = re.compile(r"(?:\b(?:that|it|was)\b|[早晚]上|[上中下]午|[量测称]?的|[我是]|\W)*")
_CLAUSE_END = re.compile(r"[,;。]|\. | and(?= i\b)")
_NOTE = r"fasting|(?:before|after) (?:breakfast|lunch|dinner)|空腹|[早午晚]?[饭餐][前后]"
_MEASURED_AGAIN = (
    r"(?:(?:re-?)(?:measured|checked|took)(?: it)?|(?:measured|checked|took|taken)(?: it)? (?:again|twice)"
    r"|(?:a )?(?:new|second|another) (?:measurement|reading)"
    r"|(?:又|再|重新?|第二次|新)[量测称][了的]?(?:一?[次遍下回])?|复测)"
)
_IS_NEW = re.compile(rf"{_MEASURED_AGAIN}|\b(?:still|again)\b|还是|又")
# 再量一次 is yet to be done, unlike 又量一次 and 再量了一次.
_YET_TO_MEASURE = re.compile(r"(?:再|重新?|复)[量测称](?![了的])")
_ONLY_REPEATS = re.compile(r"\b(?:say|said|tell|told)\b|[再又]说")
_FILLER = (
    rf"{_MEASURED_AGAIN}|\b(?:still|again)\b|还是|又"
    r"|(?:比昨天(?:有点儿?|有些)?[高低]了?(?:一?[点些]儿?)?|(?:a (?:bit|little) )?(?:higher|lower) than yesterday)"
    r"(?=[,.;!。]|$)"
    r"|\b(?:my|i|is|was|it's|it|reads?|reading|of|and|over|today(?:'s)?|this (?:morning|afternoon|evening)|tonight"
    r"|just|now|came out|(?:a (?:bit|little) )?(?:high|low)"
    r"|took|measured|checked|log|record|please|degrees?|at|the)\b|'s\b"
    r"|帮我|给我|记[录一]?一?下|今天|今儿个?|今早|早上|早晨|上午|中午|下午|晚上|现在|刚[刚才]?|[量测称]了?(?:一?下)?|低压|舒张压"
    r"|(?:有点儿?|有些|偏)[高低]|[高低]的"
    r"|[我的是为有了啊呀呢度比和也]|[,.;:!。、/°~-]"
)


_PUTS_RIGHT = re.compile(
    r"(?:(?:\b(?:no|sorry|oops|oh|wait|actually|correction|my mistake"
    r"|(?:that's|that is|that was|it's) (?:wrong|not right)"
    r"|i (?:misread(?: it)?|(?:read|typed|said|got) (?:it|that) wrong|meant?)|(?:it |that )?should (?:be|have been)"
    r"|make (?:it|that))\b"
    r"|(?:刚才|刚刚|[你我])*[记说听量测看写打弄搞]?错了|不对|不是(?=\W)|哦|哎呀|应该是|改[成为]|我说的是)\W*)+"
)
_SAYS_IT_WAS_WRONG = re.compile(
    r"\b(?:no|sorry|oops|correction|mistake|wrong|not|misread|meant?|should|make)\b|[错不改]|应该"
)
_HALF_A_PRESSURE = re.compile(
    r"(?:the )?(?:(?P<upper>top|upper|systolic|高压|收缩压)|bottom|lower|diastolic|低压|舒张压)(?: one| number)?"
    r"(?:应该)?(?P<figure>[^,]+)"
)
_MEASUREMENT = re.compile(rf"{'|'.join(_KINDS.values())}|\bsugar|\btemp")
_TO_ITS_OWNER = re.compile(r"(?:[今昨][天早晚]|[早晚]上|[上中下]午|刚才?|空腹|[量测的 ]|fasting|blood){1,8}$")
_ANOTHERS = re.compile(
    r"(?:\b(?!(?:\w*day|\w*night|morning|afternoon|evening|it|that|here|what)')\w+'s|\bhis|\bher|[他她])$"
)
_HAS = re.compile(r"(\w+) (?:has|had|has got)(?: an?)?(?: high| low)?(?: blood)? $")
_GIVES_A_FIGURE = re.compile(r"\w*\W+(?:(?:of|at) )?\d")
_IS_MINE = re.compile(r"(?:(?<!不)是我(?:自己)?的|\b(?:it's|that's|it is|that is) mine)\W*$")


def without_the_correcting(text: str) -> str | None:
    """What follows "no, I meant" or 量错了. None if it does not begin so."""
    folded = normalize(text).strip() if len(text) <= _LONGEST else ""
    found = _PUTS_RIGHT.match(folded)
    return folded[found.end() :] if found and _SAYS_IT_WAS_WRONG.search(found[0]) else None


def as_one_of(kinds: Sequence[Kind], words: str) -> list[Measured]:
    """Readings of those kinds. Bare figures are taken for the one kind that has so many."""
    found = read(words)
    if not _KIND.search(normalize(words)) and not re.search("低压|舒张压", normalize(words)):
        found = [each for kind in kinds for each in read(f"my {kind.replace('_', ' ')} {words}")]
        found = found if len(found) == 1 else []
    return found if all(each.kind in kinds for each in found) else []


def with_the_other_figure(words: str, pressure: Sequence[float]) -> str:
    """低压是85 puts half of a blood pressure right."""
    if not (found := _HALF_A_PRESSURE.fullmatch(words)):
        return words
    return f"{found['figure']}/{pressure[1]:g}" if found["upper"] else f"{pressure[0]:g}/{found['figure']}"


def is_someone_elses(text: str) -> bool:
    """Whatever measurement it names is given as another person's: "Mum's sugar", 我老伴今天血压."""
    folded = normalize(text[:_LONGEST])
    around = [(folded[: each.start()], folded[each.end() :]) for each in _MEASUREMENT.finditer(folded)]
    return bool(around) and not _IS_MINE.search(folded) and all(_is_anothers(*each) for each in around)


def _is_anothers(before: str, after: str) -> bool:
    if (has := _HAS.search(before)) and _GIVES_A_FIGURE.match(after):
        return has[1] in ("he", "she") or bool(others_in(f"my {has[1]}"))
    lead = _TO_ITS_OWNER.sub("", before)
    return bool(_ANOTHERS.search(lead) or others_in(lead[-2:]))


def names_a_measurement(text: str) -> bool:
    return len(text) <= _LONGEST and bool(_KIND.search(normalize(text)))


def by_day(text: str) -> dict[int, list[Measured]]:
    """By how many days ago. Empty unless every word is accounted for, and each day stands before or after its own."""
    if todays := read(text):
        return {0: todays}
    folded = normalize(text) if len(text) <= _LONGEST else ""
    if not (days := [int(each.lastindex or 1) - 1 for each in _DAY.finditer(folded)]):
        return {}
    marked = _DAY.sub("\0", folded)
    if "比\0" in marked or any(map(_remarks_on_a_day, _CLAUSE_END.split(marked))):
        return {}
    parts = marked.split("\0")
    if _figures(_KIND.sub(" ", parts[0])) == []:
        parts[:2] = [f"{parts[0]} {parts[1]}"]
    elif _ONLY_DATES.fullmatch(parts[-1]):
        parts.pop()
    if len(parts) != len(days):
        return {}
    found: dict[int, list[Measured]] = {}
    kinds: list[str] = []
    for days_ago, part in zip(days, parts, strict=True):
        # In "bp yesterday 130/80, today 128/82" the second borrows what the first names.
        named = [each[0] for each in _KIND.finditer(part)]
        readings = read(part if named or len(kinds) != 1 else f"my {kinds[0]} {part}")
        # A symptom has no figure to tie it to a day.
        if not readings or not all(each.values for each in readings):
            return {}
        found[days_ago], kinds = [*found.get(days_ago, ()), *readings], named or kinds
    return found


def _remarks_on_a_day(clause: str) -> bool:
    """As 昨天也量了 does, where a NUL stands for the day."""
    return "\0" in clause and _figures(clause.replace("\0", " ")) == [] and not _ONLY_DATES.fullmatch(clause)


def read(text: str) -> list[Measured]:
    """Empty unless every word is accounted for. A symptom may stand beside the readings."""
    folded = normalize(text) if len(text) <= _LONGEST else ""
    if not _KIND.search(folded) or _IS_NO_FIGURE.search(folded):
        return []
    clauses = {clause: symptoms.in_clause(clause) for clause in _CLAUSE_END.split(folded)}
    rest = ",".join(clause for clause in _CLAUSE_END.split(folded) if not clauses[clause])
    note = found[0] if (found := re.search(_NOTE, rest)) else ""
    rest = re.sub(_NOTE, " ", rest)
    named = list(_KIND.finditer(rest))
    if not named or _figures(rest[: named[0].start()]) != []:
        return []
    said: dict[str, str] = {}
    for match, end in zip(named, [*(each.start() for each in named[1:]), len(rest)], strict=True):
        said[str(match.lastgroup)] = f"{said.get(str(match.lastgroup), '')},{rest[match.end() : end]}"
    readings = [_reading(kind, said[kind], note) for kind in _KINDS if kind in said]
    if not all(readings):
        return []
    return [*filter(None, readings), *(symptom for found_in in clauses.values() for symptom in found_in)]


def _reading(kind: Kind, words: str, note: str) -> Measured | None:
    unit = None
    for each, spelled in _UNITS.items():
        words, count = re.subn(rf"(?<![a-z一零])(?:{spelled})(?![a-z])", " ", words)
        unit = unit or (each if count else None)
    figures = _figures(words)
    if not figures or len(figures) != (2 if kind == "blood_pressure" else 1) or max(figures) > 1000:
        return None
    return Measured(kind=kind, values=figures, unit=unit, text=note)


def _figures(words: str) -> list[float] | None:
    """None if there is a word that is neither a number nor harmless."""
    words = re.sub(r"(?<=[\d一二三四五六七八九十])度(?=[\d一二三四五六七八九](?![\d十]))", "点", words)
    words = re.sub(r"(?<=\d)点(?=\d)", ".", words)
    # Spoken short forms: 一五八, and "one fifty eight".
    words = re.sub(
        r"(?<![百十点])[一幺二][零一二三四五六七八九]{2}(?![十百])",
        lambda run: f" {numerals.value(run[0].replace('幺', '一'))} ",
        words,
    )
    words = re.sub(r"(?<!ty )\b(one|two) (?=\w+(?:ty|teen)\b|ten\b|eleven|twelve|oh )(?:oh )?", r"\1 hundred ", words)
    words = re.sub(r"\ba hundred", "one hundred", words).replace("hundred and", "hundred").replace("ty-", "ty ")
    atoms = re.findall(
        r"\d{1,6}(?:\.\d{1,2})?|[a-z]+|\S", re.sub(rf"(?!(?<=\d)\.\d)(?:{_FILLER})", " | ", words, flags=re.ASCII)
    )
    figures, position = [], 0
    while position < len(atoms):
        if atoms[position] == "|":
            position += 1
        elif number := numerals.read_number(atoms, position):
            figures.append(float(number[0]))
            position = number[1]
        else:
            return None
    return figures if all(figure >= 0 for figure in figures) else None


def says_it_is_new(text: str) -> bool:
    """As in "it is still 158 over 95", where the same figure is a second measurement."""
    folded = normalize(text)
    return bool(_IS_NEW.search(folded)) and not _ONLY_REPEATS.search(folded)


def only_says_it_is_new(text: str) -> bool:
    around = r"(?:\b(?:yes|no|i|i've|just|have|it's|it|is|was|this|that's|that)\b|[我是刚的对嗯啊呀这]|[^\w?])*"
    folded = normalize(text) if len(text) < 50 else ""
    return bool(re.fullmatch(around + _MEASURED_AGAIN + around, folded)) and not _YET_TO_MEASURE.search(folded)


def has_figure(text: str, figure: float) -> bool:
    """Whether the person could have said it. Only figures in digits can be told apart from a model's mistake."""
    folded = normalize(text)
    is_spelled = re.search(
        rf"[十百]|{numerals.ZH_DIGIT}{{2}}|[一二三四五六七八九]点|\b(?:\w+ty|\w+teen|hundred|point)\b", folded
    )
    return bool(is_spelled) or figure in map(
        float, re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d)[度点](?=\d)", ".", folded))
    )
