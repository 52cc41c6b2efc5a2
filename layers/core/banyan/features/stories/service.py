"""Beginning a story, changing its settings, rewording a reply, and branching."""

import re
from collections.abc import Sequence
from itertools import count

from banyan.features.accounts.store import people
from banyan.features.characters import store as characters
from banyan.features.history import alternatives
from banyan.features.history import service as history
from banyan.features.history.events import SessionCreated
from banyan.features.history.models import Message, Session
from banyan.features.history.store import messages, sessions
from banyan.features.safety import boundaries, guard
from banyan.features.stories import greetings
from banyan.features.stories.models import StoryGroup, StoryMember, StorySettings
from banyan.features.stories.store import library
from banyan.features.stories.store import settings as store
from banyan.kernel.db import Db
from banyan.kernel.errors import ConflictError, InvalidError, found
from banyan.kernel.host import Host
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase, storable

_LONGEST_TITLE, _TITLES_COMPARED = 185, 500
_NO_STORY = Phrase("这个对话不是故事。", "This conversation is not a story.")
_NOT_FOR_MINORS = Phrase("角色不能对未成年人这样说。", "A character may not say that to a minor.")
_BRANCH = Phrase("{title}（分支 {number}）", "{title} (branch {number})")
_BRANCH_MARK = re.compile(r"(（分支( \d+)?）| \(branch( \d+)?\))+$")


def own_story(db: Db, person: Person, session_id: str) -> Session:
    session = sessions.get(db, person.id, session_id)
    if session.mode != "story":
        raise ConflictError(_NO_STORY, "not_a_story")
    return session


def on_session_created(_: Host, db: Db, event: SessionCreated) -> None:
    if event.mode == "story":
        defaults = library.defaults(db, event.user_id)
        settings = StorySettings(player_id=defaults.get("player"), preset_id=defaults.get("preset"))
        store.put(db, event.session_id, settings)
        greetings.greet(
            db, found(people.get(db, event.user_id), "person"), event.session_id, event.character_id, settings
        )


def begin_with_group(host: Host, person: Person, group_id: str) -> Session:
    item = library.find(host.db, person.id, group_id)
    group = found(item if isinstance(item, StoryGroup) else None, Phrase("群组", "group"))
    members = found(_still_here(host.db, person, group.members), "character")
    with host.db.transaction() as tx:
        session = history.create_session(host, tx, person, group.name, members[0].character_id, mode="story")
        settings = store.get(tx, session.id).model_copy(update={"members": members, "order": group.order})
        save(host, tx, person, session.id, settings)
    return session


def save(host: Host, db: Db, person: Person, session_id: str, settings: StorySettings) -> StorySettings:
    """What has been deleted is left out. Until the player has spoken, new people in it are greeted afresh."""
    kinds = {entry.id: entry.item.kind for entry in library.listing(db, person.id)}
    kept = {
        "player_id": settings.player_id if kinds.get(settings.player_id or "") == "player" else None,
        "preset_id": settings.preset_id if kinds.get(settings.preset_id or "") == "preset" else None,
        "lorebook_ids": [each for each in settings.lorebook_ids if kinds.get(each) == "lorebook"],
        "members": _still_here(db, person, settings.members),
    }
    settings = settings.model_copy(update=kept)
    with db.transaction() as tx:
        session = own_story(tx, person, session_id)
        sessions.lock(tx, session.id)
        before = store.get(tx, session.id)
        store.put(tx, session.id, settings)
        if (before.player_id, before.members) != (settings.player_id, settings.members) and _is_unplayed(tx, session):
            history.remove_messages(host, tx, person, session.id)
            character_id = characters.get_or_default(tx, person, session.persona_id).id
            greetings.greet(tx, person, session.id, character_id, settings)
    return settings


def _still_here(db: Db, person: Person, members: Sequence[StoryMember]) -> list[StoryMember]:
    known = {character.id for character in characters.listing(db, person)} if members else set()
    return list({member.character_id: member for member in members if member.character_id in known}.values())


def _is_unplayed(db: Db, session: Session) -> bool:
    last = messages.latest(db, session.id, "assistant")
    is_as_it_began = last is None or ("greeting" in last.meta and "edited" not in last.meta)
    return is_as_it_began and not messages.latest(db, session.id, "user")


def reword(host: Host, person: Person, session_id: str, message_id: str, text: str) -> Message:
    session = own_story(host.db, person, session_id)
    found(alternatives.own_reply(host.db, person, message_id).session_id == session.id, "message")
    if person.is_minor and not guard.passes(text, boundaries.breaches_for(person)):
        raise InvalidError(_NOT_FOR_MINORS)
    alternatives.rewrite(host, person, message_id, storable(text))
    return messages.shown(host.db, message_id)


def _branch_title(db: Db, person: Person, title: str) -> str:
    """Numbered, so that a story's branches can be told apart in the sidebar."""
    stem = _BRANCH_MARK.sub("", title)[:_LONGEST_TITLE]
    taken = {each.title for each in sessions.listing(db, person.id, None, _TITLES_COMPARED)}
    return next(each for n in count(1) if (each := _BRANCH.say(person.language, title=stem, number=n)) not in taken)


def branch(host: Host, person: Person, session_id: str, message_id: str) -> Session:
    with host.db.transaction() as tx:
        source, message = own_story(tx, person, session_id), messages.get(tx, message_id)
        position = found(message if message and message.session_id == source.id else None, "message").position
        title = _branch_title(tx, person, source.title) if source.title else ""
        new = history.branch(host, tx, person, source, position, title)
        store.put(tx, new.id, store.get(tx, source.id))
    return new
