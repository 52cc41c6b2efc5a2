"""Rate limits. They are kept in the database, so that they hold across processes."""

from dataclasses import dataclass
from datetime import timedelta

from banyan.kernel import clock
from banyan.kernel.errors import RateLimitedError
from banyan.kernel.host import Host


@dataclass(frozen=True)
class Limit:
    name: str
    every: timedelta
    burst: int
    refusal: str
    code: str = "rate_limited"


LOGIN = Limit(
    "login", timedelta(seconds=12), 5, "Too many attempts. Wait a minute, then try again.", "too_many_attempts"
)
LOGIN_BY_ADDRESS = Limit("login from", timedelta(seconds=3), 20, LOGIN.refusal, LOGIN.code)
API = Limit("api", timedelta(seconds=0.1), 20, "Too many requests: the limit is 10 a second.")
CONTROL = Limit("control", API.every, API.burst, API.refusal)
MESSAGES = Limit("messages", timedelta(seconds=1), 20, "Too many messages: the limit is one a second.")


def spend(host: Host, limit: Limit, who: str) -> None:
    """Each request books the next free slot, and is refused if that lies more than a burst ahead."""
    if not host.settings.rate_limits:
        return
    now = clock.now()
    allowed = host.db.run(
        """INSERT INTO rate_limits AS r VALUES (%(key)s, %(now)s + %(every)s)
           ON CONFLICT (key) DO UPDATE SET free_at = greatest(r.free_at, %(now)s) + %(every)s
           WHERE r.free_at <= %(latest)s""",
        key=f"{limit.name}:{who}",
        now=now,
        every=limit.every,
        latest=now + limit.every * (limit.burst - 1),
    )
    if not allowed:
        raise RateLimitedError(limit.refusal, limit.code)
