"""The ways of saying each thing about a list, as patterns over a whole folded message.

A pattern cannot use a group's name twice, so each way is a pattern of its own.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from banyan.language.time.text import normalize

Wish = Literal[
    "show", "has", "add", "add_more", "heading", "tick", "got", "did", "untick", "remove", "clear", "tidy", "create"
]

_LONGEST = 600
_POLITE = (
    r"(?:(?:hey|hi|ok|okay|oh|please|can you|could you|would you|will you|i need you to|i want to|i'd like to|let's"
    r"|just|also|actually|and|now)\b[ ,]{0,2}+|请问?|麻烦你?|你?(?:能不能|可以|能)?(?:帮我?|给我|替我)"
    r"|对了|哦|顺便|再|记得|好的?,|[ ,]){0,5}"
)
_END = (
    r"(?:[ ,.!。~]|\b(?:please|thanks|thank you|for me|too|as well|now)\b"
    r"|一下|谢谢|好吗|好不好|可以吗|[吧啊呀哦哈]){0,6}"
)
_ASKS = r"(?:[ ?]|[呢吗]|来着){0,3}"
_OWNER = r"(?:(?:the|my|our) )"
# "Put the steps in a list" names none, and in "write a poem on shopping" the word is a topic.
_EN_LIST = rf"(?P<list>(?!an? ){_OWNER}?(?:(?:[\w'-]+ ){{0,3}}?list|shopping|groceries|to[- ]?do'?s?))"
_NO_TOPIC = r"(?!(?:shopping|groceries)\b(?! list))"
_ZH_LIST = (
    r"(?P<list>(?:(?![把将从在给往到上里加除])\w){0,8}?(?:清单|列表|待办(?:事项|清单|列表)?|(?:购物|采购)单子?))"
    r"(?:[上里中]面?|里[头边])?"
)
_ITEMS = r"(?P<items>.+?)"
_ZH_ADD = r"(?:添加|增加|加|记|写|补)(?:上|入|进|一下|一[条项]|下)?"
_ZH_TICK = r"(?:[勾划画]掉|勾上|打个?勾|标记?[为成]已?(?:完成|买))"
_ZH_REMOVE = r"(?:删掉|删除|删了|去掉|移除|拿掉)"
_ZH_ALREADY = r"(?:已经|都|也|刚刚?){0,2}"
_WAYS: tuple[tuple[Wish, str], ...] = (
    ("show", rf"what(?:'?s| is| else is| do (?:i|we) have| have (?:i|we) got)(?: left| still)? (?:on|in) {_EN_LIST}"),
    ("show", rf"(?:show|read|tell|give|check|open|view|see|what's)(?: me| us| out)* {_EN_LIST}(?: out| to me)?"),
    ("show", rf"(?:is there )?anything(?: left| else)? on {_EN_LIST}"),
    ("show", rf"(?:查看|看看?|看一?下|读一?下|念一?下|念念|显示|打开|查一?下|列出){_ZH_LIST}"),
    ("show", rf"{_ZH_LIST}(?:都|还|现在){{0,2}}(?:有|剩下?|是)些?(?:什么|啥|哪些)(?:东西|事情?|没买|要买)?的?"),
    ("show", r"(?P<list>(?:(?:the|my|our) )?(?:shopping|grocery|to[- ]?do) list)"),
    ("show", r"(?P<list>(?:我的)?(?:购物清单|待办(?:清单|事项)))"),
    ("show", r"what(?: else)? do (?:i|we)(?: still)? (?:need|have) to buy|what(?:'s| is) left to buy"),
    ("show", r"(?:show|read)(?: me)?(?: all)? (?P<list>(?:my|our) list)s"),
    ("show", r"(?:我们?)?还(?:需?要|得)买[些点]?(?:什么|啥)(?:东西)?|还(?:需?要买|有)(?:什么|啥)(?:没买|要买的?)"),
    ("has", rf"(?:is|are)(?: there)?(?: any)? {_ITEMS}(?: already| still)? on {_EN_LIST}"),
    ("has", rf"{_ZH_LIST}有(?:没有)?{_ITEMS}(?=[吗?]|$)"),
    ("has", rf"{_ITEMS}在{_ZH_LIST}(?=吗)"),
    ("tidy", rf"(?:clear|remove|delete)(?: all)?(?: the)? (?:ticked|checked|done|completed|finished)(?: off)?"
             rf"(?: items| things| ones)? (?:from|off|on) {_EN_LIST}"),
    ("tidy", rf"把?{_ZH_LIST}(?:勾掉|已?完成|买好|买过)了?的都?(?:{_ZH_REMOVE}|清掉|清除)"),
    ("clear", rf"(?:clear|empty|wipe|(?:(?:tick|cross|check) off|remove|delete) everything (?:on|from)) {_EN_LIST}"),
    ("clear", rf"(?:i(?:'ve)? |we(?:'ve)? )?(?:got|bought|did|done) everything on {_EN_LIST}"),
    ("clear", rf"清空{_ZH_LIST}"),
    ("clear", rf"把?{_ZH_LIST}(?:清空了?|的?(?:东西)?(?:都|全都?|全部)(?:[买做][好完齐]了|勾掉|删掉))"),
    ("create", r"(?:create|start|make)(?: me)? an?(?: new)? (?P<list>(?:[\w'-]+ ){1,3}?list)(?: with (?P<items>.+?))?"),
    ("create", r"(?:create|start|make)(?: me)? an?(?: new)? list (?:called|named) (?P<list>[\w' -]{1,40}?)"),
    ("create", rf"(?:新建|创建|建)一?[个份张]?{_ZH_LIST}"),
    ("untick", rf"(?:put|add) {_ITEMS} back (?:on|to|onto) {_EN_LIST}"),
    ("untick", rf"(?:untick|uncheck) {_ITEMS}(?: on {_EN_LIST})?"),
    ("untick", rf"把?{_ITEMS}[放加]回{_ZH_LIST}"),
    ("add", rf"(?:add|put|stick|pop|write|jot|note|include|throw)(?: down)? {_ITEMS}(?: down)?"
            rf" (?:on ?to|to|(?:on|in ?to|in)(?= {_NO_TOPIC})) {_EN_LIST}"),
    ("add", rf"(?:(?:i|we) need(?: to buy)?|we(?:'re| are|'ve run| have run| ran) out of) {_ITEMS}[,.]?(?: so| and)?"
            rf"(?: please)? (?:add|put) (?:it|them|that|some) (?:to|on) {_EN_LIST}"),
    ("add", rf"(?:add an?(?: new)?|new) (?P<list>to[- ]?do|task)(?: ?: ?| to ){_ITEMS}"),
    ("add", rf"(?:add|put) (?:to|on) {_EN_LIST}(?: ?[:,] ?| ){_ITEMS}"),
    ("add", rf"(?:on |to |for )?{_EN_LIST}(?: ?: ?add |,? add |(?<=list) ?: ?){_ITEMS}"),
    ("heading", rf"(?:on |to |for )?{_EN_LIST}(?<!list) ?: ?{_ITEMS}"),
    ("add", rf"(?:能不能|能|可以)?[把将]?{_ITEMS}[也都]?"
            rf"(?:添加|加入?|放|记录?|写|列)(?:到|进|入|在|(?<=入)){_ZH_LIST}去?"),
    ("add", rf"[在往给向]?{_ZH_LIST},?(?:帮我|给我)?再?(?:{_ZH_ADD} ?:? ?| ?: ?){_ITEMS}"),
    ("add", rf"{_ZH_ADD}一?个?(?P<list>待办(?:事项)?) ?[:,]? ?(?!清单|列表){_ITEMS}"),
    ("add", rf"{_ZH_ADD}{_ITEMS}[到进]{_ZH_LIST}"),
    ("tick", rf"(?:tick|cross|check|scratch|strike) (?:off|out) {_ITEMS}(?: (?:from|on|of) {_EN_LIST})?"),
    ("tick", rf"(?:tick|cross|check|scratch|strike) {_ITEMS} (?:off|out)(?: (?:from |on |of )?{_EN_LIST})?"),
    ("tick", rf"mark {_ITEMS} (?:as )?(?:done|complete|completed|bought|finished)(?: (?:on|in) {_EN_LIST})?"),
    ("tick", rf"把?[从在]?{_ZH_LIST}(?:的|把){_ITEMS}{_ZH_TICK}了?"),
    ("tick", rf"把?[从在]?{_ZH_LIST}的?{_ITEMS}{_ZH_ALREADY}(?:[买做办][好完到]?|完成)了"),
    ("tick", rf"把?{_ITEMS}(?:[从在]{_ZH_LIST})?{_ZH_TICK}了?"),
    ("tick", rf"(?:[从在]?{_ZH_LIST})?{_ZH_TICK}{_ITEMS}"),
    ("remove", rf"(?:remove|delete|drop|take|get rid of) {_ITEMS}"
               rf" (?:from|(?:off of|off|out of)(?= {_NO_TOPIC})) {_EN_LIST}"),
    ("remove", rf"(?:remove|delete|take off) {_ITEMS}(?: (?:on|in) {_EN_LIST})?"),
    ("remove", rf"take {_ITEMS} off"),
    ("remove", rf"(?:i|we) (?:don't|do not|no longer) need (?:any |to buy )?{_ITEMS}(?: any ?more| after all)?"),
    ("remove", rf"把?[从在]?{_ZH_LIST}(?:的|把)?{_ITEMS}{_ZH_REMOVE}"),
    ("remove", rf"把?{_ITEMS}(?:从{_ZH_LIST})?{_ZH_REMOVE}"),
    ("remove", rf"(?:[从在]?{_ZH_LIST})?(?:{_ZH_REMOVE}|不要){_ITEMS}了?"),
    ("remove", rf"{_ZH_REMOVE}{_ZH_LIST}的{_ITEMS}"),
    ("remove", rf"{_ITEMS}不(?:[用要]?买|要)了"),
    ("remove", rf"不[用要]买{_ITEMS}了"),
    ("got", rf"(?:(?:i|we)(?:'ve| have)? )?(?:just |already )?(?:bought|got|picked up) {_ITEMS}(?: already)?"),
    ("got", rf"我?{_ZH_ALREADY}买(?:[好到]了?|了){_ITEMS}了?"),
    ("got", rf"我?把?{_ITEMS}我?{_ZH_ALREADY}买(?:[好到完过]|回来)?[了啦]"),
    ("did", rf"(?:i(?:'ve| have|'m)? )?(?:just |already )?(?:done with|finished|did|done) {_ITEMS}"),
    ("did", rf"{_ITEMS} (?:is|are) (?:done|finished)"),
    ("did", rf"我?把?{_ITEMS}我?{_ZH_ALREADY}(?:[做办弄][好完]|完成|搞定)[了啦]"),
    ("add_more", rf"(?:add |plus |(?<=and )|(?<=also )){_ITEMS}"),
    ("add_more", rf"(?:还有(?!一?[点些])|还要买|加上|加(?=[个点一])"
                 rf"|(?<=再)(?:[加买]|来(?=.[瓶盒袋包斤罐箱]))),?{_ITEMS}"),
)  # fmt: skip
# Far cheaper than the patterns, which most messages therefore never compile.
_MAY_BE_ABOUT_A_LIST = re.compile(
    r"\b(?:lists?|task|shopping|groceries|to[- ]?do'?s?|buy|bought|got|picked|(?:un)?(?:tick|check)|cross|scratch"
    r"|strike|mark|remove|delete|take .+ off|take off|(?:don't|not|longer) need|done|did|finished)\b"
    r"|清单|列表|待办|[物购]单|[买勾划删]|[去拿画]掉|移除|不要了|完成|搞定|[做办弄][好完]",
    re.ASCII,
)


@dataclass(frozen=True)
class Phrasing:
    wish: Wish
    list_words: str
    """Empty if no list was named. "What do we need to buy?" names the shopping list."""
    items: str


def readings(text: str, *, after_adding: bool) -> list[Phrasing]:
    """Every way that the whole message fits, likeliest first, in the person's own spelling."""
    text = ", ".join(" ".join(line.split()) for line in text.strip().splitlines() if line.strip())
    text = re.sub("([:：,，]), ", r"\1 ", text)
    folded = normalize(text[: _LONGEST + 1])
    if len(text) > _LONGEST or not (after_adding or _MAY_BE_ABOUT_A_LIST.search(folded)):
        return []
    matches = ((wish, pattern.fullmatch(folded)) for wish, pattern in _patterns(folded.isascii()))
    return [_read(wish, match, text) for wish, match in matches if match and (after_adding or wish != "add_more")]


def _read(wish: Wish, match: re.Match[str], text: str) -> Phrasing:
    said = {name: text[slice(*match.span(name))] for name, words in match.groupdict().items() if words}
    return Phrasing(wish, said.get("list", "shopping" if wish == "show" else ""), said.get("items", ""))


@cache
def _patterns(only_english: bool) -> list[tuple[Wish, re.Pattern[str]]]:
    """A question mark may end a question, or a request that began with "can you"."""
    polite_request = r"(?:(?=.{0,12}(?:\b(?:can|could|would|will) you\b|能|可以)|.*(?:好吗|好不好|可以吗))(?P<asks>))?"
    return [
        (wish, re.compile(f"{polite_request}{_POLITE}(?:{way}){_END}{_ending(wish)}"))
        for wish, way in _WAYS
        if way.isascii() or not only_english
    ]


def _ending(wish: Wish) -> str:
    return _ASKS if wish in ("show", "has") else f"(?(asks){_ASKS})"
