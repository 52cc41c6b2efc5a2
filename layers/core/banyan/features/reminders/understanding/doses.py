"""What a message says about doses. Words that are not known here are a medicine's name, which the caller must find."""

import re
from dataclasses import dataclass
from typing import Literal

from banyan.language.grounding import others_in
from banyan.language.time.text import normalize

State = Literal["taken", "not_yet", "later", "run_out", "taken_or_run_out"]
_LONGEST, _SHORTEST_BEGINNING = 120, 4


def _words(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z'])(?:{english})(?![a-z'])|{chinese}")


_SWALLOW = "(?:服用|[吃服喝打滴])"
_PILLS = r"pills?|meds|medicines?|medications?|tablets?|capsules?|doses?"
_MEDICINE = _words(_PILLS, "药[片丸]?")
_QUESTION = re.compile(r"[?吗么]|[了过]没有?\W*$|^(?:did|have|do|should|can) (?:i|you)\b|吃没吃|是不是|有没有")
# These would read as a denial, a number of pills or a meal, and change nothing.
_BESIDE_THE_POINT = _words(
    r"(?:almost|nearly) forgot|no (?:worries|problem)|with (?:a glass of |some )?water"
    r"|(?:(?:\d\d?|a|a few|five|ten) (?:minutes?|mins?|moment)|ages|a while) ago|so far|got a?round to (?:it|them)"
    r"|actually|(?:forgot|didn'?t think) to (?:say(?: so)?|tell you|reply|answer)",
    "家里的?(?=没|药)|差点儿?忘[了记]|没忘记?|没问题|早(?=就?吃[了过])|其实"
    "|(?:忘[了记]了?|没顾上)(?:[跟和给]你[说讲]|告诉你|回复?你?|说)了?(?!吃)",
)
# 补吃 alone is an intention.
_HAS_MADE_UP = "补(?:[吃上][了啦]|吃过了?|了)|补吃(?=.{0,6}药[了啦])|(?<=[已经刚才])补[吃上]"
# Forgotten, and then taken after all. It is one clause, whose first half may name the dose.
_MADE_UP = re.compile(
    r"(?<!almost )(?<!nearly )\bforgot(?: earlier| (?P<what>(?:my|the|last night's|yesterday's) [a-z' ]+?))?"
    r"(?:[,.;!]| -| but\b)\W*"
    r"(?=(?:(?:but|i've|i|have|just) )*(?:taken|took|had)\b)"
    r"|(?:刚才|之前)?(?<![点儿没])忘(?:记?吃?了|记?了?吃(?P<what_2>\w{0,6}药)了?)(?:\W+|(?=现在|这会儿))"
    rf"(?=(?:现在|这会儿|刚[刚才]?|已经|我)*(?:[吃服][了过]|{_HAS_MADE_UP}))"
)
# After a verb in the past, a meal says when a dose was taken. Otherwise it puts the dose off.
_TAKEN_WITH_A_MEAL = re.compile(
    r"(\b(?:took|taken|had|swallowed)\b[a-z ]*?) (?:with|after|before) (?:my )?"
    r"(breakfast|lunch|dinner|supper|tea|coffee|food)\b"
)
_MEALTIMES = {"breakfast": "morning", "lunch": "lunchtime", "dinner": "evening", "supper": "evening"}
# Each holds the words of a state and does not report it: a denial, a guess, a plan, or being away from home.
_ONLY_SOUNDS_LIKE = _words(
    r"(?:not|\w+n'?t|never) (?:yet |quite )?(?:run|ran|running|all gone)|(?:i'm|im|am) out(?! of)|i had\W*$",
    "没有?(?:[吃用]光|用完|断)|[吃服][过完]?了[呢啊]?吧|[吃服][完好]药?就",
)
_CLAUSE_END = re.compile(r"[,.;!。~…]+| - |\b(?:but|though)\b|\band(?= i\b| i')|但是?|不过|就是")
_EXCEPT = re.compile(r"\b(?:except(?: for)?|apart from|all but)\b")
_AND = re.compile(r"\band\b|[和跟、&]|还有")
# The first that a clause holds is what it says: "haven't taken" is not "taken".
_STATES: dict[State, re.Pattern[str]] = {
    "run_out": _words(
        r"(?:run|ran|running|i'm|im|am|all) out|^ ?out(?= of)|(?:none|nothing|no|not any) left|no more|all gone"
        r"|(?:no|(?:don'?t have|haven'?t got) any)(?=.* left)",
        "没有?(?=.{0,6}药了)(?![吃服喝打])|(?<![了过])没有?[了啦]|[吃用][光没]了?|用完了?|断(?=药)|不够(?:吃)?",
    ),
    "later": _words(
        r"later|(?:after|with) (?:my )?(?:breakfast|lunch|dinner|supper|tea|food|i eat)|in a (?:bit|while)",
        "[等待过]一?(?:会儿?|下)|一会儿?|晚点儿?|饭后(?=吃(?![了过]))"
        "|(?:等我?)?(?:吃完|吃了|吃过)?[早午晚]?饭(?:以?后)?[再就](?=吃)",
    ),
    "not_yet": _words(
        r"not|no|nope|yet|(?:have|has|did)n'?t|forgot(?:ten)?|i'?ll|will|going|gonna|about|taking"
        r"|in a (?:minute|moment|sec|second)",
        "没有?(?:来得及|顾上)?|未|忘[了记]?|马上|这就|就去|去(?=吃)|准备",
    ),
    "taken_or_run_out": _words(rf"finished(?=.* (?:{_PILLS}))", "(?<=药)(?:我|都|全|已经)*吃完[了啦]"),
    "taken": _words(
        r"took|taken|had|swallowed|done|finished|did|i have(?= *$)|i have already",
        f"{_SWALLOW}(?:(?:下去|[过完好下掉])[了啦]?|[了啦咯喽]|(?=.{{0,6}}药[了啦]))|(?<=[已刚]){_SWALLOW}|搞定|完成|[做办弄][完好]"
        f"|{_HAS_MADE_UP}",
    ),
}
_TAKING = _words(r"take|took|taken|had|do|did|done|left|any|yet|not|now|to", f"{_SWALLOW}[过完]?|再|要|有")
_ASSENT = _words(
    r"yes|yeah|yep|yup|ok|okay|sure|right|all right|alright|got it|thanks|thank you|cheers|dear|love|sorry|oh|ah|well"
    r"|please|don'?t worry|for (?:the reminder|reminding me)",
    "好的?|[嗯恩对行哦噢哎诶]|是的|知道|晓得|收到|谢谢你?(?:的?提醒)?|你?放心|👍|✅|👌",
)
_ONLY_ONE = _words(
    r"one of(?: them)?|(?:(?<=took )|(?<=had )|(?<=taken )|(?<=only )|(?<=just ))one(?= *$)", "一[个种样]"
)
_THE_REST = _words(r"others?|rest", "另外?一?[个种样]|其[他它余]|剩下|别的")
_PARTS_OF_DAY = {
    0: _words(r"(?:this )?morning(?:'s)?", "早上|早晨|上午|今早"),
    1: _words(r"(?:this )?afternoon(?:'s)?|lunchtime|midday", "中午|下午"),
    2: _words(r"(?:this )?evening(?:'s)?|tonight(?:'s)?|(?:last )?night(?:'s)?|bedtime", "晚上|[今昨]晚上?"),
}
_YESTERDAY = _words(r"yesterday(?:'s)?|last night(?:'s)?", "昨[天儿]?")
_POINTS_AT_ONE = _words("ones?", "的|那个")
_FILLER = _words(
    r"i|i'?ve|i'm|im|am|we|have|has|got|it|it's|that's|they|they're|them|'?em|those|these|both|all|every|each|everything"
    r"|the|my|of|for|just|only|already|now|today|today's|are|is|were|been|too|also|as well|lot|still|ones?|there"
    r"|there's",
    "我|已经?|刚[刚才]?|早就|按时|今天|现在|全部?|所有|两[个种样]|两(?= *都)"
    "|[这那][个些]|[都也把还就只的了啦呢啊呀哈吧嘞哒咯喽]",
)
_IS_NO_NAME = _words(
    r"\d+|breakfast|lunch|dinner|supper|food|meals?|water|tea|milk|bed|with|after|before|two|three|half|double|extra|an?"
    r"|he|she|you|to",
    r"[饭餐水茶半两三多不]|\d",
)
_SOMEONE_ELSE = _words("he|she", "(?<!其)[他她]")
_MISTAKE = re.compile(
    r"(?:(?:oh|no|sorry|wait)\b\W*|[哦啊哎呀]\W*)*"
    r"(?:(?:(?:my mistake|oops|actually|that's wrong|i was wrong|i (?:pressed|tapped) (?:it|that|done) by mistake)\b"
    r"|(?:我|刚才|刚刚)*[说记点按弄搞]错了|不对)\W*)+"
)
_A_PLAN = _words("i'?ll|will|going|gonna|about|taking|in a|nearly|almost", "马上|这就|去|准备")
_PUTS_OFF = _words(
    r"not|never|\w+n't|i'll|will|later|forgot",
    f"没(?![事问])|忘|[等待过一]会|再吃|不[想吃]|(?!{_HAS_MADE_UP})补[吃上]",
)
_TODAY = _words("today(?:'s)?", "今天")


@dataclass(frozen=True)
class Statement:
    state: State
    names: tuple[str, ...] = ()
    says_medicine: bool = False
    """It has a word such as "pills", so it cannot be the answer to something else."""
    points_at_one: bool = False
    """As in "the heart one" and 降压的, where the name describes a medicine and is not all of its name."""
    part_of_day: int | None = None
    only_one: bool = False
    """One of several, and it does not say which."""
    yesterday: bool = False
    made_up: bool = False
    """It was forgotten at its time, so it is not one that is still to come."""

    @property
    def is_particular(self) -> bool:
        return bool(self.names) or self.part_of_day is not None


def read(text: str) -> list[Statement] | None:
    """A statement for each clause. Empty for a bare "OK", and None unless every clause is about doses."""
    folded = normalize(text).strip() if len(text) <= _LONGEST else ""
    if not any(map(str.isalnum, folded)) or _QUESTION.search(folded) or _ONLY_SOUNDS_LIKE.search(folded):
        return None
    statements, made_up = [], _joined(folded) != folded or "补" in folded
    for clause in _CLAUSE_END.split(_to_the_point(folded)):
        if statement := _statement(_with_mealtime(clause), made_up):
            statements.append(statement)
        elif _FILLER.sub("", _ASSENT.sub("", clause)).strip():
            return None
    return statements if statements or _ASSENT.search(folded) else None


def read_as_a_correction(text: str) -> list[Statement] | None:
    """What follows "my mistake" or 说错了."""
    folded = normalize(text).strip() if len(text) <= _LONGEST else ""
    return read(folded[found.end() :]) if (found := _MISTAKE.match(folded)) else None


def speaks_of_a_plan(text: str) -> bool:
    return bool(_A_PLAN.search(normalize(text)))


def _to_the_point(folded: str) -> str:
    return _EXCEPT.sub(", not ", _BESIDE_THE_POINT.sub(" ", _joined(folded)))


def _joined(folded: str) -> str:
    """The forgetting and the taking as one clause, unless they may be of two doses."""

    def join(match: re.Match[str]) -> str:
        what = match["what"] or match["what_2"] or ""
        forgotten = f"{_CLAUSE_END.split(folded[: match.start()])[-1]} {what}"
        taken = next(filter(str.strip, _CLAUSE_END.split(folded[match.end() :])), "")
        are_two = _singles_out(_MEDICINE.sub(" ", forgotten)) and _singles_out(taken)
        return match[0] if are_two else f" {what} "

    return _MADE_UP.sub(join, folded)


def _singles_out(clause: str) -> bool:
    rest = clause.replace("这会儿", " ")
    for words in (_BESIDE_THE_POINT, _STATES["taken"], _ASSENT, _FILLER):
        rest = words.sub(" ", rest)
    return bool(rest.strip() or _TODAY.search(clause))


def _with_mealtime(clause: str) -> str:
    if _STATES["not_yet"].search(clause):
        return clause
    return _TAKEN_WITH_A_MEAL.sub(lambda match: f"{match[1]} {_MEALTIMES.get(match[2], '')}", clause)


def _statement(clause: str, made_up: bool) -> Statement | None:
    state = next((state for state, words in _STATES.items() if words.search(clause)), None)
    if not state:
        return None
    part = next((part for part, words in _PARTS_OF_DAY.items() if words.search(clause)), None)
    rest = _STATES[state].sub(" ", clause)
    unsaid = (_STATES["not_yet"], _TAKING) if state in ("later", "not_yet", "run_out") else ()
    for words in (*unsaid, *_PARTS_OF_DAY.values(), _YESTERDAY, _THE_REST, _ONLY_ONE, _MEDICINE, _ASSENT, _FILLER):
        rest = words.sub(" ", rest)
    names = tuple(name for part_of_rest in _AND.split(rest) if (name := " ".join(part_of_rest.split())))
    if any(_IS_NO_NAME.search(name) or len(name) < 2 for name in names):
        return None
    only_one = bool(_ONLY_ONE.search(clause)) and not (names or _THE_REST.search(clause))
    says_medicine, points_at_one, yesterday = (
        bool(words.search(clause)) for words in (_MEDICINE, _POINTS_AT_ONE, _YESTERDAY)
    )
    return Statement(state, names, says_medicine, points_at_one, part, only_one, yesterday, made_up)


def is_named(reminder_text: str, name: str, as_a_medicine: bool) -> bool:
    """Unless the name was given `as_a_medicine`, it must be one by itself: "I took my blood pressure" is no pill."""
    text = normalize(reminder_text)
    if not all(_has_word(text, word.removesuffix("s")) for word in name.split()):
        return False
    return as_a_medicine or not re.search(rf"{re.escape(name)}(?: (?:{_PILLS})|的?药)", text)


def _has_word(text: str, word: str) -> bool:
    """A long name may be said by its beginning, but "vitamin C" is not "vitamin D capsules"."""
    ending = "s?(?![a-z])" if word.isascii() and len(word) < _SHORTEST_BEGINNING else ""
    return bool(re.search(rf"(?<![a-z]){re.escape(word)}{ending}", text))


def without_nouns(name: str) -> str:
    """Of a medicine as a model gives it, the words that tell it from others."""
    return " ".join(_FILLER.sub(" ", _TAKING.sub(" ", _MEDICINE.sub(" ", normalize(name)))).split())


def leaves_doubt(text: str, name: str = "") -> bool:
    """It asks, denies, puts off, or is of another day or person. With a name, only the clauses with it count."""
    folded = _to_the_point(normalize(text))
    naming = [clause for clause in _CLAUSE_END.split(folded) if name and is_named(clause, name, as_a_medicine=True)]
    said = ",".join(naming) or folded
    signs = (_QUESTION, _PUTS_OFF, _ONLY_SOUNDS_LIKE, _SOMEONE_ELSE, _YESTERDAY)
    return any(sign.search(said) for sign in signs) or bool(others_in(said))
