from banyan.features.accounts.events import PersonMoved
from banyan.features.automations import (
    commands,
    delayed,
    departure,
    engine,
    hooks,
    managing,
    references,
    store,
    tools,
    triggers,
    watching,
)
from banyan.features.home.events import DevicesReplaced, HomeLocated
from banyan.kernel.events import Subscription, TriggerEvent
from banyan.kernel.feature import DeferredRequest, Feature


def build() -> Feature:
    return Feature(
        "automations",
        departures=(departure.consequences,),
        preloads=(store.SCENE_NAMES, store.HAS_ANY, store.HAS_DELAYED, store.WORKFLOWS),
        commands=(commands.answer,),
        commands_at_home=True,
        tools=(tools.CREATE, managing.CHANGE, tools.SCENE, tools.RUNS, delayed.SCHEDULE, delayed.RESCHEDULE),
        tool_sources=(tools.workflows,),
        deferred_requests=(DeferredRequest("hook", hooks.take_queued),),
        jobs=(triggers.DUE, engine.QUICK, engine.SLOW, watching.WATCH),
        daily=(triggers.undo_clock_jump,),
        retention=(store.RETENTION,),
        subscriptions=(
            Subscription(TriggerEvent, triggers.on_event),
            Subscription(PersonMoved, triggers.on_moved),
            Subscription(HomeLocated, triggers.on_located),
            Subscription(DevicesReplaced, watching.on_devices_replaced),
        ),
        supplies=(references.SUPPLY,),
        dependents=(references.DEPENDENTS,),
    )
