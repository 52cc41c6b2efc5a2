"""A small model copies the items out of the message, and code checks that they were there."""

from banyan.features.lists import finding, items
from banyan.features.lists.tools import LISTS
from banyan.kernel.guide import Calls, Filled, Form, Guide
from banyan.kernel.text import Phrase
from banyan.kernel.turn import Turn
from banyan.language.grounding import is_drawn_from

_WHAT = Phrase("是清单上的哪几样？", "Which things do you mean?")
_ACTIONS = {"add": "add", "done": "tick", "remove": "remove", "read": "show"}


def _calls(_: Turn, said: str, filled: Filled) -> Calls:
    action, name = _ACTIONS[filled["action"]], filled["list"]
    if finding.named(name).kind == "other" and not is_drawn_from(name, said):
        name = ""
    if action == "show":
        return [{"action": action, "list": name}]
    texts = items.split(filled["items"], finding.named(name).kind)
    if not texts or not all(is_drawn_from(text, said) for text in texts):
        # It takes "what was I to buy?" for an addition.
        return [{"action": "show", "list": name}] if action == "add" and said.endswith(("?", "？")) else _WHAT
    # An item that is on a list is found wherever it is, which is surer than the model's choice of list.
    return [{"action": action, "list": name if action == "add" else "", "items": texts}]


GUIDE = Guide(
    LISTS.name,
    "read or change their shopping list or to-do list",
    ("We're out of rice. Note it for the next shop", "洗衣液快用完了，记着下次买"),
    Form(
        'Say what to do with which list, and copy the items out of the message, with ";" between them.',
        (
            (
                "We're out of rice and tea. Note it for the next shop",
                {"action": "add", "list": "shopping", "items": "rice; tea"},
            ),
            ("洗衣液快用完了，记着下次买", {"action": "add", "list": "shopping", "items": "洗衣液"}),
            (
                "One more job for me: descale the kettle",
                {"action": "add", "list": "to-do", "items": "descale the kettle"},
            ),
            ("The lemons are in my basket now", {"action": "done", "list": "shopping", "items": "lemons"}),
            ("家里还有蒜，那个就不用了", {"action": "remove", "list": "shopping", "items": "蒜"}),
            ("我还有哪些事没办？", {"action": "read", "list": "to-do", "items": ""}),
        ),
        {"action": list(_ACTIONS)},
    ),
    _calls,
    place=r"\b(?:to-dos?|todos?|(?:to do|shopping) list)\b|待办|购物清?单",
    answer=lambda _turn, _arguments, result: str(result["summary"]),
)
