from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from banyan.kernel.ports import BackupFile

BackupInterval = Literal["never", "day", "week"]
TimeOfDay = Annotated[str, Field(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$")]
KeptBackups = Annotated[int, Field(ge=1, le=365)]
SHORTEST_PASSPHRASE = 12


class PartHealth(BaseModel):
    part: Literal["database", "migrations", "files", "jobs", "chat_model", "recall", "backups"]
    state: Literal["ok", "warning", "failed"]
    detail: str
    cause: str | None = Field(default=None, description="The code of the error that it failed with")


class Activity(BaseModel):
    connections: int
    people_online: int
    open_turns: int
    waiting_jobs: int
    dead_jobs: int
    overdue_s: float = Field(description="How long the oldest due job has waited for a worker")


class ProcessUse(BaseModel):
    cpu_s: float
    peak_memory_bytes: int
    threads: int


class OperationsOverview(BaseModel):
    version: str
    parts: list[PartHealth]
    activity: Activity
    process: ProcessUse = Field(description="Of the process that answered: the server, or on AWS one function")


class TurnFigures(BaseModel):
    turns: int
    failed: int
    median_first_text_ms: float | None
    p95_first_text_ms: float | None


class DayFigures(TurnFigures):
    day: date
    tokens: int
    cost: float


class JobEntry(BaseModel):
    id: str
    kind: str
    run_at: datetime
    attempts: int
    running: bool
    dead: bool
    error: str | None


class TableSize(BaseModel):
    name: str
    rows: int = Field(description="An estimate")
    bytes: int


class LogEntry(BaseModel):
    at: datetime
    level: str
    message: str


class BackupSchedule(BaseModel):
    every: BackupInterval = "never"
    at: TimeOfDay = "03:00"
    keep: KeptBackups = 7


class BackupPassphrase(BaseModel):
    passphrase: str = Field(min_length=SHORTEST_PASSPHRASE, max_length=200)


class BackupFailure(BaseModel):
    at: datetime
    message: str


class ScheduledBackups(BaseModel):
    schedule: BackupSchedule
    timezone: str = Field(description="Of the schedule: the first administrator's")
    encrypted: bool
    set_by_environment: list[str] = Field(description="Fields of the schedule, and `passphrase`")
    folder: str
    files: list[BackupFile] = Field(description="Newest first")
    next_at: datetime | None
    under_way: bool
    failure: BackupFailure | None = Field(description="Of the latest attempt")


class BackupStatus(BaseModel):
    scheduled: ScheduledBackups | None = Field(description="Null on AWS, where Aurora keeps the backups")
