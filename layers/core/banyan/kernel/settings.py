"""Settings that both hosts share. A feature with settings of its own subclasses `EnvSettings`."""

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class EnvSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="BANYAN_", env_ignore_empty=True, frozen=True)


class Settings(EnvSettings):
    database_url: SecretStr | None = None
    admin_username: str | None = None
    admin_password: SecretStr | None = None

    public_url: str | None = None
    socket_url: str | None = None
    allowed_origins: str = ""
    open_registration: bool = False
    rate_limits: bool = True

    llm_api_url: str | None = None
    llm_api_key: SecretStr = SecretStr("")
    llm_model: str | None = None
    llm_fallback_model: str | None = None
    llm_hedge_after_s: float = Field(default=5, gt=0)
    llm_first_token_timeout_s: float = Field(default=60, gt=0)
    llm_silence_timeout_s: float = Field(default=30, gt=0)
    llm_background_timeout_s: float = Field(default=120, gt=0)
    llm_retries: int = Field(default=1, ge=0, le=5)
    first_reply_after_s: float = Field(default=0.3, gt=0)
    context_deadline_s: float = Field(default=1, gt=0)

    embedding_model: str | None = None
    embedding_api_url: str | None = None
    embedding_api_key: SecretStr = SecretStr("")

    slow_jobs_at_once: int = Field(default=4, ge=1)
    trace_retention_days: int = Field(default=14, ge=1)
    audit_retention_days: int = Field(default=365, ge=1)

    @property
    def origins(self) -> list[str]:
        named = [*self.allowed_origins.split(","), self.public_url or ""]
        return [origin.strip().rstrip("/") for origin in named if origin.strip()]
