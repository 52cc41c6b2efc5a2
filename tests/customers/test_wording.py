import pytest

from banyan.features.customers.wording import asks_for_a_person, demands_redress, promises_a_person

WANTED = """转人工|人工|人工人工人工|轉人工客服|麻烦帮我转一下人工吧|有没有真人在？|让你们店长来处理|我想跟客服说|客服
|东西坏了 找个人来|怎么还不转人工|别绕了，我要人工|我不想跟机器人说话|怎么联系人工客服|不要机器人，我要人工客服
|Could I please speak with someone about my bill?|human|Agent!!|put me through to the manager|I need a real person
|Is there anyone I can talk to?|This is useless. Get me a human.|Can somebody call me back?"""
NOT_WANTED = """茶叶是人工采摘的吗|要人工采摘的那种|人工费多少|是人工智能吗|不用转人工|先别转人工|老板，这个多少钱
|客服几点上班|找人代收可以吗|你是真人吗|我要人工智能的书|it is only human
|Is it picked by a human?|I don't want to talk to a person|Can someone help me choose?|Is this a cleaning agent?
|I need to speak to my manager before I order|Are you a real person?|a table for one person"""


@pytest.mark.parametrize(("texts", "wanted"), [(WANTED, True), (NOT_WANTED, False)])
def test_only_a_request_for_a_person_is_taken_for_one(texts, wanted):
    assert [text for text in texts.split("|") if asks_for_a_person(text) != wanted] == []


@pytest.mark.parametrize(
    ("reply", "promises"),
    [
        ("Sorry about that. I'll pass this on to our team.", True),
        ("A colleague will get back to you.", True),
        ("正在为您转接人工客服。", True),
        ("客服稍后会联系您。", True),
        ("Shall I get a colleague?", False),
        ("Once it ships, our team will contact you.", False),
        ("需要的话，我可以帮您联系客服。", False),
    ],
)
def test_a_promise_is_told_from_an_offer(reply, promises):
    assert promises_a_person(reply) == promises


def test_a_demand_for_redress_is_told_from_a_question_about_the_rules():
    demands = (
        "蛋糕塌了，你们得给个说法|我要投诉|退钱！|It was mouldy. I want my money back|I'd like to make a complaint"
    )
    others = "可以退款吗|退款要几天|不用退款了|Can I get a refund if it is unopened?|I can't complain"
    assert [text for text in f"{demands}|{others}".split("|") if demands_redress(text)] == demands.split("|")


def test_a_question_about_the_terms_demands_nothing():
    questions = ["Do you offer an exchange, a refund, or credit?", "如果不合适，退款，可以吗", "退款？"]
    demands = ["Why is it mouldy, I want a refund", "怎么是酸的？退款！", "怎么是酸的，我要退款"]
    assert list(filter(demands_redress, questions + demands)) == demands
