from banyan.features.automations import chat, running, store, tools, triggers
from banyan.kernel.events import Subscription
from banyan.kernel.feature import Feature


def build() -> Feature:
    return Feature(
        "automations",
        preloads=(store.SCENE_NAMES,),
        commands=(chat.answer,),
        tools=(tools.CREATE, tools.SCENE, tools.RUNS),
        jobs=(triggers.DUE, running.QUICK, running.SLOW),
        daily=(store.sweep,),
        subscriptions=(Subscription("*", triggers.on_event),),
    )
