import re
from contextlib import suppress
from dataclasses import dataclass

import orjson

from banyan.kernel.errors import NotYetError, UnavailableError
from banyan.kernel.text import Phrase

# Providers share no code for it, so these are their wordings.
_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window|limit)|(?:input|prompt)(?: is)? (?:length|too long)|input token count"
    r"|too many (?:input )?tokens|model token limit|reduce the length|exceeds max length|超长|(?:长度|上下文).{0,8}超",
    re.IGNORECASE,
)
_BY_STATUS = {
    401: ("bad_key", Phrase("服务商拒绝了 API 密钥。", "The provider refused the API key.")),
    402: ("no_credit", Phrase("服务商的账户余额不足。", "The provider's account is out of credit.")),
    403: (
        "bad_key",
        Phrase(
            "这个 API 密钥不能使用该模型，或服务商不向本地区提供服务。",
            "The API key may not use this model, or the provider does not serve this region.",
        ),
    ),
    404: (
        "not_found",
        Phrase(
            "服务商没有这个模型，或者地址不对；地址大多以 /v1 结尾。",
            "The provider has no such model, or the address is wrong; most end in /v1.",
        ),
    ),
    408: ("timeout", Phrase("服务商处理超时。", "The provider timed out.")),
    429: (
        "busy",
        Phrase("服务商正在限流，或额度已用完。", "The provider is limiting requests, or the quota is used up."),
    ),
}
_FAILED = ("provider_error", Phrase("服务商出了故障。", "The provider failed."))
_REJECTED = ("rejected", Phrase("服务商拒绝了这个请求。", "The provider rejected the request."))

MALFORMED = Phrase(
    "这个地址的回答不是 OpenAI 兼容接口的格式。", "The answer from this address is not in the OpenAI format."
)
CUT_SHORT = Phrase("模型还没答完就到了输出上限。", "The model reached its limit of output before it had finished.")
_SILENT = Phrase("模型 {seconds:g} 秒没有出声。", "The model said nothing for {seconds:g} s.")
_NO_MODEL = Phrase(
    "还没有可用于{zh}的模型。管理员可以在模型页面选一个。",
    "No model is ready for {en}. An administrator can choose one on the Models page.",
)
_LOADING = Phrase(
    "本机模型还在下载或加载，请稍后再试。", "The model on this computer is still loading. Try again soon."
)
_PURPOSES = {"chat": "聊天", "fast": "快速回应", "background": "后台工作", "vision": "看图", "embedding": "向量检索"}


class ModelError(UnavailableError):
    """`code` is one of: no_model, bad_key, no_credit, not_found, rejected, busy, provider_error, unreachable,
    timeout, cut_off, empty, preparing and bad_answer."""

    refusal: "Refusal | None" = None

    @property
    def worth_retrying(self) -> bool:
        return self.code not in ("bad_key", "no_credit", "not_found", "rejected")

    @property
    def is_overflow(self) -> bool:
        """The request was longer than the model can read."""
        return bool(self.refusal and self.refusal.is_overflow)


class StillLoadingError(ModelError, NotYetError):
    def __init__(self) -> None:
        super().__init__(_LOADING, "preparing")


@dataclass(frozen=True)
class Refusal:
    status: int
    said: str
    """The provider's own words, without the key."""
    retry_after_s: float = 0

    @property
    def is_overflow(self) -> bool:
        return self.status == 413 or (self.status in (400, 422, 500) and bool(_TOO_LONG.search(self.said)))

    @property
    def _message(self) -> str:
        """The sentence in it, if it is the usual JSON. Gemini wraps that in a list."""
        with suppress(ValueError):
            match orjson.loads(self.said):
                case {"metadata": {"raw": str(text)}} | {"message": str(text)} | [{"error": {"message": str(text)}}]:
                    return text
        return self.said

    def error(self) -> ModelError:
        failed = self.status >= 500 and not self.is_overflow
        code, cause = _BY_STATUS.get(self.status, _FAILED if failed else _REJECTED)
        quoted = f"HTTP {self.status}: {self._message[:300]}"
        error = ModelError(Phrase(f"{cause.zh}（{quoted}）", f"{cause.en} ({quoted})"), code)
        error.refusal = self
        return error


def silent_for(seconds: float) -> ModelError:
    return ModelError(_SILENT.filled(seconds=seconds), "timeout")


def no_model(purpose: str) -> ModelError:
    return ModelError(_NO_MODEL.filled(zh=_PURPOSES.get(purpose, purpose), en=purpose), "no_model")
