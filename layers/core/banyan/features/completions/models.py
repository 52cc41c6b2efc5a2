from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints

from banyan.features.satellites.models import Whence
from banyan.kernel.text import storable

Scope = Literal["chat", "home", "personal", "voice"]


class NewApiToken(BaseModel):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
    scopes: list[Scope] = Field(default=["chat"], min_length=1, max_length=10)


class ApiToken(BaseModel):
    id: str
    name: str
    scopes: list[Scope]
    created_at: datetime
    used_at: datetime | None = None


class IssuedApiToken(ApiToken):
    token: str = Field(description="Shown only this once")


class ClientMessage(BaseModel):
    role: str
    content: str | list[dict[str, Any]] | None = None

    @property
    def text(self) -> str:
        parts = [{"text": self.content}] if isinstance(self.content, str) else self.content or []
        # Naming what is left out keeps the model from answering as if it had seen it.
        words = (str(part["text"]) if "text" in part else "[an attachment that you cannot open]" for part in parts)
        return storable("\n".join(words)).strip()


class CompletionRequest(BaseModel):
    """The companion keeps its own character, model and tools. Of a system message, only the room is taken."""

    messages: list[ClientMessage] = Field(min_length=1, max_length=2000)
    stream: bool | None = False
    user: str | None = None
    max_tokens: int | None = None
    satellite: Whence | None = Field(default=None, description="Our own: the message was spoken at a satellite")

    @property
    def instructions(self) -> str:
        return "\n".join(message.text for message in self.messages if message.role in ("system", "developer"))

    @property
    def said(self) -> list[ClientMessage]:
        return [message for message in self.messages if message.role in ("user", "assistant") and message.text]
