import pytest

from banyan.features.files.reading.sections import Section
from banyan.features.knowledge.passages import PASSAGE_BYTES, split


@pytest.mark.parametrize(
    "sentence", ["第{}条规定所有糕点必须当天售完。", "Rule {} says that cakes are sold the same day. "]
)
def test_passages_are_bounded_and_keep_every_sentence_whole(sentence):
    sentences = [sentence.format(number) for number in range(200)]
    passages = list(split([Section(("Rules",), 4, "".join(sentences))]))
    assert all(len(passage.text.encode()) < PASSAGE_BYTES * 1.1 and passage.page == 4 for passage in passages)
    assert all(any(one.strip() in passage.text for passage in passages) for one in sentences)
