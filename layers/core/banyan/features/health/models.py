from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, BaseModel, Field, StringConstraints, model_validator

from banyan.kernel.text import Phrase

Kind = Literal["blood_pressure", "glucose", "weight", "temperature", "pulse", "symptom"]
Measure = Literal["systolic", "diastolic", "glucose", "weight", "temperature", "pulse"]
Unit = Literal["mmHg", "mmol/L", "mg/dL", "kg", "lb", "斤", "°C", "°F", "bpm"]
Figure = Annotated[float, Field(allow_inf_nan=False, ge=0, le=10_000)]


class Measured(BaseModel):
    kind: Kind
    values: list[Figure] = Field([], max_length=2, description="Blood pressure: upper, lower")
    unit: Unit | None = Field(None, description="Only if it was said")
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=80)] = Field(
        "", description="The symptom in a word or two, or a note such as 'fasting'"
    )
    days: int = Field(1, ge=1, le=3660, description="How long the symptom has lasted")


class NewHealthReading(Measured):
    at: AwareDatetime | None = None


class StoredReading(BaseModel):
    id: str
    user_id: str
    kind: Kind
    figures: list[float]
    unit: Unit | None
    text: str
    """A symptom that `symptoms` knows is stored by its key, so that each reader gets it in their own language."""
    at: datetime
    message_id: str | None
    alerted: list[str] = []
    """The contacts who were told of it."""


class HealthReading(BaseModel):
    id: str
    kind: Kind
    values: list[float]
    unit: Unit | None
    text: str = Field(description="All of it in words")
    at: datetime
    outside_limits: bool


class HealthLimit(BaseModel):
    measure: Measure
    unit: Unit
    low: Figure | None = None
    high: Figure | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.low is not None and self.high is not None and self.low >= self.high:
            raise ValueError(Phrase("下限必须小于上限", "the lower limit must be below the upper"))
        return self


class HealthLimits(BaseModel):
    items: list[HealthLimit] = Field(max_length=6)


class HealthPoint(BaseModel):
    at: datetime
    values: list[float]


class HealthChart(BaseModel):
    kind: Kind
    unit: Unit = Field(description="That of the latest reading. The others are converted to it")
    points: list[HealthPoint]
    lowest: list[float]
    mean: list[float]
    highest: list[float]
