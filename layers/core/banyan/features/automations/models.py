from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import Annotated, Any, Literal, Self

import orjson
from pydantic import (
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    ModelWrapValidatorHandler,
    StringConstraints,
    ValidationError,
    create_model,
    model_validator,
)

from banyan.features.automations.steps import (
    Comparison,
    DeviceStep,
    HttpStep,
    Name,
    NotifyStep,
    SceneStep,
    Step,
    TaskStep,
)
from banyan.kernel import clock
from banyan.kernel.errors import explain
from banyan.kernel.ids import new_id
from banyan.kernel.nouns import noun
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase
from banyan.kernel.tool import State
from banyan.language.time.repeat import Repeat

MAX_STEPS = 100
MAX_DATA_BYTES = 64 * 1024
MAX_DEPTH = 20
IN_STEP = Phrase("步骤“{step}”：{problem}", "Step “{step}”: {problem}")
_YEAR_S = 366 * 86400
_INPUT_TYPES: dict[str, Any] = {"text": str, "number": int | float, "boolean": bool, "list": list[Any]}

Scalar = bool | int | FiniteFloat | Annotated[str, StringConstraints(max_length=200)]
Kind = Literal["rule", "scene", "workflow", "delayed"]
"""How an automation starts: by its trigger, by its name, as a tool, or at a time that was asked for in chat."""
RunStatus = Literal[
    "running", "ok", "under_way", "waiting", "unconfirmed", "failed", "declined",
    "skipped", "loop", "missed", "cancelled",
]  # fmt: skip

_NEEDS = {
    "schedule": ("repeat",),
    "cron": ("expression",),
    "interval": ("seconds",),
    "offset": ("seconds",),
    "once": ("at",),
    "device": ("device",),
    "threshold": ("device",),
    "event": ("event",),
}
_NEEDED = Phrase("还需要填写{field}", "{field} is required")


class Trigger(BaseModel):
    type: Literal["schedule", "cron", "interval", "once", "offset", "device", "threshold", "webhook", "event"]
    repeat: Repeat | None = None
    expression: Name | None = Field(None, description="cron: five fields, in the person's zone")
    seconds: int | None = Field(None, ge=1, le=_YEAR_S, description="interval, offset")
    at: AwareDatetime | None = None
    device: Name | None = Field(None, description="Its id")
    field: Name | None = Field(None, description="device: any if left out. threshold: `value` if left out")
    value: Scalar | None = None
    above: FiniteFloat | None = None
    below: FiniteFloat | None = None
    hysteresis: FiniteFloat = Field(1, ge=0, description="How far back the reading must go before it can fire again")
    event: Name | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if missing := [name for name in _NEEDS.get(self.type, ()) if getattr(self, name) is None]:
            raise ValueError(_NEEDED.filled(field=noun(missing[0])))
        if self.type == "threshold" and (self.above is None) == (self.below is None):
            raise ValueError(Phrase("“高于”和“低于”要填且只填一个", "a threshold needs one of above and below"))
        if self.type == "interval" and (self.seconds or 0) < 60:
            raise ValueError(Phrase("间隔最短 60 秒", "the shortest interval is 60 seconds"))
        return self

    @property
    def listens_to(self) -> str | None:
        if self.type in ("device", "threshold"):
            return f"device {self.device}"
        return self.event if self.type == "event" else None


class Condition(BaseModel):
    type: Literal["device", "time", "days", "data"]
    device: Name | None = None
    field: Name | None = Field(None, description="Of the device, or a dotted path into the trigger's data")
    compare: Comparison = "is"
    value: Scalar | None = None
    start: time | None = None
    end: time | None = None
    weekdays: list[Annotated[int, Field(ge=0, le=6)]] = Field([], max_length=7, description="Monday is 0")
    day_kind: Literal["workday", "restday"] | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        needs = {"device": ("device", "field", "value"), "data": ("field", "value"), "time": ("start", "end")}
        if missing := [name for name in needs.get(self.type, ()) if getattr(self, name) is None]:
            raise ValueError(_NEEDED.filled(field=noun(missing[0])))
        if self.type == "days" and not (self.weekdays or self.day_kind):
            raise ValueError(Phrase("请选择星期几，或者工作日、休息日", "choose weekdays, or a kind of day"))
        if any(at and at.tzinfo for at in (self.start, self.end)):
            raise ValueError(Phrase("时刻按本人的时区计算，不能带时区", "times are the person's, and take no offset"))
        return self


class AutomationInput(BaseModel):
    name: str = Field(pattern=r"^[^\W\d_]\w{0,39}$")
    type: Literal["text", "number", "boolean", "list"] = "text"
    description: str = Field("", max_length=200)
    required: bool = True


def input_model(inputs: Sequence[AutomationInput]) -> type[BaseModel]:
    """Fields go by alias, so that an input may be called `json` or `copy`. Dump with `by_alias`."""
    fields: dict[str, Any] = {
        f"field_{index}": (
            _INPUT_TYPES[each.type] if each.required else _INPUT_TYPES[each.type] | None,
            Field(... if each.required else None, alias=each.name, description=each.description or None),
        )
        for index, each in enumerate(inputs)
    }
    return create_model("Input", __config__=ConfigDict(extra="forbid", coerce_numbers_to_str=True), **fields)


def fits(data: object) -> bool:
    def depth(value: object) -> int:
        inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
        return 0 if inner is None else 1 + max(map(depth, inner), default=0)

    try:
        return len(orjson.dumps(data)) <= MAX_DATA_BYTES and depth(data) <= MAX_DEPTH
    except orjson.JSONEncodeError:
        return False


class Basics(BaseModel):
    """All of an automation but what it does."""

    name: Name
    conditions: list[Condition] = Field([], max_length=10)
    enabled: bool = True
    cooldown_s: int = Field(0, ge=0, le=_YEAR_S)
    max_runs: int | None = Field(None, ge=1, le=1_000_000)
    expires_at: AwareDatetime | None = None


class AutomationDraft(Basics):
    trigger: Trigger | None = None
    steps: list[Step] = Field(min_length=1, max_length=MAX_STEPS, description="A run begins with the first")
    description: str = Field("", max_length=500, description="Tells a character when to use it")
    inputs: list[AutomationInput] = Field([], max_length=30)
    as_tool: bool = Field(False, description="Offer it to characters")

    @model_validator(mode="wrap")
    @classmethod
    def _naming_steps(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        """Every step has a name, and a mistake is told by it."""
        try:
            draft = validate(given)
        except ValidationError as error:
            match (problem := error.errors()[0])["loc"]:
                case ("steps", int(place), _, *field) if field and isinstance(given, dict):
                    step = str(given["steps"][place].get("id", place + 1))[:40]
                    raise ValueError(IN_STEP.filled(step=step, problem=explain([{**problem, "loc": field}]))) from None
            raise
        for place, each in enumerate(draft.steps, 1):
            each.id = each.id or f"step_{place}"
        return draft

    @property
    def only_sets_devices(self) -> bool:
        return all(isinstance(step, DeviceStep) for step in self.steps) and not (self.inputs or self.as_tool)

    @property
    def is_of_the_house(self) -> bool:
        """A device sets it off, or it sets one: its hours are then the house's, wherever its author is."""
        sets_devices = any(isinstance(step, DeviceStep | SceneStep) for step in self.steps)
        return self.trigger is not None and (sets_devices or self.trigger.device is not None)

    @property
    def only_tells(self) -> bool:
        return all(
            isinstance(step, NotifyStep) or (isinstance(step, TaskStep) and not step.tools) for step in self.steps
        )

    def step_after(self, step_id: str, outlet: str) -> Step | None:
        place, step = next((place, step) for place, step in enumerate(self.steps) if step.id == step_id)
        if step.next is not None:
            return next((each for each in self.steps if each.id == step.next.get(outlet)), None)
        return None if outlet in step.stops_at else next(iter(self.steps[place + 1 :]), None)

    def with_headers(self, change: Callable[[str], str]) -> Self:
        """For sealing and unsealing the one place where an automation holds keys."""
        changed = self.model_copy(deep=True)
        for step in changed.steps:
            if isinstance(step, HttpStep):
                step.headers = {name: change(value) for name, value in step.headers.items()}
        return changed


def tool_name(automation_id: str) -> str:
    """From the random end of the id, so that renaming an automation breaks no grant and no step that starts it."""
    return f"workflow_{automation_id[-8:].lower()}"


class Automation(AutomationDraft):
    id: str
    household_id: str
    kind: Kind
    user_id: str | None = Field(description="Its author, with whose grants it runs. A scene has none")
    timezone: str | None = None
    """The house's, if its hours go by that and not by its author's."""
    session_id: str | None = None
    """Where a delayed one was asked for, and so is reported."""
    next_at: datetime | None = None
    last_run_at: datetime | None = None
    runs: int = 0
    armed: bool = True
    """A threshold is not, from firing until the reading has gone back."""
    hook_secret: str = Field("", exclude=True)

    def on_its_clock(self, author: Person) -> Person:
        return replace(author, timezone=self.timezone or author.timezone)

    @property
    def is_spent(self) -> bool:
        has_expired = self.expires_at is not None and self.expires_at <= clock.now()
        return has_expired or (self.max_runs is not None and self.runs >= self.max_runs)

    @property
    def is_resting(self) -> bool:
        return bool(self.last_run_at and clock.now() < self.last_run_at + timedelta(seconds=self.cooldown_s))


class Start(BaseModel):
    """All that a run starts from. It holds the automation as it was, so that an edit does not disturb the run."""

    id: str = Field(default_factory=new_id)
    automation: Automation
    why: str
    input: dict[str, Any] = {}
    caller: dict[str, Any] = {}
    """Who asked: their `name`, `customer` and `channel`."""
    chain: tuple[str, ...] = ()
    """The automations that led here."""
    due_at: datetime | None = None


class StepLog(BaseModel):
    step: str
    state: State
    outlet: str = Field("", description="A scene's step has an entry for each device, and only the last has an outlet")
    detail: str = ""
    device: str | None = None
    call_id: str | None = Field(None, description="The tool call, if it had to wait for a yes")
    declined: bool = False
    handled: bool = Field(False, description="It failed, and its `failure` outlet leads somewhere")
    read_outside_text: bool = False
    duration_ms: float = 0
    input: Any = None
    output: Any = Field(None, description="After a failure, `error` and `code`")

    @property
    def has_failed(self) -> bool:
        return self.state in ("failed", "unconfirmed")


class AutomationRun(BaseModel):
    id: str
    automation_id: str
    actor_id: str = Field(description="The person with whose grants it ran")
    kind: Kind
    name: str
    why: str
    status: RunStatus
    error: str | None
    steps: list[StepLog]
    created_at: datetime
    input: Any = None
    output: Any = None
