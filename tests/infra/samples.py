"""The files in events/, as they are or with a test's own values."""

import base64
import json

from infra_cdk.options import ROOT

FOLDER = ROOT / "events"


def sample(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


def http_event(method, path, body=None, token=None, **headers):
    event = sample("http-health")
    event["rawPath"], _, event["rawQueryString"] = f"/api/v1{path}".partition("?")
    event["requestContext"]["http"] |= {"method": method, "path": event["rawPath"]}
    event["headers"] |= {name.replace("_", "-"): value for name, value in headers.items()}
    if token:
        event["headers"]["authorization"] = f"Bearer {token}"
    if body is not None:
        event["headers"]["content-type"] = "application/json"
        event["body"] = json.dumps(body)
    return event


def body_of(response):
    content = base64.b64decode(response["body"]) if response["isBase64Encoded"] else response["body"]
    return json.loads(content) if content else None


def socket_event(name, connection_id, holder, frame=None):
    event = sample(f"socket-{name}")
    event["requestContext"] |= {"connectionId": connection_id, "authorizer": holder}
    return event | ({"body": json.dumps(frame)} if frame else {})


def authorizer_event(socket_url):
    return sample("authorizer-connect") | {"queryStringParameters": {"ticket": socket_url.rpartition("=")[2]}}
