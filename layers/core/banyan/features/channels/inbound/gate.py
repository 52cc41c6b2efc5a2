"""Whether to answer a line: drop, force or deliberate, with a reason. No model and no database."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from banyan.features.channels.inbound import reply_score
from banyan.features.channels.models import Strategy
from banyan.features.channels.platforms.updates import Line

FOLLOW_S = 180
# For so long after its own reply, or so many lines, the talk may still be with it.
_ENGAGED_S, _ENGAGED_LINES = 90, 6
# Unasked, it makes no more than so many replies in so many seconds.
_CAP, _CAP_S = 15, 600
_RECENT_LINES = 20
_POKES, _POKES_S = 3, 60
# Exchanges in a row with one account, every reply answered, at which it is taken for a machine.
_LOOP_FLAGGED, _LOOP_STEADY, _LOOP_GROUP, _LOOP_PRIVATE = 3, 8, 30, 200
# A machine's delays differ by less than this share of the shortest.
_STEADY_SPREAD = 0.15
_LOOP_BROKEN_S, _EXCHANGE_LAPSES_S = 20, 12 * 3600


class Decision(NamedTuple):
    verdict: Literal["drop", "force", "deliberate"]
    reason: str


@dataclass(frozen=True)
class Setting:
    strategy: Strategy
    is_group: bool
    names: Sequence[str]
    account_id: str
    asleep: bool
    is_own_chat: bool = False


@dataclass
class Manners:
    """What a room remembers of its recent talk. Times are seconds since the epoch."""

    replies: list[float] = field(default_factory=list)
    engaged: bool = False
    since_reply: int = 0
    backlog: int = 0
    """Lines since it last thought of speaking."""
    own_lines: list[bool] = field(default_factory=list)
    """For each recent line, whether it was ours."""
    followed: dict[str, float] = field(default_factory=dict)
    """Until when, by account."""
    pokes: list[float] = field(default_factory=list)
    partner: str = ""
    """Who spoke last. This and what follows are for noticing a loop with another bot."""
    awaits_partner: bool = False
    exchanges: int = 0
    delays: list[float] = field(default_factory=list)
    looped_at: float = 0

    def replied(self, now: float) -> None:
        self.replies = [*self.replies, now][-_CAP:]
        self.own_lines = [*self.own_lines, True][-_RECENT_LINES:]
        self.engaged = self.awaits_partner = True
        self.since_reply = self.backlog = 0

    def kept_silent(self) -> None:
        self.engaged = False


def decide(line: Line, setting: Setting, manners: Manners, now: float) -> Decision:
    """Also notes the line in `manners`."""
    manners.since_reply += 1
    manners.backlog += 1
    manners.own_lines = [*manners.own_lines, False][-_RECENT_LINES:]
    if _is_loop(line, setting, manners, now):
        return Decision("drop", "bot_loop")
    if line.poke:
        recent = [at for at in manners.pokes if now - at < _POKES_S]
        manners.pokes = [*recent[-_POKES:], now]
        if len(manners.pokes) > _POKES:
            return Decision("drop", "too_many_pokes")
    decision = _by_strategy(line, setting, manners, now)
    if decision.verdict != "drop":
        manners.backlog = 0
    return decision


def is_addressed(line: Line, setting: Setting) -> bool:
    """A longer name that begins with ours is somebody else's."""
    if line.addressed or (setting.account_id and setting.account_id in (*line.mentions, line.replies_to)):
        return True
    return any(re.search(rf"[@＠]{re.escape(name)}(?!\w)", line.text, re.IGNORECASE) for name in setting.names)


def _by_strategy(line: Line, setting: Setting, manners: Manners, now: float) -> Decision:
    if setting.strategy == "silent":
        return Decision("drop", "silent")
    if not setting.is_group:
        return Decision("force", "private")
    if is_addressed(line, setting):
        manners.followed = {account: until for account, until in manners.followed.items() if until > now}
        manners.followed[line.account] = now + FOLLOW_S
        return Decision("force", "mentioned")
    if line.poke:
        return Decision("deliberate", "poked")
    if setting.strategy == "all":
        return Decision("force", "answers_all")
    if setting.strategy == "follow" and manners.followed.get(line.account, 0) > now:
        return Decision("force", "following")
    return _naturally(line, setting, manners, now) if setting.strategy == "natural" else Decision("drop", "unaddressed")


def _naturally(line: Line, setting: Setting, manners: Manners, now: float) -> Decision:
    if setting.asleep:
        return Decision("drop", "asleep")
    if any(re.search(rf"(?<![a-z@]){re.escape(name)}(?![a-z])", line.text, re.IGNORECASE) for name in setting.names):
        return Decision("deliberate", "named")
    if len(manners.replies) == _CAP and now - manners.replies[0] < _CAP_S:
        return Decision("drop", "spoke_enough")
    if line.mentions or line.replies_to or line.text.startswith("@"):
        return Decision("drop", "for_someone_else")
    if reply_score.is_open_question(line.text):
        return Decision("deliberate", "question")
    since = now - manners.replies[-1] if manners.engaged else _CAP_S
    in_talk = since < _ENGAGED_S or (since < _CAP_S and manners.since_reply <= _ENGAGED_LINES)
    if in_talk and not reply_score.is_reaction(line.text):
        return Decision("deliberate", "in_conversation")
    share = sum(manners.own_lines) / len(manners.own_lines)
    if reply_score.score(line.text, manners.backlog, share) >= reply_score.WORTH_A_THOUGHT:
        return Decision("deliberate", "backlog")
    return Decision("drop", "unaddressed")


def _is_loop(line: Line, setting: Setting, manners: Manners, now: float) -> bool:
    """Missing one turn ends a loop, since a bot speaks only when spoken to. A person who writes again is answered."""
    delay = now - manners.replies[-1] if manners.replies else 0
    somebody_else = line.account != manners.partner and not line.from_bot
    spoke_unprompted = manners.looped_at and now - manners.looped_at > _LOOP_BROKEN_S
    if somebody_else or spoke_unprompted or delay > _EXCHANGE_LAPSES_S:
        manners.exchanges, manners.delays, manners.looped_at = 0, [], 0
    elif manners.awaits_partner:
        manners.exchanges += 1
        manners.delays = [*manners.delays, delay][-_LOOP_STEADY:]
    manners.partner, manners.awaits_partner = line.account, False
    delays = manners.delays
    steady = len(delays) == _LOOP_STEADY and max(delays) - min(delays) < _STEADY_SPREAD * min(delays)
    limit_for_people = _LOOP_GROUP if setting.is_group else _LOOP_PRIVATE
    limit = _LOOP_FLAGGED if line.from_bot else limit_for_people
    # A paired person who answers a row of questions keeps a steady pace too.
    if (steady and not setting.is_own_chat) or manners.exchanges >= limit:
        manners.looped_at = manners.looped_at or now
    return bool(manners.looped_at)
