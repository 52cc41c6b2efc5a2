"""Whom to call, by region. No model ever writes a number: they all come from here. docs/safety.md has the sources."""

from dataclasses import dataclass
from datetime import date

from banyan.kernel.text import Phrase

AS_OF = date(2027, 1, 2)


@dataclass(frozen=True)
class Line:
    number: str
    name: Phrase


@dataclass(frozen=True)
class Region:
    name: Phrase
    ambulance: str
    police: str
    crisis: tuple[Line, ...]
    abuse: tuple[Line, ...] = ()


REGIONS = {
    "CN": Region(
        Phrase("中国大陆", "Mainland China"),
        "120",
        "110",
        (
            Line(
                "12356",
                Phrase(
                    "全国心理援助热线，部分地区夜间无人接听", "national support line, not open all night everywhere"
                ),
            ),
        ),
    ),
    "US": Region(
        Phrase("美国", "United States"),
        "911",
        "911",
        (
            Line("988", Phrase("自杀与危机生命线，可打电话或发短信", "Suicide & Crisis Lifeline, call or text")),
            Line("741741", Phrase("危机短信热线，发短信", "Crisis Text Line, by text")),
        ),
    ),
    "GB": Region(
        Phrase("英国", "United Kingdom"),
        "999",
        "999",
        (
            Line("116 123", Phrase("撒玛利亚会", "Samaritans")),
            Line("85258", Phrase("发短信 SHOUT", "text SHOUT")),
            Line("111", Phrase("NHS，选择心理健康选项", "NHS, choose the mental health option")),
        ),
    ),
    "TW": Region(
        Phrase("台湾", "Taiwan"),
        "119",
        "110",
        (
            Line("1925", Phrase("安心专线，24 小时免费", "support line, free and open 24 hours")),
            Line("1995", Phrase("生命线", "Lifeline")),
            Line("1980", Phrase("张老师", "Teacher Chang")),
        ),
        abuse=(Line("113", Phrase("保护专线", "protection line")),),
    ),
    "HK": Region(
        Phrase("香港", "Hong Kong"),
        "999",
        "999",
        (
            Line("18111", Phrase("情绪通，24 小时", "Mental Health Support Hotline, 24 hours")),
            Line("2896 0000", Phrase("撒玛利亚会，多语言", "The Samaritans, multilingual")),
            Line("2389 2222", Phrase("撒玛利亚防止自杀会", "Samaritan Befrienders")),
            Line("2382 0000", Phrase("生命热线", "Suicide Prevention Services")),
        ),
    ),
}


def region_of(code: str) -> Region | None:
    """None where we know no numbers: another country's would be worse than saying so."""
    code = code.upper()
    return REGIONS.get("GB" if code == "UK" else code)
