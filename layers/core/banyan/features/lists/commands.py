"""Keeps a list with no model. Words that name no list are acted on only if all that they name is on one."""

from collections.abc import Sequence
from datetime import timedelta

from banyan.features.history.follow_up import FollowUp
from banyan.features.home.assistant.socket import AssistantError
from banyan.features.lists import finding, home_assistant, items, phrasings, store, tools, wording
from banyan.features.lists.models import MOST_AT_ONCE, ItemList, Kind
from banyan.features.lists.phrasings import Phrasing, Wish
from banyan.features.lists.tools import LISTS, Action, ListRequest
from banyan.features.tools import confirming, executor
from banyan.features.tools.grants import permits
from banyan.kernel.text import Phrase
from banyan.kernel.tool import Caller
from banyan.kernel.turn import Turn
from banyan.language.overlap import words

_ADDING_TO = FollowUp("list", str, lasts=timedelta(minutes=5))
"""Keeps the id of the list that was just added to, for "and butter"."""
_ACTIONS: dict[Wish, Action] = {
    "show": "show",
    "clear": "clear",
    "tidy": "remove_ticked",
    "tick": "tick",
    "got": "tick",
    "did": "tick",
    "untick": "untick",
    "remove": "remove",
}
_MOST_WORDS_OF_AN_AFTERTHOUGHT = 5
_IS_ON = Phrase("{list}上有：{items}。", "Yes, on {list}: {items}.")


def answer(turn: Turn) -> str | None:
    adding_to, caller = _ADDING_TO.pending(turn), Caller.of(turn)
    if not (readings := phrasings.readings(turn.text, after_adding=bool(adding_to))) or not permits(caller, LISTS):
        return None
    # "I got a new job" also has a reading, and should cost no round trip where there is nothing to tick.
    is_worth_reading = adding_to or any(each.list_words for each in readings) or turn.loaded.get(store.HAS_ITEMS)
    own = tools.visible(turn.host.db, caller) if is_worth_reading else []
    for reading in readings:
        lists = [*own, *_in_home_assistant(caller, own, reading)]
        if reading.wish == "has" and (said := _whether_it_has(caller, lists, reading)):
            return said
        if request := _request(lists, reading, adding_to):
            return _carry_out(turn, request)
    return None


def _in_home_assistant(caller: Caller, own: Sequence[ItemList], reading: Phrasing) -> list[ItemList]:
    """Their items are fetched only to tell whether the words name some."""
    if reading.items and reading.wish not in ("add", "add_more", "heading", "create"):
        try:
            return home_assistant.read_those_meant(caller, own, reading.list_words)
        except AssistantError:
            if reading.wish == "has" or not reading.list_words:
                return []
    return home_assistant.unread(caller)


def _carry_out(turn: Turn, request: ListRequest) -> str:
    outcome = executor.call(Caller.of(turn), LISTS, request)
    if outcome.confirmation:
        return confirming.ask(turn, [outcome])
    if outcome.ok and request.action in ("add", "create"):
        _ADDING_TO.ask(turn, outcome.result["list_id"])
    summary = outcome.summary or ""
    return summary if request.action == "show" else confirming.word(turn, outcome.state, summary)


def _request(lists: Sequence[ItemList], reading: Phrasing, adding_to: str | None) -> ListRequest | None:
    if reading.wish == "has" or len(reading.list_words) > tools.LONGEST_NAME:
        return None
    if reading.wish == "add_more":
        return _afterthought(lists, reading, adding_to or "")
    if reading.wish == "heading":
        return _addition(lists, reading, adding_to) if _heads_a_list(reading) else None
    if reading.wish in ("add", "create"):
        return _addition(lists, reading, adding_to)
    meant, action = finding.find(lists, reading.list_words), _ACTIONS[reading.wish]
    if not reading.items:
        is_ours_to_answer = meant or (action == "show" and finding.named(reading.list_words).kind != "other")
        return ListRequest(action=action, list=reading.list_words) if is_ours_to_answer else None
    if reading.wish == "got":
        meant = [each for each in meant if each.kind != "todo"]
    if not (texts := _existing(meant, reading, action)):
        return None
    return ListRequest(action=action, list=reading.list_words, items=texts)


def _existing(meant: Sequence[ItemList], reading: Phrasing, action: Action) -> list[str] | None:
    """The items named. "Call Mum and Dad" is tried whole before it is split."""

    def is_there(text: str) -> bool:
        loosely = bool(reading.list_words) or reading.wish == "tick"
        fitting = tools.matches(meant, text, action, loosely=loosely)
        return any(item.done == (action == "untick") for item in fitting)

    ways = [items.split(reading.items, kind) for kind in ("todo", "shopping")]
    ways = [texts for texts in ways if texts and len(texts) <= MOST_AT_ONCE]
    # With a list named, the tool says which of them it does not have.
    unproven = ways[-1] if ways and meant and reading.list_words else None
    return next((texts for texts in ways if texts and all(map(is_there, texts))), unproven)


def _addition(lists: Sequence[ItemList], reading: Phrasing, adding_to: str | None) -> ListRequest | None:
    list_words, wanted = reading.list_words, finding.named(reading.list_words)
    if list_words == "列表" and not lists:
        return None  # a programmer's word too
    if not wanted.name:
        list_words = _unnamed(wanted, reading.items, adding_to)
    meant = finding.find(lists, list_words, adding=True)
    kind: Kind = meant[0].kind if meant else finding.named(list_words).kind
    # "The waiting list" and 播放列表 are somebody else's.
    is_theirs = wanted.is_mine or wanted.is_ours or "清单" in list_words or reading.wish == "create"
    if not meant and kind == "other" and not (is_theirs and wanted.name):
        return None
    if not reading.items:
        return ListRequest(action="create", list=list_words) if wanted.name else None
    texts = items.split(reading.items, kind)
    return ListRequest(action="add", list=list_words, items=texts) if texts and len(texts) <= MOST_AT_ONCE else None


def _heads_a_list(reading: Phrasing) -> bool:
    """With no verb and no "list", the items must show it: "Shopping: my least favourite chore" is a remark."""
    kind = finding.named(reading.list_words).kind
    texts = items.split(reading.items, kind) or []
    if kind == "todo":
        return bool(texts) and all(map(items.is_a_task, texts))
    return len(texts) > 1 and all(map(items.is_a_bare_thing, texts))


def _unnamed(wanted: finding.Named, text: str, adding_to: str | None) -> str:
    """For "put it on the list": the one just added to, or else the one that the item suits."""
    if adding_to and wanted.shared is None:
        return adding_to
    whose = {True: "shared ", False: "private ", None: "my " if wanted.is_mine else ""}[wanted.shared]
    return whose + ("to-do" if items.is_a_task(text) else "shopping")


def _afterthought(lists: Sequence[ItemList], reading: Phrasing, list_id: str) -> ListRequest | None:
    """With no list named, only a few bare words will do: "and thanks for asking" is no item."""
    meant = [each for each in lists if each.id == list_id]
    texts = items.split(reading.items, meant[0].kind) if meant else None
    if not texts or len(texts) > MOST_AT_ONCE:
        return None
    fits = items.is_a_task if meant[0].kind == "todo" else items.is_a_bare_thing
    is_brief = all(len(words(text)) <= _MOST_WORDS_OF_AN_AFTERTHOUGHT for text in texts)
    return ListRequest(action="add", list=list_id, items=texts) if is_brief and all(map(fits, texts)) else None


def _whether_it_has(caller: Caller, lists: Sequence[ItemList], reading: Phrasing) -> str | None:
    meant, texts = finding.find(lists, reading.list_words), items.split(reading.items, "shopping")
    if not (meant and texts):
        return None
    language, said, missing = caller.language, [], list(texts)
    for on in meant:
        there = {text: finding.items_meant(on.open_items, text, loosely=True) for text in texts}
        said.append(wording.about(_IS_ON, on, [item.text for found in there.values() for item in found], language))
        missing = [text for text in missing if not there[text]]
    if missing:
        said.append(wording.NOT_THERE.say(language, items=wording.listed(missing, language)))
    return wording.sentences(said, language)
