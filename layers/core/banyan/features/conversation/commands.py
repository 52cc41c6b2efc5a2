"""Answers a message with no model, if some feature's command understands it."""

import re
from dataclasses import replace

from banyan.features.history.store import follow_ups
from banyan.features.history.store.answering import EarlierReply
from banyan.features.tools import confirming
from banyan.kernel.feature import Command, Feature
from banyan.kernel.language import written_in
from banyan.kernel.tool import SATELLITE
from banyan.kernel.turn import Turn
from banyan.language.folding import simplified

_POINTS_BACK = re.compile(
    r"\b(?:it|that|them|those|same|last|undo|again|back|instead|actually|too|also|forget|yes|no|ok|okay)\b"
    r"|它|[那这][个条些]|刚才|刚刚|上一?[个条]|撤销|恢复|还是|改[成到为]|也|再|算了|忘|不对",
    re.IGNORECASE | re.ASCII,
)


def answer(turn: Turn, earlier: EarlierReply | None) -> str | None:
    """`earlier` is the reply that the person wants again. What a command has done is told again, never done again."""
    if not (turn.private or turn.channel == SATELLITE):
        # A stranger must not confirm the owner's calls, or set their reminders.
        return confirming.take_customers_answer(turn)
    if earlier and confirming.has_acted(turn):
        if "command" not in earlier.meta:
            if asked := earlier.meta.get(follow_ups.META_KEY):
                turn.meta[follow_ups.META_KEY] = asked  # The tools that asked it do not run again.
            return None
        turn.meta.update(earlier.meta)
        return earlier.text
    spoken = _in_its_language(turn)
    commands = turn.host.catalog.collect(lambda feature: _commands_of(feature, turn))
    said = next((text for command in commands if (text := command(spoken))), None)
    if said:
        turn.meta["command"] = True
    return said


def _commands_of(feature: Feature, turn: Turn) -> tuple[Command, ...]:
    if turn.in_story:
        return feature.story_commands
    return feature.commands if turn.private or feature.commands_at_home else ()


def stands_alone(text: str) -> bool:
    """It means the same whatever the replies before it turn out to say."""
    return confirming.answer_in(text) is None and not _POINTS_BACK.search(simplified(text))


def _in_its_language(turn: Turn) -> Turn:
    """Only for commands: a model's prompt stays in the account's language, or its cache would be lost."""
    language = written_in(turn.text) or turn.language_so_far() or turn.person.language
    if language == turn.person.language:
        return turn
    return replace(turn, person=replace(turn.person, locale=language))
