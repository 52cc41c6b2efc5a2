"""Lists kept by talking."""

import pytest

from banyan.features.lists import items, store

# What is said, and then the open items of each list. No line of these may reach the model.
KEPT = {
    "en": [
        (
            "Could you add oat milk, 6 eggs and some rice to my shopping list, please?",
            {"Shopping": "oat milk|6 eggs|rice"},
        ),
        ("oh and a lemon", {"Shopping": "oat milk|6 eggs|rice|lemon"}),
        ("I've got the eggs", {"Shopping": "oat milk|rice|lemon"}),
        ("cross off milk", {"Shopping": "rice|lemon"}),
        ("We don't need rice any more", {"Shopping": "lemon"}),
        ("put the eggs back on the list", {"Shopping": "6 eggs|lemon"}),
        ("grocery list:\nmac and cheese\nLemon", {"Shopping": "6 eggs|lemon|mac and cheese"}),
        (
            "put call Mum and Dad and turn-table repair on my todo list",
            {"To-do": "call Mum and Dad and turn-table repair"},
        ),
        ("empty my to-do list", {"To-do": ""}),
        ("Add pay the gas bill and book a haircut to my list", {"To-do": "pay the gas bill|book a haircut"}),
        ("mark the haircut as done", {"To-do": "pay the gas bill"}),
        ("remove pay the gas bill from my to do list.", {"To-do": ""}),
        ("add a hat and Dune to my packing list", {"Packing": "a hat|Dune"}),
        ("new to-do: wash the car", {"To-do": "wash the car"}),
        ("take lemons and eggs off the shopping list", {"Shopping": "mac and cheese"}),
        ("We're out of tea, put it on the list", {"Shopping": "mac and cheese|tea"}),
        ("Shopping: figs, jam", {"Shopping": "mac and cheese|tea|figs|jam"}),
        ("todo: ring the vet", {"To-do": "wash the car|ring the vet"}),
    ],
    "zh": [
        ("帮我把两斤苹果、调和油和点心加到购物清单里", {"购物清单": "两斤苹果|调和油|点心"}),
        ("再加点盐", {"购物清单": "两斤苹果|调和油|点心|盐"}),
        ("苹果和盐都买好了", {"购物清单": "调和油|点心"}),
        ("点心不用买了", {"购物清单": "调和油"}),
        ("往購物清單裡加雞蛋和蔥", {"购物清单": "调和油|雞蛋|蔥"}),
        ("把鸡蛋从购物清单里删掉", {"购物清单": "调和油|蔥"}),
        ("我买了葱", {"购物清单": "调和油"}),
        ("购物清单：豆腐，白菜", {"购物清单": "调和油|豆腐|白菜"}),
        ("把购物清单里的豆腐划掉", {"购物清单": "调和油|白菜"}),
        ("待办加上给爸和妈打电话，交电费", {"待办清单": "给爸和妈打电话|交电费"}),
        ("交电费做完了", {"待办清单": "给爸和妈打电话"}),
        ("记个待办：取快递", {"待办清单": "给爸和妈打电话|取快递"}),
        ("把护照放到旅行清单上", {"旅行清单": "护照"}),
        ("清空购物清单", {"购物清单": ""}),
    ],
}
NOT_FOR_A_LIST = [
    "and how was your day?",
    "Don't add nuts to the shopping list",
    "Should I add wine to the shopping list?",
    "add that to the shopping list",
    "add the ingredients for a risotto to my shopping list",
    "add Bob to the waiting list",
    "I got a new job",
    "I got chocolate",
    "I bought chocolate milk?",
    "delete everything",
    "what's on the Forbes list?",
    "不要把花生加到购物清单",
    "我昨天把花生加到购物清单",
    "花生加到购物清单了吗",
    "把这首歌加到播放列表",
    "把晴天加到播放列表",
    "车买好了",
    "加油",
    "Write a poem on shopping",
    "put the steps in a list",
    "把元素添加到列表",
    "add an element to the list",
    "Shopping: my least favourite chore",
    "Groceries: expensive",
    "To do: nothing much",
    "put less money into groceries",
    "购物清单写好了",
    "购物清单加起来多少钱",
    "add tea to the shopping list and add call Bob to my to-do list",
]


def open_items(still, person):
    return {each.name: "|".join(item.text for item in each.open_items) for each in store.visible(still.host.db, person)}


def test_lists_are_kept_in_both_languages_with_no_model(still, model):
    for language, steps in KEPT.items():
        person = still.person(language)
        session = still.send(person, "what's on the shopping list?")
        still.run()
        for said, left in steps:
            reply = still.say(person, said, session)
            assert left.items() <= open_items(still, person).items(), (said, reply)
    assert still.host.db.value("SELECT count(*) FROM messages WHERE role = 'assistant' AND NOT meta ? 'command'") == 0


def test_talk_that_only_sounds_like_it_changes_nothing(still, model):
    person = still.person()
    session = still.send(person, "add chocolate milk to the shopping list")
    for said in NOT_FOR_A_LIST:
        still.say(person, said, session)
        assert open_items(still, person) == {"Shopping": "chocolate milk"}, said


def test_only_a_thing_to_buy_is_taken_for_an_afterthought(still, model):
    person, session = still.person(), None
    for said in ("also feeling tired", "also call Mum", "还有点头疼", "再来个笑话", "还要买啥", "再来一瓶醋"):
        session = still.send(person, "add tea to shopping", session)
        still.run()
        still.say(person, said, session)
    assert open_items(still, person) == {"Shopping": "tea|一瓶醋"}


def test_replies_say_what_happened(person):
    chat = person.chat()
    assert "household can see" in chat.say("add green tea and mint tea to the shopping list").text
    assert "Already on the Shopping list: Mint tea" in chat.say("add Mint tea to the shopping list").text
    assert "Which do you mean" in chat.say("take tea off the shopping list").text
    partly = chat.say("tick mint tea and jam off the shopping list").text
    assert "Still left: green tea" in partly
    assert "Not on the list: jam" in partly
    assert chat.say("what do we need to buy?").text == "On the Shopping list:\n- green tea"
    assert chat.say("is jam on the shopping list?").text == "Not on the list: jam."
    assert chat.say("购物清单上还有什么？").text == "“Shopping”：\n- green tea"


def test_a_renamed_list_is_still_the_shopping_list_and_a_deleted_one_starts_again(person):
    chat = person.chat()
    chat.say("add tea to the shopping list")
    first = person.items("/lists")[0]["id"]
    person.patch(f"/lists/{first}", name="Market")
    chat.say("put jam on the grocery list")
    chat.say("put figs on the market list")
    assert [item["text"] for item in person.items("/lists")[0]["items"]] == ["tea", "jam", "figs"]
    person.delete(f"/lists/{first}")
    chat.say("and pears")
    chat.say("add jam to the list")
    assert [(each["name"], len(each["items"])) for each in person.items("/lists")] == [("Shopping", 1)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "salt and vinegar crisps, a loaf of bread, and an onion",
            ["salt and vinegar crisps", "a loaf of bread", "onion"],
        ),
        ("1,000 staples & paint (red, matt)", ["1,000 staples", "paint (red, matt)"]),
        ("牛奶 面包", ["牛奶", "面包"]),
        ("鸡蛋和牛奶", ["鸡蛋", "牛奶"]),
        ("一盒和牛", ["一盒和牛"]),
        ("milk and then remind me at five", None),
    ],
)
def test_items_are_told_apart(text, expected):
    assert items.split(text, "shopping") == expected
