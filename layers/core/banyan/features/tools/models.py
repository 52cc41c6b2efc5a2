from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from banyan.kernel.text import storable
from banyan.kernel.tool import Cause

Status = Literal["running", "ok", "failed", "awaiting", "declined", "expired"]
Subject = Literal["household", "person", "character", "channel"]

CONFIRMATION_REQUIRED = "confirmation_required"
UNCERTAIN = ("timeout", "interrupted")
"""After these, nobody knows whether the side effect happened, so it is not tried again."""


class ToolFailure(BaseModel):
    code: str
    message: str


class ToolConfirmation(BaseModel):
    id: str
    question: str
    expires_at: datetime


class ToolResult(BaseModel):
    ok: bool
    result: Any = None
    error: ToolFailure | None = None
    confirmation: ToolConfirmation | None = None
    """Set, along with the error `confirmation_required`, while the call waits for a yes."""

    @classmethod
    def failed(cls, code: str, message: str) -> "ToolResult":
        return cls(ok=False, error=ToolFailure(code=code, message=message))

    @classmethod
    def awaiting(cls, confirmation: ToolConfirmation) -> "ToolResult":
        error = ToolFailure(code=CONFIRMATION_REQUIRED, message=confirmation.question)
        return cls(ok=False, error=error, confirmation=confirmation)

    @property
    def summary(self) -> str | None:
        """What to tell the person, if it can be said with no model."""
        if self.error:
            return self.error.message
        summary = self.result.get("summary") if isinstance(self.result, dict) else None
        return storable(summary) if isinstance(summary, str) else None


class ToolCallRecord(BaseModel):
    id: str
    user_id: str
    tool: str
    status: Status
    cause: Cause
    created_at: datetime
    duration_ms: float | None = None
    error_code: str | None = None
    by: str | None = None
    from_elsewhere: bool = False
    """It waits for a yes, and came from a rule, a workflow or an outside channel."""
    # The rest is shown only to the person on whose behalf it ran.
    error_message: str | None = None
    arguments: Any = None
    result: Any = None
    question: str | None = None
    expires_at: datetime | None = None

    def outcome(self) -> ToolResult:
        if self.status == "ok":
            return ToolResult(ok=True, result=self.result)
        if self.status == "awaiting" and self.question and self.expires_at:
            return ToolResult.awaiting(ToolConfirmation(id=self.id, question=self.question, expires_at=self.expires_at))
        return ToolResult.failed(self.error_code or self.status, self.error_message or "")


@dataclass(frozen=True)
class Origin:
    """Where a waiting call came from, so that it runs under the same grants once confirmed."""

    persona_id: str | None
    channel: str
    private: bool


class ToolGrant(BaseModel):
    permission: str
    subject: Subject
    subject_id: str = ""
    allowed: bool


class ToolStatistics(BaseModel):
    tool: str
    calls: int
    failures: int
    median_ms: float | None
    p95_ms: float | None
