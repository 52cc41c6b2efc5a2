import pytest

from banyan.features.search.models import Candidates, Pool
from banyan.features.search.query import read_query
from banyan.features.search.ranking import DIALOGUE, rank

A_STRETCH = " ".join(f"word{number}" for number in range(60))


def one_line(cosine):
    """It shares no term with the query, so its evidence is its cosine."""
    fields = (1, 1, "", 5, 0, False, False, cosine, "", "id", "source", None, "a line", "", 1)
    return Pool("collection", 1, 5, 0, 1, 0, {}, [], Candidates._make([field] for field in fields), False)


@pytest.mark.parametrize(
    ("text", "too_little", "enough"),
    [
        ("Nice weather", 0.6, 0.7),
        ("Where did I park?", 0.3, 0.4),
        (A_STRETCH, 0.4, 0.5),
        (f"{A_STRETCH}. What should I do?", 0.1, 0.2),
    ],
    ids=["remark", "question", "long remark", "long question"],
)
def test_a_question_and_a_long_message_each_need_less_evidence(text, too_little, enough):
    hits = [
        rank(read_query(text), one_line(cosine), DIALOGUE, 10, relevant_only=True) for cosine in (too_little, enough)
    ]
    assert list(map(len, hits)) == [0, 1]
