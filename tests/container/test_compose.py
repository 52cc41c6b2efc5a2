"""What the Compose file and the dashboard repeat from the code."""

import json
import re

import urllib3

from banyan_app.local import postgres
from infra_cdk.options import ROOT
from tests.support.client import eventually
from tests.support.process import Server


def test_the_database_has_the_options_of_the_embedded_one():
    options = dict(re.findall(r"^ +- --(\w+)=(.*)", (ROOT / "compose.yaml").read_text(), re.MULTILINE))
    assert options == postgres.OPTIONS | {"listen_addresses": "127.0.0.1"}


def test_every_metric_on_the_dashboard_is_one_that_the_server_gives(tmp_path, new_database, model):
    panels = json.loads((ROOT / "docker/grafana/dashboards/banyan.json").read_text())["panels"]
    queries = " ".join(target["expr"] for panel in panels for target in panel["targets"])
    with Server(tmp_path, model.url, database_url=new_database(), metrics_token="a-token") as server:
        admin = server.admin()
        admin.chat().say("A question about herons")
        admin.post("/admin/backups")
        eventually(lambda: admin.get("/admin/backups")["scheduled"]["files"])
        scraped = urllib3.request("GET", f"{server.url}/api/v1/metrics", headers={"authorization": "Bearer a-token"})
    given = set(re.findall(r"^\w+", scraped.data.decode(), re.MULTILINE))
    assert {"banyan_backup_age_s"} < set(re.findall(r"\bbanyan_\w+", queries)) <= given
