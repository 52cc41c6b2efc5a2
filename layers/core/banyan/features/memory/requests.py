"""Reads "remember that…", "forget…" and "that's wrong". Whatever might mean something else is left to the model."""

import re
from dataclasses import dataclass
from typing import Literal

from banyan.features.memory.models import MAX_FACT
from banyan.language.folding import simplified

Action = Literal["remember", "forget", "forget_if_known", "forget_last", "forget_all", "deny", "correct"]


@dataclass(frozen=True)
class Request:
    action: Action
    text: str = ""


_CUE = re.compile(
    r"remember|forget|mind|note|delete|erase|memory|wrong|not |n['’]t |incorrect|never|[记忘错]|不[对是]|没"
)

_PLEASE = r"(?:(?:hey|oh|ok|okay|also|and|actually|please|just)[, ]+)*"
_ASK = rf"{_PLEASE}(?:(?:can|could|would|will) you (?:please )?|I (?:want|need) you to )?"
_OWN_CLAUSE = r"(?:I|my)\b.* .+"
# Without a "that", "don't forget my umbrella tomorrow" asks for a reminder.
_OWN_FACT = r"I\b.* .+|my (?:\S+ ){1,3}(?:is|are|has|can['’]t|likes|hates|lives)\b.+"
# "Remember that song" is no request: what follows "that" has to read as a sentence.
_CLAUSE = (
    r"(?:I|my|we|our|he|she|his|her|they|their|the|there|it|you|(?-i:[A-Z])\w*)\b.* .+"
    r"|(?:(?!(?:I|we|you|when|where)\b)\S+ ){1,3}(?:is|are|has|needs|likes|hates|me)\b.*"
)
_KEEP = r"(?:remember|(?:keep|bear) in mind|make a note|(?:don['’]t|do not) forget)"
_I_SAID = r"I(?:['’]ve)? (?:said|told you)"
_WRONG = (
    r"(?:(?:no|nope|actually|wait|sorry)[,.! ]+)*(?:wrong|I never said that|that isn['’]t (?:right|true|correct)"
    r"|(?:that|this|you)(?:['’]s|['’]re| is| are) (?:wrong|incorrect|not (?:right|true|correct))"
    r"|you(?:['’]ve| have)? (?:got|remembered|remember) (?:that|it) wrong)"
    r"|(?:(?:不对|不是的?|不|错了)[，, ]*){0,3}"
    r"(?:(?:你?[记说弄搞])?错[了啦]|[这那]?不对[啊吧呀]?|不是[这那]样的?|我没(?:[这那]么)?说过?)"
)
_OPENING = r"(?:对了|还有|另外|那)?[，, ]*"
_POLITE = r"(?:请你?|麻烦你?|帮我|替我|给我|你要|你得|你帮我){1,3}"
_ASK_ZH = rf"{_OPENING}(?:{_POLITE})?"
_TOPIC = r"(?:我[跟和对]?你?[说讲提]过?的)?(?:关于)?(?P<text>[^，,]+?)(?:的事情?|这件事|这回事)?"

_PATTERNS: tuple[tuple[Action, str], ...] = (
    ("forget_all", rf"{_ASK}forget (?:everything|all)(?: you know)? about me"),
    ("forget_all", rf"{_ASK_ZH}忘[掉记](?:关于)?我的(?:一切|所有事情?|全部)吧?"),
    ("forget_last", rf"{_ASK}forget (?:what I just (?:said|told you)|my last message|(?:that )?I said that)"),
    ("forget_last", rf"{_ASK_ZH}(?:忘[掉记]我?刚[才刚]?说的话?|把我?刚[才刚]?说的话?忘[掉了])吧?"),
    ("remember", rf"{_ASK}{_KEEP} that (?P<text>{_CLAUSE})"),
    ("remember", rf"{_ASK}{_KEEP}[,:]? (?P<text>{_OWN_FACT})"),
    ("remember", rf"{_ASK}(?:remember,?|note that) (?P<text>{_OWN_CLAUSE})"),
    ("remember", rf"{_PLEASE}remember(?: this)?:\s*(?P<text>.+)"),
    ("remember", rf"{_ASK_ZH}记(?:住|一下|下来|着|好了?)[哦啊]?[，,：:\s]+(?P<text>.{{3,}})"),
    (
        "remember",
        rf"{_OPENING}(?:{_POLITE}记(?:住|一下)|你?(?:记住|记一下|别忘了)(?=[我咱]))(?![了啦])(?P<text>.{{3,}})",
    ),
    ("forget", rf"{_ASK}forget that (?:{_I_SAID} (?:that )?)?(?P<text>{_CLAUSE})"),
    ("forget", rf"{_ASK}forget (?:about )?(?P<text>my [^,]+)"),
    ("forget", rf"{_ASK}(?:forget|delete|erase) (?:what|everything) (?:{_I_SAID}|you know) about (?P<text>[^,]+)"),
    ("forget", rf"{_ASK}forget everything about (?P<text>[^,]+)"),
    ("forget", rf"{_ASK}(?:delete|erase|remove|wipe) (?P<text>[^,]+) from (?:your )?memory"),
    ("forget_if_known", rf"{_ASK}forget (?:about )?(?P<text>[^,]+)"),
    ("forget", rf"{_OPENING}(?:{_POLITE}忘[掉记了]|忘掉(?=我|关于)|忘记(?=关于|我说)){_TOPIC}吧?"),
    ("forget", rf"{_ASK_ZH}把(?=我|关于){_TOPIC}(?:忘掉吧?|忘[了记]吧)"),
    ("forget", rf"{_ASK_ZH}(?:删掉|删除|清除){_TOPIC}的记忆吧?"),
    ("forget_if_known", rf"{_ASK_ZH}把{_TOPIC}(?:忘掉吧?|忘[了记]吧)"),
    ("forget_if_known", rf"{_OPENING}(?:忘掉|忘[了记](?=.*吧$)){_TOPIC}吧?"),
    ("deny", _WRONG),
    ("correct", rf"(?:{_WRONG})(?:[,.!，。！]|(?<=[了对]) ).+"),
)
_FOR_THE_MODEL = re.compile(
    r"[?？]|[吗么没]$|了吧$|怎么|提醒|\bremind\b"  # a question, or a reminder
    r"|\w{4}[.!] +\w|[。！；].|[,，] ?(?:so|please|帮我|给我|推荐|所以)|\bwhen you\b"  # goes on to ask for something
    r"|(?:[,;:]|\band) (?:now |then )?(?:explain|suggest|recommend|describe|translate|summari[sz]e|write|list|plan|find"
    r"|(?:tell|give|show|teach|help|make) me|(?:can|could|would) you|what|how)\b"
    r"|[,，] ?你?(?:请|解释|讲[讲一个]|说说|介绍|翻译|告诉我|教我|写[一个首篇封])"
    r"|(?:[点半分早]|[钟时]后|早上)[叫喊]醒?我"
    r"|love you|爱你|^I (?:\w+ )?(?:asked|said anything|mentioned it)|^my question",  # a manner of speaking
    re.IGNORECASE,
)
# "Bear in mind" mostly leads up to a request, which may be worded in any way.
_LEADS_UP = re.compile(rf"{_ASK}(?:keep|bear) in mind\b[,:]? .*(?:[,;]|\b(?:and|when|while|before)\b)", re.IGNORECASE)
_POLITE_QUESTION = re.compile(rf"{_PLEASE}(?:can|could|would|will) you\b", re.IGNORECASE)


def read_request(message: str, addressee: str = "") -> Request | None:
    if len(message) > MAX_FACT or not _CUE.search(simplified(message).lower()):
        return None
    message = message.strip().removeprefix(addressee).lstrip(",， ")
    message = message.rstrip(".!。！~ ?" if _POLITE_QUESTION.match(message) else ".!。！~ ")
    if _LEADS_UP.match(message):
        return None
    for action, pattern in _PATTERNS:
        if match := re.fullmatch(pattern, simplified(message), re.IGNORECASE | re.DOTALL):
            text = message[slice(*match.span("text"))].strip() if match.groupdict() else ""
            has_forgotten = action != "remember" and text.endswith("了")  # 忘掉我的密码了
            return None if has_forgotten or _FOR_THE_MODEL.search(simplified(text)) else Request(action, text)
    return None
