from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints

from banyan.features.channels.models import OutboxState, ReplyText, Strategy
from banyan.features.tools.models import Status


class RoomChange(BaseModel):
    strategy: Strategy | None


class RoomPause(BaseModel):
    paused: bool


class RoomLine(BaseModel):
    id: str
    position: int
    own: bool
    notice: bool = Field(description="Fixed words, such as that staff have been called")
    speaker: str | None
    text: str
    quoted: str | None = Field(description="Somebody else's words, which it answers or passes on")
    created_at: datetime


class RoomAction(BaseModel):
    """A tool call that was made for the room."""

    id: str
    tool: str
    title: str
    status: Status
    arguments: Any
    error_code: str | None
    error_message: str | None
    question: str | None = Field(description="While it waits for a yes")
    created_at: datetime


class ActionDecision(BaseModel):
    approve: bool


class TrialAsk(BaseModel):
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)] = Field(
        default="", description="Empty to go on waiting for the last answer"
    )
    trial: str = Field(default="", max_length=1000, description="From the answer before, to stay in that conversation")


class TrialAnswer(BaseModel):
    trial: str
    pending: bool = False
    reply: str = ""
    sources: list[str] = Field(default=[], description="The documents that it was shown")
    actions: list[RoomAction] = []
    unshared_bases: list[str] = Field(default=[], description="They have something on it, but are not this character's")
    unshared_tables: list[str] = []
    refused_tables: list[str] = Field(default=[], description="Shared, but the tool that reads them is refused here")


class AskedQuestion(BaseModel):
    text: str
    times: int


class Lead(BaseModel):
    room_id: str
    name: str
    contacts: list[str] = Field(description="Phone numbers and e-mail addresses that they gave")
    added_a_row: bool


class WeeklyReport(BaseModel):
    first_day: date
    last_day: date
    conversations: int
    without_staff: int = Field(description="Of those, the ones in which staff were neither called nor spoke")
    waits: int = Field(description="How often staff were called")
    still_waiting: int
    median_wait_s: float | None
    longest_wait_s: float | None
    top_questions: list[AskedQuestion]
    leads: list[Lead]


class OutboxEntry(BaseModel):
    id: str
    kind: str
    text: str
    state: OutboxState
    error: str | None
    created_at: datetime


class StaffReply(BaseModel):
    text: ReplyText


class SlangEntry(BaseModel):
    id: str
    kind: Literal["slang", "phrase"]
    term: str
    meaning: str
    sightings: int
    status: Literal["new", "approved", "rejected"]


class SlangChange(BaseModel):
    status: Literal["new", "approved", "rejected"]
    meaning: str | None = Field(default=None, max_length=200)


class NewCustomerFact(BaseModel):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class CustomerFact(BaseModel):
    id: str
    text: str
    heard_in: str | None = Field(description="The room's title; null if staff wrote it")
    created_at: datetime
