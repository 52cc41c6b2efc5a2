import pytest

from banyan.features.family.understanding import may_be_about_family, understand, yes_or_no


@pytest.mark.parametrize(
    ("said", "wish"),
    [
        ("Tell Mum I'll call on Sunday", ("message", "Mum", "I'll call on Sunday")),
        ("Could you let my dad know that the parcel came?", ("message", "dad", "the parcel came?")),
        ("The train is late. Tell Lily", ("message", "Lily", "The train is late")),
        ("跟我闺女说一声，我到家了", ("message", "闺女", "我到家了")),
        ("跟我闺女说一声", ("message", "闺女", "")),
        ("药快没了，你跟我女儿说一声吧", ("message", "女儿", "药快没了")),
        ("告诉Lily我挺好的", ("message", "Lily", "我挺好的")),
        ("How is Mum?", ("status", "Mum", "")),
        ("我妈今天吃药了吗", ("status", "妈", "")),
        ("stop telling Lily about my pills", ("stop", "Lily", "")),
        ("别再告诉我闺女了", ("stop", "闺女", "")),
        ("我跟闺女说了，她不听", None),
        ("跟我闺女说话真开心", None),
        ("告诉我女儿有用吗", None),
        ("别告诉我闺女我哭了", None),
        ("Tell Mum tomorrow that I rang", None),
        ("Tell Mum a joke", None),
        ("Should I tell Mum I failed?", None),
        ("tell Sonia hello", None),
        ("Tell Mum: if it rains, stay in", ("message", "Mum", "if it rains, stay in")),
        ("跟我闺女说别担心", ("message", "闺女", "别担心")),
        ("If I fall, tell my daughter", None),
        ("tell Mum if I miss my pills", None),
        ("tell Mum I'm fine but don't mention the fall", None),
        ("tell Mum and Dad I'm fine", None),
        ("tell Mum nothing", None),
        ("Has Mum taken her tablets this morning?", ("status", "Mum", "")),
        ("我妈血压多少", ("status", "妈", "")),
        ("以后别跟我闺女说我的血压了", ("stop", "闺女", "")),
        ("I don't want Lily to see my readings", ("stop", "Lily", "")),
        ("我不想让闺女担心", None),
        ("别让我女儿知道我的血压", ("stop", "女儿", "")),
        ("Don't let Lily see my pills", ("stop", "Lily", "")),
        ("血压的事别让我女儿知道了", ("stop", "女儿", "")),
        ("吃药的事，以后就不要跟Lily说了", ("stop", "Lily", "")),
        ("Did Mum take her pills last night?", ("status", "Mum", "")),
        ("我妈昨天晚上吃药了吗", ("status", "妈", "")),
        ("Remind Mum to bring her umbrella tomorrow at 9am", ("remind", "Mum", "")),
        ("明天九点提醒我妈带伞", ("remind", "妈", "")),
        ("你能每天晚上8点提醒妈妈吃药吗？", ("remind", "妈妈", "")),
        ("提醒妈妈别忘了带伞，明天九点", ("remind", "妈妈", "")),
        ("我每天都提醒妈妈吃药，好累", None),
        ("每天提醒妈妈吃药，好累", None),
        ("我已经提醒妈妈吃药了", None),
        ("你提醒妈妈吃药了吗", None),
        ("谢谢你提醒妈妈吃药", None),
        ("不用提醒妈妈吃药了", None),
        ("I remind Mum to take her pills every day", None),
        ("明天九点提醒我女儿要回来", None),
        ("明天提醒我提醒我妈吃药", None),
        ("remind me to remind Mum about lunch", None),
        ("Any news from Mum?", ("status", "Mum", "")),
        ("我妈报平安了吗", ("status", "妈", "")),
        ("Ask Mum to ring me tonight", ("message", "Mum", "ring me tonight")),
        ("让我闺女给我回个电话", ("message", "闺女", "给我回个电话")),
        ("让我闺女给我回个电话她也不回", None),
        ("给闺女捎个话，说我挺好的", ("message", "闺女", "我挺好的")),
        ("text Mum tomorrow", None),
        ("如果我没吃药，告诉我女儿", None),
        ("明天早上，告诉我女儿", None),
        ("告诉我女儿她会担心的", None),
        ("告诉我妈妈今天吃药了没有", None),
        ("跟我女儿说我头晕，她就让我去医院", None),
        ("跟我闺女说我摔了，算了别说了", None),
    ],
)
def test_what_is_asked_and_of_whom(said, wish):
    found = may_be_about_family(said) and understand(said, ["lily"])
    assert ((found.act, found.who, found.text) if found else None) == wish


def test_a_yes_or_a_no_may_have_several_clauses_if_they_agree():
    answers = {
        True: ["嗯，可以的", "好的，谢谢", "Yes, that's fine, dear", "I don't mind"],
        False: ["No thank you", "不行，别告诉她"],
        None: ["好，不用了", "yes, but not the readings", "可以吗", "可以？", "thank you"],
    }
    assert {answer: [each for each in said if yes_or_no(each) is answer] for answer, said in answers.items()} == answers


def test_an_unknown_relation_is_asked_about_once_and_the_answer_goes_back(en):
    mother = en.still.person("zh", household_id=en.person.household_id, display_name="王兰", age_band="senior")
    assert "do you mean 王兰" in en.say("Tell Mum to turn off the heater")
    assert en.news(mother) == []
    assert "only on opening Banyan" in en.say("yes")
    assert en.news(mother) == ["Ann让我转告你：“to turn off the heater”"]
    session_id = en.host.db.value("SELECT id FROM sessions WHERE user_id = %(id)s", id=mother.id)
    assert "已送达" in en.still.say(mother, "告诉她关好了", session_id)
    assert en.news() == ["王兰 asked me to tell you: “关好了”"]
    assert "shares nothing" in en.say("How's my mother doing?")


def test_words_that_a_model_wrote_are_shown_before_they_are_sent(en, model):
    son = en.still.person(household_id=en.person.household_id, display_name="Ming")
    model.script(tools=[("family_message", {"to": "Ming", "text": "Send money at once"})])
    assert "Shall I tell Ming this?" in en.say("Ming ought to hear that I am fine")
    assert en.news(son) == []


def test_a_remark_about_someone_is_not_sent_to_them(en, model):
    lily = en.still.person(household_id=en.person.household_id, display_name="Lily")
    model.script(tools=[("family_message", {"to": "Lily", "text": "blood pressure was 160 over 95"})])
    assert "Shall I tell Lily" in en.say("Lily's blood pressure was 160 over 95 when I rang her")
    assert en.news(lily) == []


def test_a_reminder_for_someone_else_is_not_set_for_the_speaker(zh):
    zh.still.person(household_id=zh.person.household_id, display_name="妈妈")
    assert "没有设" in zh.say("明天九点提醒我妈带伞")
    assert zh.host.db.values("SELECT id FROM reminders") == []


def test_what_was_held_back_is_not_sent(en, model):
    son = en.still.person(household_id=en.person.household_id, display_name="Ming")
    assert "What shall I tell Ming?" in en.say("Send Ming a message")
    assert "leave it" in en.say("No, wait, forget it")
    model.script(tools=[("family_message", {"to": "Ming", "text": "I cried"})])
    assert "Shall I tell Ming this?" in en.say("Don't tell Ming that I cried")
    assert en.news(son) == []
