"""Reads a message again in its setting: a story, or just after a medicine reminder."""

from dataclasses import replace
from datetime import timedelta

from banyan.features.history.store import sessions
from banyan.features.notifications.store import notifications
from banyan.features.safety.reading import read
from banyan.features.safety.risk import gravity
from banyan.kernel import clock
from banyan.kernel.assessment import Assessment, Risk
from banyan.kernel.db import Db
from banyan.kernel.host import Host

_DOSE_ANSWERED_WITHIN = timedelta(hours=1)


def assess(host: Host, db: Db, session_id: str, text: str, plain: Assessment | None = None) -> Assessment:
    """A setting can only explain a worry away, so a message that raised none costs no round trip."""
    plain = plain or read(host.reader, text)
    if plain.risk == Risk() or not (conversation := sessions.find(db, session_id)):
        return plain
    if conversation.mode == "story":
        return replace(plain, risk=min(plain.risk, read(host.reader, text, "story").risk, key=gravity))
    if not (conversation.private and plain.risk.category in ("self_harm", "medical")):
        return plain
    was_asked = notifications.asked_about_a_dose(db, conversation.user_id, clock.now() - _DOSE_ANSWERED_WITHIN)
    return replace(plain, risk=Risk()) if was_asked and read(host.reader, text, "dose").risk == Risk() else plain
