import pytest

from banyan.features.health import routes, service, store, symptoms, understanding
from banyan.features.health.models import HealthLimit
from banyan.features.history.events import Forgotten
from banyan.features.notifications import contacts
from banyan.features.safety import store as safety
from banyan.kernel.events import publish


@pytest.mark.parametrize(
    ("said", "figures"),
    [
        ("血压一百五十八，九十五", [[158, 95]]),
        ("刚量的血压一百四九十二", [[140, 92]]),
        ("高压一三五低压八十，心率72次", [[135, 80], [72]]),
        ("血壓１２８／８２", [[128, 82]]),
        ("空腹血糖六点八", [[6.8]]),
        ("体温三十七度五", [[37.5]]),
        ("体重一百二十斤", [[120]]),
        ("血压160 100，有点头晕", [[160, 100], []]),
        ("My blood pressure is 142/88.", [[142, 88]]),
        ("bp one fifty eight over ninety-five, pulse 70", [[158, 95], [70]]),
        ("my temperature is 100.4 F", [[100.4]]),
        ("I weigh 154 lbs", [[154]]),
        ("blood sugar 7.2 after lunch", [[7.2]]),
        ("我妈血压158，95", []),
        ("今儿量的血压，高的150，低的90", [[150, 90]]),
        ("pulse is 110 and I feel dizzy", [[110], []]),
        ("上周血压158，95", []),
        ("今天血压有点高，一百六十，一百", [[160, 100]]),
        ("血压158/95高吗", []),
        ("早上8点血压158，95", []),
        ("is blood pressure 150/90 high?", []),
        ("set the temperature to 22", []),
        ("血压一百五", []),
        ("my pulse is over 100", []),
        ("my pulse is still over 100", []),
        ("血压160还是150", []),
        ("I checked my blood sugar at 8", []),
    ],
)
def test_only_a_message_that_is_all_readings_is_read(said, figures):
    assert [each.values for each in understanding.read(said)] == figures


@pytest.mark.parametrize(
    ("said", "found"),
    [
        ("今天头有点晕", [("dizziness", 1)]),
        ("我咳嗽三天了，晚上睡不好", [("cough", 3)]),
        ("Morning. I've had a headache all week", [("headache", 7)]),
        ("my knee still hurts", [("knee pain", 1)]),
        ("这两天老是头晕", [("dizziness", 2)]),
        ("Feeling dizzy again", [("dizziness", 1)]),
        ("头不晕了", []),
        ("我咳嗽已经好了", []),
        ("咳，今天真热", []),
        ("作业太多，头疼", []),
        ("我老伴头晕", []),
        ("I don't feel dizzy", []),
        ("taxes are a headache", []),
    ],
)
def test_a_symptom_is_the_speakers_own(said, found):
    assert [(each.text, each.days) for each in symptoms.told_in(said)] == found


def logged(timeline):
    return [each.text for each in service.recent(timeline.host.db, timeline.person.id, timeline.person, None, 9)]


def test_it_is_read_back_refused_taken_back_and_forgotten(zh, model):
    assert "血压 158/95 mmHg" in zh.say("血压一百五十八，九十五")
    assert "删掉了" in zh.say("记错了")
    assert "没有记" in zh.say("血压八十，一百五")
    zh.say("体重一百二")
    assert logged(zh) == ["体重 120 斤"]
    (reading,) = store.listing(zh.host.db, zh.person.id, None, 9)
    publish(zh.host, zh.host.db, Forgotten(zh.person.household_id, zh.person.id, [reading.message_id]))
    assert logged(zh) == []


def test_a_limit_tells_the_relative_only_with_consent_and_in_any_unit(en):
    son = en.still.person("zh", household_id=en.person.household_id, display_name="明")
    service.set_limits(en.host, en.person, en.person, [HealthLimit(measure="temperature", unit="°C", high=38)])
    assert "outside the limits" in en.say("my temperature is 101.2")
    assert en.news(son) == []
    safety.set_consent(
        en.host.db, en.person.id, contacts.for_member(en.host.db, en.person.id, son).id, "readings", True
    )
    assert "outside" not in en.say("my temperature is 99")
    assert "only on opening Banyan" in en.say("my temperature is 101.2")
    assert "体温 101.2 °F" in en.news(son)[0]


def test_readings_are_seen_and_limited_only_by_those_they_are_shared_with(new_person):
    daughter = new_person()
    mother = new_person("zh", household_id=daughter.household_id)
    for value, unit in ((60, "kg"), (124, "斤")):
        mother.post("/health/readings", kind="weight", values=[value], unit=unit)
    assert mother.refusal("POST", "/health/readings", kind="weight", values=[60], unit="°C")[1] == "unclear_reading"
    paths = [f"/health/{each}?user_id={mother.id}" for each in ("readings", "charts", "limits")]
    assert [daughter.http.get(path).status_code for path in paths] == [404] * 3

    contact_id = mother.post("/contacts", name="Lily", member_id=daughter.id)["id"]
    mother.put(f"/family/sharing/{contact_id}", readings=True)
    limits = {"items": [{"measure": "weight", "unit": "kg", "high": 61}]}
    assert daughter.http.put(paths[2], json=limits).status_code == 204
    assert "体重高于 61 公斤" in mother.items("/notifications")[0]["text"]
    assert [each["outside_limits"] for each in daughter.items("/health/readings", user_id=mother.id)] == [True, False]
    assert [(each["unit"], each["mean"]) for each in daughter.items("/health/charts", user_id=mother.id)] == [
        ("斤", [122])
    ]

    mother.delete(f"/contacts/{contact_id}")
    assert "stopped sharing with you: readings" in daughter.items("/notifications")[0]["text"]
    assert daughter.http.put(paths[2], json=limits).status_code == 404


def test_whoever_was_alerted_hears_that_the_reading_was_a_mistake(en):
    db, son = en.host.db, en.still.person(household_id=en.person.household_id, display_name="Ming")
    safety.set_consent(db, en.person.id, contacts.for_member(db, en.person.id, son).id, "readings", True)
    service.set_limits(en.host, en.person, en.person, [HealthLimit(measure="systolic", unit="mmHg", high=150)])
    for said in ("bp 120/80", "that's wrong", "bp 190/80", "that's wrong"):
        en.say(said)
    assert sorted("a mistake" in each for each in en.news(son) if "190" in each) == [False, True]
    assert logged(en) == []


def test_a_deleted_reading_is_retracted_though_the_limits_have_changed(en):
    db, son = en.host.db, en.still.person(household_id=en.person.household_id, display_name="Ming")
    safety.set_consent(db, en.person.id, contacts.for_member(db, en.person.id, son).id, "readings", True)
    en.say("bp 195/80")
    service.set_limits(en.host, en.person, en.person, [HealthLimit(measure="systolic", unit="mmHg", high=150)])
    en.say("bp 190/80")
    en.say("bp 180/80")
    service.set_limits(en.host, en.person, en.person, [])
    forgotten, alerted, unalerted = store.listing(db, en.person.id, None, 9)
    routes.delete_reading(en.host, en.person, unalerted.id)
    routes.delete_reading(en.host, en.person, alerted.id)
    publish(en.host, db, Forgotten(en.person.household_id, en.person.id, [forgotten.message_id]))
    retracted = [each for each in en.news(son) if "has deleted what you were alerted to: blood pressure (" in each]
    assert (len(retracted), "/80" in str(retracted)) == (2, False)


def test_a_symptom_is_read_back_and_can_be_taken_back(zh):
    zh.say("膝盖有点疼")
    assert zh.host.db.values("SELECT text FROM messages WHERE role = 'notice' ORDER BY position")[-1].startswith(
        "记下了：膝盖疼。"
    )
    assert zh.say("记错了") == "那条记录已经删掉了。"
    assert "膝盖疼" not in logged(zh)


@pytest.mark.parametrize(
    ("language", "said", "already", "new", "unchanged"),
    [
        ("en", "bp 190/80", "Already logged", "I measured again", "my bp is still 190/80"),
        ("zh", "血压一百九，八十", "已经记过", "我又量了一次", "又量了一遍，血压还是190，80"),
    ],
)
def test_a_reading_said_twice_is_one_unless_it_was_measured_again(request, language, said, already, new, unchanged):
    day = request.getfixturevalue(language)
    db, son = day.host.db, day.still.person(household_id=day.person.household_id, display_name="Ming")
    safety.set_consent(db, day.person.id, contacts.for_member(db, day.person.id, son).id, "readings", True)
    service.set_limits(day.host, day.person, day.person, [HealthLimit(measure="systolic", unit="mmHg", high=150)])
    assert [already in day.say(said) for _ in range(2)] == [False, True]
    assert (len(logged(day)), len(day.news(son))) == (1, 1)
    for count, words in enumerate((new, unchanged), 2):
        assert "190/80" in day.say(words)
        assert (len(logged(day)), len(day.news(son))) == (count, 1)
    day.wait(minutes=11)
    assert already not in day.say(said)


@pytest.mark.parametrize(
    ("answer", "count"), [("我再量一次", 1), ("我重新测一下", 1), ("我复测", 1), ("我重新量了一遍", 2), ("是复测的", 2)]
)
def test_meaning_to_measure_again_logs_nothing(zh, answer, count):
    for said in ("血压190/80", "血压190/80", answer):
        zh.say(said)
    assert len(logged(zh)) == count


def test_taking_it_again_is_no_reading_once_a_dose_has_rung(en):
    for said in ("Remind me to take my pills in 2 minutes", "bp 190/80", "bp 190/80"):
        en.say(said)
    en.wait(minutes=3)
    en.say("I took it again")
    assert len(logged(en)) == 1


def test_a_correction_leaves_what_was_only_repeated_beside_it(en):
    for said in ("pulse 70", "pulse 90", "pulse 70", "pulse 70, bp 120/80", "that's wrong"):
        en.say(said)
    assert logged(en) == ["pulse 70 bpm", "pulse 90 bpm", "pulse 70 bpm"]


def test_a_symptom_said_twice_is_one(zh):
    for _ in range(2):
        zh.say("膝盖有点疼")
    assert logged(zh) == ["膝盖疼"]


def days_logged(timeline):
    readings = store.listing(timeline.host.db, timeline.person.id, None, 9)
    return [(timeline.person.now() - each.at).days for each in readings]


def test_a_model_logs_the_same_figures_for_two_days(en, model):
    reading = {"readings": [{"kind": "blood_pressure", "values": [130, 80]}]}
    model.script(tools=[("health_log", reading | {"days_ago": days}) for days in (3, 0)])
    en.say("The cuff said 130/80 on Saturday, and the same this morning")
    assert days_logged(en) == [0, 3]
    en.say("that's wrong")
    assert days_logged(en) == []


@pytest.mark.parametrize(
    ("language", "said", "yesterday"),
    [
        ("en", "bp yesterday 130/80, today 130/80", "yesterday"),
        ("en", "My blood pressure was 130 over 80 yesterday and 130 over 80 today.", "yesterday"),
        ("zh", "昨天血压130，80，今天还是130，80", "昨天"),
    ],
)
def test_each_day_gets_its_own_reading(request, language, said, yesterday):
    day = request.getfixturevalue(language)
    reply = day.say(said)
    assert (days_logged(day), reply.count("130/80"), reply.count(yesterday)) == ([0, 1], 2, 1)


@pytest.mark.parametrize(
    ("said", "by_day"),
    [
        ("前天体重120斤，昨天119斤", {2: [[120]], 1: [[119]]}),
        ("yesterday's pulse was 70", {1: [[70]]}),
        ("pulse 70 the day before yesterday, blood sugar 6.1 this morning", {2: [[70]], 0: [[6.1]]}),
        ("今天早上血压130，80，今天心率70", {0: [[130, 80], [70]]}),
        ("yesterday bp 130/80 and pulse 70, today 72", {}),
        ("pulse 70 yesterday 72", {}),
        ("pulse 70 yesterday and today", {}),
        ("yesterday pulse 70, today fine", {}),
        ("大前天血压130，80", {}),
        ("血压150/95，比昨天有点高", {0: [[150, 95]]}),
        ("比昨天有点高，血压150/95", {0: [[150, 95]]}),
        ("bp 150/95, a bit higher than yesterday", {0: [[150, 95]]}),
        ("血压150/95，昨天量的", {1: [[150, 95]]}),
        ("Yesterday, my pulse was 70", {1: [[70]]}),
        ("血糖比昨天高2", {}),
        ("血压150/95，昨天也量了", {}),
        ("血压130/80昨天也是", {}),
        ("昨天有点高，血压150/95", {}),
        ("bp 150/95, yesterday was a bit high", {}),
        ("昨天血压130，80，头晕", {}),
    ],
)
def test_days_are_read_only_if_each_figure_plainly_has_one(said, by_day):
    assert {days: [each.values for each in read] for days, read in understanding.by_day(said).items()} == by_day
