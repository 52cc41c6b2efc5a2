"""Whether a customer asks for a person or for redress, and whether a reply promises one.

A request counts only if its whole clause is understood. 人工采摘 and "a gift for my manager" are left to the model.
"""

import re

from banyan.language.asking import asks_for_a_fact
from banyan.language.folding import fold

_CLAUSE_END = re.compile(r"[,。.!?;:、~…\n]+|\s[-–—]\s|(?<=[\u4e00-\u9fff]) +(?=[\u4e00-\u9fff])")
_LONGEST_CLAUSE = 120

_ZH_HUMAN = "(?:人工|真人|活人)(?:客服|服务|坐席|座席|售后)?"
_ZH_STAFF = (
    f"(?:{_ZH_HUMAN}|(?:在线|售后)?客服(?:人员|经理|主管|小姐姐)?|工作人员|服务员|店员|店长|店主|店家|商家|卖家|老板娘?|掌柜"
    "|经理|主管|负责人|领导|上级|售后(?:人员)?|专员|(?:管事|能做主|说了算|能解决问题|懂行)的人?|人)"
)
_ZH_LEAD = (
    "(?:你好|您好|亲|请问|请|麻烦|劳驾|那|就|还是|算了|快点?|赶紧|赶快|马上|立刻|立即|现在|直接|你们?|您|我们?|要求?|想|需要"
    "|希望|得|只|必须|能不能|可不可以|能否|是否|可以|能|帮忙?|给|替|为|怎么样?|如何|怎样|在哪里?|哪里|才|再|先|说了|都|申请)*"
)
_ZH_WHICH = "(?:一?[个位下名]|你们的?|你家|店里的?|这边的?|真正的|真的)*"
_ZH_TAIL = (
    "(?:来|过来|出来|[跟和给帮]我|回复|回答|回话|处理|解决|联系|接待|介入|说话?|聊天?|谈|讲|沟通|对接|投诉|咨询|问|我|一?下|看"
    "|[回打]个?电话|这个?问题|这件?事|吧|啊|呀|吗|嘛|呢|么|哈|好吗|行吗|可以吗|行不行|好不好|谢谢)*"
)
_ZH_FETCH = "(?:转接?[到给成]?|接[入通]?|切换?[到成]?|换成?|找|叫|喊|让|联系[到上]?|呼叫|连线|来|见|上|安排|派)"
_ZH_DECLINING = "(?:不[用要必需想]|无需|(?<![特分区个])别|没有?[要想说]|^不转)"
_ZH_REQUEST = re.compile(
    "|".join(
        [
            f"{_ZH_LEAD}{_ZH_FETCH}{_ZH_WHICH}{_ZH_STAFF}{_ZH_TAIL}",
            f"{_ZH_LEAD}[跟和与同]{_ZH_WHICH}{_ZH_STAFF}(?:直接)?(?:说|聊|谈|讲|沟通|对话|通话|交流|反映){_ZH_TAIL}",
            f"{_ZH_LEAD}{_ZH_WHICH}(?:{_ZH_HUMAN})+(?:在不在|在线|在哪里?|在|有没有|怎么[转找]|怎么联系)?{_ZH_TAIL}",
            f"{_ZH_LEAD}(?:这里|这边)?(?:有没有|有|没有){_ZH_WHICH}(?:{_ZH_HUMAN}|客服|工作人员)(?:在线?|可以|能)?{_ZH_TAIL}",
            f"我(?:想|要|需要)+{_ZH_WHICH}(?:客服|工作人员){_ZH_TAIL}",
            "我?(?:不想|不要|不愿意?)再?(?:[跟和](?:机器人|ai)(?:说话?|聊天?|沟通)|机器人(?:回复|客服)?)了?",
            f"(?!.*{_ZH_DECLINING}).*转接?人工(?:客服|服务)?{_ZH_TAIL}",
        ]
    )
)

_EN_WHICH = r"(?:(?:an?|the|some|your|one of (?:your|the)|any) )?(?:(?:real|actual|live|proper|human|shop|store) )*"
_EN_HUMAN = (
    r"(?:humans?(?: beings?)?|(?:(?:customer )?(?:service|support|care|sales) )?(?:agents?|reps?|representatives?"
    r"|advis[eo]rs?|operators?)|(?:real|actual|live) (?:person|people|support|chat)|human (?:help|support|assistance)"
    r"|staff(?: members?)?|members? of (?:the |your )?(?:staff|team)|manager|supervisor"
    r"|customer (?:service|support|care)(?: team)?|(?:someone|somebody) (?:real|human|in charge))"
)
_EN_ANYBODY = (
    rf"(?:{_EN_HUMAN}|person|people|someone|somebody|anyone|anybody|owner|boss|employees?|colleagues?"
    r"|support(?: team)?|team(?: member)?)"
)
_EN_LEAD = (
    r"(?:(?:please|pls|hi|hello|hey|ok|okay|no|just|now|so|and|but|then|actually|really|still|kindly|i|i'd|id|we|you"
    r"|would|like|love|want|wanna|need|have|must|rather|prefer|demand|wish|said|to|can|could|may|will|let me|help me"
    r"|is there (?:a|any) way|is it possible|any chance|how (?:do|can)|possibly|maybe) )*"
)
_EN_TAIL = (
    r"(?: (?:please|pls|now|right now|right away|instead|asap|here|there|thanks|thank you|directly|today|else|already"
    r"|immediately|in charge|for me|real|to help(?: me)?|on (?:this|the (?:line|phone|chat))|not an? \w+"
    r"|(?:from|in|at|on) (?:your |the )?(?:customer )?"
    r"(?:shop|store|team|staff|company|support|sales|billing|service)))*"
    r"(?: (?:about|regarding|because|who (?:can|knows|works)) .*)?"
)
_EN_TALK = r"(?:talk|speak|chat) (?:directly )?(?:to|with)"
_EN_REQUEST = re.compile(
    "|".join(
        [
            rf"{_EN_LEAD}(?:{_EN_TALK}|get (?:through to|in touch with|hold of)) {_EN_WHICH}{_EN_ANYBODY}{_EN_TAIL}",
            rf"{_EN_LEAD}(?:be )?(?:connect|transfer|transferred|put|pass|switch|hand|forward|escalate)(?:ed)?"
            rf"(?: (?:me|us|this|it|this chat))?(?: (?:through|over|in touch))? (?:to|with) "
            rf"{_EN_WHICH}{_EN_ANYBODY}{_EN_TAIL}",
            rf"{_EN_LEAD}(?:(?:get|give|find|fetch|call|bring|reach|contact|see)(?: me)? )?"
            rf"{_EN_WHICH}{_EN_HUMAN}{_EN_TAIL}",
            rf"{_EN_LEAD}(?:(?:get|give|find) me|want|need) (?:a person|the owner|your boss){_EN_TAIL}",
            rf"{_EN_LEAD}(?:is|are)(?: there)? {_EN_WHICH}{_EN_HUMAN}(?: (?:available|around|online))?{_EN_TAIL}",
            rf"{_EN_LEAD}(?:is|are) there {_EN_WHICH}{_EN_ANYBODY}(?: there| here)?"
            rf" (?:(?:that )?i (?:can|could)|to) {_EN_TALK}{_EN_TAIL}",
            rf"{_EN_LEAD}(?:get )?{_EN_WHICH}{_EN_HUMAN} (?:to )?(?:help|answer|reply|take over|look at|{_EN_TALK})"
            rf"(?: me| this| it)?{_EN_TAIL}",
            rf"{_EN_LEAD}(?:get )?{_EN_WHICH}{_EN_ANYBODY}(?: from (?:your|the) \w+)? (?:to )?(?:please )?"
            rf"(?:call|ring|phone|contact|get back to) me(?: back)?{_EN_TAIL}",
            rf"{_EN_LEAD}(?:don'?t|do not) want (?:to {_EN_TALK} )?(?:an?|the|this) (?:bot|chatbot|robot|machine|ai)"
            r"(?: any ?more)?",
        ]
    )
)

_REDRESS = re.compile(
    "(?:你们?|我|必须|得|要|想|请|赶紧|马上|现在|立刻|就|一定|总|这事)*"
    "(?:投诉(?:你们?)?|(?:给我?)?(?:一?个(?:说法|交代)|退[款钱]|赔[偿钱]))[吧啊]?"
    rf"|{_EN_LEAD}(?:(?:expect|give me) )?(?:a (?:full )?refund|my money back|compensation|refund me"
    rf"|complain|(?:make|file|lodge) a complaint){_EN_TAIL}"
)
_OWN_DEMAND = re.compile(r"\b(?:want|need|demand|expect|like|me)\b|我[要想]|给我|必须|得|赶紧|马上|立刻")
_SUPPOSING = re.compile(r"\bif\b|如果|要是|假如|万一|的话")

_SENTENCE = re.compile(r"[^.!?。\n]+[.!?。]?")
_PROMISE = re.compile(
    r"(?:[帮为给替][你您]|我(?:已经?|这就|马上|会|来|去))[^,]{0,6}(?:转接?|联系|通知|反馈|转达|转告|叫|请)[^,]{0,6}"
    r"(?:人工|客服|同事|工作人员|店长|店员|老板|负责人|专员)"
    r"|(?:人工|客服|同事|工作人员|店长|专员|专人)(?:稍后|马上|很快|尽快|会|将)+[^,]{0,6}(?:联系|回复|跟进|为[你您]处理)"
    r"|\b(?:i(?:'ll| will|'ve| have|'m| am)|let me)\b.{0,20}"
    r"\b(?:transfer|connect|escalat|forward|pass|hand|notif|alert|ask|tell|told|get|let)\w*\b.{0,40}"
    r"\b(?:staff|team|colleague|human|agent|manager|someone|somebody|representative)\b"
    r"|\b(?:someone|somebody|colleague|team|staff|agent|manager)\b.{0,25} will (?:\w+ly )?"
    r"(?:contact you|call you|get back|reach out|be with you|be in touch|follow up)"
)
_NOT_PROMISED = re.compile(
    r"\?|吗|如果|要是|的话|如需|可以|无法|不能|没有|(?<!稍)后|\b(?:if|once|after|when|not|cannot|unable)\b|n't\b"
)


def _clauses(text: str) -> list[str]:
    clauses = [" ".join(re.sub(r"[^\w']", " ", each).split()) for each in _CLAUSE_END.split(fold(text))]
    return [each for each in clauses if 0 < len(each) <= _LONGEST_CLAUSE]


def demands_redress(text: str) -> bool:
    """In a question, "a refund" alone asks what the terms are. So does any demand in one with an "if"."""
    return any(
        _REDRESS.fullmatch(clause) and (_OWN_DEMAND.search(clause) or not asks_for_a_fact(sentence))
        for sentence in _SENTENCE.findall(fold(text))
        if not (_SUPPOSING.search(sentence) and asks_for_a_fact(sentence))
        for clause in _clauses(sentence)
    )


def asks_for_a_person(text: str) -> bool:
    clauses = _clauses(text)
    # Before a question it is only a form of address.
    is_a_call = clauses in (["客服"], ["person"], ["a person"], ["person please"], ["a person please"])
    return is_a_call or any(
        _EN_REQUEST.fullmatch(each) or _ZH_REQUEST.fullmatch(each.replace(" ", "")) for each in clauses
    )


def promises_a_person(reply: str) -> bool:
    return any(_PROMISE.search(each) and not _NOT_PROMISED.search(each) for each in _SENTENCE.findall(fold(reply)))
