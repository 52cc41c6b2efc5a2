from banyan.kernel.feature import Feature


def build() -> Feature:
    return Feature("completions")
