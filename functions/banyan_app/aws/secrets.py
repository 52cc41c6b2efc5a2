"""Secrets Manager. Each secret is fetched on first use and kept for the life of the process."""

from functools import cache
from urllib.parse import quote

import orjson

from banyan_app.aws.client import Client
from banyan_app.aws.deployment import Deployment


class ManagedSecrets:
    def __init__(self, client: Client, deployment: Deployment) -> None:
        self._client = client
        self._deployment = deployment
        self._read = cache(self._fetch)

    def master_key(self) -> str:
        return self._read(self._deployment.master_secret)

    def edge_proof(self) -> str:
        """What CloudFront adds to each request that it forwards."""
        return self._read(self._deployment.edge_secret)

    def database_url(self) -> str:
        login = orjson.loads(self._read(self._deployment.database_secret))
        user, password, host = (quote(login[name], safe="") for name in ("username", "password", "host"))
        return f"postgresql://{user}:{password}@{host}:{login['port']}/{login['dbname']}"

    def _fetch(self, secret: str) -> str:
        answer = self._client.call("secretsmanager", "secretsmanager.GetSecretValue", {"SecretId": secret}, "1.1")
        return str(answer["SecretString"])
