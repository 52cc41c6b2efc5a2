from banyan.features.health import commands, service, symptoms, tools
from banyan.features.history.events import Forgotten
from banyan.kernel.events import Subscription
from banyan.kernel.feature import Feature, Stage


def build() -> Feature:
    return Feature(
        "health",
        commands=(commands.answer,),
        rehearsals=(symptoms.told_in,),
        tools=(tools.LOG, tools.LIST),
        guides=tools.GUIDES,
        stages=(Stage("review", commands.note_symptoms, wanted=commands.tells_of_a_symptom),),
        subscriptions=(Subscription(Forgotten, service.on_forgotten),),
    )
