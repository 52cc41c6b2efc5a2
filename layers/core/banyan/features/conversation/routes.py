from datetime import datetime
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from banyan.features.accounts.auth import Me
from banyan.features.conversation.analysis import analyze
from banyan.kernel.protocol import MESSAGE_LIMIT
from banyan.kernel.text import storable
from banyan.kernel.web import CurrentHost

router = APIRouter(tags=["conversations"])


class Sentence(BaseModel):
    text: str = Field(max_length=MESSAGE_LIMIT)
    now: datetime | None = Field(default=None, description="Without an offset, the person's local time")
    area: str | None = Field(default=None, max_length=100)


@router.post("/analyze")
def analyze_sentence(host: CurrentHost, me: Me, sentence: Sentence) -> dict[str, Any]:
    """Changes nothing, and calls no chat model."""
    return analyze(host, me, storable(sentence.text).strip(), sentence.now, sentence.area)
