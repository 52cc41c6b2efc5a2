from banyan.features.sandbox.tools import TOOLS
from banyan.kernel.feature import Feature


def build() -> Feature:
    return Feature("sandbox", tools=TOOLS)
