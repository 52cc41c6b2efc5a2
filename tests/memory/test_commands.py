import json

import pytest

from banyan.features.conversation import frames
from banyan.features.memory.facts import corrections
from banyan.features.memory.models import FactChange
from banyan.features.memory.requests import Request, read_request
from banyan.kernel.ids import new_id


@pytest.mark.parametrize(
    ("message", "action", "text"),
    [
        ("Remember that my gate code is 4711.", "remember", "my gate code is 4711"),
        ("Oh, and please remember I take no sugar", "remember", "I take no sugar"),
        ("Can you remember that Anna hates lilies?", "remember", "Anna hates lilies"),
        ("Don't forget that we park on level 3", "remember", "we park on level 3"),
        ("remember: wifi is on the fridge", "remember", "wifi is on the fridge"),
        ("Rong, remember that dogs scare me", "remember", "dogs scare me"),
        ("oh and don't forget I can't eat shellfish", "remember", "I can't eat shellfish"),
        ("keep in mind my mam's birthday is 9 January", "remember", "my mam's birthday is 9 January"),
        ("记着啊，我妈生日是腊月初二", "remember", "我妈生日是腊月初二"),
        ("please delete my locker code from your memory", "forget", "my locker code"),
        ("請記住我對花生過敏", "remember", "我對花生過敏"),
        ("别忘了我不吃辣", "remember", "我不吃辣"),
        ("删掉关于我前任的记忆", "forget", "我前任"),
        ("忘记我说的关于工作的事", "forget", "工作"),
        ("Forget that I said I was sad", "forget", "I was sad"),
        ("记住我对花生过敏", "remember", "我对花生过敏"),
        ("帮我记一下车停在B2", "remember", "车停在B2"),
        ("对了，记住：妈妈的生日是5月3日。", "remember", "妈妈的生日是5月3日"),
        ("Forget my gate code", "forget", "my gate code"),
        ("please forget what I told you about Anna", "forget", "Anna"),
        ("Forget that I take no sugar", "forget", "I take no sugar"),
        ("forget the diet", "forget_if_known", "the diet"),
        ("Forget what I just said", "forget_last", ""),
        ("Forget everything about me", "forget_all", ""),
        ("请忘掉我对花生过敏这件事", "forget", "我对花生过敏"),
        ("把我的地址忘了吧", "forget", "我的地址"),
        ("忘掉我刚才说的话", "forget_last", ""),
        ("No, that's wrong.", "deny", ""),
        ("不对，你记错了", "deny", ""),
        ("That's not right, she is seven", "correct", ""),
        ("不对，是周三", "correct", ""),
    ],
)
def test_requests(message, action, text):
    assert read_request(message, "Rong") == Request(action, text)


@pytest.mark.parametrize(
    "message",
    [
        "Remember that time we got lost?",
        "remember that trip to Paris",
        "Do you remember that I like tea",
        "Remember to call mum at five",
        "I always forget my keys",
        "Keep in mind I am a beginner, explain recursion",
        "Keep in mind I am a beginner, walk me through recursion",
        "Bear in mind I am vegan and suggest a dinner",
        "Remember I am a beginner, explain recursion",
        "记住我是新手，解释一下递归",
        "记着，明天八点叫我",
        "Don't forget my umbrella tomorrow",
        "Forget the diet, let's get pizza",
        "你还记得我喜欢什么吗？",
        "记住了",
        "记住我的名字了吗",
        "记住单词有什么好办法",
        "帮我记住明天八点提醒我吃药",
        "忘了带钥匙",
        "忘掉我的密码了",
        "remember that time you made me laugh",
        "wrong number",
        "Forget that I asked",
        "Remember that I am vegetarian. Suggest a dinner.",
        "别忘了我不吃辣，推荐个餐厅",
        "忘记密码怎么办",
        "你忘了我对花生过敏",
        "我把钥匙忘了",
        "这道题不对劲",
    ],
)
def test_what_is_no_request(message):
    assert read_request(message) is None


def test_remembering_and_forgetting_need_no_model(companion):
    companion.talk("Remember that my gate code is 4711")
    assert companion.reply.endswith("my gate code is 4711")
    assert companion.texts() == ["my gate code is 4711"]
    companion.talk("Forget my gate code", "yes")
    assert companion.model.requests == []
    assert companion.facts() == []
    assert "gate" not in companion.derived()


def test_a_second_value_conflicts_unless_it_is_told_as_a_change(companion):
    companion.talk("Remember that my dentist is Dr Wu", "Remember that my dentist is Dr Okafor")
    assert "kept both" in companion.reply
    companion.talk("Remember that my dentist is now Dr Silva")
    assert companion.texts() == ["my dentist is now Dr Silva"]


def test_forgetting_reaches_what_never_became_a_fact(companion):
    companion.talk("I had a row with Marguerite", "The soup was good", "Forget what I told you about Marguerite", "yes")
    companion.talk("My PIN is 9182", "Forget what I just said", "What is my PIN?")
    assert "9182" not in companion.model.prompt
    companion.wait()
    assert "marguerite" not in companion.derived()
    assert "9182" not in " ".join(companion.search("PIN")) + companion.asked_in_background()
    assert companion.search("soup")[0] == "The soup was good"


def test_a_manner_of_speaking_forgets_nothing(companion):
    companion.add("I started a low salt diet with my neighbour in spring")
    companion.talk("Forget the diet", "forget it", "Forget everything about me")
    assert len(companion.model.replies) == 2
    companion.talk("Forget my passport number")
    assert "removed nothing" in companion.reply
    assert len(companion.facts()) == 1


@pytest.mark.parametrize(
    ("told", "request_"),
    [
        (["Remember that my boyfriend is called Declan", "Remember that my boyfriend skis"], "forget about declan"),
        (["帮我记一下，我闺蜜叫周婷，她不吃香菜"], "忘了周婷吧"),
        (["记住我的车位是B2-117", "记住我的车位改成B3-20了"], "把车位的事忘了吧"),
    ],
)
def test_a_name_is_enough_to_say_what_to_forget(companion, told, request_):
    companion.talk("Remember that I keep bees", *told, request_, "yes")
    assert companion.texts() == ["I keep bees"]
    assert companion.model.replies == []


def test_forgetting_somebody_leaves_what_only_shares_the_characters_of_their_name(companion):
    companion.talk("记住我同事叫王明", "记住我明年要搬到王府井", "忘了王明吧", "好")
    assert [text[:3] for text in companion.texts()] == ["我明年"]


def test_a_denial_marks_only_what_the_reply_drew_on(companion):
    companion.add("I am allergic to peanuts")
    companion.tell("My favourite colour is teal")
    companion.replies("Your favourite colour is teal.")
    companion.talk("What is my favourite colour?", "No, that's wrong")
    assert "as wrong" in companion.reply
    assert [(fact.text, fact.status) for fact in companion.facts("past")] == [
        ("My favourite colour is teal", "corrected")
    ]
    assert "is teal (the person later said this was wrong)" in companion.prompt_for("Tell me my favourite colour")


def test_denying_something_else_marks_nothing(companion):
    companion.add("I am allergic to peanuts")
    companion.replies("Seven eights are 54.")
    companion.talk("What is seven times eight?", "No, that's wrong")
    assert (len(companion.model.replies), companion.facts("past")) == (2, [])


@pytest.mark.parametrize(
    ("fact", "wish", "no", "yes"),
    [
        ("I work nights at the bakery", "Forget about my work", "no", "yes"),
        ("我的工作是护士", "把我的工作忘了吧", "算了", "确认"),
    ],
)
def test_forgetting_a_topic_says_what_would_go_and_waits_for_a_yes(companion, fact, wish, no, yes):
    companion.add(fact)
    session = companion.talk(wish)
    assert fact in companion.reply
    companion.talk(no, wish, session=session)
    assert companion.texts() == [fact]
    companion.talk(yes, session=session)
    assert companion.facts() == companion.model.replies == []
    assert fact.lower() not in companion.derived()


def answer_again(companion, session):
    last = "SELECT id FROM messages WHERE session_id = %(id)s AND role = 'user' ORDER BY position DESC"
    frame = {"type": "regenerate", "id": new_id(), "message_id": companion.db.value(last, id=session)}
    frames.handle(companion.host, companion.still.connect(companion.person), companion.person.id, json.dumps(frame))
    companion.still.run()


def test_answering_a_request_again_does_not_carry_it_out_again(companion):
    answer_again(companion, companion.talk("The heron is back", "The kettle leaks", "Forget what I just said"))
    assert companion.search("heron")[0] == "The heron is back"
    session = companion.talk("Remember that my locker is 12")
    corrections.edit(companion.host, companion.person, companion.facts()[0].id, FactChange(text="my locker is 14"))
    answer_again(companion, session)
    assert companion.texts() == ["my locker is 14"]
