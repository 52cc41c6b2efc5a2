"""Lets a socket connect if its address has a valid ticket. It never touches the database."""

from dataclasses import asdict
from typing import Any

from banyan.features.accounts import tickets
from banyan.kernel.errors import BanyanError
from banyan_app import runtime


@runtime.entry_point
def handler(event: dict[str, Any], context: object) -> dict[str, Any]:
    ticket = (event.get("queryStringParameters") or {}).get("ticket", "")
    headers = {name.lower(): value for name, value in (event.get("headers") or {}).items()}
    try:
        holder = asdict(tickets.check(runtime.current(), ticket, headers.get("origin")))
    except BanyanError:
        holder = {}
    statement = {
        "Action": "execute-api:Invoke",
        "Effect": "Allow" if holder else "Deny",
        "Resource": event["methodArn"],
    }
    return {
        "principalId": holder.get("user_id", "stranger"),
        "policyDocument": {"Version": "2012-10-17", "Statement": [statement]},
        "context": holder,
    }
