from banyan.features.briefing import service
from banyan.kernel.feature import Feature


def build() -> Feature:
    return Feature("briefing", commands=(service.answer,), jobs=(service.JOB,), daily=(service.sweep,))
