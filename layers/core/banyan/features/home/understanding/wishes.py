"""Wishes for light that name no action: "I need some light", 不需要灯了."""

from banyan.features.home.understanding.clauses import Clause
from banyan.features.home.understanding.tokens import Role, Token

# Someone who needs a lamp, a bulb or a fan may well be shopping.
_LIGHT = ("light", "lights", "lighting", "灯", "灯 光")
_OF_A_PURCHASE = ("a", "an", "these", "those", "one", "for", "to", "个", "盏", "这 个", "那 个")
_ASKING = (Role.PLEASE, Role.CAN, Role.NEEDLESS)
_AROUND = (Role.FILL, Role.LINK, Role.AREA, Role.HERE, Role.REMARK, Role.STOP, Role.QUERY, Role.DONE, *_ASKING)


def as_command(sentence: Clause) -> Clause | None:
    """The command that the wish amounts to, or None if the sentence is anything more than such a wish."""
    is_needless = sentence.has(Role.NEEDLESS)
    # "I don't need the lights on" says no more than "I don't need the lights".
    tokens = [token for token in sentence.tokens if not (is_needless and token.text == "on")]
    subject = [token.text for token in tokens if token.role not in _AROUND]
    if len(subject) != 1 or subject[0] not in _LIGHT or not sentence.has(*_ASKING):
        return None
    if any(token.text in _OF_A_PURCHASE for token in tokens) or (subject[0] == "灯" and not is_needless):
        return None
    if is_needless and sentence.has(Role.QUERY):
        return None
    kept = [token for token in tokens if token.role in (Role.KIND, Role.AREA, Role.HERE)]
    return Clause([Token(Role.PLEASE), Token(Role.VERB, "off" if is_needless else "on"), *kept])
