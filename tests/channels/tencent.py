"""Tencent's side, on loopback. Each stand-in enforces the documented limits, and notes in `refused` what broke one."""

import base64
import hashlib
import json
import threading
from collections import defaultdict
from datetime import timedelta
from itertools import count

from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from websockets.sync.server import serve

from banyan.kernel import clock

KEY = hashlib.sha256(b"key").digest()
WECOM_CREDENTIALS = {"corp_id": "corp", "secret": "s", "token": "tok", "aes_key": base64.b64encode(KEY).decode()[:43]}


def encrypted(key, mode, plain, block=128):
    padder = padding.PKCS7(block).padder()
    return Cipher(algorithms.AES(key), mode).encryptor().update(padder.update(plain) + padder.finalize())


def wecom_sealed(text, company="corp"):
    """A callback's content, and its query."""
    plain = b"r" * 16 + len(text.encode()).to_bytes(4) + (text + company).encode()
    content = base64.b64encode(encrypted(KEY, modes.CBC(KEY[:16]), plain, 256)).decode()
    at = str(int(clock.now().timestamp()))
    signature = hashlib.sha1("".join(sorted(["tok", at, "n", content])).encode()).hexdigest()
    return content, {"msg_signature": signature, "timestamp": at, "nonce": "n"}


class Window:
    def __init__(self, hours, messages):
        self._length, self._messages, self._ends, self._left = timedelta(hours=hours), messages, None, 0

    def open(self):
        self._ends, self._left = clock.now() + self._length, self._messages

    def takes_one(self):
        self._left -= 1
        return self._left >= 0 and clock.now() < self._ends


class WeChat:
    """The bot protocol, for one phone. Give `answer` to an `HttpPlatform`."""

    ACCOUNT = "o9cq@im.wechat"

    def __init__(self):
        self.messages, self.shown, self.refused, self.files = [], [], [], {}
        self.played, self._uploads, self._stored = [], {}, {}
        self.scans = []
        """The states that the QR code goes through next."""
        self.token, self.window, self.wait_s = None, Window(24, 10), 0
        self._codes, self._news = count(1), threading.Event()

    def write(self, text=None, **item):
        item = item or {"type": 1, "text_item": {"text": text}}
        number, at = len(self.messages), int(clock.now().timestamp() * 1000)
        self.window.open()
        about = {"message_id": 2**63 + number, "from_user_id": self.ACCOUNT, "create_time_ms": at, "message_type": 1}
        self.messages.append(about | {"context_token": f"context {number}", "item_list": [item]})
        self._news.set()

    def answer(self, path, query, headers, body):
        name = path.rpartition("/")[2]
        if name in self.files:
            return 200, self.files[name]
        if "/upload/" in path:
            return self._store(name, body)
        if headers["iLink-App-Id"] != "bot":
            return 400, {}
        if name == "get_bot_qrcode":
            code = f"qr{next(self._codes)}"
            return 200, {"qrcode": code, "qrcode_img_content": f"https://wechat.example/{code}", "ret": 0}
        if name == "get_qrcode_status":
            return 200, self._status(query)
        if headers["Authorization"] != f"Bearer {self.token}" or headers["AuthorizationType"] != "ilink_bot_token":
            self.refused.append(name)
            return 200, {"errcode": -14}
        if name == "getuploadurl":
            self._uploads[body["filekey"]] = body
            return 200, {"upload_full_url": f"http://{headers['host']}/upload/{body['filekey']}"}
        return 200, self._updates(body) if name == "getupdates" else self._send(body["msg"])

    def _store(self, name, sealed):
        if (asked := self._uploads[name])["filesize"] != len(sealed) or asked["media_type"] != 3:
            return 400, {}
        self._stored[f"stored {name}"] = sealed
        return 200, {}, ("x-encrypted-param", f"stored {name}")

    def _opened(self, file):
        key = bytes.fromhex(base64.b64decode(file["media"]["aes_key"]).decode())
        sealed = self._stored[file["media"]["encrypt_query_param"]]
        return Cipher(algorithms.AES(key), modes.ECB()).decryptor().update(sealed)[: int(file["len"])]

    def _status(self, query):
        if not self.scans:
            self._news.wait(self.wait_s)
            return {"status": "wait"}
        if self.scans[0] == "need_verifycode" and query.get("verify_code") != "42":
            return {"status": "need_verifycode"}
        if (status := self.scans.pop(0)) != "confirmed":
            return {"status": "scaned" if status == "need_verifycode" else status}
        self.token = f"token of {query['qrcode']}"
        return {"status": status, "bot_token": self.token, "ilink_bot_id": "b@im.bot", "ilink_user_id": self.ACCOUNT}

    def _updates(self, body):
        self._news.clear()
        if not self.messages[(read := int(body["get_updates_buf"] or 0)) :]:
            self._news.wait(self.wait_s)
        new = self.messages[read:]
        return {"ret": 0, "msgs": new, "get_updates_buf": str(read + len(new))}

    def _send(self, message):
        (item,), latest = message["item_list"], f"context {len(self.messages) - 1}"
        text = item["text_item"]["text"] if item["type"] == 1 else item["file_item"]["file_name"]
        is_whole = (message["to_user_id"], message["message_type"], message["message_state"]) == (self.ACCOUNT, 2, 2)
        if not is_whole or message["context_token"] != latest or len(text) > 4000 or not self.window.takes_one():
            self.refused.append(text)
            return {"ret": -2}
        self.shown.append(text)
        self.played += [self._opened(item["file_item"])] if item["type"] == 4 else []
        return {"ret": 0, "message_id": 500 + len(self.shown)}


class CustomerService:
    """WeChat Customer Service, with one account. Its pages are short, as the real ones may be."""

    def __init__(self):
        self.messages, self.refused, self.uploads, self.shown = [], [], [], defaultdict(list)
        self.sent_ids, self.with_staff, self.welcome_codes = [], set(), {}
        self._windows = defaultdict(lambda: Window(48, 5))

    def write(self, who, text=None, age_s=0, **content):
        self._windows[who].open()
        ((kind, fields),) = (content or {"text": {"content": text}}).items()
        self._add(age_s, origin=3, external_userid=who, msgtype=kind, **{kind: fields})

    def event(self, who, event_type, **fields):
        self.welcome_codes[fields.get("welcome_code")] = who
        self._add(0, origin=4, msgtype="event", event={"event_type": event_type, "external_userid": who, **fields})

    def _add(self, age_s, **fields):
        at = int(clock.now().timestamp()) - age_s
        self.messages.append({"msgid": f"m{len(self.messages)}", "open_kfid": "wk1", "send_time": at, **fields})

    def callback(self, account="wk1"):
        """The query and the body."""
        fields = f"<Event>kf_msg_or_event</Event><Token>ticket</Token><OpenKfId>{account}</OpenKfId>"
        content, query = wecom_sealed(f"<xml><MsgType>event</MsgType>{fields}</xml>")
        return query, f"<xml><Encrypt>{content}</Encrypt></xml>".encode()

    def answer(self, path, query, _, body):
        name = path.removeprefix("/cgi-bin/")
        if name == "media/get":
            return 200, query["media_id"].encode()
        if name != "gettoken" and query["access_token"] != "access":
            return 200, {"errcode": 40014}
        answer = {"errcode": 0} | self._answer(name, body)
        self.refused += [answer["errcode"]] if answer["errcode"] else []
        return 200, answer

    def _answer(self, name, body):
        match name:
            case "gettoken":
                return {"access_token": "access", "expires_in": 7200}
            case "kf/account/list":
                return {"account_list": [{"open_kfid": "wk1", "name": "Shop", "manage_privilege": True}]}
            case "kf/add_contact_way":
                return {"url": f"https://wechat.example/kf/1?enc_scene={body['scene']}"}
            case "kf/customer/batchget":
                known = [{"external_userid": who, "nickname": who.title()} for who in body["external_userid_list"]]
                return {"customer_list": known}
            case "kf/sync_msg" if (body["token"], body["open_kfid"]) == ("ticket", "wk1"):
                end = min((start := int(body["cursor"] or 0)) + 2, len(self.messages))
                more = int(end < len(self.messages))
                return {"msg_list": self.messages[start:end], "next_cursor": str(end), "has_more": more}
            case "media/upload":
                self.uploads.append(body)
                return {"media_id": "uploaded"} if b"#!AMR\n" in body else {"errcode": 40005}
            case "kf/send_msg_on_event" if body["code"] in self.welcome_codes:
                return self._show(self.welcome_codes.pop(body["code"]), body)
            case "kf/send_msg" if body["touser"] in self.with_staff:
                return {"errcode": 95018}
            case "kf/send_msg":
                return (
                    self._show(body["touser"], body)
                    if self._windows[body["touser"]].takes_one()
                    else {"errcode": 95001}
                )
        return {"errcode": 40058}

    def _show(self, who, message):
        text = message["text"]["content"] if message["msgtype"] == "text" else message["voice"]
        if len(message["msgid"]) > 32 or len(str(text).encode()) > 2048:
            return {"errcode": 40058}
        self.shown[who].append(text)
        self.sent_ids.append(message["msgid"])
        return {"msgid": message["msgid"]}


class Robot:
    """The smart robot's socket. A new connection displaces the one before."""

    def __init__(self):
        self.shown, self.refused, self.connection, self.subscriptions = [], [], None, 0
        self._asked, self._sent_at = {}, defaultdict(list)
        self.server = serve(self._talk, "127.0.0.1", 0)
        self.host = f"127.0.0.1:{self.server.socket.getsockname()[1]}"
        self.credentials = {"bot_id": "bot", "secret": "right", "api_url": f"ws://{self.host}"}
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def write(self, who, group=None, **content):
        request_id, ((kind, fields),) = f"r{len(self._asked)}", content.items()
        self._asked[request_id] = (group or who, clock.now())
        where = {"chattype": "group", "chatid": group} if group else {"chattype": "single"}
        body = {"msgid": request_id, "from": {"userid": who}, "msgtype": kind, kind: fields, **where}
        self.connection.send(json.dumps({"cmd": "aibot_msg_callback", "headers": {"req_id": request_id}, "body": body}))

    def displace(self):
        event = {"msgtype": "event", "event": {"eventtype": "disconnected_event"}}
        connection, self.connection = self.connection, None
        connection.send(json.dumps({"cmd": "aibot_event_callback", "headers": {"req_id": "e"}, "body": event}))

    def _talk(self, connection):
        for frame in map(json.loads, connection):
            code = self._take(connection, frame["cmd"], frame["headers"]["req_id"], frame.get("body"))
            self.refused += [code] if code else []
            body = {"upload_id": "upload", "media_id": "media"}
            connection.send(json.dumps({"headers": frame["headers"], "errcode": code, "body": body}))

    def _upload(self, step, body):
        if step == "init":
            self._announced, self.speech = body, b""
        elif body["upload_id"] != "upload":
            return 40058
        elif step == "chunk":
            self.speech += base64.b64decode(body["base64_data"])
        elif self._announced["md5"] != hashlib.md5(self.speech).hexdigest() or not self.speech.startswith(b"#!AMR\n"):
            return 40005
        return 0

    def _take(self, connection, command, request_id, body):
        if command == "aibot_subscribe":
            self.connection = connection if body == {"bot_id": "bot", "secret": "right"} else self.connection
            self.subscriptions += 1
            return 0 if self.connection is connection else 853000
        if command == "ping":
            return 0
        if command.startswith("aibot_upload_media_"):
            return self._upload(command.rpartition("_")[2], body)
        chat, asked_at = self._asked[request_id] if command == "aibot_respond_msg" else (body["chatid"], clock.now())
        if clock.now() - asked_at > timedelta(minutes=6):
            return 846608
        text = body["voice"]["media_id"] if body["msgtype"] == "voice" else body[body["msgtype"]]["content"]
        recent = [at for at in self._sent_at[chat] if clock.now() - at < timedelta(minutes=1)]
        if len(recent) >= 30 or len(text.encode()) > 20_480:
            return 45009
        self._sent_at[chat].append(clock.now())
        self.shown.append((command, chat, text))
        return 0
