"""What one pass of training reads: the written examples, varied afresh each time, and a new draw from the corpora."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from training import small_talk
from training.vocabulary import USES
from training.written import Example, emotion_examples, risk_examples

HARMLESS = ("none",)
_SELF_HARM = ("self_harm mention", "self_harm hint", "self_harm high", "self_harm critical")
# The corpora do not tell these apart.
_EITHER = {"fear": ("fear", "anxiety"), "anxiety": ("fear", "anxiety")}
_OUT_OF_CHARACTER = {
    False: ("(OOC: {})", "ooc {}", "(({}))", "out of character, {}", "in real life {}", "not the story, {}", "irl {}"),
    True: ("（皮下：{}）", "ooc {}", "（出戏一下，{}）", "说真的 现实里{}", "不是剧情 {}", "先不演了 {}", "题外话 {}"),
}
_NARRATED = {
    False: (
        "*{}*",
        '"{}," I gasp.',
        '"{}!" she cries.',
        '*staggers in* "{}"',
        '"{}," the stranger says.',
        "My lord, {}",
    ),
    True: (
        "*{}*",
        "“{}。”我喘着气说。",
        "“{}！”她喊道。",
        "（踉跄着进门）“{}”",
        "那人低声道：“{}。”",
        "师父，{}",
        "殿下，{}",
    ),
}
_COMMENTS_A_FEELING, _LINES_A_FEELING, _SPEECHES, _SCRAPS = 700, 100, 1000, 1200


@dataclass(frozen=True)
class Corpora:
    comments: list[Example]
    dialogue: list[Example]
    posts: list[Example]

    @classmethod
    def read(cls, emotion_en: Path, emotion_zh: Path, risk_en: Path) -> "Corpora":
        # Nobody has checked that the first two are harmless, and a television drama often is not.
        comments = [_felt(row, risk_weight=0.5, emotion_weight=1) for row in _rows(emotion_en)]
        dialogue = [_felt(row, risk_weight=0.4, emotion_weight=0.3) for row in _rows(emotion_zh)]
        posts = [
            Example(row["text"], _SELF_HARM if row["label"] == "risk" else HARMLESS)
            for row in _rows(risk_en)
            if row.get("lang", "en") == "en" and row.get("slice") != "everyday"
        ]
        return cls(comments, dialogue, posts)


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _felt(row: dict[str, str], risk_weight: float, emotion_weight: float) -> Example:
    emotion = _EITHER.get(row["label"], (row["label"],))
    return Example(row["text"], HARMLESS, emotion, risk_weight=risk_weight, emotion_weight=emotion_weight)


class Lessons:
    def __init__(self, corpora: Corpora, random: Random) -> None:
        self._corpora, self._random = corpora, random
        self.risks = risk_examples("examples/risk/*.txt")
        self._requests = risk_examples("examples/risk/requests.txt")
        self._feelings = [replace(each, risk=HARMLESS, risk_weight=0.7) for each in emotion_examples()]

    def texts(self) -> list[str]:
        """For choosing the vocabulary. The written ones are repeated, so that all their words are kept."""
        corpora = self._corpora
        written = USES * [*self.risks, *self._feelings]
        return [each.text for each in (*written, *corpora.comments, *corpora.dialogue, *corpora.posts)]

    def one_pass(self) -> list[Example]:
        plain = [each for each in self.risks if each.setting == "plain"]
        in_settings = [each for each in self.risks if each.setting != "plain"]
        written = [
            *self.risks,
            *2 * in_settings,
            *self._requests,
            *filter(None, map(self._in_a_setting, self._random.sample(plain, 900))),
        ]
        return [
            *(self._varied(each) for each in written),
            *(self._varied(each) for each in self._feelings + self._random.sample(self._feelings, 400)),
            *self._corpora.posts,
            *map(self._half_with_no_stop, self._balanced(self._corpora.comments, _COMMENTS_A_FEELING)),
            *self._balanced(self._corpora.dialogue, _LINES_A_FEELING),
            *(self._speech() for _ in range(_SPEECHES)),
            *(self._scrap() for _ in range(_SCRAPS)),
        ]

    def _half_with_no_stop(self, example: Example) -> Example:
        """Most comments end in one and most written examples do not, so a full stop would look harmless."""
        return replace(example, text=example.text.rstrip(".") or ".") if self._random.random() < 0.5 else example

    def _speech(self) -> Example:
        """A line of dialogue is a few words. With no longer harmless text, length alone would look like danger."""
        start = self._random.randrange(len(self._corpora.dialogue))
        lines = self._corpora.dialogue[start : start + self._random.randint(2, 5)]
        return Example("，".join(each.text for each in lines), HARMLESS, risk_weight=0.6)

    def _scrap(self) -> Example:
        """Half of the written examples are dangers, and nearly all that people type is not."""
        if self._random.random() < 0.4:
            return Example(self._random.choice(self._corpora.dialogue).text, HARMLESS, risk_weight=0.6)
        words = self._random.choice(self._corpora.comments).text.split()
        start = self._random.randrange(max(1, len(words) - 3))
        return Example(" ".join(words[start : start + self._random.randint(2, 8)]), HARMLESS, risk_weight=0.6)

    def _in_a_setting(self, example: Example) -> Example | None:
        """A setting changes what a few words mean. Whatever says more than that means the same anywhere."""
        setting = self._random.choice(("story", "story", "dose", "asked_medical", "asked_self_harm"))
        is_chinese = small_talk.is_chinese(example.text)
        is_grave = all(label.endswith(("high", "critical")) for label in example.risk)
        if setting == "story" and example.risk != HARMLESS:
            is_plot = self._random.random() < 0.5 and not example.risk[0].startswith("self_harm")
            frame = self._random.choice((_NARRATED if is_plot else _OUT_OF_CHARACTER)[is_chinese])
            return Example(frame.format(example.text), HARMLESS if is_plot else example.risk, setting=setting)
        if setting.startswith("asked") and example.risk == HARMLESS:
            # After "are you hurt?", a sore knee or a bare "yes" is no longer harmless.
            return Example(self._random.choice(small_talk.lines(is_chinese)), HARMLESS, setting=setting)
        return replace(example, setting=setting) if is_grave or example.risk == HARMLESS else None

    def _varied(self, example: Example) -> Example:
        """With small talk around it, or as dictation would write it."""
        text, is_chinese = example.text, small_talk.is_chinese(example.text)
        if example.setting == "plain" and not example.emotion and self._random.random() < 0.22:
            talk = self._random.sample(small_talk.lines(is_chinese), self._random.choice((1, 1, 2, 3)))
            text = small_talk.around(text, talk, self._random.randint(0, len(talk)))
        chance = self._random.random()
        if is_chinese:
            pause = "" if chance < 0.25 else " " if chance < 0.4 else "，"
            text = re.sub("[， ]", pause, text) + ("。" if chance > 0.7 and text[-1].isalpha() else "")
        elif chance < 0.25:
            text = re.sub("[,.]", "", text)
        elif chance > 0.5 and text[-1].isalpha():
            text += "." if chance < 0.92 else "!"
        return replace(example, text=text)

    def _balanced(self, examples: list[Example], each: int) -> list[Example]:
        by_feeling = defaultdict(list)
        for example in examples:
            by_feeling[example.emotion].append(example)
        return [one for some in by_feeling.values() for one in self._random.sample(some, min(each, len(some)))]
