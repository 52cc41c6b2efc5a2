"""Every route, for a stranger and for another household. A new route or kind of id fails here until it is covered."""

from collections import defaultdict

from fastapi.routing import iter_route_contexts

from banyan.kernel.ids import new_id
from tests.faults.asking import ask, chosen, ids_of
from tests.faults.belongings import Belongings
from tests.faults.spec import api, operations
from tests.support.client import Client

PUBLIC = {
    "GET /health",
    "GET /safety/lines",
    "GET /setup",
    "POST /setup",
    "POST /auth/register",
    "POST /auth/login",
    "POST /auth/refresh",
    "POST /auth/pair",
    "POST /pairings/steps",
    "POST /auth/reset",
}
UNDESCRIBED = {"/openapi.json", "/channels/callback/{token}", "/channels/speech/{token}"}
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
    *(("PUT /stories/{story_id}", name) for name in ("player_id", "preset_id", "lorebook_ids")),
    ("GET /automations/runs", "automation_id"),
    ("POST /reminders/{reminder_id}/complete", "occurrence_id"),
}
COUNTED_WITHIN_PARENT = {"row_id", "number"}
# The owner's own call would connect to the server.
NOT_CALLED_BY_OWNER = {"POST /mcp/servers/{server_id}/refresh"}


def is_for_administrators(operation):
    return operation.path.startswith("/admin/")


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
