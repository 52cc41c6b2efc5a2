"""Findings of cdk-nag that are accepted, each beside the resource that it concerns."""

from typing import Any

from aws_cdk import Acknowledgment, Stack, Validations
from constructs import IConstruct


def accept(scope: IConstruct, *rules: str, because: str) -> None:
    for rule in rules:
        Validations.of(scope).acknowledge(Acknowledgment(id=f"AwsSolutions-{rule}", reason=because))


def accept_wildcard(scope: IConstruct, *resources: str, because: str) -> None:
    """Accept these wildcards in the policies under `scope`, and no others."""
    spelled = (_as_reported(Stack.of(scope).resolve(resource)) for resource in resources)
    accept(scope, *(f"IAM5[Resource::{resource}]" for resource in spelled), because=because)


def _as_reported(value: Any) -> str:
    match value:
        case {"Fn::Join": [separator, parts]}:
            return str(separator).join(map(_as_reported, parts))
        case {"Fn::GetAtt": [name, attribute]}:
            return f"<{name}.{attribute}>"
        case {"Ref": name}:
            return f"<{name}>"
        case {"Fn::ImportValue": name}:
            return str(name)
        case _:
            return str(value)
