from datetime import date, datetime, time
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from banyan.features.accounts.models import Code, Locale, Name, Region, Zone
from banyan.features.health.models import HealthReading
from banyan.features.reminders.models import Kind, Words
from banyan.features.safety.store import Purpose
from banyan.kernel.ids import Id
from banyan.kernel.person import AgeBand
from banyan.language.time.repeat import Repeat


class NewRelative(BaseModel):
    """Someone with no password, who uses a paired device. What is left out is as for the owner, or as the zone says."""

    display_name: Name
    age_band: AgeBand = "senior"
    locale: Locale | None = None
    region: Region | None = None
    timezone: Zone | None = None


class NewPairing(BaseModel):
    user_id: Id


class Pairing(BaseModel):
    code: str = Field(description="Shown only this once. The page to open is /pair#code=CODE")
    expires_at: datetime
    opens_at: datetime | None = Field(description="It works after the person's yes, or from then if they stay silent")


class PairingCode(BaseModel):
    code: Code


class Consent(BaseModel):
    """What is left out stays."""

    doses: bool | None = None
    readings: bool | None = None
    check_in: bool | None = None
    emergency: bool | None = None
    digest: bool | None = None


class ContactConsent(BaseModel):
    id: str
    name: str
    member_id: str | None
    doses: bool
    readings: bool
    check_in: bool
    emergency: bool
    digest: bool
    limited: list[Purpose] = Field(
        description="Of those, the ones that only alert for reminders which name the contact"
    )
    then_told: list[str] = Field(description="Their own contacts, who are told next of a missed reminder that they set")


class Sharing(BaseModel):
    contacts: list[ContactConsent]
    digest_preview: str = Field(description="What the digest would say if it were sent now")


RequestKind = Purpose | Literal["medicine", "check_in_time", "background", "access"]
RequestState = Literal["open", "accepted", "declined"]


class Details(BaseModel):
    """Of something to set up. A consent has none."""

    text: str = ""
    repeat: Repeat | None = None
    at: time | None = None


class StoredRequest(BaseModel):
    id: str
    contact_id: str
    """The person's contact for whoever asks."""
    kind: RequestKind
    details: Details
    state: RequestState
    created_at: datetime
    asked_at: datetime | None


class CareRequest(BaseModel):
    id: str
    kind: RequestKind
    state: RequestState
    text: str = Field(description="For the person who is asked, the whole question")


class CareAnswer(BaseModel):
    agreed: bool


class Medicine(BaseModel):
    name: str
    when: str


class NewMedicine(BaseModel):
    name: Words
    when: Words = Field(description="A repeat in words, read in the person's zone: “every day at 8 am”")


class CareSetUp(BaseModel):
    share: list[Purpose] = Field([], max_length=5)
    medicines: list[NewMedicine] = Field([], max_length=20)
    check_in_at: Annotated[time, AfterValidator(lambda at: time(at.hour, at.minute))] | None = Field(
        None, description="In the person's zone"
    )
    background: list[Words] = Field([], max_length=20, description="Facts for the companion to know")


class DayEntry(BaseModel):
    kind: Kind
    text: str
    due_at: datetime
    state: Literal["coming", "delivered", "waiting", "done", "missed", "ran_out"]
    done_at: datetime | None = None


class Day(BaseModel):
    name: str
    timezone: str
    on: date
    shared: list[Purpose]
    entries: list[DayEntry] = Field(description="Doses and the check-in")
    missed_before: list[DayEntry] = Field(description="In the seven days before")
    readings: list[HealthReading]
    readings_before: list[HealthReading] = Field(description="The latest of the seven days before")
    medicines: list[Medicine]
