"""Every route, for a stranger and for another household. A new route or kind of id fails here until it is covered."""

from collections import defaultdict

from fastapi.routing import iter_route_contexts

from banyan.kernel.ids import new_id
from tests.faults.belongings import CHANNEL, LAMP, RULE, SKILL, WORKFLOW, Belongings
from tests.faults.spec import api, operations, smallest
from tests.support.client import Client
from tests.support.pictures import picture

PUBLIC = {
    "GET /health",
    "GET /safety/lines",
    "GET /setup",
    "POST /setup",
    "POST /auth/register",
    "POST /auth/login",
    "POST /auth/refresh",
    "POST /auth/pair",
}
UNDESCRIBED = {"/openapi.json", "/channels/callback/{token}"}
# These look like ids, and are not ids of a household's objects.
NOT_OWNED = {
    "name": "a tool, which all households have",
    "command_id": "only a bridge's token is taken, and it writes to its own household",
    "token": "the address's own secret",
    "model_id": "a model of the site's",
    "portrait_id": "only tells caches that the portrait has changed",
}
# Here an unknown id is no error: it matches nothing, or the default character speaks. Another's must do no more.
TAKES_ANY_ID = {
    ("POST /voice/tts", "persona_id"),
    ("GET /companion/state/{persona_id}", "persona_id"),
    ("POST /channels", "persona_id"),
    ("PUT /channels/{channel_id}", "persona_id"),
    ("POST /knowledge/bases", "persona_ids"),
    ("PUT /knowledge/bases/{base_id}", "persona_ids"),
    ("POST /skills", "persona_ids"),
    ("PUT /skills/{skill_id}", "persona_ids"),
    ("GET /automation/runs", "source_id"),
    ("POST /reminders/{reminder_id}/complete", "occurrence_id"),
}
COUNTED_WITHIN_PARENT = {"row_id", "number"}
# The owner's own call would connect to the server.
NOT_CALLED_BY_OWNER = {"POST /mcp/servers/{server_id}/refresh"}
BODIES = {
    "/automation/rules/{rule_id}": RULE | {"enabled": True},
    "/automation/scenes/{scene_id}": {"actions": [LAMP]},
    "/skills": SKILL,
    "/skills/{skill_id}": SKILL,
    "/workflows/{workflow_id}": WORKFLOW,
    "/channels": CHANNEL,
    "/reminders": {"text": "Tea", "when": "in 2 hours"},
    "/tools/grants": {"permission": "calculator"},
}


def is_for_administrators(operation):
    return operation.path.startswith("/admin/")


def ids_of(operation):
    fields = [*operation.query, *(operation.body or {}).get("properties", {})]
    named = [*operation.path_names, *(name for name in fields if name.endswith(("_id", "_ids")))]
    return [name for name in dict.fromkeys(named) if name not in NOT_OWNED]


def ask(client, operation, ids):
    query = {name: smallest(each["schema"]) for name, each in operation.query.items() if each["required"]}
    query |= {name: ids[name] for name in operation.query if name in ids}
    body = smallest(operation.body) if operation.body else None
    if isinstance(body, dict):
        fields = operation.body.get("properties", {})
        body |= {name: value for name, value in (BODIES.get(operation.path, {}) | ids).items() if name in fields}
        body |= {"subject": "person"} if "subject_id" in ids else {}
        body |= {"name": new_id()[-12:]} if "name" in body else {}
    if operation.is_upload:
        content = {"data": body, "files": None if "file_id" in body else {"file": ("a.png", picture())}}
    else:
        content = {"json": body}
    return client.request(operation.method, operation.path.format_map(ids), params=query, **content)


def chosen(operation, name, theirs, others):
    """The ids for one call: `name` from `theirs`, and what else the call needs from `others`."""
    needed = [
        each for each in ids_of(operation) if each in operation.path_names + (operation.body or {}).get("required", [])
    ]
    ids = {each: others[each] for each in needed}
    return ids | {name: [theirs[name.removesuffix("s")]] if name.endswith("_ids") else theirs[name]}


def test_a_stranger_gets_401_everywhere_but_on_the_public_routes(site):
    signed_out = site.client()
    signed_out.post("/auth/logout")
    for stranger in (Client(site.url), signed_out):
        let_in = {
            operation.name
            for operation in operations()
            if ask(stranger, operation, dict.fromkeys(operation.path_names, new_id())).status_code != 401
        }
        # Signing in with a made-up password gets a 401 too.
        assert let_in <= PUBLIC


def test_no_route_hides_from_the_document():
    served = {route.path.removeprefix("/api/v1") for route in iter_route_contexts(api().routes)}
    assert served - {operation.path for operation in operations()} == UNDESCRIBED


def test_only_an_administrator_gets_into_the_console(site):
    owner = site.client()
    for operation in filter(is_for_administrators, operations()):
        answer = ask(owner, operation, dict.fromkeys(operation.path_names, owner.id))
        assert answer.status_code == 403, operation.name


def leaks(operation, name, theirs, own):
    """What the neighbour, whose belongings are `own`, is told about the owner's object."""
    ids = chosen(operation, name, theirs, theirs)
    # With a parent of their own too, since a route may check the room and forget the draft.
    mixed = ids if name in COUNTED_WITHIN_PARENT else chosen(operation, name, theirs, own)
    if (operation.name, name) in TAKES_ANY_ID:
        made_up = chosen(operation, name, defaultdict(new_id), own)
        real, unknown = (ask(own.client, operation, each) for each in (mixed, made_up))
        alike = real.text == unknown.text if operation.method == "GET" else real.status_code == unknown.status_code
        return [] if alike else [real]
    answers = [ask(own.client, operation, each) for each in ([ids] if mixed == ids else [ids, mixed])]
    return [answer for answer in answers if answer.status_code != 404]


def test_another_household_gets_404_for_every_kind_of_object(site):
    owner = site.client()
    theirs, own, wrong = Belongings(site, owner), Belongings(site, site.client()), []
    for operation in operations():
        for name in [] if is_for_administrators(operation) else ids_of(operation):
            wrong += [
                f"{operation.name}, another's {name}: {each.text}" for each in leaks(operation, name, theirs, own)
            ]
            if operation.name in NOT_CALLED_BY_OWNER:
                continue
            # A 404 proves something only if the owner does not get one.
            if (answer := ask(owner, operation, chosen(operation, name, theirs, theirs))).status_code in (404, 500):
                wrong.append(f"{operation.name}, the owner's {name}: {answer.text}")
            if operation.method in ("DELETE", "POST"):
                theirs = Belongings(site, owner)
    assert not wrong, "\n".join(wrong)


def test_no_list_shows_another_households_objects(site):
    theirs, neighbour = Belongings(site, site.client()), site.client()
    ids = {theirs[name] for name in dir(theirs) if name.endswith("_id") and name not in COUNTED_WITHIN_PARENT}
    for operation in operations():
        if operation.method == "GET" and not operation.path_names:
            shown = ask(neighbour, operation, {}).text
            assert not [each for each in ids if each in shown], operation.name
