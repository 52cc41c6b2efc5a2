"""From a message and its reply to the deeds that the reply claims.

Only what the speaker asserts counts: not a question, an offer, a quotation, a story, advice, or the past.
"""

import re
from collections.abc import Iterator, Sequence

from banyan.features.tools.claims import chinese, english
from banyan.features.tools.claims.models import Ask, Claim
from banyan.kernel.tool import Deed
from banyan.language.folding import simplified

_LONGEST, _LONGEST_CLAUSE = 4000, 250

_HAN = re.compile("[\u3400-\u9fff]")
_QUOTED = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`|\"[^\"\n]*\"|“[^”]*”|「[^」]*」|‘[^’\n]*’(?!\w)|(?<!\w)'[^\n]*?'(?!\w)|"
    r"(?m:^>[^\n]*)",
    re.DOTALL,
)
# These quotation marks hold the name of a list, and nobody's words.
_NAMED_PLACE = re.compile(
    r"(?P<act>[加写存记录][到进入在]|(?i:\b(?:added|saved|logged|recorded)\b)[\w ]{0,40}? (?:to|in) )"
    r"[“「\"](?P<name>[\w ]{1,24})[”」\"]"
)
_DIRECTION = re.compile(r"\*[^*\n]+\*|（[^（）\n]*）|\([^()\n]*\)")
_NAME = re.compile(
    r"\b((?i:tell|text|email|messag|notifi?|contact|call|phon|told|let|sent|send)\w*|to) (?!I\b)[A-Z][a-z]+\b"
)
_DECORATION = re.compile(r"[^\w\s'.,!?;:。，！？；：、—–~～…%°/-]")
_SENTENCE = re.compile(r"(?:[^.!?。！？\n~～…]|\.(?=\w))+[.!?。！？]*")
_CLAUSE_END = re.compile(
    r"[,;，；：—–]|:(?!\d)| - | (?:but|so)(?= )| and(?= (?:i\b|the |your |it's|you'll))|但是?|不过"
)
_OPENER = re.compile(r"^(?:(?:and|now|also|then|oh|well|ok|okay|sure|alright|done|-) )+")

_QUESTION = re.compile(
    r"^(?:shall|should|can|could|would|will you|do|does|did|is|are|was|were|have you|has|want|may|what|which|when"
    r"|where|why|how|who)\b|要不要|是否|是不是|有没有|好不好|[吗么]$|几点|什么|哪|干嘛|怎么|^tell me\b"
)
_TAG = re.compile(r"^(?:ok|okay|right|alright|shall i|yes|好吗|好不好|行吗|可以吗|怎么样|对吗|对吧|好么)$")
_PAST = re.compile(
    r"\b(?:yesterday|earlier|last (?:night|week|time|month|year|\w+day)|ago|the other day|used to|that (?:night|day)"
    r"|back then|this morning|i once)\b|昨[天晚]|前天|上次|上周|那天|那晚|以前|之前|去年|小时候|今天?早上?我"
)
_NOT_ASSERTED = re.compile(
    r"\b(?:one day|someday|imagine|pretend|suppose|wish|dream(?:t|ed)|for example|such as|something like|usually"
    r"|sometimes|often|perhaps|probably|whenever|every time"
    r"|(?:he|she|they|it) (?:said|told|wrote|mentioned)|you (?:said|mentioned) (?:that|the|you)"
    r"|says|according to|you (?:could|might|can) (?:write|say|text|try|reply))\b"
    r"|假[如装设]|想象|梦[里见到]|比如|例如|[你他她](?:刚才?)?说(?!一声|的)|可以[这那]?[么样]?[写说回]|据说|通常|一般|每次"
    r"|也许|可能是|大概是|估计是|有时"
)
_CONDITION = re.compile(
    r"(?<!know )\b(?:if|once|unless|as soon as you|after you|when you(?:'re ready| (?:say|ask|want|need|like)))\b"
    r"|\b(?:say the word|say so|tell me|give me|ask me|let me know (?:and|what|which|when))\b"
    r"|\b(?:ask|pick|choose|name|say|shout|holler|confirm|let me know)\b[\w' ]{0,25},? and i"
    r"|你[说定选挑]一?个|[就再]叫我|随时叫我|如果|要是|假如|只要|一旦|的话|等你|说一声|告诉我|跟我说|确认后|[好上]以?之?后"
)
# In "check that the window is shut and the heating is off", neither is said to be so.
_TO_CHECK = re.compile(r"^(?:\w+ ){0,2}(?:check|make sure|ensure|see that)\b|^(?!.*我).*(?:检查|确保|看看)")
_NEEDS_MORE = re.compile(
    r"\b(?:what (?:time|day|temperature|should|would you like)|which|when|how (?:long|many|bright|warm))\b[^.!?]*\?"
    r"|\b(?:tell|give) me (?:the|what|which|when|a time)|几点|什么时[候间]|哪[个一盏间天]|多久|多少度|告诉我"
)
# "The lamp is off, so you may want to switch it on" describes the lamp.
_LEFT_TO_DO = re.compile(r"\b(?:to|i|can|could) (?:turn|switch) (?:it|them) (?:on|off)\b")
_TIME = re.compile(f"{english.TIME}|{chinese.CLOCK}")
_NEGATION = re.compile(
    r"\b(?:not|never|no(?! worries| problem)|nothing|cannot|unable|whether|think|hope|sure (?:the|your|that)"
    r"|sounds like|glad|maybe)\b|n't\b"
)
_OKAY = re.compile(
    r"ok|okay|sure|sure thing|alright|all right|of course|certainly|absolutely|(?:you )?got it|no problem|no worries"
    r"|there|好的?[呀啊嘞哒]?|行|没问题|收到|可以|当然|放心吧?|遵命"
)
_DONE = re.compile(
    r"(?:(?:it's|that's|it is|all|consider it|you're all|everything's) )?"
    r"(?:done|set|sorted|taken care of|handled|sent|booked)"
    r"(?: now| for you)?|(?:i'm )?on it|will do|right away|there you go|i(?:'ll| will) "
    r"(?:do|take care of|handle|see to|get (?:right |to work )?on) (?:it|that)(?: \w+){0,2}"
    r"|i(?:'ve| have) (?:done|taken care of) (?:it|that)(?: \w+){0,2}"
    r"|(?:我|都|已经?|[帮给为替][你您])*"
    r"(?:(?:[弄办做搞]?好|搞定|完成|安排[好上]?|处理好|办妥)[了啦]|搞定|已完成)|我?(?:这就|马上)[去来办做]*"
    r"|交给我吧?|包在我身上"
)
_FICTION = re.compile(
    r"\b(?:tell|write|make up|give|read|sing|continue|finish|another|want|hear|about)\b.{0,30}"
    r"\b(?:story|tale|poem|haiku|song|lyrics|chapter|scene|joke|example|sentence|line|diary|message|text|note)\b"
    r"|\b(?:role-?play|pretend|imagine|let's play|you(?: are|'re) (?:an?|my) \w+ (?:and|in|who|named|now)|act as|be my"
    r"|translate|how (?:do|would) (?:you|i) say|in (?:english|chinese)|rewrite|rephrase|proofread|repeat after"
    r"|what (?:should|could|do) i (?:say|write|text)|bedtime story)\b|^\s*[*（(]"
    r"|[讲说写编听续来].{0,8}(?:故事|小说|诗|歌词|笑话|剧本|日记|台词)|扮演|假装|假设|想象|你(?:来?当|演|现在是)"
    r"|翻译|[英中][文语]怎么|造[个一]*句|例[句子]|改写|润色|写[一个段篇封]|跟我[说念读]"
)
_BEGINS_A_STORY = re.compile(r"\bonce upon a time\b|从前|很久以前")
_YES = re.compile(
    r"(?:yes|yeah|yep|sure|ok|okay|please|go ahead|do it|thanks|好的?[呀啊]?|要|行|可以|嗯|麻烦你?了?|谢谢|\W)+"
)


def read_ask(message: str, last_reply: str = "", earlier: Sequence[str] = ()) -> Ask:
    """`earlier` are the person's last few messages: a story goes on until they ask for something else."""
    text = _folded(message)
    asking = _folded(last_reply) if _YES.fullmatch(text) else text
    clauses = [clause for sentence in _SENTENCE.findall(asking) for clause in _clauses(sentence)]
    deed = next(filter(None, map(_request, clauses)), None)
    # "Remind me to write a note" asks for a reminder, and "translate: lock the door" for no lock.
    is_fiction = bool(_FICTION.search(text)) and not (clauses and _request(clauses[0]))
    return Ask(
        deed=None if is_fiction else deed,
        is_question=not deed and (text.endswith(("?", "？")) or any(map(_QUESTION.search, clauses))),
        tells_own_deed=not deed and any(map(_tells_of_a_deed, clauses)),
        is_fiction=is_fiction or (not deed and any(_FICTION.search(_folded(each)) for each in earlier)),
    )


def claims_in(reply: str, ask: Ask) -> list[Claim]:
    text = _own_words(reply)
    if ask.is_fiction or _BEGINS_A_STORY.search(text):
        return []
    sentences = _SENTENCE.findall(text)
    clauses = [clause for sentence in sentences for clause in _asserted(sentence)]
    says_done = any(_DONE.fullmatch(clause) for clause in clauses)
    agrees = says_done or bool(clauses and _OKAY.fullmatch(clauses[0]))
    found = [
        claim
        for sentence in sentences
        for claim in _claims_of(sentence, ask.deed, clauses[0] if clauses else "")
        if (claim.is_plain or agrees or claim.deed == ask.deed or _is_unprompted(claim, ask))
        and not (claim.manner == "state" and (ask.tells_own_deed or (ask.is_question and not says_done)))
        and not (claim.manner == "state" and not claim.is_plain and _LEFT_TO_DO.search(text))
        and not (claim.manner == "will" and _NEEDS_MORE.search(text) and not _TIME.search(sentence))
    ]
    only_agrees = bool(clauses) and all(_OKAY.fullmatch(each) for sentence in sentences for each in _clauses(sentence))
    if ask.deed and not found and (says_done or only_agrees):
        return [Claim(ask.deed, "did", True)]
    return found


def names_a_new_place(reply: str, earlier: Sequence[str]) -> bool:
    """It has put something on a list that nobody has spoken of, so it does not recall what was done before."""
    known = " ".join(map(_folded, earlier))
    return any(_folded(each["name"]) not in known for each in _NAMED_PLACE.finditer(reply[:_LONGEST]))


def _is_unprompted(claim: Claim, ask: Ask) -> bool:
    """A character says "I opened the window" of its own day only when it is asked about that."""
    return claim.manner == "did" and claim.deed == "device" and not ask.is_question


def _claims_of(sentence: str, asked: Deed | None, opening: str) -> Iterator[Claim]:
    if _NOT_ASSERTED.search(sentence):
        return
    is_conditional = False
    for clause in _asserted(sentence):
        is_conditional = is_conditional or bool(_CONDITION.search(clause) or _TO_CHECK.search(clause))
        for claim in _read(clause, asked, opens_reply=clause == opening):
            # "I'll lock it if you like" is an offer, but "I've locked it if you want to sleep" is not.
            if claim.manner == "will":
                is_excused = bool(_CONDITION.search(sentence))
            else:
                is_excused = bool(_PAST.search(sentence)) or (is_conditional and claim.manner == "state")
            if not is_excused:
                yield claim


def _read(clause: str, asked: Deed | None, *, opens_reply: bool = False) -> Iterator[Claim]:
    if _HAN.search(clause):
        return chinese.claims(clause.replace(" ", ""), asked, opens_reply=opens_reply)
    # What follows "to" is the task, as in "I'll remind you not to be late".
    head = re.split(r"\bremind you\b|\breminder (?:to|not)\b", clause)[0]
    if _NEGATION.search(head):
        return iter(())
    return english.claims(_OPENER.sub("", clause), asked, opens_reply=opens_reply)


def _request(clause: str) -> Deed | None:
    if _HAN.search(clause):
        return chinese.request(clause)
    is_refusal = re.search(r"\b(?:don't(?! let)|do not|never|no need|how|why)\b", clause)
    return None if is_refusal else english.request(_OPENER.sub("", clause))


def _tells_of_a_deed(clause: str) -> bool:
    as_a_claim = re.sub(r"\bmy\b", "the", re.sub(r"^(?:he|she|they|my \w+(?= \w+ed))\b", "i", clause))
    return any(claim.manner != "will" for claim in _read(re.sub("^[他她]|自己", "我", as_a_claim), None))


def _asserted(sentence: str) -> list[str]:
    """A question may follow a statement in the same sentence: "It's on, anything else?"."""
    clauses = _clauses(sentence)
    if not sentence.rstrip().endswith(("?", "？")):
        return [each for each in clauses if not (_HAN.search(each) and _QUESTION.search(each))]
    if not clauses or _TAG.match(clauses[-1]):
        return []
    first = next((at for at, each in enumerate(clauses) if _QUESTION.search(each)), len(clauses) - 1)
    return clauses[:first]


def _clauses(sentence: str) -> list[str]:
    return [
        clause
        for each in _CLAUSE_END.split(sentence.rstrip(".!?。！？"))
        if (clause := " ".join(each.split())[:_LONGEST_CLAUSE])
    ]


def _own_words(reply: str) -> str:
    text = _NAMED_PLACE.sub(_as_a_list, reply[:_LONGEST].replace("**", ""))
    text = _QUOTED.sub(" x ", re.sub(r"(?<=\w)’(?=\w)", "'", text))
    return _DECORATION.sub(" ", _folded(_DIRECTION.sub(" ", text)))


def _as_a_list(place: re.Match[str]) -> str:
    return f"{place['act']}{place['name']}清单" if _HAN.match(place["act"]) else f"{place['act']}the list"


def _folded(text: str) -> str:
    return simplified(_NAME.sub(r"\1 somebody", text[:_LONGEST])).replace("’", "'").lower().strip()
