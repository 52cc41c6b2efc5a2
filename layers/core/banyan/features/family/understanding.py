"""What a sentence asks about the family. `WHO` in a pattern stands for the names that the speaker could use."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from banyan.features.family.relatives import RELATION
from banyan.features.safety.store import Purpose
from banyan.features.tools.confirming import answer_in
from banyan.language.time.text import normalize

Act = Literal["message", "status", "stop", "remind"]
PRONOUNS = ("her", "him", "她", "他")
_LONGEST = 1000
_PLEASE = (
    r"(?:(?:please|can you|could you|would you|will you|hey|ok|okay|oh|and)\b"
    r"|请|麻烦你?|你|帮我|替我|那就?|好的?|[ ,]){0,6}"
)
_END = r"[ ,.!?。~吧啊呀呢]{0,4}"
_A_WORD = "(?:一声|一下|下|声)"
_YESTERDAY = "yesterday|last night|昨[天晚]"
_TODAY = f"(?: today| this (?:morning|afternoon|evening|week)| tonight| yet| lately| (?:{_YESTERDAY}))?"
_DONE = "(?:吃药|药吃|[量测]血[压糖]|报平安)"
_TOPICS: dict[Purpose, str] = {
    "doses": "doses|pills|tablets|medicines?|medications?|meds|[吃用]?药",
    "readings": "readings|blood pressure|blood sugar|symptoms|血压|血糖|读数|症状",
    "check_in": "check.?ins?|报平安",
    "emergency": "emergenc(?:y|ies)|紧急情况",
    "digest": "(?:weekly )?digest|周报",
}
_TOPIC = rf"(?:my |the |我的?)?(?:{'|'.join(_TOPICS.values())})(?:的?(?:事|情况))?"
_WHEN = (
    r"(?:[\d零一二两三四五六七八九十半:点分钟个小时刻今明后每天早晚上中下午周星期礼拜月号日到的在 ,]"
    r"|[等过]一?会儿?|[以之]后|[饭睡]前|吃?完?饭|时候)"
)
_PATTERNS: tuple[tuple[Act, str], ...] = (
    (
        "stop",
        rf"(?:stop|don'?t|do not) (?:sharing|share)(?: {_TOPIC}| anything| everything)? with WHO(?: any ?more)?{_END}",
    ),
    ("stop", rf"stop telling WHO(?: about {_TOPIC}| about me| anything)?{_END}"),
    ("stop", rf"(?:don'?t|do not) tell WHO about {_TOPIC}(?: any ?more)?{_END}"),
    ("stop", rf"(?:以后)?(?:别|不要|不用)再告诉WHO(?:{_TOPIC})?了?{_END}"),
    (
        "stop",
        rf"(?:以后)?(?:(?:别|不要|不用)再?把{_TOPIC}|{_TOPIC}(?:别|不要|不用)再?)(?:告诉|分享给|发给)WHO了?{_END}",
    ),
    ("stop", rf"(?:以后)?(?:别|不要|不用)告诉WHO{_TOPIC}了?{_END}"),
    ("stop", rf"(?:以后)?(?:别|不要|不用)再?[跟和给]WHO[说讲]{_TOPIC}了?{_END}"),
    ("stop", rf"(?:我不想|(?:以后)?(?:别|不要))再?让WHO(?:知道|看到?){_TOPIC}了?{_END}"),
    (
        "stop",
        rf"(?:以后)?{_TOPIC},?(?:以后|就|你|我){{0,3}}(?:别|不要|不用|不想)再?(?:让WHO(?:知道|看到?)|[跟和给]WHO[说讲]|告诉WHO)了?{_END}",
    ),
    ("stop", rf"(?:don'?t|do not) let WHO (?:know about|see) {_TOPIC}(?: any ?more)?{_END}"),
    ("stop", rf"(?:stop sharing |(?:停止|取消|(?:别|不要|不用)再?)分享){_TOPIC}了?{_END}"),
    ("stop", rf"i (?:don'?t|do not) want WHO to (?:know about|see) {_TOPIC}(?: any ?more)?{_END}"),
    ("status", rf"how(?:'s| is| has) WHO(?: doing| been| getting on)?{_TODAY}{_END}"),
    ("status", rf"is WHO (?:doing )?(?:ok|okay|all right|alright){_TODAY}{_END}"),
    ("status", rf"(?:any news (?:from|of|about) WHO|(?:did|has) WHO check(?:ed)? in){_TODAY}{_END}"),
    (
        "status",
        rf"(?:did|has) WHO (?:take|taken|had|miss|missed) (?:her|his|their|any) (?:{_TOPICS['doses']}){_TODAY}{_END}",
    ),
    ("status", rf"(?:how|what)(?:'s| is| was) WHO's (?:day|{_TOPICS['readings']}){_TODAY}{_END}"),
    (
        "status",
        rf"(?:今天|{_YESTERDAY})?WHO(?:今天|{_YESTERDAY}|早上|晚上|最近|这[两几]天|这周|现在|按时|身体|的|血压|血糖){{0,3}}"
        rf"(?:怎么?样了?|咋样|还?好吗|还好吧|如何|(?<=血[压糖])是?多少|{_DONE}了(?:吗|没有?)){_END}",
    ),
    (
        "message",
        r"(?:tell|message|text) WHO(?:[,:]| that\b| (?!(?:an?|about|what|how|why|where|later|at|in|on)\b))(?P<text>.+)",
    ),
    ("remind", r"remind WHO (?!'s).+"),
    # 提醒我女儿明天回来 is for the speaker, and 我每天都提醒妈妈吃药 asks for nothing.
    (
        "remind",
        rf"(?:{_WHEN}|请|你|能不能|能|可以|记得|别忘了|[帮替]我){{0,16}}提醒(?:一下)?WHO(?:记得|按时|别忘了?|[吃带量])"
        rf"[^,.。!了]*(?:,(?:{_WHEN}{{1,16}}|别忘了|谢谢你?|好吗))?{_END}",
    ),
    ("message", r"ask WHO to (?P<text>(?:ring|call|phone) me\b.*)"),
    ("message", rf"[让叫]WHO(?P<text>(?:有空了?)?(?:给我[打回来]个?电话|[打回]个?电话给我)){_END}"),
    ("message", r"let WHO know(?:[,:]| that\b| )(?P<text>.+)"),
    ("message", r"(?:send|give|pass) (?:a message to WHO|WHO a message)(?:[,:]| that\b| saying\b|[.!]?$)(?P<text>.*)"),
    ("message", rf"(?:告诉|转告)WHO{_A_WORD}?(?![了过的])(?P<text>.*)"),
    (
        "message",
        rf"[跟和给对]WHO(?:[说讲](?:{_A_WORD}|(?=[ ,:我让叫今明后周别药她他你家]|不[用要]))"
        rf"|(?:[带捎][个句]?[话信]儿?|发[个条]消息)(?:,?就?说)?)(?P<text>.*)",
    ),
    (
        "message",
        rf"(?P<text>.+)[,.。!]{_PLEASE}(?:[跟和给]WHO[说讲]{_A_WORD}|(?:告诉|转告)WHO{_A_WORD}?"
        rf"|let WHO know|tell WHO(?: that)?){_END}",
    ),
)
# Only a message that passes this costs a look at who the person's relatives are.
_GATE = re.compile(
    r"\b(?:tell(?:ing)?|message|text|let|remind) (?!(?:me|us|you)\b)|\ba message\b|\bshar(?:e|ing)\b.* with "
    rf"|提醒(?:一下)?(?!一下|我(?!的?(?:{RELATION}))).+(?:记得|按时|别忘|[吃带量])"
    r"|\bstop sharing\b|\bask [\w ]{1,30} to (?:ring|call|phone) me|^any news |^(?:did|has) .* check(?:ed)? in"
    r"|(?:停止|取消|别|不要|不用)再?(?:分享|让.{1,12}(?:知道|看))|[让叫].{1,16}[打回来]个?电话"
    r"|^\W*(?:how(?:'s| is| has| was) (?!(?:it|the|your|that|this)\b)"
    r"|is \w+(?: \w+){0,2} (?:ok|all ?right)|(?:did|has) .*(?:her|his|their|any) |what.*\w's (?:day|blood|reading))"
    rf"|(?:告诉|转告|分享给|发给)(?!我(?!的?(?:{RELATION})))|[跟和给对](?!你|我[说讲]).{{1,12}}(?:[说讲带捎]|消息)"
    rf"|^[^你]{{1,12}}(?:怎么?样|咋样|好吗|还好吧|如何|血[压糖]是?多少|{_DONE}了[吗没])"
    r"|不想再?让|^i do(?:n'?t| not) want .* to (?:know|see) ",
    re.ASCII,
)
_OF_PASSING_ON = re.compile(
    r"\b(?:tell|know|hear|message|text|say|send|pass|word|inform|ask|write|wish|reply|answer)\b|[告说讲捎发让叫问回]|带个?话|通?知",
    re.ASCII,
)
_IS_FOR_LATER = re.compile(r"(?:tomorrow|tonight|next \w+|this \w+)(?: \w+){0,3}? (?:that|to)\b")
# A condition, a second thought, or a part that is to be kept back.
_HOLDS_BACK = re.compile(
    r"^\W*(?:if|when|in case|should i)\b|\b(?:don'?t|do not|never) (?:tell|mention|say|let)\b|\bnever ?mind\b"
    r"|\b(?:tell|text|message|let) (?:my )?\w+ (?:know )?(?:if|when|whenever|once|unless|nothing\W*$)\b"
    r"|^\W*我?(?:如果|要是|万一|假如)|的话\W+你?就?(?:告诉|[跟和给])|该不该|算了|不想让"
    r"|(?:(?<![特分])别|不要)(?:告诉|提|说|[跟和给让].{1,6}(?:说|知道))",
    re.ASCII,
)
# Straight after the name, these ask the companion something, or muse on what telling would do.
_IS_NO_MESSAGE = re.compile(
    r"^(?:and|or|sent)\b|^(?:以?后)?[她他][会也就又肯]|,[她他]就|^不好\W*$"
    r"|(?:吗|好不好|行不行|也没(?:什么|啥)?用|干[嘛吗啥]|干什么|是什么|多少|哪[天里儿]|几[点号]|怎么?样了|[了过]没有?)\W*$",
    re.ASCII,
)
_IS_ONLY_A_TIME = re.compile(r"(?:tomorrow|tonight|later|[明后今][天早晚]|[早晚]上|[上中下]午|[等过]一?会儿?|\W)+")
_LEAVES_IT = re.compile(
    r"(?:never ?mind|forget it|leave it|nothing|no|wait|hold on|let me think"
    r"|还是|算了|不[说用]了|没事了?|没什么|等一?[下等]|我再?想想|吧|\W)+"
)
_WHO_IS_TOLD = re.compile(
    r"(?:who (?:is|gets) told(?: about me| what)?|what (?:am i|do i|are you) shar(?:e|ing)(?: about me)?"
    r"|who can see my (?:doses|readings|data)|谁能看到我的(?:情况|信息|用药|血压)|我(?:都|在)?分享了?(?:什么|哪些)"
    rf"|你(?:都|会)?把我的(?:情况|事)告诉了?谁了?){_END}"
)
_AGREES = re.compile(
    r"i (?:agree|accept|don'?t mind)|(?:that's|that is|it's) (?:fine|ok|okay|all right)|fine|al(?:l )?right|of course"
    r"|(?:yes )?(?:that's )?fine (?:by|with) me|sure thing|那?[好行][吧嘞]|那?就?告诉[她他]吧"
    r"|go on(?: then)?|please do|no problem|我?(?:同意|愿意)的?|嗯+|没问题|(?:当然)?可以的?|行的|要得"
)
_REFUSES = re.compile(
    r"i (?:don'?t|do not) (?:agree|want (?:that|to))|(?:i'd )?rather not|keep (?:that|it) private"
    r"|还是(?:别|不要|不用)了|先不[用要]了?|我?不(?:同意|愿意|可以|想|好|需要)|(?:别|不要|不用)告诉[她他]了?"
)
_MANNERS = re.compile(r"\b(?:thank you|thanks|dear|love|oh)\b|谢谢你?|[啊呀哦]")


@dataclass(frozen=True)
class Wish:
    act: Act
    who: str
    """As it was written. Empty for everybody."""
    text: str = ""
    topics: tuple[Purpose, ...] = ()


def may_be_about_family(text: str) -> bool:
    return len(text) <= _LONGEST and bool(_GATE.search(normalize(text)))


@lru_cache(maxsize=32)
def _compiled(names: frozenset[str]) -> list[tuple[Act, re.Pattern[str]]]:
    spelled = "|".join([*map(re.escape, sorted(names, key=len, reverse=True)), RELATION, *PRONOUNS])
    compiled = []
    for act, pattern in _PATTERNS:
        head, *tails = pattern.split("WHO")
        groups = (
            f"(?:my |our |我的|我家|[我咱俺])? ?(?P<who_{number}>{spelled})(?![a-z]){tail}"
            for number, tail in enumerate(tails)
        )
        compiled.append((act, re.compile(_PLEASE + head + "".join(groups), re.ASCII)))
    return compiled


def understand(text: str, names: Iterable[str]) -> Wish | None:
    text = text.strip()
    folded = normalize(text)
    for act, pattern in _compiled(frozenset(names)):
        if not (match := pattern.fullmatch(folded)):
            continue
        groups = (group for group, held in match.groupdict().items() if held and group != "text")
        who = next((text[slice(*match.span(group))] for group in groups), "")
        if act != "message":
            return Wish(act, who, topics=tuple(each for each, words in _TOPICS.items() if re.search(words, folded)))
        said = text[slice(*match.span("text"))].strip(' ,，:："“”')
        # 告诉我女儿有用吗 asks the companion, and "tell Mum tomorrow that…" is not for now.
        words = normalize(said)
        is_no_message = _IS_NO_MESSAGE.search(words) and not re.match("[,:]", match["text"])
        is_for_later = _IS_FOR_LATER.match(words) or (re.search(r"\w", words) and _IS_ONLY_A_TIME.fullmatch(words))
        if is_no_message or is_for_later or holds_back(text):
            return None
        return Wish(act, who, "" if re.fullmatch(_END, words) else said)
    return None


def may_ask_to_pass_on(text: str) -> bool:
    return bool(_OF_PASSING_ON.search(normalize(text[:_LONGEST])))


def speaks_of_yesterday(text: str) -> bool:
    return bool(re.search(_YESTERDAY, normalize(text[:_LONGEST])))


def holds_back(text: str) -> bool:
    return bool(_HOLDS_BACK.search(normalize(text[:_LONGEST])))


def leaves_it(text: str) -> bool:
    """In answer to who a message is for, or what it is."""
    return yes_or_no(text) is False or (len(text) < 30 and bool(_LEAVES_IT.fullmatch(normalize(text))))


def asks_who_is_told(text: str) -> bool:
    return len(text) < 60 and bool(_WHO_IS_TOLD.fullmatch(normalize(text).strip()))


def yes_or_no(text: str) -> bool | None:
    """Every clause must give the same answer."""
    if len(text) > 60 or "?" in (folded := normalize(text)):
        return None
    clauses = filter(None, map(str.strip, re.split(r"[^\w' ]+", _MANNERS.sub(" ", folded))))
    answers = {
        False if _REFUSES.fullmatch(each) else True if _AGREES.fullmatch(each) else answer_in(each) for each in clauses
    }
    return answers.pop() if len(answers) == 1 else None


def speaks_of_agreeing(text: str) -> bool:
    return len(text) < 8 and bool(re.fullmatch(r"我?不?同意\W*|i agree", normalize(text)))
