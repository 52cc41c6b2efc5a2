"""The made-up card and shop of the guides."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.characters.cards import as_json, as_zip, card
from tests.stories.test_moving_in import chat_file, world

KEEPER = {
    "en": {
        "name": "The Keeper",
        "description": "{{char}} tends a lighthouse alone, and is gruff but kind. Replies are two or three sentences.",
        "first_mes": "*The door opens a crack.* Nobody rows out here in a storm. Who are you?",
        "alternate_greetings": ["*A voice comes down the stairs.* Shut the door behind you."],
    },
    "zh": {
        "name": "守塔人",
        "description": "{{char}}独自守着一座灯塔，嘴硬心软。每次回复两三句话。",
        "first_mes": "*门开了一条缝，灯光落进雨里。*这种天气没人会划船过来。你是谁？",
        "alternate_greetings": ["*楼梯上传来声音。*进来，把门带上。"],
    },
}
SHOP = {"en": "Example Tea Shop", "zh": "示例茶铺"}
POLICIES = {
    "en": (
        "Shop policies.md",
        "# Opening hours\n\nWe open from 9 am to 6 pm, Monday to Saturday.\n\n"
        "# Returns\n\nUnopened tea can be returned within 14 days.\n",
    ),
    "zh": ("店铺须知.md", "# 营业时间\n\n周一到周六，早上9点到下午6点。\n\n# 退货\n\n没拆封的茶叶，14天内可以退货。\n"),
}
ORDERS = {
    "en": ("Orders.csv", "Order,Phone,Status\nA1001,07700900001,shipped\nA1002,07700900002,packing\n"),
    "zh": ("订单.csv", "订单号,手机号,状态\nA1001,13800000001,已发货\nA1002,13800000002,打包中\n"),
}


def keeper(language):
    return as_json(card(**KEEPER[language]))


def tavern_folder(language):
    name, greeting = KEEPER[language]["name"], KEEPER[language]["first_mes"]
    files = {
        f"characters/{name}.json": keeper(language),
        f"chats/{name}/{name}.jsonl": chat_file({}, {"name": name, "mes": greeting}),
        "worlds/Island.json": world("bell", "The bell rings by itself before a wreck."),
        "themes/Dark.json": b"{}",
    }
    return as_zip({f"default-user/{path}": content for path, content in files.items()})


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def shop_site(folder):
    """Gives its address, and serves what `write_shop_page` puts in the folder."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def write_shop_page(folder, language, tag):
    folder.mkdir()
    head = f'<!doctype html><html lang="{language}"><meta charset="utf-8"><body style="font-family: sans-serif">'
    (folder / "index.html").write_text(f"{head}<h1>{SHOP[language]}</h1>{tag}")
