from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field
from pydantic_core import to_jsonable_python

from banyan.kernel.text import storable
from banyan.kernel.tool import Cause, Report, State

Status = Literal["running", "ok", "under_way", "unconfirmed", "failed", "awaiting", "declined", "expired"]
Subject = Literal["household", "person", "character", "channel"]

CONFIRMATION_REQUIRED = "confirmation_required"
STATUS_OF: dict[State, Status] = {
    "done": "ok",
    "under_way": "under_way",
    "waiting": "under_way",  # The call itself is over. It is one of its steps that waits.
    "unconfirmed": "unconfirmed",
    "failed": "failed",
}


class ToolFailure(BaseModel):
    code: str
    message: str


class ToolConfirmation(BaseModel):
    id: str
    question: str
    expires_at: datetime
    of_customer: bool = Field(default=False, exclude=True)
    """The customer who asked is the one to answer, not the staff."""


class ToolResult(BaseModel):
    ok: bool = Field(description="It is done or under way")
    state: State
    result: Any = None
    error: ToolFailure | None = None
    confirmation: ToolConfirmation | None = None
    """Set, along with the error `confirmation_required`, while the call waits for a yes."""

    @classmethod
    def done(cls, result: object) -> "ToolResult":
        return cls(ok=True, state="done", result=result)

    @classmethod
    def failed(cls, code: str, message: str) -> "ToolResult":
        return cls(ok=False, state="failed", error=ToolFailure(code=code, message=message))

    @classmethod
    def unconfirmed(cls, code: str, message: str) -> "ToolResult":
        return cls(ok=False, state="unconfirmed", error=ToolFailure(code=code, message=message))

    @classmethod
    def reported(cls, report: Report) -> "ToolResult":
        summary = storable(report.summary)
        result = to_jsonable_python({"summary": summary, **report.details})
        if report.state in ("failed", "unconfirmed"):
            error = ToolFailure(code=report.code or report.state, message=summary)
            return cls(ok=False, state=report.state, result=result, error=error)
        return cls(ok=True, state="done" if report.state == "done" else "under_way", result=result)

    @classmethod
    def awaiting(cls, confirmation: ToolConfirmation) -> "ToolResult":
        error = ToolFailure(code=CONFIRMATION_REQUIRED, message=confirmation.question)
        return cls(ok=False, state="waiting", error=error, confirmation=confirmation)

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
    key: str | None = Field(default=None, exclude=True)
    position: int | None = Field(default=None, exclude=True)
    by: str | None = None
    by_stranger: bool = Field(default=False, description="A customer or a group's member asked, and `by` is their name")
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
            return ToolResult.done(self.result)
        if self.status == "under_way":
            return ToolResult(ok=True, state="under_way", result=self.result)
        if self.status == "awaiting" and self.question and self.expires_at:
            return ToolResult.awaiting(ToolConfirmation(id=self.id, question=self.question, expires_at=self.expires_at))
        error = ToolFailure(code=self.error_code or self.status, message=self.error_message or "")
        state: State = "unconfirmed" if self.status == "unconfirmed" else "failed"
        return ToolResult(ok=False, state=state, result=self.result, error=error)

    @property
    def may_have_acted(self) -> bool:
        """A failure that has a result did a part of its work."""
        return self.status in ("running", "ok", "under_way", "unconfirmed") or self.result is not None


@dataclass(frozen=True)
class Origin:
    """Where a waiting call came from, so that it runs under the same grants once confirmed."""

    persona_id: str | None
    channel: str
    private: bool
    speaker: str | None = None
    customer: str | None = None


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
