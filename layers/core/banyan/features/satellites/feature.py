from banyan.features.home.events import DevicesReplaced
from banyan.features.notifications.events import NotesRang
from banyan.features.satellites import announcing, context, listening
from banyan.kernel.events import Subscription
from banyan.kernel.feature import Feature


def build() -> Feature:
    return Feature(
        "satellites",
        context=context.CONTEXT,
        jobs=(announcing.ANNOUNCE,),
        subscriptions=(
            Subscription(NotesRang, announcing.on_rang),
            Subscription(DevicesReplaced, listening.on_relinked),
        ),
        services=(listening.serve,),
    )
