"""Which of a reminder's rings a new time leaves out."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from banyan.features.reminders import schedule
from banyan.features.reminders.models import Reminder
from banyan.kernel.person import Person

_AHEAD = timedelta(days=400)
_MOST_RINGS = 1500
_DAY = timedelta(days=1)
# A bedtime dose that slips past midnight is still that day's.
_NEAR = timedelta(hours=3)


@dataclass(frozen=True)
class Gap:
    lost: list[datetime]
    """Rings that have no other in their place that day. Earliest first."""
    added: list[datetime]


def left_by(before: Reminder, after: Sequence[Reminder], owner: Person) -> Gap:
    """`after` is the reminder as it is now, and any occurrence that was moved apart from it."""
    until = before.due_at + _AHEAD
    old = schedule.occurrences(before, owner, until, _MOST_RINGS)
    waiting = [each for each in after if each.status == "scheduled" or each.snoozed_until]
    new = [schedule.occurrences(each, owner, until, _MOST_RINGS) for each in waiting]
    # Near the end of a list that was cut short, a ring may only seem to be missing.
    end = min([until, *(dues[-1] for dues in (old, *new) if len(dues) >= _MOST_RINGS)]) - _DAY
    was, now = {due.astimezone(UTC) for due in old}, {due.astimezone(UTC) for dues in new for due in dues}
    added = sorted(now - was)

    def is_in_place_of(ring: datetime, due: datetime) -> bool:
        return abs(ring - due) <= _NEAR or ring.astimezone(owner.zone).date() == due.astimezone(owner.zone).date()

    spare, lost = deque(added), []
    for due in sorted(due for due in was - now if due <= end):
        while spare and spare[0] < due and not is_in_place_of(spare[0], due):
            spare.popleft()
        if spare and is_in_place_of(spare[0], due):
            spare.popleft()
        else:
            lost.append(due)
    return Gap(lost, added)
