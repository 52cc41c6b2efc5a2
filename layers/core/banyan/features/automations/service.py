"""Saving, switching and deleting automations."""

from datetime import datetime

from banyan.features.automations import checking, hooks, store, timing, triggers, watching
from banyan.features.automations.models import Automation, AutomationDraft, Kind, tool_name
from banyan.features.home.store import homes
from banyan.features.tools.store import tool_grants
from banyan.kernel import uses
from banyan.kernel.db import Db
from banyan.kernel.errors import ConflictError, InvalidError, TooLargeError
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.person import Person
from banyan.kernel.text import Phrase

MOST: dict[Kind, int] = {"rule": 500, "delayed": 500, "scene": 200, "workflow": 100}
_TOO_MANY = Phrase(
    "每个家庭最多有 {most} 个这样的自动化，请先删除一个。",
    "A household may have {most} automations of this kind. Delete one first.",
)


def save(
    host: Host,
    db: Db,
    person: Person,
    draft: AutomationDraft,
    old: Automation | None = None,
    *,
    delayed_in: str | None = None,
    is_delayed: bool = False,
) -> Automation:
    """Whoever saves one is who it runs as, so that an owner cannot put words in a member's mouth."""
    kind = _kind_of(draft, is_delayed or (old is not None and old.kind == "delayed"))
    check(host, db, person, draft, kind)
    # The address that its last author knows must not run it as this one.
    keeps_hook = old is not None and old.user_id == person.id
    home = homes.get(db, person.household_id)
    automation = Automation(
        **{name: getattr(draft, name) for name in AutomationDraft.model_fields},
        id=old.id if old else new_id(),
        household_id=person.household_id,
        kind=kind,
        user_id=None if kind == "scene" else person.id,
        timezone=home.timezone if home and draft.is_of_the_house else None,
        session_id=old.session_id if old else delayed_in,
        last_run_at=old.last_run_at if old else None,
        hook_secret=old.hook_secret if old and keeps_hook else hooks.new_secret(),
    ).with_headers(host.keys.seal)
    with db.transaction() as tx:
        others = store.names_of_others(tx, automation)
        if len(others) >= MOST[kind]:
            raise TooLargeError(_TOO_MANY.filled(most=MOST[kind]), "quota")
        if kind == "scene" and draft.name.casefold() in map(str.casefold, others):
            raise ConflictError(Phrase("已经有同名的场景了。", "Another scene has that name."))
        store.save(tx, automation)
        if old and old.user_id and old.user_id != person.id:
            # It runs with this person's grants now, which its last author must not borrow.
            tool_grants.reset(tx, person.household_id, tool_name(old.id), "person", old.user_id)
        if kind == "workflow":
            tool_grants.grant(tx, person.household_id, tool_name(automation.id), "person", person.id)
        return _arm(host, tx, automation, person)


def check(host: Host, db: Db, person: Person, draft: AutomationDraft, kind: Kind) -> None:
    if kind != "delayed":
        checking.check_adult(person)
    checking.check(host, db, person, draft)
    _first_due(draft, person)


def _kind_of(draft: AutomationDraft, was_asked_in_chat: bool) -> Kind:
    if not draft.trigger:
        # A scene runs with the grants of whoever names it, so it must hold nothing that could borrow them.
        return "scene" if draft.only_sets_devices else "workflow"
    is_delayed = was_asked_in_chat and draft.only_sets_devices and draft.trigger.type in ("once", "schedule")
    return "delayed" if is_delayed else "rule"


def _first_due(draft: AutomationDraft, author: Person) -> datetime | None:
    if not (draft.enabled and draft.trigger and draft.trigger.type in timing.TIMED):
        return None
    if not (due := timing.next_due(draft.trigger, author, None)):
        raise InvalidError(checking.NEVER_COMES)
    return due


def _arm(host: Host, db: Db, automation: Automation, author: Person) -> Automation:
    triggers.set_due(host, db, automation, due := _first_due(automation, automation.on_its_clock(author)))
    if automation.trigger and automation.trigger.device:
        watching.begin(host, db, automation.household_id)
    return automation.model_copy(update={"next_at": due})


def switch(host: Host, person: Person, automation: Automation, enabled: bool) -> None:
    _check_may_change(person, automation)
    with host.db.transaction() as tx:
        store.update(tx, automation.id, enabled=enabled, armed=True, runs=0)
        author = triggers.author_of(tx, automation, even_disabled=True) if automation.user_id else person
        _arm(host, tx, automation.model_copy(update={"enabled": enabled}), author)


def delete(host: Host, person: Person, automation: Automation, *, force: bool = False) -> None:
    _check_may_change(person, automation)
    with host.db.transaction() as tx:
        if not (force or automation.trigger):
            named_as = [uses.Thing("scene", automation.id), uses.Thing("tool", tool_name(automation.id))]
            uses.refuse_if_used(host, tx, person, named_as)
        triggers.set_due(host, tx, automation, None)
        store.delete(tx, automation.id)
        tool_grants.forget(tx, person.household_id, tool_name(automation.id))


def _check_may_change(person: Person, automation: Automation) -> None:
    if automation.user_id != person.id:
        checking.check_adult(person)
