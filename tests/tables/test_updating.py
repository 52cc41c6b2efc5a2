import pytest

from banyan.kernel.character import DEFAULT_CHARACTER_ID

TODAY = "订单号,金额,状态,备注\n00731,12.5,已发货,易碎\nA2,8,打包中,\n"


@pytest.fixture
def path(person):
    return f"/tables/{person.upload('/tables/import', 'orders.csv', TODAY.encode()).json()['id']}"


def update(person, path, text, **query):
    files = {"file": ("orders.csv", text.encode("gb18030"))}
    return person.request("POST", f"{path}/import", params={"key": "订单号", **query}, files=files).json()


def values(person, path):
    return [list(row["values"].values()) for row in person.items(f"{path}/rows")]


def test_a_newer_file_is_previewed_and_then_updates_by_key(person, path):
    newer, before = "状态;订单号;快递\r\n已签收;00731;顺丰\r\n打包中;900;\r\n", values(person, path)
    preview = update(person, path, newer, preview=True)
    assert [preview[name] for name in ("added", "updated", "not_in_file", "ignored_columns")] == [1, 1, 1, ["快递"]]
    assert preview["examples"] == [{"key": "00731", "column": "状态", "before": "已发货", "after": "已签收"}]
    assert values(person, path) == before

    assert update(person, path, newer) == preview
    assert update(person, path, newer)["unchanged"] == 2
    assert values(person, path) == [["00731", 12.5, "已签收", "易碎"], before[1], ["900", None, "打包中", None]]


def test_a_file_with_a_fault_changes_nothing(person, path):
    before = values(person, path)
    faults = {
        "A2,1\nA2,2": "bad_key",
        "A2,1\n,2": "bad_key",
        "A2,1\nA3,很多": "bad_value",
        "731,1": "lost_zeros",
        "5.01235E+12,1": "bad_value",
    }
    for lines, code in faults.items():
        assert update(person, path, f"订单号,金额\n{lines}\n", header_row=1)["error"]["code"] == code
    assert values(person, path) == before


def test_a_number_with_two_readings_is_asked_about(person, path):
    newer = "订单号;金额\nA2;1.234\n"
    assert update(person, path, newer)["error"]["code"] == "ambiguous_number"
    assert update(person, path, newer, decimal_mark=",")["examples"][0]["after"] == 1234


def test_proof_that_can_be_guessed_is_refused_and_so_is_a_file_that_would_make_it_so(person):
    codes = "订单号,取件码\nA1,K7Q2M9X4\nA2,3ZP8W1RD\nA3,B5N0T6YC\n"
    path = f"/tables/{person.upload('/tables/import', 'codes.csv', codes.encode()).json()['id']}"

    def share(column):
        return person.request("PUT", f"{path}/grants", json=[{"persona_id": DEFAULT_CHARACTER_ID, "proof": [column]}])

    assert (share("订单号").json()["error"]["code"], share("取件码").status_code) == ("guessable_proof", 204)
    before = values(person, path)
    for preview in (True, False):
        refused = update(person, path, "订单号,取件码\nA2,PK270001\nA4,PK270002\n", preview=preview)["error"]
        assert (refused["code"], "PK270001" in refused["message"]) == ("guessable_proof", True)
    assert values(person, path) == before


def test_a_grant_follows_a_renamed_column_and_keeps_its_proof(person, path):
    grant = {"persona_id": DEFAULT_CHARACTER_ID, "proof": ["订单号", "备注"], "visible": ["状态"]}
    person.call("PUT", f"{path}/grants", json=[grant])
    (grant,) = person.put(path, name="orders", columns=[{"name": "单号", "was": "订单号"}, {"name": "备注"}])["grants"]
    assert (grant["proof"], grant["visible"]) == (["单号", "备注"], [])
    refused = person.request("PUT", path, json={"name": "orders", "columns": [{"name": "备注"}]})
    assert refused.json()["error"]["code"] == "is_proof"
