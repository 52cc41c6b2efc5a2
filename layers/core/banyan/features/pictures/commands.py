from banyan.features.pictures import context, vision
from banyan.kernel.text import Phrase
from banyan.kernel.turn import Turn
from banyan.llm.routing import Routing

_CANNOT_SEE = Phrase(
    "我现在看不到图片，因为还没有配置识图模型。可以跟我说说上面是什么吗？",
    "I can't see pictures yet, because no vision model is set up. Could you tell me what it shows?",
)


def say_cannot_see(turn: Turn) -> str | None:
    """With words to answer as well, a capable model is left to say it. A tiny one would make something up."""
    if not context.has_pictures(turn) or vision.can_see(turn):
        return None
    if turn.text and not all(route.tiny for route in Routing.of(turn).chain("chat")):
        return None
    context.describe_all(turn)
    return turn.character.word("problem", _CANNOT_SEE)
