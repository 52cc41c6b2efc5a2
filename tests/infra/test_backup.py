"""`banyan backup --aws` and `banyan restore --aws`, against the handlers under their own roles."""

import json
import os

import pytest

from tests.backup.computer import Computer
from tests.infra.cloud import FUNCTIONS
from tests.support.client import PASSWORD


@pytest.fixture
def deployment(cloud, account):
    """The functions as Lambda lists them. Yields the client, and puts the shared account back as it was."""
    lambda_, s3, secrets = map(account._client, ("lambda", "s3", "secretsmanager"))
    settings = {name: value for name, value in os.environ.items() if name.startswith("BANYAN_AWS_")}
    bucket, secret = settings["BANYAN_AWS_BUCKET"], settings["BANYAN_AWS_MASTER_SECRET"]
    role = account._client("iam").create_role(RoleName="any", AssumeRolePolicyDocument=json.dumps({}))["Role"]["Arn"]
    functions = {f"banyan-{name}": settings for name in FUNCTIONS}
    functions["banyan-test-http"] = settings | {"BANYAN_AWS_FUNCTION_PREFIX": "banyan-test-"}
    for name, variables in functions.items():
        code = {"Code": {"ZipFile": b"-"}, "Runtime": "python3.13", "Handler": "-", "Role": role}
        lambda_.create_function(FunctionName=name, Environment={"Variables": variables}, **code)
    s3.delete_bucket(Bucket=_emptied(s3, bucket))
    s3.create_bucket(Bucket=bucket)
    s3.put_bucket_versioning(Bucket=bucket, VersioningConfiguration={"Status": "Enabled"})
    key = secrets.get_secret_value(SecretId=secret)["SecretString"]
    yield lambda_
    secrets.put_secret_value(SecretId=secret, SecretString=key)
    assert not s3.list_object_versions(Bucket=bucket, Prefix="transfers/").get("Versions")
    _emptied(s3, bucket)


def _emptied(s3, bucket):
    listing = s3.list_object_versions(Bucket=bucket)
    for version in listing.get("Versions", []) + listing.get("DeleteMarkers", []):
        s3.delete_object(Bucket=bucket, Key=version["Key"], VersionId=version["VersionId"])
    return bucket


def test_data_moves_from_aws_to_a_computer_and_back(cloud, deployment, new_database, model, tmp_path, monkeypatch):
    computer, down, up = Computer(tmp_path, new_database("template0")), tmp_path / "down.zip", tmp_path / "up.zip"

    def as_operator(run, *arguments):
        os.environ["AWS_ACCESS_KEY_ID"] = "operator"
        return run(*arguments)

    tab = cloud.open_tab()
    tab.say("My orchid has flowered")
    cloud.deliver()
    cloud.host("http").blobs.put("users/u/from-aws", b"cloud", "text/plain")
    said = tab.texts()
    assert "No deployment is named other" in as_operator(computer.refusal, "backup", down, "--aws", "other")
    as_operator(computer.banyan, "backup", down, "--aws", "banyan")
    computer.banyan("restore", down)
    assert computer.blobs()["users/u/from-aws"] == b"cloud"
    assert (computer.data / "master.key").read_text() == "the master secret"
    assert "My orchid has flowered" in str(computer.rows()["messages"])

    # On its way back it is as any computer's data: under another key, and with other files.
    (computer.data / "master.key").write_text("the computer's key")
    (computer.data / "blobs/users/u/from-aws").rename(computer.data / "blobs/users/u/from-home")
    monkeypatch.setenv("BANYAN_BACKUP_PASSPHRASE", "decrypted before it goes up")
    assert "add --replace" in as_operator(computer.refusal, "restore", down, "--aws", "banyan")
    computer.banyan("backup", up)
    as_operator(computer.banyan, "restore", up, "--aws", "banyan", "--replace")

    listed = deployment.list_functions()["Functions"]
    restarted = {each["FunctionName"] for each in listed if "RESTORED_AT" in each["Environment"]["Variables"]}
    assert restarted == {f"banyan-{name}" for name in FUNCTIONS}
    assert cloud.take_started() == [("jobs", {})]
    cloud.close()
    cloud.hosts.clear()
    host = cloud.host("http")
    assert host.secrets.master_key() == "the computer's key"
    assert (host.blobs.get("users/u/from-aws"), host.blobs.get("users/u/from-home")) == (None, b"cloud")
    assert host.db.rows("TABLE connections") == []
    cloud.token = cloud.api("POST", "/auth/login", username="owner", password=PASSWORD)["access_token"]
    assert tab.texts() == said
    again = cloud.open_tab()
    again.say("It has a second bud")
    cloud.deliver()
    assert again.of("final")[0]["status"] == "complete"
