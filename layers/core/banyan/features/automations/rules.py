"""Saving rules and scenes."""

import secrets
from dataclasses import replace
from datetime import datetime

from pydantic import ValidationError

from banyan.features.accounts import people
from banyan.features.automations import store, timing, triggers
from banyan.features.automations.models import Rule, RuleAction, RuleDraft, Scene, SceneDraft
from banyan.features.tools import registry
from banyan.features.tools.grants import permits
from banyan.kernel import jobs
from banyan.kernel.db import Db
from banyan.kernel.errors import ConflictError, ForbiddenError, InvalidError, explain, found
from banyan.kernel.host import Host
from banyan.kernel.ids import new_id
from banyan.kernel.person import Person
from banyan.kernel.preload import Loaded
from banyan.kernel.tool import Caller, Cause

MAX_RULES = 500
MAX_SCENES = 200


def create(host: Host, db: Db, person: Person, draft: RuleDraft) -> str:
    rule_id = new_id()
    with db.transaction() as tx:
        if tx.value("SELECT count(*) FROM rules WHERE household_id = %(id)s", id=person.household_id) >= MAX_RULES:
            raise InvalidError(f"A household may have {MAX_RULES} rules. Delete one first.")
        tx.run(
            """INSERT INTO rules (id, household_id, user_id, definition, hook_secret)
               VALUES (%(id)s, %(household_id)s, %(user_id)s, '{}', %(secret)s)""",
            id=rule_id,
            household_id=person.household_id,
            user_id=person.id,
            secret=secrets.token_hex(16),
        )
        _write(host, tx, person, rule_id, draft)
    return rule_id


def rewrite(host: Host, person: Person, rule_id: str, draft: RuleDraft) -> None:
    """Whoever writes a rule is who it runs as, so that an owner cannot put words in a member's mouth."""
    with host.db.transaction() as tx:
        _write(host, tx, person, store.get_rule(tx, person, rule_id).id, draft)


def switch(host: Host, person: Person, rule_id: str, enabled: bool) -> None:
    with host.db.transaction() as tx:
        rule = store.get_rule(tx, person, rule_id)
        _arm(host, tx, people.get(tx, rule.user_id) or person, rule_id, rule.model_copy(update={"enabled": enabled}))


def delete(host: Host, person: Person, rule_id: str) -> None:
    with host.db.transaction() as tx:
        triggers.retire(host, tx, store.get_rule(tx, person, rule_id))
        tx.run("DELETE FROM rules WHERE id = %(id)s", id=rule_id)


def hook_path(host: Host, rule: Rule) -> str:
    return f"/api/v1/automation/hooks/{host.keys.sign(triggers.HOOK, {'sub': rule.id, 'jti': rule.hook_secret}, None)}"


def renew_hook(db: Db, person: Person, rule_id: str) -> None:
    store.update_rule(db, store.get_rule(db, person, rule_id).id, hook_secret=secrets.token_hex(16))


def check(host: Host, db: Db, person: Person, draft: RuleDraft) -> None:
    _check_actions(host, db, person, draft.actions)
    _first_due(person, draft)


def _first_due(person: Person, draft: RuleDraft) -> datetime | None:
    due = timing.next_due(draft.trigger, person, None) if draft.enabled else None
    if draft.enabled and draft.trigger.type in timing.TIMED and not due:
        raise InvalidError("That time has passed, or never comes.")
    return due


def _write(host: Host, db: Db, person: Person, rule_id: str, draft: RuleDraft) -> None:
    _check_actions(host, db, person, draft.actions)
    definition = draft.model_dump(mode="json", exclude={"enabled"})
    store.update_rule(db, rule_id, user_id=person.id, definition=definition, listens_to=draft.trigger.listens_to)
    _arm(host, db, person, rule_id, draft)


def _arm(host: Host, db: Db, person: Person, rule_id: str, draft: RuleDraft) -> None:
    due = _first_due(person, draft)
    store.update_rule(db, rule_id, enabled=draft.enabled, next_at=due, armed=True, runs=0)
    if due:
        jobs.enqueue(host, db, triggers.DUE.name, {"rule_id": rule_id}, at=due, key=rule_id, user_id=person.id)
    else:
        jobs.cancel(db, triggers.DUE.name, rule_id)
    triggers.watch(host, db, person.household_id, rule_id, draft.enabled and draft.trigger.type == "threshold")


def _check_adult(person: Person) -> None:
    if person.is_minor:
        raise ForbiddenError("Rules and scenes are made by the adults of a household.")


def _check_actions(host: Host, db: Db, person: Person, actions: list[RuleAction]) -> None:
    """A mistake is told now rather than at three in the morning. Grants are checked again at each run."""
    _check_adult(person)
    # Through `db`, to see a workflow that is being made in the same transaction.
    caller = replace(Caller.acting(host, person, Cause("rule")), loaded=Loaded(db, person))
    for action in actions:
        if action.scene:
            store.get_scene(db, person.household_id, action.scene)
        if action.tool:
            _check_tool(caller, action.tool, action)


def _check_tool(caller: Caller, name: str, action: RuleAction) -> None:
    if not (tool := registry.find(caller, name)):
        raise InvalidError(f"There is no tool called {name!r}.", "unknown_tool")
    if not permits(caller, tool):
        raise ForbiddenError(f"You have no permission to use {name}.", "not_granted")
    try:
        tool.arguments.model_validate(action.arguments)
    except ValidationError as error:
        # A placeholder becomes a value only when the rule runs.
        if problems := [each for each in error.errors() if each["type"] == "missing" or "{{" not in str(each["input"])]:
            raise InvalidError(f"{name}: {explain(problems)}", "invalid_arguments") from None


def save_scene(host: Host, person: Person, draft: SceneDraft, scene_id: str | None = None) -> Scene:
    _check_actions(host, host.db, person, draft.actions)
    others = [each for each in store.scenes(host.db, person.household_id) if each.id != scene_id]
    if scene_id:
        store.get_scene(host.db, person.household_id, scene_id)
    if any(each.name.casefold() == draft.name.casefold() for each in others):
        raise ConflictError("Another scene has that name.")
    if len(others) >= MAX_SCENES:
        raise InvalidError(f"A household may have {MAX_SCENES} scenes. Delete one first.")
    row = host.db.row(
        """INSERT INTO scenes (id, household_id, name, actions) VALUES (%(id)s, %(household_id)s, %(name)s,
               %(draft)s -> 'actions')
           ON CONFLICT (id) DO UPDATE SET name = excluded.name, actions = excluded.actions RETURNING *""",
        id=scene_id or new_id(),
        household_id=person.household_id,
        name=draft.name,
        draft=draft.model_dump(mode="json"),
    )
    return Scene(**found(row, "scene"))


def delete_scene(db: Db, person: Person, scene_id: str) -> None:
    store.get_scene(db, person.household_id, scene_id)
    _check_adult(person)
    sql = "SELECT true FROM rules WHERE household_id = %(id)s AND definition @> %(using)s LIMIT 1"
    if db.value(sql, id=person.household_id, using={"actions": [{"scene": scene_id}]}):
        raise ConflictError("A rule runs this scene. Change or delete the rule first.")
    db.run("DELETE FROM scenes WHERE id = %(id)s", id=scene_id)
