"""What an operator may choose, in the context of cdk.json."""

import json
import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from banyan.kernel.errors import explain
from banyan.kernel.settings import Settings

ROOT = Path(__file__).parent.parent
BUNDLES = ROOT / "build" / "aws"
ASSEMBLY = ROOT / "cdk.out"
SECRET_NAME = re.compile(r"_(KEY|PASSWORD|PASSPHRASE|SECRET|TOKEN|DATABASE_URL)$")
FROM_A_SECRET = "{{resolve:secretsmanager:"


def saved_context() -> dict[str, Any]:
    try:
        return dict(json.loads((ROOT / "cdk.json").read_bytes())["context"])
    except json.JSONDecodeError as error:
        raise SystemExit(f"cdk.json is not valid JSON: {error}.") from None


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    name: str = Field("banyan", pattern=r"^[a-z][a-z0-9-]{0,23}$")
    egress: Literal["instance", "gateway"] = "instance"
    postgres_version: str = Field("17.7", pattern=r"^\d+\.\d+$")
    max_acu: int = Field(4, ge=1, le=256)
    backup_days: int = Field(14, ge=1, le=35)
    requests_per_second: int = Field(200, ge=1)
    voice: bool = True
    alarm_email: str = Field("", pattern=r"^([^@\s]+@[^@\s]+)?$")
    domain: str = ""
    certificate_arn: str = Field("", pattern=r"^(arn:aws:acm:us-east-1:.+)?$")
    settings: dict[str, str] = {}
    plugins: list[Annotated[str, Field(pattern=r"^[^\s-][^\r\n]*$")]] = []
    """Each as pip takes it: a name and version, or a path from this folder."""
    emulator: str = Field("", pattern=r"^(https://127\.0\.0\.1:\d+)?$")
    """An emulator's address. It leaves out what that cannot make: network, database, image and the web upload."""
    bundle: Path = BUNDLES / "aarch64"

    @field_validator("settings")
    @classmethod
    def _only_plain_settings(cls, settings: dict[str, str]) -> dict[str, str]:
        for name in settings:
            if not name.startswith(("BANYAN_", "OTEL_")):
                raise ValueError(f"{name} is not a Banyan setting")
            if name.endswith("_HEADERS") and not settings[name].startswith(FROM_A_SECRET):
                raise ValueError(f"{name} would be readable in the template; write it as {FROM_A_SECRET}NAME}}}}")
            if SECRET_NAME.search(name):
                raise ValueError(f"{name} would be readable in the template; enter it in the web app instead")
        # A value that the functions cannot read would stop them all, and only once they were deployed.
        fields = {name.removeprefix("BANYAN_").lower(): value for name, value in settings.items() if value}
        try:
            Settings.model_validate({name: value for name, value in fields.items() if name in Settings.model_fields})
        except ValidationError as error:
            raise ValueError(explain(error.errors()).en.rstrip(".")) from None
        return settings

    @model_validator(mode="after")
    def _domain_has_certificate(self) -> Self:
        if bool(self.domain) != bool(self.certificate_arn):
            raise ValueError("domain and certificate_arn go together")
        return self


def options_in(context: Mapping[str, Any]) -> Options:
    """The context also holds the CDK's own keys, so only one that is nearly an option's name is taken for a slip."""
    for key in context.keys() - Options.model_fields.keys():
        if meant := get_close_matches(key.lower(), Options.model_fields, n=1, cutoff=0.8):
            raise SystemExit(f"cdk.json: there is no option {key}. Did you mean {meant[0]}?")
    try:
        return Options.model_validate(context)
    except ValidationError as error:
        raise SystemExit(f"cdk.json: {explain(error.errors())}") from None
