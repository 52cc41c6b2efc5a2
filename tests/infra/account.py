"""A moto account that holds what the stacks would have made."""

import json
import uuid
from unittest.mock import patch

import botocore.session
from moto.core.config import default_user_config

from tests.infra.cloud import FUNCTIONS
from tests.infra.offline import OFFLINE
from tests.infra.services import Services
from tests.infra.templates import REGION
from tests.support.client import eventually


class Account:
    def __init__(self, templates):
        self.services = Services({name: templates.statements(name) for name in FUNCTIONS})
        self._session = botocore.session.get_session()
        self._secrets = self._client("secretsmanager")
        self._settings = settings = templates.environment("turn")
        for name in ("master", "edge", "database"):
            secret = settings[f"BANYAN_AWS_{name.upper()}_SECRET"].rpartition(":")[2]
            self._secrets.create_secret(Name=secret, SecretString=f"the {name} secret")
        self._client("sqs").create_queue(QueueName=settings["BANYAN_AWS_WAKE_QUEUE_URL"].rpartition("/")[2])
        self._client("scheduler").create_schedule_group(Name=settings["BANYAN_AWS_SCHEDULE_GROUP"])
        self._client("s3").create_bucket(Bucket=settings["BANYAN_AWS_BUCKET"])

    def prepare(self, database_login, model_url):
        """Returns the functions' environment."""
        database_secret = self._settings["BANYAN_AWS_DATABASE_SECRET"]
        self._secrets.put_secret_value(SecretId=database_secret, SecretString=json.dumps(database_login))
        api_id = self._settings["BANYAN_AWS_CONNECTIONS_URL"].removeprefix("https://").partition(".")[0]
        return {
            **OFFLINE,
            **self._settings,
            "AWS_ENDPOINT_URL": self.services.url,
            "BANYAN_AWS_CONNECTIONS_URL": f"{self.services.url}/{api_id}/live",
            "BANYAN_LLM_API_URL": model_url,
            "BANYAN_LLM_MODEL": "primary",
            "PGSSLMODE": "disable",
        }

    def execute(self, machine, execution):
        """Has moto run a state machine, given as its resource's properties. Returns its output."""
        client, name = self._client("stepfunctions"), uuid.uuid4().hex
        with (
            patch.dict(default_user_config, stepfunctions={"execute_state_machine": True}),
            patch.dict("os.environ", MOTO_PORT=str(self.services.port)),
        ):
            made = client.create_state_machine(
                name=name, definition=machine["DefinitionString"], roleArn=machine["RoleArn"], type="EXPRESS"
            )
            run = client.start_execution(
                stateMachineArn=made["stateMachineArn"], name=name, input=json.dumps(execution)
            )
            eventually(lambda: client.describe_execution(executionArn=run["executionArn"])["status"] != "RUNNING", 60)
            return json.loads(client.describe_execution(executionArn=run["executionArn"])["output"])

    def close(self):
        self.services.close()

    def _client(self, service):
        keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}
        return self._session.create_client(service, REGION, endpoint_url=self.services.url, **keys)
