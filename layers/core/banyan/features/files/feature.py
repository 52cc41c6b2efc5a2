from banyan.features.files import service
from banyan.kernel.feature import Feature


def build() -> Feature:
    return Feature("files", daily=(service.sweep,))
