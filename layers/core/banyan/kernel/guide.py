"""What a model needs to know about a tool beyond its schema. A tool works without it, but a small model does worse."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from banyan.kernel.text import Phrase
from banyan.kernel.turn import Turn

Arguments = Mapping[str, Any]
Filled = Mapping[str, str]
Calls = Sequence[Arguments] | Phrase | None
"""The arguments of each call to make, the question to ask instead, or None if nothing was asked for after all."""

# Advice follows the person's message, so it is in the person's voice.
FROM_THE_NOTES = Phrase(
    "根据备注回答。如果备注里没有我问的那一项，就说你不知道。",
    "Answer from the notes. If they do not mention exactly what I asked, say that you don't know.",
)
NOT_IN_THE_DOCUMENTS = Phrase("资料里没有提到这件事。", "The documents say nothing about this.")
"""A note that is taken back if a tool finds something, or the model would believe it over the finding."""


@dataclass(frozen=True)
class Form:
    """What a small model fills in, once it has chosen the tool. Fewer and plainer fields than the tool's own."""

    task: str
    examples: tuple[tuple[str, Filled], ...]
    """What was said, and the form filled in. They give its fields."""
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The values that a field may take. Any other field is free text."""
    things: Callable[[Turn, str], Sequence[str]] | None = None
    """What the first field may name just now, given the person's words. They are shown in brackets before those."""
    plainly: Callable[[str], str] = str
    """Rewrites the person's words into ones that the model reads better."""


@dataclass(frozen=True)
class Guide:
    tool: str
    use: str = ""
    """Completes "the person wants their companion to ...". Without it, the tool's description is used."""
    requests: tuple[str, ...] = ()
    """Things that someone who wants it might say."""
    form: Form | None = None
    calls: Callable[[Turn, str, Filled], Calls] | None = None
    """Given the person's words and the form. It asks where the words do not bear the form out."""
    recognises: Callable[[Turn, str, bool], Calls] | None = None
    """Given the words, and whether the model chose this tool: the calls that they plainly ask for, or else None."""
    place: str | None = None
    """A pattern for the words that name where it keeps things. The model mixes up the tools that have one."""
    awaited: Callable[[Turn], bool] | None = None
    """Whether the last thing said asked for what it records. An answer may then name nothing, and pass for talk."""
    answer: Callable[[Turn, Arguments, Any], str | None] | None = None
    """The whole reply to a look-up, from its result, where a model could only get it wrong."""
    refusals: tuple[str, ...] = ()
    """The codes of a look-up's errors that are told as they are. A model would make up what it was refused."""
    tell: Callable[[Any], str] | None = None
    """The result of a look-up in a few plain words, for the reply to be written from."""
    advice: Phrase | None = None
    """How to answer after a look-up, if not just `FROM_THE_NOTES`."""
    unknown: Phrase | None = None
    """The whole reply when the prompt holds nothing that an answer could come from."""
    at_hand: int | None = None
    """The lower it is, the sooner its schema is among the few that a larger model gets with every message."""
