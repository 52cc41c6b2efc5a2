"""Migrations as a step of a deployment: CloudFormation calls, and waits for an answer at a signed address."""

from collections.abc import Mapping
from typing import Any

import orjson
import urllib3

from banyan.kernel import clock
from banyan.kernel.db import Database
from banyan.kernel.host import Host
from banyan.kernel.logs import describe, log_failure
from banyan.migrations import current_revision, known_revisions, migrate
from banyan_app.aws.client import RETRY, TIMEOUT


def answer(request: Mapping[str, Any], host: Host) -> None:
    outcome = {"Status": "SUCCESS"}
    try:
        if request["RequestType"] != "Delete":
            _upgrade(host.db)
            # A new stack over an old database has none of the schedules that its jobs were promised.
            host.wake.at(clock.now())
    except Exception as error:  # noqa: BLE001 - with no answer, the deployment would hang
        log_failure("migration", error)
        outcome = {"Status": "FAILED", "Reason": f"{describe(error)}. The migrate function's log has more."}
    ids = {name: request[name] for name in ("StackId", "RequestId", "LogicalResourceId")}
    body = orjson.dumps({**outcome, **ids, "PhysicalResourceId": request.get("PhysicalResourceId", "schema")})
    urllib3.request("PUT", request["ResponseURL"], body=body, timeout=TIMEOUT, retries=RETRY)


def _upgrade(db: Database) -> None:
    db.wait_until_awake()
    # A rollback runs the old code against the new schema. Failing then would leave the stack stuck.
    if current_revision(db) in (None, *known_revisions()):
        migrate(db)
