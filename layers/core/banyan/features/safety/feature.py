from dataclasses import asdict

from banyan.features.safety import boundaries, guard, guidance, store
from banyan.features.safety.reading import read
from banyan.kernel.feature import Feature
from banyan.kernel.turn import Utterance


def _analyze(utterance: Utterance) -> dict[str, object]:
    return asdict(read(utterance.host.reader, utterance.text))


def build() -> Feature:
    """The crisis reply, the guard and the notices are not here: the turn calls them itself."""
    return Feature(
        "safety",
        preloads=(store.LAST_DAY, store.USE),
        commands=(boundaries.command,),
        story_commands=(boundaries.command,),
        analyzers=(_analyze,),
        rehearsals=(guard.passes,),
        context=guidance.CONTEXT,
        retention=(store.RETENTION,),
    )
