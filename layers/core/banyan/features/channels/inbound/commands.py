"""Commands typed in a chat. In a group, one that changes or reveals anything needs a paired owner or administrator."""

import re
from collections.abc import Callable

from banyan.features.accounts.store import people
from banyan.features.channels import pairing, unpairing
from banyan.features.channels.inbound import bursts
from banyan.features.channels.inbound.incoming import Incoming
from banyan.features.channels.store import outbox
from banyan.features.conversation import slash_commands
from banyan.features.history.store import messages, sessions, turns
from banyan.kernel.text import Phrase
from banyan.language.folding import simplified

_COMMAND = re.compile(r"[/／](?P<name>\w+)(?:\s+(?P<argument>\S+))?")
_ONLY_THIS = re.compile(r"\W*(?:请?只(?:保?留|要)下?这一?个聊天|(?:please )?keep only this chat)\W*", re.IGNORECASE)

_LINK_HELP = Phrase("/link 关联你的另一个账号", "/link joins this account to another of yours")
_LINK_IN_PRIVATE = Phrase(
    "请私聊发送 /link。发在群里的配对码已经作废。", "Send /link in a private chat. A code shown here no longer works."
)
_NO_LINKING = Phrase(
    "这个平台只提供显示名称，无法确认身份，所以不能关联。",
    "This platform gives only display names, which prove nothing, so accounts cannot be linked.",
)
_CODE = Phrase(
    "请在十分钟内用另一个账号私聊发送：/link {code}",
    "Within ten minutes, send this from your other account: /link {code}",
)
_STOPPED = Phrase("已被叫停。", "Stopped.")
_LINKED = Phrase("已关联。", "Linked.")
_PAIRED = Phrase("{name}，已经关联好了。以后在这里跟我说话就行。", "Linked, {name}. From now on, just talk to me here.")
_WRITE_OFTEN = Phrase(
    "你说过话之后的 {hours} 小时里，我才能给你发消息，所以现在和以后每天都跟我说句话吧。",
    "I can write to you only for {hours} hours after you have written, so say something now, and every day.",
)
_BAD_CODE = Phrase("配对码不对，或者已经过期。", "That code is wrong, or has expired.")
_KEPT_ONLY = Phrase(
    "好，别的聊天都已经解除关联。没有密码的账户，登录过的设备也都退出了。",
    "Done: every other chat is unlinked. Unless you have a password, every device is signed out too.",
)
_FOR_ANOTHER = Phrase(
    "这个链接是给别人的，请转给对方。这个聊天仍然是{name}的；要换人，请先在“渠道”页面解除关联。",
    "That link is for somebody else, so send it on to them. This chat is still {name}'s. To change that, first unlink "
    "it on the Channels page.",
)


def run(incoming: Incoming) -> str | None:
    """The answer, which may be empty, if the line is a command of ours."""
    if incoming.line.from_bot or incoming.platform.is_anonymous:
        return None
    if code := pairing_code(incoming):
        return _link(incoming, code)
    if incoming.room.user_id and incoming.speaker.paired and _ONLY_THIS.fullmatch(simplified(incoming.words[:40])):
        unpairing.keep_only(
            incoming.host, incoming.tx, incoming.speaker.paired, incoming.channel, incoming.line.account
        )
        return _KEPT_ONLY.say(incoming.language)
    match = _COMMAND.fullmatch(incoming.words)
    if not match or not (command := _COMMANDS.get(match["name"].lower())):
        return None
    if incoming.setting.strategy == "silent" and not incoming.speaker.paired and command is not _link:
        return None
    return command(incoming, match["argument"])


def keep(incoming: Incoming) -> None:
    """For staff to see, and not the model. Its argument is left out, since that may be a pairing code."""
    if incoming.room.user_id:
        return
    match, speaker = _COMMAND.fullmatch(incoming.words), incoming.speaker
    text, meta = f"/{match['name'] if match else 'link'}", {"contact_id": speaker.customer_id}
    owner_id = incoming.channel.owner.id
    messages.append(incoming.tx, owner_id, incoming.open_conversation(), "notice", text, meta, speaker.name)


def pairing_code(incoming: Incoming) -> str | None:
    """A code that still works. It must never be left in a room that others read."""
    # A code by itself will do, and Telegram's links bring one after /start.
    if pairing.holder_of(incoming.tx, code := incoming.words.removeprefix("/start ")):
        return code
    return None if incoming.room.user_id else pairing.code_among(incoming.tx, incoming.line.text)


def _help(incoming: Incoming, _: str | None) -> str:
    link = [_LINK_HELP.say(incoming.language)] if incoming.platform.has_account_ids else []
    return "\n".join([slash_commands.HELP.say(incoming.language), *link])


def _new(incoming: Incoming, _: str | None) -> str:
    if incoming.room.is_group and not slash_commands.is_in_charge(incoming.speaker.paired):
        return slash_commands.NOT_IN_CHARGE.say(incoming.language)
    _stop(incoming, None)
    if incoming.room.user_id:
        incoming.room.session_id = None
    elif incoming.room.session_id:
        # Staff still see the earlier lines; the model does not.
        incoming.room.digested_through = sessions.start_afresh(incoming.tx, incoming.room.session_id)
    return slash_commands.STARTED_AFRESH.say(incoming.language)


def _stop(incoming: Incoming, _: str | None) -> str:
    """In a group, an ordinary member stops only what is being said to them."""
    only_own = incoming.room.is_group and not slash_commands.is_in_charge(incoming.speaker.paired)
    customer_id = incoming.speaker.customer_id if only_own else None
    bursts.abandon(incoming.tx, incoming.channel, incoming.room, customer_id)
    turns.stop_matching(incoming.tx, incoming.room.session_id, {"contact_id": customer_id} if only_own else {})
    outbox.withdraw(incoming.tx, incoming.room.id, incoming.line.account if only_own else None, _STOPPED)
    return slash_commands.STOPPED.say(incoming.language)


def _link(incoming: Incoming, code: str | None) -> str:
    if not incoming.platform.has_account_ids:
        return _NO_LINKING.say(incoming.language)
    if incoming.room.is_group:
        pairing.revoke(incoming.tx, code or "")
        return _LINK_IN_PRIVATE.say(incoming.language)
    if not code:
        return _CODE.say(
            incoming.language, code=pairing.issue(incoming.tx, customer_id=incoming.speaker.customer_id).code
        )
    # Whoever makes a link for a relative is apt to tap it.
    holder, speaker = pairing.holder_of(incoming.tx, code), incoming.speaker.paired
    if holder and holder.issued_by and speaker and speaker.id != holder.user_id:
        return _FOR_ANOTHER.say(incoming.language, name=speaker.display_name)
    account, customer_id = incoming.line.account, incoming.speaker.customer_id
    room, before = incoming.room, incoming.room.user_id
    if refusal := pairing.refusal(incoming.host, incoming.tx, incoming.channel, account, code):
        return refusal.say(incoming.language)
    if not pairing.redeem(incoming.host, incoming.tx, incoming.channel, room, account, customer_id, code):
        return _BAD_CODE.say(incoming.language)
    if room.user_id == before or not (person := people.get(incoming.tx, str(room.user_id))):
        return _LINKED.say(incoming.language)
    allowance = incoming.platform.allowance
    welcome = [
        _PAIRED.filled(name=person.display_name),
        *([_WRITE_OFTEN.filled(hours=allowance.hours)] if allowance else []),
    ]
    others = pairing.who_else(incoming.host, incoming.tx, incoming.channel, person)
    return " ".join([*(phrase.say(person.language) for phrase in welcome), others]).strip()


def _start(incoming: Incoming, code: str | None) -> str:
    """Somebody who is paired may go on opening the chat by the link that they were sent."""
    if not code:
        return _help(incoming, None)
    return "" if incoming.speaker.paired else _link(incoming, code)


def _version(incoming: Incoming, _: str | None) -> str:
    return slash_commands.version(incoming.speaker.paired, incoming.language)


def _stats(incoming: Incoming, _: str | None) -> str:
    return slash_commands.statistics(incoming.tx, incoming.speaker.paired, incoming.language)


_COMMANDS: dict[str, Callable[[Incoming, str | None], str]] = {
    "help": _help,
    "start": _start,
    "new": _new,
    "stop": _stop,
    "link": _link,
    "version": _version,
    "stats": _stats,
}
