"""What can go wrong with Home Assistant. It travels and is stored in English, and is translated when shown."""

from banyan.kernel.text import Language, Phrase

BAD_TOKEN = Phrase("Home Assistant 不接受这个访问令牌。", "Home Assistant refused the access token.")
NOT_ADMIN = Phrase(
    "访问令牌必须属于 Home Assistant 的管理员。", "The access token must belong to a Home Assistant administrator."
)
TOO_SLOW = Phrase("Home Assistant 没有及时响应。", "Home Assistant did not answer in time.")
UNREACHABLE = Phrase("用这个地址连不上 Home Assistant。", "Home Assistant cannot be reached at that address.")
SOMETHING_ELSE = Phrase("这个地址上的不是 Home Assistant。", "That address does not answer as Home Assistant does.")
NOT_EXPOSED = Phrase("它在 Home Assistant 里已不再公开。", "It is no longer exposed in Home Assistant.")
NO_BRIDGE = Phrase("家里的桥接程序没有连上。", "The bridge at home is not connected.")
NOT_TAKEN = Phrase("它不支持这个设置。", "It does not take that setting.")
NOT_LINKED = Phrase("还没有连接 Home Assistant。", "Home Assistant is not connected.")
UNAVAILABLE = Phrase("它在 Home Assistant 里不可用。", "It is unavailable in Home Assistant.")
NO_ANSWER = Phrase(
    "家里的桥接程序没有回应。如果它比服务器旧，请升级它。",
    "The bridge at home did not answer. Upgrade it if it is older than the server.",
)
ALTERED = Phrase(
    "它被改过，现在可能会开门。请重新连接 Home Assistant。",
    "It has been edited, and could now open the house. Connect Home Assistant again.",
)
OTHER_ZONE = Phrase(
    "Home Assistant 的时区和你的不同，重复的日程会落在别的时间。请把两边的时区改成一样。",
    "Home Assistant is in another time zone than you, so a repeating event would go astray. Set the two alike.",
)
REFUSED = Phrase("Home Assistant 拒绝了：{reason}", "Home Assistant refused: {reason}")

_OF_THE_LINK = (BAD_TOKEN, NOT_ADMIN, TOO_SLOW, UNREACHABLE, SOMETHING_ELSE, NO_BRIDGE, NO_ANSWER)
_BY_ENGLISH = {each.en: each for each in (*_OF_THE_LINK, NOT_EXPOSED, NOT_TAKEN, UNAVAILABLE, ALTERED, OTHER_ZONE)}


def translated(problem: str, language: Language) -> str:
    """Home Assistant's own words stay as they are."""
    if (reason := problem.removeprefix(REFUSED.say("en", reason=""))) != problem:
        return REFUSED.say(language, reason=reason)
    return _BY_ENGLISH[problem].say(language) if problem in _BY_ENGLISH else problem


def as_phrase(problem: str) -> Phrase:
    return Phrase(translated(problem, "zh"), problem)
