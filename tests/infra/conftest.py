import platform
from contextlib import closing

import pytest
from filelock import FileLock

from banyan.kernel.logs import log
from banyan_app import runtime
from banyan_app.aws import telemetry
from infra_cdk import bundle
from tests.infra.aurora import Aurora
from tests.infra.cloud import Cloud
from tests.infra.templates import Templates, synthesise


@pytest.fixture(autouse=True)
def lambda_logging(monkeypatch):
    """A handler that is called as on Lambda sets up the process's logger, which the other tests share."""
    level = log.level
    for name in ("filters", "handlers"):
        monkeypatch.setattr(log, name, list(getattr(log, name)))
    monkeypatch.setattr(log, "propagate", log.propagate)
    yield
    log.setLevel(level)
    telemetry._logger.cache_clear()


@pytest.fixture(scope="session")
def templates(tmp_path_factory, worker_id):
    """One synthesis, shared by all workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "cdk.out"
    with FileLock(f"{folder}.lock"):
        if not (folder / "complete").exists():
            synthesise(folder)
            (folder / "complete").touch()
    return Templates(folder)


@pytest.fixture(scope="session")
def account(templates):
    # Imported here, so that a run without these tests does not load moto.
    from tests.infra.account import Account

    with closing(Account(templates)) as account:
        yield account


@pytest.fixture
def aurora(new_database):
    with closing(Aurora(new_database())) as database:
        yield database


@pytest.fixture
def cloud(account, aurora, model, monkeypatch):
    for name, value in account.prepare(aurora.login, model.url).items():
        monkeypatch.setenv(name, value)
    with closing(Cloud(account)) as cloud:
        # By thread, because the local server of other tests may be running in this process.
        others = runtime.current
        monkeypatch.setattr(runtime, "current", lambda: getattr(cloud.running, "host", None) or others())
        yield cloud
    assert cloud.services.denied == [], "A handler made a call that its role does not allow"


@pytest.fixture(scope="session")
def own_bundle():
    """The bundle as it would be if Lambda had this computer's processor."""
    return bundle.build(platform.machine())
