from banyan.features.family import both_at_once, commands, digest, requests, sharing, store, tools
from banyan.features.notifications.events import ContactRemoving
from banyan.features.reminders.events import CareArranged
from banyan.kernel.events import Subscription
from banyan.kernel.feature import Feature


def build() -> Feature:
    return Feature(
        "family",
        preloads=(store.HAS_FAMILY,),
        commands=(commands.answer, both_at_once.answer),
        tools=(tools.MESSAGE, tools.STATUS, tools.SHARING),
        guides=tools.GUIDES,
        jobs=(digest.SEND, requests.ASK),
        daily=(digest.pull_back,),
        retention=(store.RETENTION, store.ACCESS_RETENTION),
        subscriptions=(
            Subscription(CareArranged, requests.on_care_arranged),
            Subscription(ContactRemoving, sharing.on_contact_removing),
        ),
    )
