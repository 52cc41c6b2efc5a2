from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from banyan.kernel.ids import Id
from banyan.language.asking import MAX_LENGTH


class KnowledgeBaseDraft(BaseModel):
    name: str = Field(min_length=1, max_length=100)
    persona_ids: list[Annotated[str, Field(max_length=64)]] = Field([], max_length=200)


class KnowledgeBase(BaseModel):
    id: str
    name: str
    is_default: bool
    persona_ids: list[str]
    documents: int


class KnowledgeDocument(BaseModel):
    id: str
    base_id: str
    added_by: str | None
    name: str
    url: str | None
    size: int
    status: Literal["pending", "ready", "failed"]
    error: str | None
    error_code: str | None
    pages: int
    pages_without_text: int
    passages: int
    created_at: datetime
    read_at: datetime | None
    replaced_at: datetime | None = Field(description="When a file of the same name took its place")
    versions: int = Field(description="How many earlier versions there are")


class FoundPassage(BaseModel):
    text: str
    document_id: str
    document: str
    heading: str
    page: int | None
    read_on: date | None = Field(description="For a web page, which may have changed since: the day it was read")
    score: float
    relevant: bool = Field(description="Close enough to enter any turn, and to be shown as a source")


class Asking(BaseModel):
    id: str
    text: str
    asked_at: datetime
    room_id: str | None = Field(description="The customer's conversation, if it was asked on a channel")


class OpenQuestion(BaseModel):
    """Questions that mean the same, under the wording of the first."""

    id: str
    base_id: str
    text: str
    times: int
    asked_at: datetime
    askings: list[Asking] = Field(description="The latest first")


class QuestionAnswer(BaseModel):
    text: str = Field(min_length=1, max_length=20_000)
    question: str = Field("", max_length=MAX_LENGTH, description="Reworded, say to take out personal details")
    tell: bool = Field(False, description="Send the answer to the customers who asked")
    leave_open: list[Id] = Field([], max_length=500, description="Askings that this does not answer")
