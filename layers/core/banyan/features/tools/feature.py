from datetime import timedelta

from banyan.features.tools import confirming, grants, store
from banyan.kernel import clock
from banyan.kernel.feature import Context, Feature
from banyan.kernel.host import Host


def build() -> Feature:
    return Feature(
        "tools",
        preloads=(grants.GRANTS, store.RECENT),
        commands=(confirming.take_answer,),
        context=(Context("tool calls", confirming.unseen_calls, data=True, for_strangers=True),),
        daily=(_sweep,),
    )


def _sweep(host: Host) -> None:
    store.forget_before(host.db, clock.now() - timedelta(host.settings.audit_retention_days))
