from typing import Any

from pydantic import BaseModel, Field

from banyan.kernel.text import storable


class ClientMessage(BaseModel):
    role: str
    content: str | list[dict[str, Any]] | None = None

    @property
    def text(self) -> str:
        parts = [{"text": self.content}] if isinstance(self.content, str) else self.content or []
        return storable("\n".join(str(part["text"]) for part in parts if "text" in part)).strip()


class CompletionRequest(BaseModel):
    """Other fields, and system messages, are ignored: the companion keeps its own character, model and tools."""

    messages: list[ClientMessage] = Field(min_length=1, max_length=2000)
    stream: bool = False
