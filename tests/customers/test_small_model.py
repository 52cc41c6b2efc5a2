"""What a customer is told when a small model chooses badly, or would make something up."""

import re

import pytest

from banyan.features.knowledge import bases, documents
from banyan.features.knowledge.models import KnowledgeBaseDraft
from banyan.features.tables import service as table_service
from banyan.features.tables.store import tables
from banyan.kernel.character import DEFAULT_CHARACTER_ID
from tests.conversation.test_small_model_actions import still  # noqa: F401
from tests.conversation.test_small_models import answering
from tests.customers.test_orders import share


def give_a_note(shop, title, text):
    host, draft = shop.host, KnowledgeBaseDraft(name="Shop", persona_ids=[DEFAULT_CHARACTER_ID])
    base_id = bases.create(host.db, shop.owner.household_id, draft)
    documents.add_note(host, host.db, shop.owner, base_id, title, text)
    shop.still.run()


@pytest.fixture
def desk(shop):
    share(shop, proof=["Order", "Phone"], visible=["Status"])
    give_a_note(shop, "Delivery", "Delivery is free above $40.")
    return shop


@pytest.mark.parametrize("chosen", ["chat", "table_query", "web_search"])
def test_an_order_is_found_and_told_by_code_whatever_was_chosen(desk, model, chosen):
    answering(model, chosen, {})
    assert "本人提供：Phone。" in desk.ask("Ann", "a1001到哪了")[0]
    assert "No record" in " ".join(desk.ask("Ann", "It is under 139 0000 0001"))
    told = " ".join(desk.ask("Ann", "Sorry, +86 138 0000 0001"))
    assert ("Status: shipped" in told, "Elm" in told) == (True, False)


@pytest.mark.parametrize("chosen", ["chat", "table_query", "web_search"])
def test_a_question_is_answered_from_the_documents_whatever_was_chosen(desk, model, chosen):
    answering(model, chosen, {})
    for who, question, note in (("Ann", "When is delivery free?", "$40"), ("Bo", "Is there parking?", "say nothing")):
        desk.ask(who, question)
        latest = next(each for each in reversed(model.requests) if "Notes for you" in str(each))["messages"][-1]
        assert (note in latest["content"], "Answer from the notes" in latest["content"]) == (True, True)


def test_the_missing_half_of_a_proof_is_asked_for_and_cells_are_told_in_words(shop, model):
    share(shop, b"Order,Phone,Paid,Due\n270101,13800000001,true,2027-01-05 10:30\n", proof=["Order", "Phone"])
    answering(model, "table_query", {})
    assert "本人提供：Phone。" in shop.ask("Ann", "查一下 270101")[0]
    assert " ".join(shop.ask("Ann", "手机是 13800000001")).endswith("Paid: 是\nDue: 2027-01-05 10:30")


PRICES = "Item,Price,Cost\nSourdough loaf,$7.50,$1.11\nCarrot cake,$32,$9\nLemon cake,$28,$8\n蛋挞,$2,$1\n".encode()


@pytest.mark.parametrize(
    ("asked", "prices"),
    [
        ("how much is a sourdough", ["7.50"]),
        ("What do your cakes cost?", ["28", "32"]),
        ("Is the carrot cake dear?", ["32"]),
        ("蛋挞多少钱一个", ["2"]),
        ("鸡蛋多少钱", []),
        ("The cake was lovely", []),
    ],
)
def test_the_goods_that_a_question_names_are_looked_up(shop, model, asked, prices):
    share(shop, PRICES, visible=["Item", "Price"])
    answering(model, "chat")
    shop.ask("Ann", asked)
    assert re.findall(r"\$([\d.]+)", model.replies[-1]["messages"][-1]["content"]) == prices


@pytest.mark.parametrize(
    ("asked", "prices"),
    [
        ("what time do you open on Sunday?", []),
        ("how much is delivery on Sunday?", []),
        ("is parking free?", []),
        ("星期天几点开门？", []),
        ("how much is the roast?", ["18"]),
        ("does the Sunday roast come with peas?", ["18"]),
        ("烤鸭多少钱", ["30"]),
    ],
)
def test_a_word_shared_by_chance_names_no_row(shop, model, asked, prices):
    share(shop, "Item,Price\nSunday roast,$18\nGluten free loaf,$6\n星期天烤鸭,$30\n".encode())
    answering(model, "chat")
    shop.ask("Ann", asked)
    assert re.findall(r"\$([\d.]+)", model.replies[-1]["messages"][-1]["content"]) == prices


def test_a_price_is_not_quoted_from_the_chat_once_its_table_is_deleted(shop, model):
    share(shop, PRICES)
    model.script(text=lambda request: '{"do": "chat"}' if "response_format" in request else "A loaf is $7.50.")
    shop.ask("Ann", "how much is a sourdough")
    household_id = shop.owner.household_id
    table_service.delete(shop.host, household_id, tables.named(shop.host.db, household_id, "orders"))
    shop.ask("Ann", "Is that still the price?")
    assert "7.5" not in str(model.replies[-1]["messages"])


def test_the_documents_silence_is_not_set_against_what_a_table_says(shop, model):
    share(shop, PRICES)
    give_a_note(shop, "Delivery", "Delivery is free above $40.")
    answering(model, "chat")
    shop.ask("Ann", "how much is a sourdough")
    notes = model.replies[-1]["messages"][-1]["content"]
    assert ("$7.50" in notes, "say nothing" in notes) == (True, False)


@pytest.mark.parametrize("chosen", ["chat", "web_search"])
@pytest.mark.parametrize("said", ["蛋挞怎么是酸的？你们得给个说法", "Why was my cake mouldy? I want a refund"])
def test_a_complaint_reaches_the_staff_whatever_was_chosen(shop, model, chosen, said):
    share(shop, PRICES)
    answering(model, chosen, {})
    assert re.fullmatch("[^A-Z]*工作人员.*|[ -~]*told the staff.*", shop.ask("Ann", said)[0])
    assert shop.host.db.value("SELECT count(*) FROM notifications WHERE strpos(text, %(said)s) > 0", said=said) == 1


@pytest.mark.parametrize(("reply", "left_open"), [("Yes, on a lead. There is a water bowl.", 0), ("We love them.", 1)])
def test_a_question_that_was_answered_from_a_loose_match_is_not_left_open(shop, model, reply, left_open):
    give_a_note(shop, "Can I bring my dog inside?", "Yes, on a lead, and there is a water bowl by the door.")
    model.script(text=lambda request: '{"do": "chat"}' if "response_format" in request else reply)
    shop.ask("Ann", "Are dogs and parrots allowed inside the shop at weekends?")
    shop.still.run()
    assert shop.host.db.value("SELECT count(*) FROM knowledge_questions") == left_open
