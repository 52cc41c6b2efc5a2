"""One Banyan for each test process, on real PostgreSQL. Tests keep apart by each making their own people."""

import logging
import os
import threading
import traceback
import uuid
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import timedelta

import pytest
from psycopg.conninfo import make_conninfo

from banyan.features.accounts.store import people
from banyan.kernel.db import Database
from banyan.kernel.host import Host
from banyan.kernel.settings import Settings
from banyan.migrations import migrate
from banyan_app.local.postgres import embedded_postgres
from banyan_app.local.settings import LocalSettings
from tests.support.client import PASSWORD, Client
from tests.support.databases import Spares
from tests.support.model import ScriptedModel
from tests.support.still import Recorder, Still

for _name in [name for name in os.environ if name.startswith(("BANYAN_", "OTEL_"))]:
    if _name not in ("BANYAN_CACHE_DIR", "BANYAN_CONDA_MIRROR", "BANYAN_HUB_MIRROR"):
        del os.environ[_name]
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ACCESS_KEY_ID="test",
    AWS_SECRET_ACCESS_KEY="test",
    AWS_DEFAULT_REGION="us-east-1",
    SAM_CLI_TELEMETRY="0",
    CDK_DISABLE_CLI_TELEMETRY="true",
    HF_HUB_DISABLE_TELEMETRY="1",
)


class _PrintFailures(logging.Handler):
    """The product's log leaves exceptions' messages out, and a failing test needs them."""

    def emit(self, record):
        if failure := getattr(record, "failure", None):
            traceback.print_exception(failure)


logging.getLogger("banyan").addHandler(_PrintFailures())


@dataclass
class App:
    url: str
    host: Host
    admin: Client

    def person_of(self, client):
        return people.get(self.host.db, client.id)


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with (
        embedded_postgres(LocalSettings(data_dir=tmp_path_factory.mktemp("cluster"))) as url,
        closing(Database(url)) as db,
    ):
        # Dropping a database waits for a checkpoint, which would flush every test's database to the disk.
        db.run("ALTER SYSTEM SET fsync = off")
        db.run("ALTER SYSTEM SET full_page_writes = off")
        db.run("SELECT pg_reload_conf()")
        db.run("CREATE DATABASE migrated")
        with closing(Database(make_conninfo(url, dbname="migrated"))) as template:
            migrate(template)
        yield db


@pytest.fixture(scope="session")
def new_database(cluster):
    """Returns the address of a database of its own, migrated unless `template` is "template0"."""

    def create(template="migrated"):
        name = f"test_{uuid.uuid4().hex}"
        cluster.run(f"CREATE DATABASE {name} TEMPLATE {template}")
        return make_conninfo(cluster.url, dbname=name)

    return create


@pytest.fixture(scope="session")
def model_server():
    with closing(ScriptedModel()) as server:
        yield server


@pytest.fixture
def model(model_server):
    model_server.reset()
    yield model_server
    for script in model_server.scripts.values():
        if script.gate:
            script.gate.set()


@pytest.fixture(scope="session")
def app(new_database, model_server, tmp_path_factory):
    """What `banyan serve` runs, in this process."""
    from banyan_app.local import server, workers
    from banyan_app.local.host import local_host

    settings = Settings(
        database_url=new_database(),
        admin_username="admin",
        admin_password=PASSWORD,
        rate_limits=False,
        llm_api_url=model_server.url,
        llm_api_key="test-model-key",
        llm_model="primary",
        llm_fallback_model="fallback",
        llm_retries=0,
        context_deadline_s=10,
        embedding_model="scripted",
        embedding_api_url=model_server.url,
    )
    # A test that moves the clock must not make this shared server sweep, which would sign everybody out.
    workers._FIRST_DAILY = timedelta(days=36500)
    with local_host(settings, LocalSettings(data_dir=tmp_path_factory.mktemp("data"), ocr=False)) as local:
        listener, web_server = server.listen("127.0.0.1", 0), server.create_server(local)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=web_server.run, args=([listener],), daemon=True)
        thread.start()
        yield App(url, local.host, Client.signed_in(url, "admin"))
        web_server.should_exit = True
        thread.join(10)


@pytest.fixture
def new_person(app, model):
    """`new_person("zh", household_id=..., age_band=...)` gives a signed-in `Client`."""
    made = []

    def create(language="en", **fields):
        made.append(app.admin.new_person(language, **fields))
        return made[-1]

    yield create
    for client in made:
        client.close()
    # Work left for later would otherwise reach the scripted model in the middle of another test.
    app.host.db.run("DELETE FROM jobs")


@pytest.fixture
def person(new_person):
    return new_person()


@pytest.fixture(scope="session")
def spares(new_database):
    return Spares(new_database)


@pytest.fixture
def new_still(app, model, spares):
    """`new_still(**settings)` gives a `Still`: a database of its own, and ports that only take note."""
    opened = []

    def create(**settings):
        opened.append(db := Database(spares.take(), size=4))
        ports, settings = Recorder(), app.host.settings.model_copy(update=settings)
        return Still(
            replace(app.host, settings=settings, db=db, push=ports, invoke=ports, stages=ports, wake=ports), ports
        )

    yield create
    for db in opened:
        db.close()
        spares.give_back(db.url)


@pytest.fixture
def still(new_still):
    return new_still()
