"""The built bundle, under AWS's runtime client on Python 3.13. Part of `make test-aws`."""

import json
import platform
import subprocess
from contextlib import closing

import pytest
from psycopg.conninfo import make_conninfo

from banyan.kernel.db import Database
from infra_cdk import bundle
from tests.infra.lambda_runtime import BundledCloud
from tests.infra.samples import FOLDER, sample
from tests.infra.test_bundle import imported_by
from tests.infra.test_events import deployment_event
from tests.plugins.packages import install
from tests.support.collector import Collector

pytestmark = [pytest.mark.optional, pytest.mark.timeout(900)]

LOAD_EVERYTHING = """
import importlib, sys
for name in sys.argv[1:]:
    importlib.import_module(name)

# These find their parts by looking through their own files, some of which the build empties or removes.
import apprise, ddgs.engines, holidays, icalendar, opencc, PIL.Image
assert apprise.Apprise.instantiate("ntfy://topic")
assert ddgs.engines.ENGINES["text"]
assert holidays.country_holidays("CN", years=2026, language="en_US").get_named("National Day")
assert icalendar.Timezone.from_tzid("Asia/Shanghai").to_ical()
assert opencc.OpenCC("t2s").convert("電話") == "电话"
PIL.Image.init()
assert {"AVIF", "JPEG", "WEBP"} < set(PIL.Image.OPEN)
"""


def test_the_bundle_for_lambda_fits_and_is_built_for_arm():
    built = bundle.build("aarch64")
    assert bundle.check_size(built) <= bundle.SIZE_LIMIT
    machines = {library.read_bytes()[18] for library in (built / "dependencies").rglob("*.so")}
    assert machines == {0xB7}, "ELF's number for AArch64"


def test_a_chat_passes_through_functions_that_are_frozen_between_events(account, aurora, model, own_bundle, tmp_path):
    environment = account.prepare(aurora.login, model.url)
    with (tmp_path / "log").open("w") as log, closing(BundledCloud(account, own_bundle, environment, log)) as cloud:
        tab = cloud.open_tab()
        for text in ("a private word", "今天有点累"):
            tab.say(text)
            cloud.deliver()
            # As after a quiet spell: every frozen function now holds a dead connection.
            aurora.pause()
            aurora.awake.set()
        assert tab.texts() == ["a private word", "Mm-hm.", "今天有点累", "Mm-hm."]
        for path in FOLDER.glob("*.json"):
            if path.stem not in ("voice-job", "migrate-deploy"):
                cloud.run(path.stem.partition("-")[0], sample(path.stem))
    assert cloud.services.denied == []
    logged = (tmp_path / "log").read_text()
    assert "private word" not in logged
    lines = [json.loads(line) for line in logged.splitlines()]
    assert [line for line in lines if line.get("level") == "ERROR"] == []
    assert sum("TurnsFailed" in line for line in lines) == 2


def test_a_function_sends_its_trace_before_it_is_frozen(account, aurora, model, own_bundle):
    environment = account.prepare(aurora.login, model.url)
    with closing(Collector()) as collector:
        environment |= {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url}
        with closing(BundledCloud(account, own_bundle, environment)) as cloud:
            cloud.open_tab().say("a private word")
            cloud.deliver()
            assert {"turn", "chat primary"} <= {span.name for span in collector.spans}
    assert b"private word" not in collector.received


def test_every_library_that_is_loaded_late_loads_from_the_layer(own_bundle):
    dependencies = own_bundle / "dependencies" / "python"
    wanted = {module for path in bundle.CORE.rglob("*.py") for module in imported_by(path)}
    shipped = {"banyan", *(path.name.partition(".")[0] for path in dependencies.iterdir())}
    present = sorted(module for module in wanted if module.partition(".")[0] in shipped)
    assert {"psycopg", "banyan.features.calendars.dav"} < set(present)
    command = [bundle.python(), "-SB", "-c", LOAD_EVERYTHING, *present]
    paths = f"{own_bundle / 'core' / 'python'}:{dependencies}"
    subprocess.run(command, env={"PYTHONPATH": paths}, cwd=dependencies, check=True)


def test_a_plugin_is_built_in_migrated_by_the_deployment_and_runs(account, aurora, model, own_bundle, tmp_path):
    for part in ("function", "dependencies", "reader", "pins.txt"):
        (tmp_path / part).symlink_to(own_bundle / part)
    bundle.build_core(tmp_path, platform.machine(), ["./examples/plugin"])
    layer = tmp_path / "core" / "python"
    assert sorted(path.name for path in layer.glob("[a-z]*")) == [
        "banyan",
        "banyan_example",
        "banyan_example-1.0.dist-info",
    ]
    login = {"user" if name == "username" else name: value for name, value in aurora.login.items()}
    install(layer, "broken", "FEATURE = Feature('broken', migrations=('nonsense',), commands=(str,))")
    with closing(BundledCloud(account, tmp_path, account.prepare(aurora.login, model.url))) as cloud:
        cloud.run("migrate", deployment_event(cloud))
        assert cloud.services.reports[0]["Status"] == "SUCCESS"
        with closing(Database(make_conninfo(**login))) as db:
            assert db.values("SELECT plugin FROM plugin_migrations") == ["example"]
        assert "The plugin broken is skipped" in cloud.run("migrate", {})["warnings"]
        tab = cloud.open_tab()
        cloud.api("PATCH", "/admin/plugins/example/settings", step=5)
        tab.say("count one more")
        cloud.deliver()
        assert tab.texts() == ["count one more", "That makes 5."]
        assert cloud.api("GET", "/plugins/example/count") == {"count": 5}
        assert [plugin["state"] for plugin in cloud.api("GET", "/admin/plugins")["items"]] == ["failed", "running"]
    assert cloud.services.denied == []
