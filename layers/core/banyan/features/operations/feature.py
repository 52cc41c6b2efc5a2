from banyan.features.operations import backups
from banyan.kernel.feature import Feature


def build() -> Feature:
    return Feature("operations", jobs=(backups.TAKE,), services=(backups.plan_at_start,))
