import pytest


@pytest.mark.parametrize(
    ("language", "lines", "left"),
    [
        ("zh", ["高压152低压91", "刚才量错了，是142和88"], [([142, 88], "mmHg", "")]),
        ("zh", ["血压152/91", "不对，血压是142/88"], [([142, 88], "mmHg", "")]),
        ("zh", ["晚饭后血糖9.4", "说错了，7.4", "不对，是六点四"], [([6.4], "mmol/L", "晚饭后")]),
        ("zh", ["血压152/91", "记错了", "一百四十二，八十八"], [([142, 88], "mmHg", "")]),
        ("zh", ["血压152/91", "不对，是152/91"], [([152, 91], "mmHg", "")]),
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
