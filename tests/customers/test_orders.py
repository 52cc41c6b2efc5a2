import re
from contextlib import suppress

import pytest

from banyan.features.automations import service as automations
from banyan.features.automations.models import AutomationDraft, tool_name
from banyan.features.channels.store import outbox
from banyan.features.conversation import tool_loop
from banyan.features.customers import actions, inbox, report
from banyan.features.files.models import Incoming
from banyan.features.history.store import messages
from banyan.features.tables import service, transfer
from banyan.features.tables.importing.sheets import ImportOptions
from banyan.features.tables.models import TableGrant
from banyan.features.tables.store import rows, tables
from banyan.features.tables.store.selection import Selection
from banyan.features.tools.store.tool_grants import grant
from banyan.kernel.character import DEFAULT_CHARACTER_ID
from banyan.kernel.db import DatabaseDownError
from banyan.kernel.errors import ConflictError, NotFoundError
from banyan.kernel.text import Phrase

ORDERS = (
    b"Order,Phone,Address,Status\nA1001,138-0000-0001,1 Elm Road,shipped\nA1002,+44 7700 900123,2 Oak Road,packing\n"
)
ORDER = ("table_insert", {"table": "orders", "values": {"Order": "B7", "Status": "wanted"}})


def share(shop, orders=ORDERS, **grant):
    """Returns what reads the table's rows."""
    db, household_id = shop.host.db, shop.owner.household_id
    table = tables.get(
        db, household_id, transfer.import_table(db, household_id, Incoming("orders.csv", orders), ImportOptions()).id
    )
    service.share(db, table, [TableGrant(persona_id=DEFAULT_CHARACTER_ID, **grant)])
    return lambda: rows.find(db, Selection(table), 10)


@pytest.fixture
def look_up(shop, model):
    def look_up(who, text, group=None, **filters):
        asked = {"table": "orders", "filters": [{"column": name, "value": value} for name, value in filters.items()]}
        model.script(tools=[("table_query", asked)])
        shop.ask(who, text, group)
        return model.replies[-1]["messages"][-1]["content"]

    return look_up


def test_a_row_is_found_by_what_its_customer_said_and_shows_only_what_is_allowed(shop, look_up):
    share(shop, proof=["order", "Phone"], visible=["Status"])
    found = look_up("Ann", "订单a1001，手机＋８６ 138 0000 0001", Order="A1001", Phone="+86 13800000001")
    assert ("shipped" in found, "Elm" in found) == (True, False)
    assert "needs_proof" in look_up("Bo", "It is #A1002", Order="A1002")
    assert "needs_proof" in look_up("Bo", "I forget the number", Order="A1002", Phone="+44 7700 900123")
    assert "packing" in look_up("Bo", "Oh, 07700 900123", Order="A1002", Phone="07700 900123")
    assert "unknown_column" in look_up("Bo", "Oak?", Order="A1002", Phone="07700 900123", Address="2 Oak Road")
    assert "packing" not in look_up("Bo", "@Fern A1002 07700900123", "Town", Order="A1002", Phone="07700900123")


def test_guesses_at_an_order_are_limited_under_any_number_of_names(shop, look_up):
    share(shop, proof=["Order", "Phone"])
    for n in range(2, 7):
        assert "no_match" in look_up(f"Eve {n}", f"A1001 1380000000{n}", Order="A1001", Phone=f"1380000000{n}")
    assert "too_many" in look_up("Eve 1", "A1001 13800000001", Order="A1001", Phone="13800000001")
    shop.wait(3600)
    assert "shipped" in look_up("Ann", "A1001 13800000001", Order="A1001", Phone="13800000001")


def test_a_change_by_proof_keeps_the_hidden_columns(shop, model):
    stored = share(shop, proof=["Phone"], visible=["Status"], can_write=True)
    filters = [{"column": "Phone", "value": "07700 900123"}]
    model.script(tools=[("table_update", {"table": "orders", "filters": filters, "values": {"Status": "cancelled"}})])
    shop.ask("Bo", "Cancel it, I am 07700 900123")
    assert [(row.values["Status"], row.values["Address"][2:5]) for row in stored()] == [
        ("shipped", "Elm"),
        ("cancelled", "Oak"),
    ]
    assert "Oak" not in model.prompt


def test_rows_added_since_it_was_shared_close_a_table_whose_proof_they_give_away(shop, look_up):
    share(shop, proof=["Order", "Status"])
    table = tables.named(shop.host.db, shop.owner.household_id, "orders")
    for number in range(3, 9):
        service.add_row(shop.host.db, table, {"Order": f"A100{number}", "Status": "shipped"})
    assert "ask the staff" in look_up("Eve", "A1001 shipped", Order="A1001", Status="shipped")
    assert "a stranger could guess" in shop.alerts()[0]


def test_what_stands_in_for_a_missing_phone_number_proves_nothing(shop, look_up):
    share(shop, proof=["Order", "Phone"])
    table = tables.named(shop.host.db, shop.owner.household_id, "orders")
    for number, phone in enumerate(["none", *(f"1390000{n}123" for n in range(9))]):
        service.add_row(shop.host.db, table, {"Order": f"C{number}", "Phone": phone})
    assert "no_match" in look_up("Eve", "C0, none", Order="C0", Phone="none")


def test_a_number_is_a_lead_unless_it_was_given_to_find_an_order(shop, look_up):
    share(shop)
    look_up("Ann", "Where is mine? 138 0000 0001", Phone="138-0000-0001")
    look_up("Bo", "Is A1001 in stock? Ring me on 13900000009", Order="A1001")
    assert [lead.contacts for lead in report.of_week(shop.host, shop.owner, 0).leads] == [["13900000009"]]


def order(model, tool="table_insert", **values):
    model.script(tools=[(tool, {"table": "orders", "values": values} if tool == "table_insert" else values)])


@pytest.mark.parametrize(("group", "yes"), [(None, "Yes please"), ("Town", "@Fern 是的")])
def test_a_second_order_is_added_only_when_its_customer_says_so(shop, model, group, yes):
    stored = share(shop, can_write=True)
    order(model, Order="two rye")
    shop.ask("Ann", "@Fern two rye", group)
    shop.ask("Bo", "@Fern the same for me", group)
    shop.wait(86400)
    order(model, Order="Rye loaf x2")
    (asked,) = shop.ask("Ann", "@Fern did that go through?", group)[:1]
    assert ("two rye" in asked, len(stored()), shop.alerts()) == (True, 4, [])
    assert "Nothing was added" in shop.ask("Ann", "@Fern no" if group else "no", group)[0]
    shop.ask("Ann", "@Fern I do want two more", group)
    shop.ask("Ann", yes, group)
    assert [row.values["Order"] for row in stored()[2:]] == ["two rye", "two rye", "Rye loaf x2"]


@pytest.mark.parametrize(("heard", "yes"), [("OK, thanks", "Yes, thank you"), ("好的，谢谢", "确认")])
def test_an_acknowledgement_is_not_taken_for_a_second_order(shop, model, heard, yes):
    stored = share(shop, can_write=True)
    order(model, Order="two rye")
    shop.ask("Ann", "Two rye")
    shop.ask("Ann", "Did that go through?")
    assert re.search("nothing was added|没有再加", " ".join(shop.ask("Ann", heard)))
    assert len(stored()) == 3
    shop.ask("Ann", yes)
    assert len(stored()) == 4


@pytest.mark.parametrize(("first", "is_chinese"), [("我想订两个面包", True), ("I would like two loaves", False)])
def test_a_bare_number_is_answered_in_the_language_that_came_before_it(shop, model, first, is_chinese):
    share(shop, can_write=True)
    order(model, Order="two rye")
    shop.ask("Ann", first)
    asked = " ".join(shop.ask("Ann", "13900000009"))
    assert ("two rye" in asked, bool(re.search("[一-鿿]", asked))) == (True, is_chinese)


def test_only_who_was_asked_can_answer_and_a_private_order_is_not_told_in_a_group(shop, model):
    stored = share(shop, can_write=True)
    order(model, Order="a surprise cake")
    shop.ask("Ann", "A surprise cake")
    assert [lead.name for lead in report.of_week(shop.host, shop.owner, 0).leads] == ["Ann"]
    order(model, Order="cake")
    asked = " ".join(shop.ask("Ann", "@Fern is my cake booked?", "Town"))
    assert ("earlier request" in asked, "surprise" in asked) == (True, False)
    model.script(text="Mm.")
    shop.ask("Bo", "@Fern yes", "Town")
    assert len(stored()) == 3


def test_a_workflow_that_adds_a_row_is_asked_about_before_any_of_its_steps(shop, model):
    stored, host = share(shop, can_write=True), shop.host
    steps = [
        {"id": "tell", "kind": "notify", "text": "New order"},
        {"id": "add", "kind": "table_insert", "table": "orders", "values": {"Order": "{{input.item}}"}},
    ]
    draft = AutomationDraft(name="Order", as_tool=True, inputs=[{"name": "item"}], steps=steps)
    tool = tool_name(automations.save(host, host.db, shop.owner, draft).id)
    grant(host.db, shop.owner.household_id, tool, "character", DEFAULT_CHARACTER_ID)
    order(model, tool, item="rye")
    shop.ask("Ann", "One rye")
    order(model, Order="a rye loaf")
    assert "earlier request" in shop.ask("Ann", "Is my rye loaf in?")[0]
    order(model, tool, item="1 rye")
    assert "earlier request" in shop.ask("Ann", "1 rye, I said")[0]
    assert (len(stored()), len(shop.alerts())) == (3, 1)
    assert [lead.added_a_row for lead in report.of_week(host, shop.owner, 0).leads] == [True]
    shop.ask("Ann", "yes")
    assert (len(stored()), len(shop.alerts())) == (4, 2)


def test_an_order_that_waits_for_staff_counts_and_staff_are_told_of_a_repeat(shop, model):
    stored = share(shop, can_write=True)
    order(model, Order="B7")
    shop.ask("Ann", "Order this", quote={"text": "B7"})
    order(model, Order="the B7")
    assert "earlier request" in shop.ask("Ann", "Hello? The B7")[0]
    shop.ask("Ann", "This one", quote={"text": "B7"})
    assert (len(stored()), sum("earlier request" in alert for alert in shop.alerts())) == (2, 1)


def test_a_retried_turn_does_not_place_its_order_again_in_other_words(shop, model, monkeypatch):
    stored, run = share(shop, can_write=True), tool_loop.run_round

    def cut_off(turn, calls):
        run(turn, calls)
        monkeypatch.undo()
        order(model, Order="1 x B7")
        raise DatabaseDownError(Phrase("断了", "cut off"))

    monkeypatch.setattr(tool_loop, "run_round", cut_off)
    order(model, Order="B7")
    shop.hear("Ann", "One B7 please")
    with suppress(DatabaseDownError):
        shop.wait()
    assert "staff have to confirm" in " ".join(shop.wait(300))
    assert [row.values["Order"] for row in stored()[2:]] == ["B7"]


def test_a_typed_command_shows_to_staff_without_its_code_and_not_to_the_model(shop, model):
    for text in ("/help", "/link ZZZZ9999", "Hello"):
        shop.ask("Ann", text)
    _, room = inbox.as_staff(shop.host.db, shop.owner, shop.room_id("Ann"))
    lines = inbox.transcript(shop.host.db, room.id, messages.listing(shop.host.db, room.session_id, None, 20))
    assert sorted(line.text for line in lines if not line.own and not line.notice) == ["/help", "/link", "Hello"]
    assert "/help" not in model.prompt


@pytest.mark.parametrize(("approve", "heard"), [(True, "it is done"), (False, "declined"), (None, "in time")])
def test_staff_decide_a_customers_call_and_the_customer_hears(shop, model, approve, heard):
    stored, db = share(shop, own_rows=True, can_write=True), shop.host.db
    model.script(tools=[ORDER])
    assert "staff have to confirm" in shop.ask("Ann", "Order this", quote={"text": "B7, says a friend"})[0]
    assert "For Ann" in shop.alerts()[0]
    shop.hear("Bo", "/help")
    shop.wait()
    channel, room = inbox.as_staff(db, shop.owner, shop.room_id("Ann"))
    (call,) = actions.listing(shop.host, channel, room.session_id, "en", None, 10)
    with pytest.raises(NotFoundError):
        actions.decide(shop.host, *inbox.as_staff(db, shop.owner, shop.room_id("Bo")), call.id, approve=True)
    for _ in range(0 if approve is None else 2):
        actions.decide(shop.host, channel, room, call.id, approve=approve)
    (told,) = shop.wait(4 * 86400 if approve is None else 30)
    assert heard in told
    ann = db.value("SELECT id FROM customers WHERE name = 'Ann'")
    assert [row.customer for row in stored()[2:]] == ([ann] if approve else [])


@pytest.mark.parametrize("fate", ["approved", "discarded", "fails"])
def test_a_drafts_actions_wait_with_it(new_shop, model, fate):
    shop = new_shop(approve_drafts=True)
    stored, db = share(shop, can_write=True), shop.host.db
    model.script(tools=[ORDER])
    assert (shop.ask("Ann", "One B7 please"), len(stored())) == ([], 2)
    (draft,) = outbox.of_room(db, room_id := shop.room_id("Ann"))
    if fate == "fails":
        db.run("DELETE FROM data_table_grants")
        with pytest.raises(ConflictError):
            inbox.settle_draft(shop.host, shop.owner, room_id, draft.id, draft.text)
    inbox.settle_draft(shop.host, shop.owner, room_id, draft.id, draft.text if fate == "approved" else None)
    assert (shop.wait(), len(stored())) == (([draft.text], 3) if fate == "approved" else ([], 2))


def test_respelling_a_phone_number_buys_no_more_guesses(shop, look_up):
    share(shop, proof=["Order", "Phone"])
    for n in range(5):
        assert "no_match" in look_up(f"Eve {n}", f"B{n} 13800000001", Order=f"B{n}", Phone="13800000001")
    assert "too_many" in look_up("Eve 5", "A1001 +86 13800000001", Order="A1001", Phone="+86 13800000001")


def test_a_part_of_a_word_is_no_proof(shop, look_up):
    share(shop, proof=["Order", "Status"])
    assert "needs_proof" in look_up("Bo", "I am unpacking A1002", Order="A1002", Status="packing")
    assert "Oak" in look_up("Bo", "It says packing", Order="A1002", Status="packing")


def test_deciding_a_call_leaves_a_request_for_a_person_waiting(shop, model):
    share(shop, own_rows=True, can_write=True)
    model.script(tools=[ORDER])
    shop.ask("Ann", "Order this", quote={"text": "B7, says a friend"})
    shop.ask("Ann", "I want to talk to a person")
    channel, room = inbox.as_staff(shop.host.db, shop.owner, shop.room_id("Ann"))
    (call,) = actions.listing(shop.host, channel, room.session_id, "en", None, 10)
    actions.decide(shop.host, channel, room, call.id, approve=True)
    assert "it is done" in shop.wait(30)[0]
    assert inbox.as_staff(shop.host.db, shop.owner, room.id)[1].needs_staff
