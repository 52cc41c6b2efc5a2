"""What a turn would understand of a sentence, by the turn's own code."""

from datetime import datetime
from typing import Any

from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.preload import Loaded
from banyan.kernel.turn import Utterance


def analyze(host: Host, person: Person, text: str, now: datetime | None, area: str | None) -> dict[str, Any]:
    now = now or person.now()
    at = now.astimezone(person.zone) if now.tzinfo else now.replace(tzinfo=person.zone)
    utterance = Utterance(host=host, person=person, text=text, at=at, area=area, loaded=Loaded(host.db, person))
    analyzers = host.catalog.collect(lambda feature: feature.analyzers)
    return {name: value for analyzer in analyzers for name, value in analyzer(utterance).items()}
