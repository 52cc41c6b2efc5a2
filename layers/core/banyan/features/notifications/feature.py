from banyan.features.notifications import dispatch, inbox
from banyan.kernel.feature import Feature


def build() -> Feature:
    return Feature("notifications", jobs=(dispatch.JOB,), daily=(inbox.sweep,))
