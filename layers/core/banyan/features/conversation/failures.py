"""What the person is told when there is no reply."""

from banyan.kernel.errors import RateLimitedError
from banyan.kernel.text import Language, Phrase
from banyan.llm.errors import ModelError

_MODEL_SETTINGS = Phrase(
    "模型服务拒绝了请求，这条消息还没有得到回答。请管理员检查模型设置，然后重试。",
    "The model's provider refused the request, so this message has no answer yet. "
    "Ask an administrator to check the model settings, then retry.",
)
_BY_CODE = {
    "no_model": Phrase(
        "还没有可用的模型。请管理员在模型设置里选一个，然后重试。",
        "No model is ready. Ask an administrator to choose one in the model settings, then retry.",
    ),
    "spending_cap": Phrase(
        "今天的模型用量已到上限。可以明天再试，或请管理员调高上限。",
        "Today's spending cap is reached. Retry tomorrow, or ask an administrator to raise it.",
    ),
    "too_long": Phrase(
        "这条消息连同上下文超出了模型一次能读的长度。请分成几段发送，或请管理员核对模型设置里的上下文长度。",
        "This message and its context are more than the model can read at once. Send it in parts, "
        "or ask an administrator to check the context length in the model settings.",
    ),
    "internal": Phrase(
        "我这边出了问题，没能回答。你的消息已经保存，可以重试。",
        "Something went wrong on my side. Your message is saved, and you can retry.",
    ),
    **dict.fromkeys(("bad_key", "no_credit", "not_found", "rejected"), _MODEL_SETTINGS),
}
_MODELS_DOWN = Phrase(
    "模型暂时没有回应。你的消息已经保存，可以稍后重试。",
    "No model is answering right now. Your message is saved, and you can retry in a moment.",
)


def code_of(error: Exception) -> str:
    if isinstance(error, ModelError) and error.is_overflow:
        return "too_long"
    return error.code if isinstance(error, ModelError | RateLimitedError) else "internal"


def explanation(code: str, language: Language) -> str:
    return _BY_CODE.get(code, _MODELS_DOWN).say(language)
