"""Settings that only matter on one computer: folders, mirrors and the local model."""

import os
import sys
from pathlib import Path

import platformdirs
from pydantic import AliasChoices, Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


def _system_wide() -> bool:
    # Root runs PostgreSQL as another user, who could not reach programs kept under /root.
    return sys.platform == "linux" and os.geteuid() == 0


def _default_data_dir() -> Path:
    return Path("/var/lib/banyan") if _system_wide() else platformdirs.user_data_path("banyan")


def _default_cache_dir() -> Path:
    return Path("/var/cache/banyan") if _system_wide() else platformdirs.user_cache_path("banyan")


class LocalSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="BANYAN_", env_ignore_empty=True, frozen=True, populate_by_name=True)

    data_dir: Path = Field(default_factory=_default_data_dir)
    """The database, files and secrets."""
    cache_dir: Path = Field(default_factory=_default_cache_dir)
    """Programs and models, all of which can be downloaded again."""
    backup_dir: Path | None = None
    """For scheduled backups. It must exist. By default they go to backups/scheduled in the data folder."""
    conda_mirror: str = "conda-forge"
    """The address of a mirror of the conda-forge channel."""
    hub_mirror: str = Field("https://huggingface.co", validation_alias=AliasChoices("BANYAN_HUB_MIRROR", "HF_ENDPOINT"))
    """The address of Hugging Face or of a mirror of it."""
    local_context_tokens: int = Field(8192, ge=1024)
    local_gpu: bool = True
    local_threads: int | None = Field(None, ge=1, le=1024)
    """By default one for each core."""
    ocr: bool = True
    """Whether RapidOCR is fetched to read scans and photos, where no vision model is chosen."""
    whisper_model: str = "base"
    """tiny, base, small, or the folder of a Whisper model for CTranslate2."""

    @field_validator("hub_mirror")
    @classmethod
    def _web_address(cls, address: str) -> str:
        if not address.startswith(("http://", "https://")):
            raise ValueError("it must start with http:// or https://")
        return address.rstrip("/")

    @field_validator("data_dir", "cache_dir", "backup_dir")
    @classmethod
    def _absolute(cls, folder: Path | None) -> Path | None:
        return folder and folder.expanduser().absolute()
