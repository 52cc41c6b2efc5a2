"""Figures for Prometheus. They are read from the database when it asks, so a turn pays nothing for them."""

from datetime import timedelta

from pydantic import SecretStr

from banyan.features.operations import backups, service, store
from banyan.kernel import clock
from banyan.kernel.host import Host
from banyan.kernel.settings import EnvSettings
from banyan.llm.store import model_usage

_RECENT = timedelta(minutes=5)


class MetricsSettings(EnvSettings):
    metrics_token: SecretStr | None = None


def exposition(host: Host) -> bytes:
    from prometheus_client import CollectorRegistry, Gauge, ProcessCollector, generate_latest

    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    for name, value in service.activity(host.db):
        Gauge(f"banyan_{name}", name.replace("_", " "), registry=registry).set(value)
    for name, value in store.turns_since(host.db, clock.now() - _RECENT):
        if value is not None:
            Gauge(f"banyan_recent_{name}", "Over the last five minutes", registry=registry).set(value)
    for name, value in model_usage.in_all(host.db)._asdict().items():
        Gauge(f"banyan_model_{name}", "In all", registry=registry).set(value)
    if host.backups and (taken := backups.files(host)):
        age = clock.now() - taken[0].taken_at
        Gauge("banyan_backup_age_s", "Of the last good backup", registry=registry).set(age.total_seconds())
    return generate_latest(registry)
