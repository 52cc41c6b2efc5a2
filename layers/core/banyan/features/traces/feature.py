from datetime import timedelta

from banyan.kernel import clock
from banyan.kernel.feature import Feature
from banyan.kernel.host import Host


def build() -> Feature:
    return Feature("traces", daily=(_sweep,))


def _sweep(host: Host) -> None:
    oldest = clock.now() - timedelta(host.settings.trace_retention_days)
    host.db.run("DELETE FROM traces WHERE created_at < %(oldest)s", oldest=oldest)
