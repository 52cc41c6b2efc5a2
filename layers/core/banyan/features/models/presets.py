"""Where the well-known providers are, and what each needs to be told."""

from pydantic import JsonValue

from banyan.features.models.models import Preset
from banyan.llm.config import LOCAL, Provider


def _preset(name: str, label: str, url: str | None, model: str, needs_key: bool = True, **extra: JsonValue) -> Preset:
    return Preset(
        provider=Provider(id=name, base_url=url, extra_body=extra), label=label, model=model, needs_key=needs_key
    )


ON_THIS_COMPUTER = _preset(LOCAL, "On this computer", None, LOCAL, needs_key=False)
# Thinking is switched off where it is on by default: it would hold the first word back for seconds.
HOSTED = [
    _preset("deepseek", "DeepSeek", "https://api.deepseek.com/v1", "deepseek-v4-flash", thinking={"type": "disabled"}),
    _preset("qwen", "Qwen", "https://dashscope.aliyuncs.com/compatible-mode/v1", "qwen-plus", enable_thinking=False),
    _preset("openai", "OpenAI", "https://api.openai.com/v1", "gpt-4.1-mini"),
    _preset("bedrock", "Amazon Bedrock", "https://bedrock-mantle.us-east-1.api.aws/v1", "openai.gpt-oss-120b"),
    _preset("ollama", "Ollama", "http://127.0.0.1:11434/v1", "qwen3:4b", needs_key=False),
]
