"""Puts the host for Lambda together. Nothing here touches the network before it is used."""

from banyan.kernel.db import Database
from banyan.kernel.host import Host
from banyan.kernel.settings import Settings
from banyan_app import runtime
from banyan_app.aws.blobs import BucketBlobs
from banyan_app.aws.client import Client
from banyan_app.aws.compute import LambdaInvoke, LambdaSandbox, StateMachineStages
from banyan_app.aws.deployment import Deployment
from banyan_app.aws.push import GatewayPush
from banyan_app.aws.secrets import ManagedSecrets
from banyan_app.aws.wake import ScheduledWake


def build_host() -> Host:
    client, deployment, settings = Client(), Deployment(), Settings()
    secrets = ManagedSecrets(client, deployment)
    given_url = settings.database_url
    return Host(
        settings=settings,
        db=Database(given_url.get_secret_value() if given_url else secrets.database_url, pauses=True),
        push=GatewayPush(client, deployment.connections_url),
        invoke=LambdaInvoke(client, deployment.function_prefix),
        stages=StateMachineStages(client, deployment.state_machine),
        wake=ScheduledWake(client, deployment),
        blobs=BucketBlobs(deployment.bucket),
        secrets=secrets,
        build_catalog=runtime.build_catalog,
        sandbox=LambdaSandbox(client, deployment.function_prefix),
    )
