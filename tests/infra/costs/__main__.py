"""Lives through each kind of user's day on the real handlers, and writes the table in docs/aws-costs.md.

The second of two days is counted, so that it holds the work that a day leaves behind. Details go to stderr.
"""

import os
import re
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import time_machine
from psycopg.conninfo import make_conninfo

from banyan.kernel.db import Database
from banyan.kernel.ids import new_id
from banyan_app import runtime
from banyan_app.local.postgres import embedded_postgres
from banyan_app.local.settings import LocalSettings
from infra_cdk.options import ROOT
from tests.benchmarks.model_use import REPLY, background_answer
from tests.infra.account import Account
from tests.infra.aurora import login_for
from tests.infra.costs import prices
from tests.infra.costs.days import DAYS
from tests.infra.costs.meter import MeteredCloud, Usage
from tests.infra.samples import sample
from tests.infra.templates import Templates, synthesise
from tests.support.client import PASSWORD
from tests.support.model import ScriptedModel

PAGE = ROOT / "docs/aws-costs.md"
MIDNIGHT, DAY = datetime(2026, 3, 3, tzinfo=UTC), timedelta(days=1)
SET_UP_AT = MIDNIGHT - timedelta(hours=1)
DAILY_RUN_MINUTE = 19 * 60 + 17


def live(cloud, set_up):
    code = cloud.run("migrate", {})["setup_code"]
    day = set_up(cloud, cloud.api("POST", "/setup", code=code, username="owner", password=PASSWORD, timezone="UTC"))
    daily_run = (DAILY_RUN_MINUTE, partial(cloud.run, "jobs", sample("jobs-daily")))
    for midnight in (MIDNIGHT, MIDNIGHT + DAY):
        cloud.usage = Usage()
        for minute, act in sorted([*day(), daily_run], key=lambda event: event[0]):
            cloud.wait_until(midnight + timedelta(minutes=minute))
            act()
        cloud.wait_until(midnight + DAY)
    assert cloud.services.denied == []
    return cloud.usage


def usage_of(set_up, account, model, cluster):
    cluster.run(f"CREATE DATABASE {(name := f'day_{new_id()[-12:]}')}")
    embedder = {"BANYAN_EMBEDDING_MODEL": "scripted", "BANYAN_EMBEDDING_API_URL": model.url}
    os.environ |= account.prepare(login_for(make_conninfo(cluster.url, dbname=name)), model.url) | embedder
    with (
        time_machine.travel(SET_UP_AT, tick=False) as traveller,
        closing(MeteredCloud(account, model, traveller)) as cloud,
    ):
        runtime.current = lambda: cloud.running.host
        with cloud.metering():
            return live(cloud, set_up)


def column(usage, templates):
    spells = usage.awake_spells(MIDNIGHT + 2 * DAY)
    awake = sum(spells, timedelta())
    least, most = prices.database(awake)
    functions, gateways = prices.functions(usage, templates), prices.gateways_and_queues(usage)
    rest = functions + gateways + sum(prices.FIXED.values())
    totals = dict.fromkeys(f"{aurora + rest:.0f}" for aurora in (least, most))
    return {
        "Turns a day": f"{usage.invocations['turn']}",
        "Model calls": f"{usage.model_calls.total()}",
        "Jobs": f"{usage.jobs.total()}",
        "Lambda invocations": f"{usage.invocations.total():,}",
        "Socket frames": f"{prices.frames(usage):,}",
        "Database wake-ups": f"{len(spells)}",
        "Hours awake": f"{awake / timedelta(hours=1):.1f}",
        "Aurora, $ a month": f"{least:.1f}–{most:.1f}",
        "Lambda": f"{functions:.2f}",
        "Both APIs, SQS, Step Functions": f"{gateways:.2f}",
        "Fixed costs": f"{sum(prices.FIXED.values()):.2f}",
        "**Total**": f"**{'–'.join(totals)}**",
    }


def table(columns):
    rows = [["", *columns], ["---"] * (len(columns) + 1)]
    rows += [[what, *(each[what] for each in columns.values())] for what in columns["Idle"]]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def main(folder):
    synthesise(folder / "cdk.out")
    templates, columns = Templates(folder / "cdk.out"), {}
    with (
        closing(Account(templates)) as account,
        closing(ScriptedModel()) as model,
        embedded_postgres(LocalSettings(data_dir=folder / "data")) as url,
        closing(Database(url)) as cluster,
    ):
        model.script(text=REPLY, chunk=200, background=background_answer)
        for name, set_up in DAYS.items():
            usage = usage_of(set_up, account, model, cluster)
            print(name, usage.invocations, usage.jobs, usage.aws_calls, sep="\n  ", file=sys.stderr)
            columns[name] = column(usage, templates)
    print(made := table(columns))
    PAGE.write_text(re.sub(r"(?m)^\| +\| Idle \|.*\n(?:\|.*\n)*", made, PAGE.read_text(), count=1))


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
