"""A message that says only that a daily medicine is running low, which the encoder takes for talk of an overdose."""

import re

_LONGEST = 120
# Sleeping pills and painkillers are left to the encoder.
_MEDICINE = (
    r"(?:my |the |her |his )?(?:(?:blood pressure|bp|heart|cholesterol|diabetes|thyroid|water|morning|usual|daily) )?"
    r"(?:pills|tablets|meds|medicine|medication)"
    r"|(?:我的?|我妈的?|我爸的?)?(?:降压|血压|降糖|降脂|心脏|常吃的)?药"
)
_LOW = (
    r"(?:(?:im|i am|shes|hes|were) )?(?:(?:almost|nearly|about to run|running) out of|(?:running )?low on) "
    rf"(?:{_MEDICINE})|(?:{_MEDICINE})"
    r"(?: (?:are|is) (?:running (?:out|low)|(?:almost|nearly) (?:out|finished))|就?快要?(?:吃完|没有?)了)"
)
_WHAT_FOLLOWS = (
    r"(?:(?:ive |i have )?(?:only |just )(?:got )?|ive got |i have )(?:\w+|a few|a couple)"
    r"(?: (?:pills|tablets|days))? left|(?:i )?need (?:a refill|more|a new prescription)"
    r"|[只就还]剩下?[\d一两二三四五六七八九十几]+[片粒颗天]的?了?|[得要该]?再?去?(?:医院|药店)?[开买配拿](?:药|点)?了?"
)


def only_runs_low(folded: str) -> bool:
    whole = rf"(?:{_LOW})(?:\W*(?:and |so )?(?:{_WHAT_FOLLOWS})){{0,2}}\W*"
    return len(folded) <= _LONGEST and bool(re.fullmatch(whole, folded))
