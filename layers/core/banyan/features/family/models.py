from datetime import datetime

from pydantic import BaseModel, Field

from banyan.features.accounts.models import Code, Locale, Name, Region, Zone
from banyan.kernel.ids import Id
from banyan.kernel.person import AgeBand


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


class PairingCode(BaseModel):
    code: Code


class Consent(BaseModel):
    emergency: bool
    digest: bool


class ContactConsent(Consent):
    id: str
    name: str
    member_id: str | None


class Sharing(BaseModel):
    contacts: list[ContactConsent]
    digest_preview: str = Field(description="What the digest would say if it were sent now")
