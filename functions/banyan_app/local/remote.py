"""Backs up and restores an AWS deployment from this computer, with the caller's own AWS credentials."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import botocore.session
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from banyan.kernel import clock
from banyan.kernel.ports import BackupKey
from banyan_app.aws import transfer
from banyan_app.backup import archive
from banyan_app.local.backups import new_file
from banyan_app.local.errors import SetupError
from banyan_app.local.storage import scratch_file

# A call is never repeated, since the first may still be running.
_PATIENT = Config(read_timeout=900, tcp_keepalive=True, retries={"total_max_attempts": 1})


class Remote:
    def __init__(self, name: str) -> None:
        session = botocore.session.get_session()
        # botocore reads only AWS_DEFAULT_REGION, while the CDK that made the deployment prefers this.
        if region := os.environ.get("AWS_REGION"):
            session.set_config_variable("region", region)
        self._lambda: Any = session.create_client("lambda")
        self._invoker: Any = session.create_client("lambda", config=_PATIENT)
        self._s3: Any = session.create_client("s3")
        self._prefix = f"{name}-"
        self._environments = {
            function["FunctionName"]: variables
            for page in self._lambda.get_paginator("list_functions").paginate()
            for function in page["Functions"]
            if (variables := function.get("Environment", {}).get("Variables", {})).get("BANYAN_AWS_FUNCTION_PREFIX")
            == self._prefix
        }
        if not (migrate := self._environments.get(f"{name}-migrate")):
            region = self._lambda.meta.region_name
            raise SetupError(f"No deployment is named {name} in {region}. Check AWS_PROFILE and AWS_REGION.")
        self._bucket = migrate["BANYAN_AWS_BUCKET"]

    def back_up(self, path: Path, backup_key: BackupKey | None) -> archive.Manifest:
        with self._passage(path.name) as key, scratch_file() as fetched:
            self._transfer(transfer="backup", key=key)
            shutil.copyfileobj(self._s3.get_object(Bucket=self._bucket, Key=key)["Body"], fetched)
            with archive.opened(fetched, path.name) as backup, new_file(path, backup_key) as file:
                fetched.seek(0)
                shutil.copyfileobj(fetched, file)
        return backup.manifest

    def restore(self, backup: archive.Backup, replace: bool) -> str:
        transfer.check_size(backup.file, backup.name)
        with self._passage(backup.name) as key:
            backup.file.seek(0)
            self._s3.put_object(Bucket=self._bucket, Key=key, Body=backup.file)
            report = self._transfer(transfer="restore", key=key, replace=replace)
            try:
                self._restart()
            except (BotoCoreError, ClientError) as error:
                raise SetupError(
                    f"The data is restored, but the functions still use the old master key: {error}\n"
                    "Fix that, then restore again with --replace."
                ) from error
        return report

    def password_link(self, username: str) -> str:
        return self._transfer(transfer="password reset", reset_password=username)

    @contextmanager
    def _passage(self, name: str) -> Iterator[str]:
        """A key for the file on its way. The bucket keeps versions, so each of them is deleted."""
        key = f"{transfer.FOLDER}{uuid4()}/{name}"
        try:
            yield key
        finally:
            for version in self._s3.list_object_versions(Bucket=self._bucket, Prefix=key).get("Versions", ()):
                self._s3.delete_object(Bucket=self._bucket, Key=key, VersionId=version["VersionId"])

    def _transfer(self, **event: object) -> str:
        function = f"{self._prefix}migrate"
        answer = self._invoker.invoke(FunctionName=function, Payload=json.dumps(event))
        result = json.load(answer["Payload"])
        if "FunctionError" in answer:
            raise SetupError(f"The {event['transfer']} failed ({result['errorMessage']}). See the log of {function}.")
        if "report" not in result:
            raise SetupError(result.get("refusal", "The deployment is too old for this. Run `make deploy` first."))
        return str(result["report"])

    def _restart(self) -> None:
        """A warm function keeps the master key that it first read, and a change of settings retires it."""
        for name, variables in self._environments.items():
            changed = variables | {"RESTORED_AT": clock.now().isoformat()}
            self._lambda.update_function_configuration(FunctionName=name, Environment={"Variables": changed})
        for name in self._environments:
            self._lambda.get_waiter("function_updated").wait(FunctionName=name)
        # No schedule exists yet for the restored jobs. This run makes the first.
        self._lambda.invoke(FunctionName=f"{self._prefix}jobs", InvocationType="Event", Payload="{}")


@contextmanager
def deployed(name: str) -> Iterator[Remote]:
    try:
        yield Remote(name)
    except (BotoCoreError, ClientError) as error:
        raise SetupError(f"AWS: {error}") from error
