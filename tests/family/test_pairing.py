import pytest

from tests.support.client import PASSWORD, Client


@pytest.fixture
def parent(person):
    return person.post("/family/relatives", display_name="Lan", locale="zh-CN")


def code_for(client, user_id):
    return client.post("/family/pairings", user_id=user_id)["code"]


def pair(app, code):
    return Client(app.url, Client(app.url).post("/auth/pair", code=code))


def refused(app, code):
    return Client(app.url).refusal("POST", "/auth/pair", code=code)[1] == "bad_pairing_code"


def test_a_link_signs_a_tablet_in_once_with_no_password(app, person, parent):
    code = code_for(person, parent["id"])
    tablet = pair(app, code)

    expected = {"display_name": "Lan", "age_band": "senior", "locale": "zh-CN", "region": "US", "role": "member"}
    assert expected.items() <= tablet.me.items()
    assert tablet.chat().say("早上好呀").status == "complete"
    assert refused(app, code)
    assert Client(app.url).refusal("POST", "/auth/login", username=parent["username"], password="")[0] == 401

    assert not tablet.items("/notifications")
    code = code_for(person, parent["id"])
    assert Client(app.url).refusal("POST", "/auth/pair", code=code)[1] == "pairing_waits"
    tablet.put(f"/family/requests/{tablet.items('/family/requests')[0]['id']}", agreed=True)
    pair(app, code)
    assert tablet.items("/notifications")[0]["kind"] == "paired"
    tablet.close()


def test_a_link_dies_when_replaced_when_old_and_with_the_sign_in_that_made_it(app, person, parent):
    first, second = code_for(person, parent["id"]), code_for(person, parent["id"])
    app.host.db.run(
        "UPDATE pairings SET expires_at = expires_at - interval '24 hours' WHERE user_id = %(id)s", id=parent["id"]
    )
    assert refused(app, first)
    assert refused(app, second)

    third = code_for(person, parent["id"])
    person.post("/auth/logout")
    assert refused(app, third)


def test_nobody_can_pair_their_way_into_anothers_account(app, person, parent, new_person):
    adult, stranger = new_person(household_id=person.household_id), new_person()
    assert person.refusal("POST", "/family/pairings", user_id=adult.id)[1] == "pairing_not_allowed"
    assert adult.refusal("POST", "/family/pairings", user_id=parent["id"])[1] == "pairing_not_allowed"
    assert stranger.refusal("POST", "/family/pairings", user_id=parent["id"])[0] == 404
    assert pair(app, code_for(adult, adult.id)).id == adult.id

    code = code_for(person, parent["id"])
    app.admin.patch(f"/admin/users/{parent['id']}", password=PASSWORD)
    assert Client(app.url).refusal("POST", "/auth/pair", code=code)[1] == "pairing_not_allowed"


def test_a_relative_in_another_zone_gets_the_emergency_numbers_of_that_zone(person):
    assert person.post("/family/relatives", display_name="Lan", timezone="Asia/Shanghai")["region"] == "CN"
    assert person.post("/family/relatives", display_name="Bo")["region"] == "US"
