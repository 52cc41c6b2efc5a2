"""Whom facts are about, and what a change does to the facts that depended on it."""

import pytest

from banyan.features.memory.facts import corrections
from banyan.features.memory.facts.changes import change_in
from banyan.features.memory.subjects import service as subjects
from banyan.features.memory.subjects.mentions import mentions_in


def add_all(companion, *texts):
    added = [companion.add(text) for text in texts]
    companion.wait(days=1)
    return added


def marked(companion):
    return [fact.text for fact in companion.facts() if fact.changed_by]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("My little sister Priya lives in Leeds", "Priya sister"),
        ("Priya is my sister", "Priya sister"),
        ("We adopted a greyhound called Pickle", "Pickle greyhound"),
        ("My dentist is Dr Wu", "Dr Wu dentist"),
        ("My big sis Nora rang", "Nora sis"),
        ("My best friend is Jo", "Jo friend"),
        ("My boss is Nathan, and he is kind", "Nathan boss"),
        ("My wife is French", "wife"),
        ("My dad is Catholic and my mum is Pakistani.", "dad mum"),
        ("Our cat is Siamese", "cat"),
        ("My new car is Toyota", "car"),
        ("My brother is Tom's boss", "brother"),
        ("I see my mum Sunday", "mum"),
        ("My son is called Robert, we call him Bob", "Robert son Bob"),
        ("Priya goes by Pri", "Priya Pri"),
        ("我妹妹小雅在上海", "小雅 妹妹"),
        ("我朋友王强是医生", "王强 朋友"),
        ("我們家養了一隻柯基，叫豆包", "豆包 柯基"),
        ("晓雯的小名叫丫丫", "晓雯 丫丫"),
        ("我妈小时候住在乡下", "妈"),
        ("我妈叫我早点睡", "妈"),
        ("I like figs", ""),
    ],
)
def test_whom_a_sentence_speaks_of(text, read):
    assert " ".join(word for mention in mentions_in(text) for word in mention[:3] if word) == read


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("We've split up", "parting"),
        ("我上个月和阿哲分手了", "parting"),
        ("My grandma passed away", "death"),
        ("我们搬到苏州了", "move"),
        ("I got laid off", "job"),
        ("I separated the eggs", None),
        ("I moved to the sofa", None),
        ("我搬到沙发上了", None),
        ("I got separated from my friend at the concert", None),
        ("I left my job application at home", None),
        ("I retired early last night", None),
        ("I retired early", "job"),
        ("We moved to Leeds in 1990", None),
        ("My sister broke up with Tom", None),
        ("我妹妹和阿哲分手了", None),
        ("我想和他分手了", None),
        ("I dreamt that my dog died", None),
        ("我哥辞职了", None),
    ],
)
def test_only_plain_news_of_their_own_life_is_a_change(text, kind):
    assert (change_in(text) or [None])[0] == kind


@pytest.mark.parametrize(
    "text",
    ["I moved to Python", "我搬到客厅了", "My dog died in the game", "I started working at nine", "I resigned myself"],
)
def test_what_a_pattern_has_not_wholly_understood_marks_nothing(companion, text):
    add_all(companion, "I live in Leeds", "我住在南京", "My dog is called Rex", "My boss is Mr Ito")
    companion.tell(text, kind="event")
    assert (marked(companion), companion.texts("past")) == ([], [])


@pytest.mark.parametrize(
    ("known", "news", "kind", "is_over"),
    [
        ("My boyfriend is called Tom", "Tom has walked out on me", "breakup", True),
        ("我男朋友叫阿哲", "我跟阿哲彻底掰了", "breakup", True),
        ("My dog is called Rex", "We buried Rex this morning", "death", True),
        ("My dad rings on Sundays", "We lost Dad on Monday", "death", True),
        ("My neighbour waters the plants", "I moved to York", "moved", True),
        ("My boss is Mr Ito", "Friday was my last day at the depot", "left_job", True),
        ("I sing in the choir on Fridays", "The choir has folded", "gave_up", True),
        ("My boyfriend is called Tom", "My sister's marriage is over", "breakup", False),
        ("My boyfriend is called Tom", "Tom might walk out on me", "breakup", False),
        ("My dad rings on Sundays", "We buried my dad's friend", "death", False),
        ("我老板姓王", "我哥不干了", "left_job", False),
    ],
)
def test_the_model_names_a_change_in_any_words_and_code_checks_it(companion, known, news, kind, is_over):
    add_all(companion, known, "My sister Ada swims")
    over = [{"line": line, "still_true": False} for line in (1, 2)]
    companion.answers["reach"] = {"is_an_ending": True, "lines": over}
    companion.tell(news, kind=kind)
    assert companion.texts("past") == [known] * is_over
    former = [each.name for each in subjects.listing(companion.db, companion.person.id) if each.former]
    assert len(former) == (is_over and kind == "breakup")


@pytest.mark.parametrize("is_an_ending", [True, False])
def test_a_move_that_the_model_confirms_marks_what_went_with_the_home(companion, is_an_ending):
    add_all(companion, "My neighbour waters the plants", "My sister Ada swims")
    companion.answers["reach"] = {"is_an_ending": is_an_ending}
    companion.tell("I moved to Java", kind="moved")
    assert marked(companion) == ["My neighbour waters the plants"] * is_an_ending


def test_two_people_with_one_name_have_a_page_each(companion):
    add_all(companion, "My colleague Anna plays chess", "Anna keeps bees")
    add_all(companion, "My sister Anna lives in Leeds", "My sister has twins", "Anna likes figs")
    add_all(companion, "My friend Raj rows", "My colleague Raj is tall", "My dog Rex snores", "A pug called Rex")

    def page(name):
        return {fact.text for fact in subjects.detail(companion.db, companion.person.id, name).current}

    assert page("Anna (colleague)") == {"My colleague Anna plays chess", "Anna keeps bees"}
    assert page("Anna (sister)") == {"My sister Anna lives in Leeds", "My sister has twins"}
    assert (page("Anna"), len(page("Raj")), len(page("Rex"))) == ({"Anna likes figs"}, 2, 2)
    assert "twins" not in companion.prompt_for("A present for my colleague Anna?")
    assert all(word in companion.prompt_for("A present for Anna?") for word in ("twins", "chess"))
    companion.tell("My colleague Anna passed away", kind="event")
    assert set(marked(companion)) == {"My colleague Anna plays chess", "Anna keeps bees"}


@pytest.mark.parametrize("asked", ["A present for my sister?", "A present for pri?", "给我妹妹买什么好"])
def test_a_name_a_nickname_or_a_relation_brings_what_is_known(companion, asked):
    add_all(companion, "My sister is called Priya", "Priya goes by Pri", "Priya keeps alpacas", "Raj keeps bees")
    prompt = companion.prompt_for(asked)
    assert ("alpacas" in prompt, "bees" in prompt) == (True, False)


def test_a_page_has_who_they_are_what_holds_and_sources_and_follows_forgetting(person, new_person):
    person.chat().say("Remember that my sister Priya lives in Leeds")
    person.post("/memory", text="My sister broke her arm", kind="event")
    assert [(each["name"], each["relation"]) for each in person.items("/memory/subjects")] == [("Priya", "sister")]
    page = person.get("/memory/subject", name="Priya")
    assert "Remember that" in page["current"][0]["sources"][0]["text"]
    assert [fact["text"] for fact in page["history"]] == ["My sister broke her arm"]
    assert new_person().items("/memory/subjects") == []
    person.delete(f"/memory/{page['current'][0]['id']}")
    assert [each["name"] for each in person.items("/memory/subjects")] == ["sister"]


@pytest.mark.parametrize(
    ("known", "news"),
    [
        (["My boyfriend is called Tom", "Tom and I cook on Sundays", "My boyfriend hates olives"], "We broke up"),
        (["我男朋友叫阿哲", "我每周日和阿哲做饭"], "我和阿哲分手了"),
        (["Our anniversary is on 3 June"], "We got divorced"),
        (["我们的结婚纪念日是6月3日"], "我老伴去世了"),
        (["My dog is called Rex", "I walk Rex at seven"], "My dog died"),
        (["My dad rings on Sundays"], "Dad died on Monday"),
        (["Tom and I cook on Sundays"], "Tom and I have split up"),
        (["I live in Leeds", "I sing in a Leeds choir", "My neighbour waters the plants"], "I moved house"),
        (["我在邮局上班", "邮局的食堂很好吃", "我老板姓王"], "我辞职了"),
    ],
)
def test_a_change_marks_what_depended_on_it_and_nothing_else(companion, known, news):
    add_all(companion, *known, "My sister Ada swims")
    companion.tell(news, kind="event")
    assert marked(companion) == known


@pytest.mark.parametrize(("news", "is_marked"), [("我妈的朋友去世了", False), ("我的妈妈去世了", True)])
def test_a_death_reaches_only_the_one_who_died(companion, news, is_marked):
    add_all(companion, "我妈每周日给我打电话")
    companion.tell(news, kind="event")
    assert bool(marked(companion)) == is_marked


def test_what_the_model_finds_over_is_retired_until_the_news_proves_wrong(companion):
    *_, vet = add_all(companion, "Tom and I cook on Sundays", "My boyfriend Tom is a vet")
    companion.answers["reach"] = {"lines": [{"line": 2, "still_true": False}]}
    companion.tell("Tom and I broke up", kind="event")
    assert companion.texts("past") == ["Tom and I cook on Sundays"]
    assert "broke up" in companion.prompt_for("Any idea for the weekend?")
    assert 'they later said "Tom and I broke up"' in companion.prompt_for("Is Tom still around?")
    add_all(companion, "My boyfriend is called Sam", "My boyfriend rows")
    listed = {each.name: (each.former, each.facts) for each in subjects.listing(companion.db, companion.person.id)}
    assert listed == {"Sam": (False, 2), "Tom": (True, 3)}
    corrections.mark_wrong(companion.host, companion.person, companion.facts()[1].id)
    assert (companion.texts("past"), marked(companion), vet.text in companion.texts()) == (
        ["Tom and I broke up"],
        [],
        1,
    )


@pytest.mark.parametrize(
    ("known", "before", "said", "is_settled"),
    [
        ("I take warfarin", "About the warfarin?", "I stopped taking it, my doctor agreed", True),
        ("我每天吃华法林", "嗯", "我把华法林停了", True),
        ("I take warfarin", "Hello", "I stopped taking it, my doctor agreed", False),
        ("I take warfarin and aspirin", "Hello", "I stopped taking aspirin", False),
        ("I am allergic to peanuts", "Hello", "I stopped eating peanuts", False),
        ("I take warfarin", "Hello", "I think I stopped taking warfarin", False),
    ],
)
def test_only_the_persons_plain_word_retires_a_health_fact(companion, known, before, said, is_settled):
    companion.add(known, kind="health")
    companion.answers |= {"compare": {"before_still_true": False}}
    companion.answers["facts"] = {"facts": [{"text": said, "kind": "health", "lines": [1]}]}
    companion.replies(before)
    companion.talk("Hi", said)
    companion.wait()
    assert (companion.texts("past"), said in companion.texts()) == ([known] * is_settled, True)
