"""What an operator may choose, in the context of cdk.json."""

import json
import re
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

ROOT = Path(__file__).parent.parent
BUNDLES = ROOT / "build" / "aws"
ASSEMBLY = ROOT / "cdk.out"
SECRET_NAME = re.compile(r"_(KEY|PASSWORD|SECRET|TOKEN|DATABASE_URL)$")


def saved_context() -> dict[str, Any]:
    return dict(json.loads((ROOT / "cdk.json").read_text())["context"])


class Options(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str = Field("banyan", pattern=r"^[a-z][a-z0-9-]{0,23}$")
    egress: Literal["instance", "gateway"] = "instance"
    postgres_version: str = Field("17.7", pattern=r"^\d+\.\d+$")
    max_acu: int = Field(4, ge=1, le=256)
    backup_days: int = Field(14, ge=1, le=35)
    requests_per_second: int = Field(200, ge=1)
    voice: bool = True
    alarm_email: str = ""
    domain: str = ""
    certificate_arn: str = Field("", pattern=r"^(arn:aws:acm:us-east-1:.+)?$")
    settings: dict[str, str] = {}
    emulator: str = Field("", pattern=r"^(https://127\.0\.0\.1:\d+)?$")
    """An emulator's address. It leaves out what that cannot make: network, database, image and the web upload."""
    bundle: Path = BUNDLES / "aarch64"

    @field_validator("settings")
    @classmethod
    def _only_plain_settings(cls, settings: dict[str, str]) -> dict[str, str]:
        for name in settings:
            if not name.startswith("BANYAN_"):
                raise ValueError(f"{name} is not a Banyan setting")
            if SECRET_NAME.search(name):
                raise ValueError(f"{name} would be readable in the template; enter it in the web app instead")
        return settings

    @model_validator(mode="after")
    def _domain_has_certificate(self) -> Self:
        if bool(self.domain) != bool(self.certificate_arn):
            raise ValueError("domain and certificate_arn go together")
        return self
