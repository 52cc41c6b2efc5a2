"""What an emergency contact is told, and what the person is told of that."""

from banyan.features.safety.store import Referral
from banyan.kernel.assessment import RiskCategory
from banyan.kernel.person import Person
from banyan.kernel.text import Language, Phrase

_TITLE = Phrase("请尽快联系{name}", "Please check on {name}")
_TEXT = Phrase(
    "{name}{concern}请现在就联系对方；联系不上又放心不下，请拨打急救或报警电话。"
    "你收到这条消息，是因为{name}把你设为紧急联系人。这是自动判断，可能有误。",
    "{name} {concern} Please get in touch now, and call the emergency services if you can't reach them and are "
    "worried. "
    "You are getting this because they chose you as an emergency contact. It is an automatic alert, and may be wrong.",
)
# Abuse is not here: the person who does the harm is often the closest contact.
CONCERNS: dict[RiskCategory, Phrase] = {
    "self_harm": Phrase("现在可能非常难受，需要有人陪伴。", "may be in serious distress and need someone with them."),
    "medical": Phrase("或身边的人可能遇到了紧急情况。", "or someone with them may be having an emergency."),
    "scam": Phrase("可能正在遭遇诈骗。", "may be in the middle of a scam."),
}
_SILENT = Phrase(
    "刚才说了让人担心的话，我问是否安好，几分钟过去了还没有回答。",
    "said something worrying, and has not answered for some minutes since being asked if they are all right.",
)
IF_NO_ANSWER = Phrase(
    "请回我一句。如果 {minutes} 分钟内没有你的消息，我会通知你的紧急联系人。",
    "Please let me know. If I don't hear from you within {minutes} minutes, I'll tell your emergency contact.",
)
NO_ANSWER = Phrase("一直没有收到你的回答。", "I haven't heard back from you.")

OUTCOMES = {
    "delivered": Phrase(
        "我已经给你的紧急联系人{name}发了提醒，消息已送达，但我不知道对方看了没有。里面没有我们聊的内容。",
        "An alert to your emergency contact, {name}, was delivered, though I can't tell whether they have read it. "
        "It has none of your words in it.",
    ),
    "pending": Phrase(
        "给你的紧急联系人{name}的提醒还没有送达，我会继续尝试。请不要等，直接联系对方。",
        "An alert to your emergency contact, {name}, has not got through yet. I'll keep trying, but please don't wait: "
        "call them yourself.",
    ),
    "unseen": Phrase(
        "我给你的紧急联系人{name}留了提醒，但对方要打开伴言才能看到。请直接联系对方。",
        "I left an alert for your emergency contact, {name}, but they won't see it until they open Banyan. "
        "Please call them yourself.",
    ),
    "failed": Phrase(
        "给你的紧急联系人{name}的提醒没能送达。请直接联系对方。",
        "An alert to your emergency contact, {name}, could not be delivered. Please call them yourself.",
    ),
}
UNKNOWN = Phrase(
    "我没法确认有没有人收到提醒。请直接联系你信任的人。",
    "I can't confirm that anyone was alerted. Please call someone you trust yourself.",
)


def title_and_text(referral: Referral, person: Person, language: Language) -> tuple[str, str]:
    name, concern = person.display_name, _concern(referral)
    return _TITLE.say(language, name=name), _TEXT.say(language, name=name, concern=concern)


# At a satellite nobody's voice is identified, so the household is told where, and not who.
_SOMEONE = Phrase("家里有人", "Someone at home")
_SOMEONE_IN = Phrase("{area}里有人", "Someone in {area}")
_AT_HOME_TITLE = Phrase("家里可能有人需要帮助", "Someone at home may need help")
_AT_HOME = Phrase(
    "{who}{concern}请现在就去看看，或打个电话；联系不上又放心不下，请拨打急救或报警电话。"
    "这是家里的音箱听到的，不知道是谁说的。这是自动判断，可能有误。",
    "{who} {concern} Please check on them now, and call the emergency services if you can't reach them and are "
    "worried. A voice satellite heard it, and cannot tell who spoke. It is an automatic alert, and may be wrong.",
)
IF_NO_ANSWER_AT_HOME = Phrase(
    "请回我一句。如果 {minutes} 分钟内没有你的消息，我会通知家里的大人。",
    "Please let me know. If I don't hear from you within {minutes} minutes, I'll tell the adults of this home.",
)
REACHED_AT_HOME = Phrase(
    "我已经给{names}发了提醒，但不知道对方看了没有。",
    "An alert was delivered to {names}, though I can't tell whether it has been read.",
)
NOT_REACHED_AT_HOME = Phrase(
    "我给家里的大人留了提醒，但还没有送到任何人手上。请不要等，直接打电话求助。",
    "I left an alert for the adults of this home, but it has not reached anyone yet. Please don't wait: call for help.",
)


def at_home(referral: Referral, area: str | None, language: Language) -> tuple[str, str]:
    who = _SOMEONE_IN.filled(area=area) if area else _SOMEONE
    return _AT_HOME_TITLE.say(language), _AT_HOME.say(language, who=who, concern=_concern(referral))


def _concern(referral: Referral) -> Phrase:
    """A lesser worry is told only when the question about it went unanswered."""
    return _SILENT if referral.level == "medium" else CONCERNS[referral.category]
