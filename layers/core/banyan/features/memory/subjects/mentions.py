"""Whom a sentence speaks of: "my sister Priya", 小雅是我妹妹, "we call her Pri"."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from banyan.language.folding import simplified
from banyan.language.time.names import WEEKDAYS

PARTNERS = (
    "husband hubby partner 老公 丈夫 老伴 爱人 对象",
    "wife partner 老婆 妻子 太太 媳妇 老伴 爱人 对象",
    "boyfriend fiancé fiance partner 男朋友 男友 对象",
    "girlfriend fiancée fiancee partner 女朋友 女友 对象",
    "ex 前任 前夫 前妻",
)
# A person has many of these, so "my friend" is nobody in particular.
_FRIEND, _COLLEAGUE, _CLASSMATE = "friend mate buddy 朋友 闺蜜", "colleague coworker 同事", "classmate 同学"
_ONE_OF_MANY = (_FRIEND, _COLLEAGUE, _CLASSMATE, "neighbour neighbor 邻居", "cousin")
_THINGS = (
    "car 车子 汽车",
    "bike bicycle 自行车",
    "house flat apartment 房子",
    "garden allotment 菜园 花园",
    "shop 小店",
)
_PETS = ("dog puppy 狗狗 小狗 狗", "cat kitten 猫咪 小猫 猫")
_BOSS, _FLATMATE = "boss manager 老板 上司 领导", "flatmate roommate 室友"
# One person is often two of these, at once or in turn.
_OVERLAPPING = ((_FRIEND, *PARTNERS), (_FRIEND, _COLLEAGUE, _BOSS), (_FRIEND, _CLASSMATE, _FLATMATE))
# The words of a row can mean the same one. A word that is less exact stands in several.
_RELATIONS = [
    row.split()
    for row in (
        *PARTNERS, *_ONE_OF_MANY, *_THINGS,
        "mother mum mom mummy mommy 妈妈 妈 母亲 老妈", "father dad daddy 爸爸 爸 父亲 老爸",
        "mother-in-law 婆婆 岳母", "father-in-law 公公 岳父",
        "sister sis 姐姐 姐", "sister sis 妹妹 妹", "brother bro 哥哥 哥", "brother bro 弟弟 弟",
        "brother-in-law 姐夫 妹夫",
        "sister-in-law 嫂子 弟妹", "daughter 女儿 闺女", "son 儿子", "daughter-in-law 儿媳妇 儿媳", "son-in-law 女婿",
        "grandmother grandma granny 奶奶", "grandmother grandma granny 外婆 姥姥", "grandfather grandpa grandad 爷爷",
        "grandfather grandpa grandad 外公 姥爷", "granddaughter 孙女 外孙女", "grandson 孙子 外孙", "aunt 姑姑 姑妈",
        "aunt 小姨 姨妈", "uncle 叔叔", "uncle 舅舅", "niece 侄女 外甥女", "nephew 侄子 外甥",
        "cousin 表哥 表姐 表弟 表妹",
        _BOSS, _FLATMATE, "landlord landlady 房东",
        "doctor 医生", "dentist 牙医",
        "teacher 老师", *_PETS,
    )
]  # fmt: skip

_HAN = "[\u3400-\u9fff]"
_TITLE = r"(?:Dr|Mr|Mrs|Ms|Miss)\.? "
_NO_NAME = "|".join([*map(str.title, WEEKDAYS), "My|Our|The|This|That|He|She|It|They|You|Who|Here|There|Today"])
NAME = rf"\b(?!(?:{_NO_NAME})\b)(?:{_TITLE})?[A-ZÀ-Þ][a-zß-ÿ]+(?:-?[A-Z][a-z]+)?\b"
# "My wife is French": peoples, faiths and star signs have a capital too. A name that looks like one is lost.
_DESCRIBES = (
    r"\w{2,}(?:ish|ese|ist|ing)|\w{3,}(?:[^h]an|ic|ed)|\w{3,}[hlndrbq]i"
    "|French|Dutch|Welsh|Swiss|Greek|Czech|Slovak|Serb|Croat|Thai|Arab|Afghan|Kazakh|Uzbek|Cypriot|Basque|Manx|Kiwi"
    "|Cuban|Asian|Texan|Roman|Vegan|Scots|Filipin[oa]|Latin[oa]|Black|White|Deaf|Muslim|Hindu|Sikh|Jain|Mormon"
    "|Quaker|Orthodox|Protestant|Labour|Tory|Conservative|Liberal|Democrat|Head|Chair|Captain|President"
    "|Aries|Taurus|Gemini|Cancer|Virgo|Libra|Scorpio|Sagittarius|Capricorn|Aquarius|Pisces"
)
_ALSO_WORDS = ("Will", "May", "Bill", "Mark", "Rose", "Hope", "Pat", "Sue", "Art", "Grace", "Joy", "Rob", "Jack", "Max")
_ZH_ENDS = r"(?=[，。！、；,.!\s]|$)"
_ZH_CALLED = rf"(?![我你他她它了人这那]){_HAN}{{1,4}}{_ZH_ENDS}|[A-Za-z]+"
# Chinese marks no name, so one that nothing announces must look like a name and be followed by what is said of it.
_ZH_FAMILIAR = rf"[小老阿](?![时是学心区说家师板公婆了得的孩朋姨爱想觉不在]){_HAN}"
ZH_NAME = (
    rf"(?:{_ZH_FAMILIAR}|(?![天常刚偷明每年慢好看渐])(?P<doubled>{_HAN})(?P=doubled)|[A-Z][a-z]+"
    rf"|[王李张刘陈杨赵黄吴徐孙胡朱林郭罗郑梁谢宋唐韩冯邓曹彭萧田董潘袁蔡蒋杜苏魏吕丁沈姚卢]{_HAN}{{1,2}}?"
    rf"(?=[在是有的要会喜爱和跟对住去今明昨上下每最也都不很已从给刚说养分离，。]|$))"
)


class Mention(NamedTuple):
    name: str = ""
    relation: str = ""
    """The word that was used for what they are to the speaker."""
    nickname: str = ""
    is_former: bool = False


@lru_cache(maxsize=2048)
def mentions_in(text: str) -> tuple[Mention, ...]:
    """Words are given as they were written."""
    plain = simplified(text).replace("’", "'")
    found: dict[tuple[int, int], Mention] = {}
    for pattern in _patterns(is_chinese=not plain.isascii()):
        for match in pattern.finditer(plain):
            if not any(match.start() < end and start < match.end() for start, end in found):
                parts = {part: text[slice(*match.span(part))] for part, words in match.groupdict().items() if words}
                name = parts.get("name") or parts.get("called", "")
                found[match.span()] = Mention(name, parts.get("relation", "").lower(), is_former="former" in parts)
    mentions = [found[span] for span in sorted(found)]
    if nicknamed := _nickname().search(plain):
        parts = {part: text[slice(*nicknamed.span(part))] for part, words in nicknamed.groupdict().items() if words}
        owner = mentions[0] if mentions else Mention(parts.get("owner") or parts.get("called", ""))
        if owner.name or owner.relation:
            mentions[:1] = [owner._replace(nickname=parts["nickname"])]
    return tuple(mentions)


def words_for(relation: str) -> set[str]:
    """All that can mean the same one, in both languages."""
    return {relation}.union(*(row for row in _RELATIONS if simplified(relation) in row)) if relation else set()


def is_among(relation: str, rows: tuple[str, ...]) -> bool:
    return any(simplified(relation) in row.split() for row in rows)


def is_partner(relation: str) -> bool:
    return is_among(relation, PARTNERS)


def may_be_one(relation: str, other: str) -> bool:
    """Whether one name with these two relations is likelier one person than two."""
    if not (relation and other) or other in words_for(relation) or relation in words_for(other):
        return True
    pair = {relation, other}
    # A word that is not listed is mostly a breed.
    listed = {each for each in pair if len(words_for(each)) > 1}
    if listed != pair:
        return all(is_among(each, _PETS) for each in listed)
    return any(all(is_among(each, rows) for each in pair) for rows in _OVERLAPPING)


def is_one_of_many(relation: str) -> bool:
    return is_among(relation, _ONE_OF_MANY)


def is_thing(relation: str) -> bool:
    return is_among(relation, _THINGS)


def has_name(text: str, name: str) -> bool:
    """As a whole word. A name that is also a common word, such as Will, must have its capital."""
    text, name = simplified(text), simplified(name)
    if name not in _ALSO_WORDS:
        text, name = text.lower(), name.lower()
    return name in text and bool(re.search(rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])", text))


@cache
def _nickname() -> re.Pattern[str]:
    return re.compile(
        rf"(?:(?P<owner>{NAME})?(?: goes by| is also (?:called|known as)|'s nickname is| is short for)"
        rf"|\b(?:I|[Ww]e|[Ee]veryone) (?:all |just )?calls? (?:him|her|my \w+|(?P<called>{NAME}))"
        rf"|(?:小名|外号|昵称|绰号)(?:叫做?|是)|(?:都|我们?|大家)(?:叫|喊)[他她它]) ?(?P<nickname>{NAME}|{_ZH_CALLED})",
    )


@cache
def _patterns(*, is_chinese: bool) -> list[re.Pattern[str]]:
    """The more telling come first, and keep their words."""
    words = sorted({word for row in _RELATIONS for word in row}, key=len, reverse=True)
    en, zh = ("|".join(word for word in words if bool(re.match(_HAN, word)) == wanted) for wanted in (False, True))
    mine = (
        r"(?i:\b(?:my|our) (?P<former>ex[- ]|former )?"
        rf"(?:(?:little|big|older|younger|elder|eldest|youngest|best|new|old|twin|late) )?(?P<relation>{en})(?![-\w]))"
    )
    things = "|".join(" ".join(_THINGS).split())
    english = [
        rf"\b(?i:an?|my|our) (?:[a-z]+ )??(?P<relation>(?!is\b)[a-z-]+),? (?:is )?(?:called|named) (?P<name>{NAME})",
        rf"(?P<name>{NAME})(?: is|,(?= my \w+,)) {mine}(?!')",
        rf"(?!(?i:\w+ (?:\w+ )?(?:{things})) is){mine} is (?!(?:{_DESCRIBES})\b)(?P<name>{NAME})(?=[,.;!]|$| and\b)",
        rf"{mine}(?:(?:'s name is| is(?= {_TITLE})|,(?= \w+(?:[,.]|$)))? (?P<name>{NAME}))?",
        rf"(?:\bwith |\bdating )(?P<name>{NAME})|(?P<called>{NAME}) (?:and I|broke up with me|dumped me)\b",
    ]
    zh_mine = rf"(?P<former>前(?![任夫妻]))?(?:好|大|新|亲)?(?P<relation>{zh})"
    named = rf"(?:的?名字)?，?名?叫做?(?P<called>{_ZH_CALLED})"
    chinese = [
        rf"(?:[有了]一?[只条个辆位])(?P<relation>{_HAN}{{1,4}}?){named}",
        rf"(?<![^，。 ])(?![这那他她它你我])(?P<name>{_HAN}{{2,3}}|[A-Za-z]+)是我家?的?{zh_mine}(?!的)",
        rf"(?:[我咱]们?家?的?|(?<![^，。 ])|(?<=[和跟])){zh_mine}(?:{named}|(?P<name>{ZH_NAME}))?",
        rf"[和跟](?P<name>{ZH_NAME})|^(?P<called>{_HAN}{{2,3}}?)(?=的?(?:小名|外号|昵称|绰号)|[和跟]我分手)",
    ]
    return [re.compile(pattern) for pattern in (english + chinese if is_chinese else english)]
