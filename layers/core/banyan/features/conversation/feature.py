from banyan.features.conversation import guarantee
from banyan.kernel.feature import Feature
from banyan.llm import spending
from banyan.llm.config import SAVED


def build() -> Feature:
    preloads = (SAVED.preload, spending.CAPS.preload, spending.SPENT)
    return Feature("conversation", preloads=preloads, jobs=(guarantee.ANSWER,))
