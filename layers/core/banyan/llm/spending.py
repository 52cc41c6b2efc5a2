"""What each person's model calls have cost today, and the caps on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from pydantic import BaseModel, Field

from banyan.kernel.db import Db, Row, cursor_params
from banyan.kernel.errors import RateLimitedError
from banyan.kernel.host import Host
from banyan.kernel.ids import Id
from banyan.kernel.person import Person
from banyan.kernel.preload import Loaded, Preload
from banyan.kernel.site import SiteSetting
from banyan.llm.call import Call


class Cap(BaseModel):
    """For one day. Cost is in the currency of the models' prices; tokens also bound a model that has no price."""

    cost: float | None = Field(default=None, ge=0, le=1e9)
    tokens: int | None = Field(default=None, ge=0, le=10**15)

    def reached(self, cost: float, tokens: int) -> bool:
        return (self.cost is not None and cost >= self.cost) or (self.tokens is not None and tokens >= self.tokens)


class Caps(BaseModel):
    person: Cap = Cap(cost=5, tokens=5_000_000)
    household: Cap = Cap(cost=20, tokens=20_000_000)
    overrides: dict[Id, Cap] = Field(default={}, max_length=1000, description="By a person's or a household's id")


@dataclass(frozen=True)
class Spent:
    cost: float
    tokens: int
    household_cost: float
    household_tokens: int


CAPS = SiteSetting("spending", Caps)
SPENT = Preload(
    """SELECT json_build_array(
           coalesce(sum(cost) FILTER (WHERE user_id = %(user_id)s), 0),
           coalesce(sum(tokens) FILTER (WHERE user_id = %(user_id)s), 0),
           coalesce(sum(cost), 0), coalesce(sum(tokens), 0))
       FROM model_usage WHERE household_id = %(household_id)s AND day = %(today)s""",
    lambda sums: Spent(*sums),
)

# Takes `usage_params`. A caller may add a FROM clause in place of {source}.
RECORD = """INSERT INTO model_usage (user_id, household_id, day, calls, tokens, cost)
    SELECT %(user_id)s, %(household_id)s, %(day)s, %(calls)s, %(tokens)s, %(cost)s {source} WHERE %(calls)s > 0
    ON CONFLICT (user_id, day) DO UPDATE SET calls = model_usage.calls + excluded.calls,
        tokens = model_usage.tokens + excluded.tokens, cost = model_usage.cost + excluded.cost"""


def usage_params(person: Person, calls: Iterable[Call]) -> dict[str, object]:
    """A model on this computer costs nothing, so it does not count."""
    paid = [call for call in calls if not call.route.local]
    return {
        "user_id": person.id,
        "household_id": person.household_id,
        "day": person.now().date(),
        "calls": len(paid),
        "tokens": sum(call.prompt_tokens + call.completion_tokens for call in paid),
        "cost": float(sum(call.cost for call in paid)),
    }


def check_caps(host: Host, person: Person, loaded: Loaded) -> None:
    if not host.settings.rate_limits:
        return
    caps, spent = loaded.get(CAPS.preload), loaded.get(SPENT)
    if caps.overrides.get(person.id, caps.person).reached(spent.cost, spent.tokens):
        raise RateLimitedError("Today's spending cap for this person is reached.", "spending_cap")
    if caps.overrides.get(person.household_id, caps.household).reached(spent.household_cost, spent.household_tokens):
        raise RateLimitedError("Today's spending cap for this household is reached.", "spending_cap")


def listing(db: Db, viewer: Person, since: date, cursor: str | None, limit: int) -> list[Row]:
    return db.rows(
        """SELECT m.*, u.username FROM model_usage m JOIN users u ON u.id = m.user_id
           WHERE (%(is_admin)s OR user_id = %(viewer)s OR (%(is_owner)s AND m.household_id = %(household_id)s))
             AND day > %(since)s AND coalesce((day, user_id) < (%(cursor_at)s, %(cursor_id)s), true)
           ORDER BY day DESC, user_id DESC LIMIT %(limit)s""",
        viewer=viewer.id,
        is_admin=viewer.is_admin,
        is_owner=viewer.role == "owner",
        household_id=viewer.household_id,
        since=since,
        **cursor_params(cursor),
        limit=limit,
    )
