"""CPU from the start of a function's process to the end of its first real event.

Each function runs from the built bundle under AWS's runtime client, against PostgreSQL and moto.
"""

import platform
import statistics
import subprocess
import tempfile
from collections import defaultdict
from contextlib import ExitStack, closing
from pathlib import Path

from banyan_app.local.postgres import embedded_postgres
from banyan_app.local.settings import LocalSettings
from infra_cdk import bundle
from tests.benchmarks.figures import Figure
from tests.infra.account import Account
from tests.infra.aurora import login_for
from tests.infra.lambda_runtime import BundledCloud
from tests.infra.samples import authorizer_event, sample
from tests.infra.templates import Templates, synthesise
from tests.support.model import ScriptedModel

ROUNDS = 5
ROWS = {
    "socket": "`socket`, accepting a message",
    "turn": "`turn`, a whole reply",
    "http": "`http`, a signed-in request",
    "authorizer": "`authorizer`",
    "stage": "`stage`",
    "jobs": "`jobs`",
}


def one_of_each(cloud, tab, text):
    """An event for every function, with no function called twice. Returns the CPU that each process has used."""
    cloud.run("authorizer", authorizer_event(cloud.api("POST", "/auth/ws-ticket")["url"]))
    tab.say(text)
    ((_, turn),) = cloud.take_started()
    cloud.run("turn", turn)
    ((_, stages),) = cloud.take_started()
    cloud.run("stage", {"job_id": stages["jobs"]["memory"]})
    cloud.run("jobs", sample("jobs-queue"))
    cloud.take_started()
    return {name: process.cpu_seconds() for name, process in cloud.processes.items()}


def measure(cloud):
    tab, cold = cloud.open_tab(), defaultdict(list)
    for number in range(ROUNDS):
        cloud.close()
        for name, seconds in one_of_each(cloud, tab, f"今天和朋友去爬山了，一共{number}个人").items():
            cold[name].append(seconds)
    return cold


def figures():
    built = bundle.build(platform.machine())
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        synthesise(folder / "cdk.out")
        account = stack.enter_context(closing(Account(Templates(folder / "cdk.out"))))
        url = stack.enter_context(embedded_postgres(LocalSettings(data_dir=folder / "data")))
        model = stack.enter_context(closing(ScriptedModel()))
        environment = account.prepare(login_for(url), model.url)
        cold = measure(stack.enter_context(closing(BundledCloud(account, built, environment, subprocess.DEVNULL))))
    for name, what in ROWS.items():
        yield Figure(f"Lambda cold start, CPU: {what}", f"{statistics.median(cold[name]):.2f} s")
