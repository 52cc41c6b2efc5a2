import json

import pytest

from banyan.kernel.character import DEFAULT_CHARACTER_ID
from tests.support.calling import error, offered, result, told

STOCK = "名称,价格,编号,到货\n龙井,120,007,2027-01-05\n白茶,96.5,010,2027-02-01\nOolong,8,011,\n".encode("gb18030")


@pytest.fixture
def table(person):
    return "/tables/" + person.upload("/tables/import", "stock.csv", STOCK).json()["id"]


def names(person, table, *filters, **query):
    asked = [dict(zip(("column", "operator", "value"), each, strict=False)) for each in filters]
    return [row["values"]["名称"] for row in person.items(f"{table}/rows", filters=json.dumps(asked), **query)]


def give(person, table, **access):
    person.call("PUT", f"{table}/grants", json=[{"persona_id": DEFAULT_CHARACTER_ID, **access}])


def test_rows_are_filtered_sorted_and_paged_by_their_types(person, table):
    assert names(person, table, sort="价格") == ["Oolong", "白茶", "龙井"]
    assert names(person, table, sort="到货", descending=True) == ["白茶", "龙井", "Oolong"]
    assert names(person, table, ("价格", ">", "9"), ("到货", "<", "2027/1/31")) == ["龙井"]
    assert names(person, table, ("名称", "=", "oolong")) == names(person, table, ("到货", "empty")) == ["Oolong"]
    assert names(person, table, ("名称", "contains", "%")) == []
    assert names(person, table, q="010") == names(person, table, q="96.5") == ["白茶"]
    assert names(person, table, q="oOLONG") == ["Oolong"]
    first = person.get(f"{table}/rows", limit=2)
    assert (first["total"], names(person, table, cursor=first["next"])) == (3, ["Oolong"])


def test_rows_are_edited_and_a_bad_value_names_its_column(person, table):
    row = person.post(f"{table}/rows", values={"名称": "=cmd", "价格": "12.50"})
    assert person.patch(f"{table}/rows/{row['id']}", values={"编号": "012"})["values"]["价格"] == 12.5
    refused = person.request("PATCH", f"{table}/rows/1", json={"values": {"价格": "cheap"}}).json()["error"]
    assert refused["message"] == "“价格” takes a number such as 12.5, of up to 15 digits, not “cheap”."
    assert person.refusal("POST", f"{table}/rows", values={"颜色": "红"}) == (422, "unknown_column")
    person.delete(f"{table}/rows/1")
    assert person.get(table)["row_count"] == 3
    assert person.request("GET", f"{table}/export").content.decode().endswith("'=cmd,12.5,012,\r\n")


def test_columns_change_with_their_values_or_not_at_all(person, table):
    def change(*columns):
        return person.request("PUT", table, json={"name": "stock", "columns": [{"name": "名称"}, *columns]})

    assert "Row 2" in change({"name": "价格", "type": "integer"}).json()["error"]["message"]
    assert len(person.get(table)["columns"]) == 4
    change({"name": "code", "was": "编号", "type": "integer"}, {"name": "o'k%s", "type": "boolean"}).raise_for_status()
    assert person.items(f"{table}/rows")[0]["values"] == {"名称": "龙井", "code": 7, "o'k%s": None}
    assert names(person, table, ("o'k%s", "!=", True), ("code", "<=", 7.5), sort="o'k%s") == ["龙井"]


def test_filters_follow_columns_that_are_added_reordered_or_retyped_and_cells_that_are_edited(person, table):
    columns, added = person.get(table)["columns"], {"name": "库存", "type": "integer"}
    retyped = [each | {"type": "number"} if each["name"] == "编号" else each for each in columns]
    for changed in ([*columns, added], [added, *columns], [added, *columns[::-1]], [*retyped, added]):
        person.put(table, name="stock", columns=changed)
        assert names(person, table, ("到货", ">", "2027-01-01"), ("库存", "empty"), sort="价格") == ["白茶", "龙井"]
    person.patch(f"{table}/rows/1", values={"库存": 4})
    assert names(person, table, ("库存", "=", 4), ("编号", "<", 8), ("价格", "=", 120)) == ["龙井"]


def test_renaming_a_column_that_is_not_there_loses_nothing(person, table):
    columns = [{"name": "名称"}, {"name": "code", "was": "编码"}]
    assert person.refusal("PUT", table, name="stock", columns=columns) == (422, "unknown_column")
    assert person.items(f"{table}/rows")[0]["values"]["编号"] == "007"


def test_json_is_not_filtered_by_the_opposite_of_what_was_asked(person):
    table = "/tables/" + person.post("/tables", name="t", columns=[{"name": "名称", "type": "json"}])["id"]
    filters = json.dumps([{"column": "名称", "operator": "!=", "value": "x"}])
    assert person.request("GET", f"{table}/rows", params={"filters": filters}).status_code == 422


def test_only_an_owner_of_the_household_reaches_a_table(person, new_person, table):
    assert new_person().refusal("GET", f"{table}/rows") == (404, "not_found")
    member = new_person(household_id=person.household_id, role="member")
    assert member.refusal("GET", f"{table}/rows") == (403, "forbidden")
    assert error(member, "table_query", table="stock") == "not_granted"
    found = result(person, "table_query", table="stock", sum="价格", limit=1)
    assert (found["count"], found["sum"], len(found["rows"])) == (3, 224.5, 1)


def test_a_character_has_only_what_each_table_grants(person, model, table):
    def table_tools():
        return {name for name in offered(model, person) if name.startswith("table")}

    chat = person.chat()
    assert table_tools() == set()
    assert "龙井" not in str(told(model, chat, "table_query", table="stock"))

    give(person, table)
    assert table_tools() == {"table_query"}
    assert "stock [read only]: 名称 (text), 价格 (number)" in model.prompt
    assert "龙井" in str(told(model, chat, "table_query", table="stock"))
    told(model, chat, "table_update", table="stock", row_id=1, values={"价格": 1})
    told(model, chat, "table_create", name="mine", columns=[{"name": "a"}])
    assert (names(person, table, ("价格", "=", 1)), len(person.items("/tables"))) == ([], 1)

    give(person, table, can_write=True)
    assert table_tools() == {"table_query", "table_insert", "table_update"}
    told(model, chat, "table_update", table="stock", values={"价格": 2})
    told(model, chat, "table_update", table="stock", row_id=1, values={"价格": 1})
    assert names(person, table, ("价格", "<", 3)) == ["龙井"]


def test_a_customer_has_only_their_own_rows(person, new_person, model, table):
    give(person, table, can_write=True, own_rows=True)
    ann, bob = (new_person(household_id=person.household_id, role="member") for _ in range(2))
    told(model, ann.chat(), "table_insert", table="stock", values={"名称": "for ann"})
    assert "for ann" in str(told(model, ann.chat(), "table_query", table="stock"))

    seen = str(told(model, bob.chat(), "table_query", table="stock", customer=ann.id))
    assert "for ann" not in seen
    assert "龙井" not in seen
    told(model, bob.chat(), "table_update", table="stock", row_id=4, values={"名称": "for bob"})
    assert names(person, table)[-1] == "for ann"


def test_an_import_takes_a_stored_file_and_options_and_finds_a_free_name(person, table):
    stored = person.upload("/files", "stock.csv", b"day\n01/02/2027\n").json()
    imported = person.call("POST", "/tables/import?date_order=month_first", data={"file_id": stored["id"]})
    assert imported["name"] == "stock 2"
    assert person.items(f"/tables/{imported['id']}/rows")[0]["values"] == {"day": "2027-01-02"}


@pytest.mark.parametrize("typed", ["100-120", "面议", "12,5", "1_0", "15%", "6.90123E+12", "12345678901234567"])
def test_a_mistyped_number_changes_nothing(person, table, typed):
    assert person.refusal("PATCH", f"{table}/rows/1", values={"价格": typed}) == (422, "bad_value")
    assert person.items(f"{table}/rows")[0]["values"]["价格"] == 120


def test_a_number_may_be_typed_as_it_is_shown(person):
    table = "/tables/" + person.upload("/tables/import", "a.csv", "品名,价格\n茶,￥8\n".encode()).json()["id"]
    assert person.patch(f"{table}/rows/1", values={"价格": "￥1,280.50"})["values"]["价格"] == 1280.5


def test_an_export_holds_the_rows_that_are_shown_in_their_order(person, table):
    query = {"filters": json.dumps([{"column": "价格", "operator": ">", "value": 10}]), "sort": "价格"}
    lines = person.request("GET", f"{table}/export", params=query).text.splitlines()
    assert [line.split(",")[0] for line in lines[1:]] == ["白茶", "龙井"]
