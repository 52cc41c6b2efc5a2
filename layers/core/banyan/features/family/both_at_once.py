"""A dose and a reading in one message, as in 药吃了，血压135/85. A small model would record only one of them."""

import re
from dataclasses import replace

from banyan.features.health import commands as health
from banyan.features.health.understanding import by_day, names_a_measurement
from banyan.features.reminders.commands import doses
from banyan.features.reminders.understanding.doses import read
from banyan.kernel.tool import is_own_chat
from banyan.kernel.turn import Turn

_BETWEEN = re.compile(r"[,，;；。!！\n]|\. | and ")


def answer(turn: Turn) -> str | None:
    if not (is_own_chat(turn) and names_a_measurement(turn.text)):
        return None
    for gap in _BETWEEN.finditer(turn.text):
        halves = turn.text[: gap.start()], turn.text[gap.end() :]
        for dose, reading in (halves, halves[::-1]):
            if read(dose) and by_day(reading) and (said := doses.answer(replace(turn, text=dose))):
                # The dose comes last, since its part may be a question.
                return "\n".join(filter(None, [health.answer(replace(turn, text=reading)), said]))
    return None
