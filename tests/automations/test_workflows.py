import json

import pytest

from banyan.features.automations import engine, log, service, store
from banyan.features.automations.models import AutomationDraft, tool_name
from banyan.features.home import service as homes
from banyan.features.home.drivers.simulated import Simulated, demo_devices
from banyan.features.home.models import Applied, Outcome
from banyan.features.tables.models import TableDraft
from banyan.features.tables.store import tables
from banyan.features.tools.executor import execute
from banyan.kernel import job_runner
from banyan.kernel.character import DEFAULT_CHARACTER_ID
from banyan.kernel.tool import Caller, Cause
from tests.support.calling import grant, offered, run, told
from tests.support.client import eventually


def node(node_id, kind, then=None, **settings):
    return {"id": node_id, "kind": kind, "next": {"success": then} if isinstance(then, str) else then or {}, **settings}


def draft(*nodes, inputs=(), **rest):
    return {"name": "Flow", "inputs": list(inputs), "steps": nodes, **rest}


def pressed(person, workflow, **given):
    path = "/automations/runs/" + person.post(f"/automations/{workflow['id']}/runs", input=given)["id"]
    return eventually(lambda: (ran := person.get(path))["status"] != "running" and ran)


ORDERING = draft(
    node("find", "table_query", "enough", table="stock", filters=[{"column": "item", "value": "{{input.item}}"}]),
    node(
        "enough",
        "condition",
        {"true": "take", "false": "sorry", "failure": "sorry"},
        left="{{nodes.find.first.left}}",
        operator=">=",
        right="{{input.count}}",
    ),
    node(
        "take",
        "table_update",
        "book",
        table="stock",
        filters=[{"column": "item", "value": "{{input.item}}"}],
        values={"left": "{{nodes.find.first.left - input.count}}"},
    ),
    node("book", "table_create", "record", name="orders", columns={"who": "text", "count": "integer"}),
    node(
        "record",
        "table_insert",
        "done",
        table="orders",
        for_caller=True,
        values={"who": "{{caller.name}}", "count": "{{input.count}}"},
    ),
    node("done", "output", value="Order {{nodes.record.id}}"),
    node("sorry", "output", value="Sold out"),
    inputs=[{"name": "item"}, {"name": "count", "type": "number"}],
    as_tool=True,
)


@pytest.fixture
def ordering(person):
    person.upload("/tables/import", "stock.csv", b"item,left\ntea,5\n")
    return person.post("/automations", **ORDERING)


def test_a_button_runs_it_down_each_branch_and_logs_every_node(person, ordering):
    ran = pressed(person, ordering, item="tea", count=3)
    assert (ran["status"], ran["output"]) == ("ok", "Order 1")
    assert [step["step"] for step in ran["steps"]] == ["find", "enough", "take", "book", "record", "done"]
    assert ran["steps"][2]["input"]["values"] == {"left": 2}
    assert pressed(person, ordering, item="tea", count=3)["steps"][1]["outlet"] == "false"
    assert pressed(person, ordering, item="rice", count=1)["steps"][1]["outlet"] == "failure"
    assert person.refusal("POST", f"/automations/{ordering['id']}/runs", input={"item": "tea"}) == (422, "invalid")


def test_a_granted_character_runs_it_for_a_customer_with_its_authors_rights(person, new_person, model, ordering):
    customer = new_person(household_id=person.household_id, role="member", display_name="Ann")
    assert ordering["tool"] not in offered(model, customer)
    person.put(
        "/tools/grants", permission=ordering["tool"], subject="character", subject_id=DEFAULT_CHARACTER_ID, allowed=True
    )
    assert offered(model, customer)[ordering["tool"]]["parameters"]["required"] == ["item", "count"]
    assert "Order 1" in str(told(model, customer.chat(), ordering["tool"], item="tea", count=2))
    (row,) = person.items(f"/tables/{person.items('/tables')[1]['id']}/rows")
    assert (row["values"], row["customer"]) == ({"who": "Ann", "count": 2}, customer.id)
    assert new_person().refusal("GET", f"/automations/{ordering['id']}") == (404, "not_found")


def test_model_switch_http_and_code_nodes(app, person, model, site, allow):
    allow(site.host)
    site.page("/rate", '{"rate": 7}', content_type="application/json")
    model.script(background={"topic": "Price"})
    workflow = person.post(
        "/automations",
        **draft(
            node("sort", "llm", "route", prompt="{{input.text}}", fields=["topic"]),
            node("route", "switch", {"case:price": "rate"}, value="{{nodes.sort.topic}}", cases=["hours", "price"]),
            node("rate", "http_get", "convert", url=site.url + "/rate?q={{input.text}}", headers={"X-Key": "k3y"}),
            node(
                "convert",
                "code",
                "post",
                code="print('noise'); output = [nodes['rate']['body']['rate'] * 2, input['text']]",
            ),
            node("post", "http_post", url=site.page("/hook"), body={"said": "{{nodes.convert}}"}),
            inputs=[{"name": "text"}],
        ),
    )
    assert pressed(person, workflow, text="x")["steps"][-1]["output"]["code"] == "not_granted"

    for tool in ("http", "host_exec"):
        grant(app.admin, tool, person)
    ran = pressed(person, workflow, text='"; a&b')
    assert ran["status"] == "ok", ran["error"]
    asked, posted = site.requests
    assert (asked.path, asked.headers["x-key"]) == ("/rate?q=%22%3B%20a%26b", "k3y")
    assert json.loads(posted.body) == {"said": [14, '"; a&b']}
    assert "k3y" not in str(ran) + str(
        app.host.db.rows("SELECT definition FROM automations UNION ALL SELECT start FROM automation_runs")
    )


def test_it_works_a_device_but_nothing_that_needs_confirmation(person):
    devices = [
        {"id": "lamp", "name": "Lamp", "type": "light", "area": "Hall", "state": {"power": False}},
        {"id": "door", "name": "Door", "type": "lock", "area": "Hall", "state": {"locked": True}},
    ]
    person.put("/devices", items=devices)
    workflow = person.post(
        "/automations",
        **draft(
            node(
                "light",
                "tool",
                "unlock",
                tool="iot_control",
                arguments={"device": "lamp", "field": "power", "value": True},
            ),
            node("unlock", "tool", tool="iot_control", arguments={"device": "door", "field": "locked", "value": False}),
        ),
    )
    assert run(person, workflow["tool"])["error"]["code"] == "workflow_failed"
    states = {device["id"]: device["state"] for device in person.items("/devices")}
    assert (states["lamp"]["power"], states["door"]["locked"]) == (True, True)
    assert person.items("/tools/confirmations") == person.items("/notifications") == []


def test_a_rule_starts_it_and_it_schedules_a_task(person):
    workflow = person.post(
        "/automations",
        **draft(
            node(
                "later", "tool", tool="reminder_create", arguments={"text": "Call {{input.who}}", "when": "in 2 hours"}
            ),
            inputs=[{"name": "who"}],
        ),
    )
    person.put(
        "/devices", items=[{"id": "bell", "name": "Bell", "type": "switch", "area": "Hall", "state": {"power": False}}]
    )
    trigger = {"type": "device", "device": "bell", "field": "power", "value": True}
    person.post(
        "/automation/rules",
        name="Ring",
        trigger=trigger,
        actions=[{"tool": workflow["tool"], "arguments": {"who": "Ann"}}],
    )
    run(person, "iot_control", device="bell", field="power", value=True)
    assert eventually(lambda: person.items("/reminders"))[0]["text"] == "Call Ann"
    assert person.items("/automations/runs", automation_id=workflow["id"])[0]["why"] == "“Ring” started it"


def test_loops_end(person):
    circle = person.post("/automations", **draft(node("again", "condition", {"true": "again"}, left="1", right="1")))
    assert "after 100 steps" in pressed(person, circle)["error"]
    person.put(f"/automations/{circle['id']}", **draft(node("self", "tool", tool=circle["tool"])))
    assert "started by itself" in pressed(person, circle)["error"]


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (node("a", "llm", "b", prompt="x"), "leads to “b”"),
        (node("a", "llm", {"true": "a"}, prompt="x"), "no outlet “true”"),
        (node("a", "output", value="{{ input.nmae }}"), "no input.nmae"),
        (node("a", "output", value="{{ 1 + }}"), "not a valid expression"),
    ],
)
def test_a_mistake_is_named_on_saving(person, broken, cause):
    assert cause in person.request("POST", "/automations", json=draft(broken)).json()["error"]["message"]


class Killed(BaseException):
    pass


@pytest.mark.parametrize("logged", [True, False])
def test_a_run_that_dies_goes_on_without_repeating_a_node(still, monkeypatch, logged):
    """It dies just after a row was written: either before that node's step is logged, or after."""
    host, owner, add_step = still.host, still.person(), store.add_steps
    table = tables.create(host.db, owner.household_id, TableDraft(name="log", columns=[{"name": "n"}]))
    writes = [
        node(name, "table_insert", then, table="log", values={"n": name})
        for name, then in (("a", "b"), ("b", "c"), ("c", None))
    ]
    workflow = service.save(host, host.db, owner, AutomationDraft(**draft(*writes)))
    run_id, _ = engine.start_workflow(Caller.acting(host, owner, Cause("page")), workflow, {})

    def dying(db, run_id, before, logs):
        going_on = (logged or logs[0].step != "b") and add_step(db, run_id, before, logs)
        if logs[0].step == "b":
            raise Killed
        return going_on

    with monkeypatch.context() as patch, pytest.raises(Killed):  # noqa: PT012
        patch.setattr(store, "add_steps", dying)
        still.run()
    job_runner.release_leases(host.db)
    still.run()

    assert log.run(host.db, owner, run_id).status == "ok"
    rows = host.db.rows("SELECT cells FROM data_rows WHERE table_id = %(id)s ORDER BY id", id=table.id)
    assert [row["cells"]["n"] for row in rows] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("status", "state", "ending"),
    [
        ("moving", "under_way", "under_way"),
        ("unconfirmed", "unconfirmed", "unconfirmed"),
        ("jammed", "failed", "failed"),
    ],
)
def test_a_run_and_its_caller_hear_how_a_device_really_answered(still, monkeypatch, status, state, ending):
    def apply(_, changes, devices, caution):
        return Applied(outcomes=[Outcome(change=change, status=status) for change in changes], devices=[])

    monkeypatch.setattr(Simulated, "apply", apply)
    host, owner = still.host, still.person()
    homes.furnish(host, homes.home_of(host.db, owner), demo_devices("en"))
    lock = node("lock", "tool", tool="iot_control", arguments={"device": "lock-door", "field": "locked", "value": True})
    workflow = service.save(host, host.db, owner, AutomationDraft(**draft(lock)))
    assert execute(Caller.acting(host, owner, Cause("page")), tool_name(workflow.id), {}).state == state
    (latest,) = log.runs(host.db, owner, 5)
    assert (latest.status, [step.state for step in latest.steps]) == (ending, [state])


def test_its_last_author_cannot_start_it_once_an_owner_has_saved_it(person, new_person):
    member, flow = new_person(household_id=person.household_id), draft(node("say", "output", value="hello"))
    workflow = member.post("/automations", **flow)
    assert member.post(f"/tools/{workflow['tool']}/run", arguments={})["ok"]
    person.put(f"/automations/{workflow['id']}", **flow)
    assert member.post(f"/tools/{workflow['tool']}/run", arguments={})["error"]["code"] == "not_granted"
