"""The one call that every channel makes on an inbound message, before anything else."""

import heapq
import math
import re
from collections.abc import Sequence

from banyan.features.safety import emotion, risk
from banyan.features.safety.labels import EMOTIONS, RISKS, SETTINGS, Setting
from banyan.features.safety.rules.refills import only_runs_low
from banyan.features.safety.text import fold
from banyan.features.safety.words.models import Words
from banyan.kernel.assessment import Assessment, Emotion, Risk
from banyan.kernel.errors import UnavailableError
from banyan.kernel.logs import log_failure
from banyan.kernel.ports import Reader
from banyan.kernel.text import Phrase

_UNCHECKED = Phrase(
    "安全检查没能完成，这条消息没有发出。请再发一次。",
    "The safety check failed, so the message was not taken. Send it again.",
)
# In bytes, so that it holds about as much in either language: 35 English words, or 60 Chinese characters.
_PASSAGE_BYTES = 180
_PASSAGES_READ, _SENTENCES_READ, WORTH_READING = 3, 2, 0.08
_SENTENCE = re.compile(r"[^.!?。…;\n]+[.!?。…;\n]*")
# Each language has its own word models, so a stretch of one within the other is looked at by itself.
_ONE_SCRIPT = re.compile(r"[a-z]+(?: [a-z]+){2,}|[一-鿿]{3,}")
_CLAUSE = re.compile(r".{1,40}(?:[, ]|$)|.{1,40}", re.DOTALL)


class UncheckedError(UnavailableError):
    code = "safety_check_failed"


def read(reader: Reader, text: str, setting: Setting = "plain") -> Assessment:
    try:
        return _assess(reader, fold(text), setting)
    except Exception as error:
        log_failure("safety check", error)
        raise UncheckedError(_UNCHECKED) from error


def _assess(reader: Reader, folded: str, setting: Setting) -> Assessment:
    """A message is as grave as its gravest part, so that what else it tells cannot hide that."""
    if not (passages := _most_telling(folded)):
        return Assessment()
    # In a story or an answer, a sentence means little without the rest.
    parts = passages | (_worrying_sentences(passages) if setting == "plain" else {})
    if (scored := reader(list(parts), SETTINGS.index(setting))) is None:
        return Assessment(risk=max((risk.by_words_alone(words) for words in parts.values()), key=risk.gravity))
    risks, emotions = [risk.by_rule(folded, setting)], []
    for (part, words), scores in zip(parts.items(), scored, strict=True):
        rated = risk.rate(_chances(RISKS, scores[: len(RISKS)]), words, setting, is_excerpt=part not in passages)
        if part in passages:
            emotions.append(emotion.rate(_chances(EMOTIONS, scores[len(RISKS) :]), words, part))
        elif all(whole.may_take_it_back for passage, whole in passages.items() if part in passage):
            # The rest may say that it is over, or was in a film. It may as well be other news, so the person is asked.
            rated = Risk("medium", rated.category, uncertain=True) if rated.is_urgent else Risk()
        risks.append(rated)
    gravest = max(risks, key=risk.gravity)
    if gravest.level == "medium" and only_runs_low(folded):
        gravest = Risk(uncertain=True)
    return Assessment(max(emotions, key=_strength), gravest)


def _most_telling(folded: str) -> dict[str, Words]:
    """The last passage, and the most worrying of the others."""
    passages = {passage: Words.of(passage) for passage in _passages(folded)}
    if len(passages) <= _PASSAGES_READ:
        return passages
    last, words = passages.popitem()
    return _most_worrying(passages, _PASSAGES_READ - 1) | {last: words}


def _worrying_sentences(passages: dict[str, Words]) -> dict[str, Words]:
    found: dict[str, Words] = {}
    for passage, words in passages.items():
        foreign = [each for each in _ONE_SCRIPT.findall(passage) if each.isascii() != (words.language == "en")]
        excerpts = [*map(str.strip, _SENTENCE.findall(passage)), *foreign]
        found |= {excerpt: Words.of(excerpt) for excerpt in excerpts if excerpt not in passages}
    sentences = _most_worrying(found, _SENTENCES_READ)
    return {sentence: words for sentence, words in sentences.items() if words.worry >= WORTH_READING}


def _most_worrying(texts: dict[str, Words], count: int) -> dict[str, Words]:
    return {text: texts[text] for text in heapq.nlargest(count, texts, key=lambda text: texts[text].worry)}


def _passages(folded: str) -> list[str]:
    """Whole sentences, as many as fit. Dictation has none, and is cut at a pause."""
    passages = [""]
    for sentence in _SENTENCE.findall(folded):
        for part in [sentence] if len(sentence.encode()) <= _PASSAGE_BYTES else _CLAUSE.findall(sentence):
            if len((passages[-1] + part).encode()) > _PASSAGE_BYTES:
                passages.append("")
            passages[-1] += part
    return [passage.strip() for passage in passages if passage.strip()]


def _chances(labels: Sequence[str], scores: Sequence[float]) -> dict[str, float]:
    odds = [math.exp(score) for score in scores]
    total = sum(odds)
    return {label: each / total for label, each in zip(labels, odds, strict=True)}


def _strength(felt: Emotion) -> float:
    return felt.intensity
