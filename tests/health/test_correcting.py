import pytest

from banyan.features.health.understanding import is_someone_elses


@pytest.mark.parametrize(
    ("language", "lines", "left"),
    [
        ("zh", ["高压152低压91", "刚才量错了，是142和88"], [([142, 88], "mmHg", "")]),
        ("zh", ["血压152/91", "不对，血压是142/88"], [([142, 88], "mmHg", "")]),
        ("zh", ["晚饭后血糖9.4", "说错了，7.4", "不对，是六点四"], [([6.4], "mmol/L", "晚饭后")]),
        ("zh", ["血压152/91", "记错了", "一百四十二，八十八"], [([142, 88], "mmHg", "")]),
        ("zh", ["血压152/91", "不对，是152/91"], [([152, 91], "mmHg", "")]),
        ("zh", ["血压145/90，心跳78", "不对，低压是八十五"], [([78], "bpm", ""), ([145, 85], "mmHg", "")]),
        ("zh", ["血压145/90，心跳78", "记错了", "低压85"], []),
        ("zh", ["血压145/90", "不对，14/90", "140/90"], [([140, 90], "mmHg", "")]),
        ("zh", ["血压145/90", "不对，14/90"], [([145, 90], "mmHg", "")]),
        ("en", ["bp 145/90", "no, 14/90"], [([145, 90], "mmHg", "")]),
        ("en", ["bp 145/90", "sorry, the top one was 135"], [([135, 90], "mmHg", "")]),
        ("zh", ["血压152/91", "142/88"], [([152, 91], "mmHg", "")]),
        ("en", ["bp 150/90, pulse 88", "sorry, I meant 68"], [([68], "bpm", ""), ([150, 90], "mmHg", "")]),
        ("en", ["I weigh 70 kg", "no, 71"], [([71], "kg", "")]),
        ("en", ["blood sugar 72", "that's wrong", "it was 7.2"], [([7.2], "mmol/L", "")]),
        ("en", ["I weigh 70 kg", "sorry, my pulse is 71"], [([70], "kg", "")]),
    ],
)
def test_the_right_figure_takes_the_place_of_the_wrong_one(request, language, lines, left):
    timeline = request.getfixturevalue(language)
    for line in lines:
        timeline.say(line)
    rows = timeline.host.db.rows("SELECT figures, unit, text FROM health_readings ORDER BY figures")
    assert [tuple(row.values()) for row in rows] == left


def test_whose_reading_it_is():
    others = ("Mum's sugar was 11", "her blood pressure is 160/95", "我老伴今天早上血压160/95", "我妈的血糖11")
    others += ("My wife has blood pressure 150/90", "he had a pulse of 110", "女儿量的血压150/90，不是我的")
    own = (
        "女儿量的血压150/90，是我的",
        "I had a pulse of 110",
        "my son has a blood pressure cuff and I got 150/90",
        "today's bp 130/80",
        "my daughter took my pulse, 70",
        "女儿买的血压计量出来150/90",
        "我妈血糖11，我血糖6",
        "131/84",
    )
    assert [said for said in (*others, *own) if is_someone_elses(said)] == list(others)


def test_a_model_cannot_log_a_relatives_reading_as_the_speakers(en, model):
    model.script(tools=[("health_log", {"readings": [{"kind": "glucose", "values": [11]}]})])
    en.say("Mum's sugar was 11 this morning apparently")
    assert "your own readings" in model.replies[-1]["messages"][-1]["content"]
    assert en.host.db.values("SELECT id FROM health_readings") == []
