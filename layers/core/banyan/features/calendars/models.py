from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Annotated, Literal, Self
from uuid import UUID, uuid5

from pydantic import BaseModel, Field, StringConstraints

from banyan.kernel.ids import Id
from banyan.kernel.text import Phrase

Kind = Literal["own", "file", "address", "caldav"]

MOST_BYTES = 10 * 2**20
DAYS_BACK, DAYS_AHEAD = 31, 400
BAD_STATUS = Phrase("{host} 返回了错误 {status}。", "{host} answered with error {status}.")

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Location = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]
Address = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
When = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
HomeCalendarId = Annotated[str, StringConstraints(pattern=r"^calendar\.[a-z0-9_]{1,91}$")]
Minutes = Annotated[int, Field(ge=0, le=366 * 24 * 60)]


class Source(BaseModel):
    """It is kept sealed, since a private calendar's address is its password."""

    url: Address
    username: str = Field("", max_length=200)
    password: str = Field("", max_length=500, repr=False)


class NewSubscription(BaseModel):
    url: Address
    name: Name | None = None
    shared: bool = False


class CalendarChange(BaseModel):
    name: Name | None = None
    shared: bool | None = None


class CalendarView(BaseModel):
    id: str
    name: str
    kind: Kind
    place: str = Field(description="The host that it comes from")
    shared: bool
    mine: bool
    writable: bool
    synced_at: datetime | None
    problem: str | None = Field(description="Why the last refresh failed, or what in it could not be read")


class HomeCalendar(BaseModel):
    id: str
    name: str


class CalendarEvent(BaseModel):
    id: str
    calendar_id: str
    calendar: str
    title: str
    location: str
    all_day: bool
    start: datetime = Field(description="In the reader's zone. An all-day event starts at their midnight")
    end: datetime = Field(description="Not included")
    repeats: bool
    writable: bool


class Agenda(BaseModel):
    items: list[CalendarEvent]
    notes: list[str] = Field(description="Why it may be incomplete")


class NewEvent(BaseModel):
    title: Title
    when: When = Field(description="Words, or an ISO date or time. With no time of day, it lasts all day")
    minutes: Minutes | None = Field(None, description="By default an hour, or one day")
    location: Location = ""
    calendar_id: Id | HomeCalendarId | None = None


class EventChange(BaseModel):
    title: Title | None = None
    when: When | None = None
    minutes: Minutes | None = None
    location: Location | None = None


@dataclass(frozen=True)
class Window:
    """The days whose events are written out, and the zone of any time that names none."""

    first: date
    last: date
    zone: str

    @classmethod
    def around(cls, today: date, zone: str) -> Self:
        return cls(today - timedelta(DAYS_BACK), today + timedelta(DAYS_AHEAD), zone)


@dataclass(frozen=True)
class Calendar:
    id: str
    user_id: str
    name: str
    kind: Kind
    shared: bool
    place: str
    sealed_source: str | None
    window: Window
    version: int
    """Rises with each change, so that a slow refresh cannot undo a later one."""
    checked_at: datetime | None
    synced_at: datetime | None
    failure: Phrase | None
    size: int
    unread: int
    unknown_zones: list[str]


@dataclass(frozen=True)
class Resource:
    """iCalendar text as its source keeps it: one event with its repeats on CalDAV, or else a whole file."""

    href: str
    etag: str
    text: str


@dataclass(frozen=True)
class Occurrence:
    uid: str
    recurrence_id: str
    """When its series would have had it start, in ISO form. Empty for an event that does not repeat."""
    title: str
    location: str
    all_day: bool
    starts_at: datetime
    """An all-day event belongs to no zone, and is kept as midnight in UTC."""
    ends_at: datetime
    private: bool = False
    """Its source marks it as for its owner alone."""

    def id_in(self, calendar_id: str, href: str) -> str:
        """The same after every refresh."""
        return str(uuid5(UUID(calendar_id), f"{href}\n{self.uid}\n{self.recurrence_id}"))


@dataclass
class Expansion:
    name: str = ""
    occurrences: list[Occurrence] = field(default_factory=list)
    unread: int = 0
    """The events that were left out."""
    unknown_zones: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Edit:
    """Whatever is None stays as it is."""

    title: str | None = None
    location: str | None = None
    span: tuple[date, date] | None = None
    """Two times, or for whole days two dates, of which the second is not included."""
    rule: str | None = None
