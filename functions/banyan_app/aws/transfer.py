"""Backups inside the VPC. The file passes through the bucket, to or from `banyan backup` and `banyan restore`."""

import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from banyan.features.plugins import service as plugins
from banyan.kernel.errors import BanyanError, TooLargeError
from banyan.kernel.host import Host
from banyan.kernel.text import Phrase
from banyan_app.aws.blobs import BucketBlobs
from banyan_app.aws.deployment import Deployment
from banyan_app.aws.sdk import Sdk
from banyan_app.aws.secrets import ManagedSecrets
from banyan_app.backup import archive, restoring, saving
from banyan_app.backup.site import Site

FOLDER = "transfers/"
# The most that S3 takes in one request.
LARGEST = 5 * 10**9
_TOO_LARGE = Phrase(
    "{name} 超过了 {gb} GB，无法传入或传出 AWS。", "{name} is over {gb} GB, the most that can be moved to or from AWS."
)


def check_size(file: IO[bytes], name: str) -> None:
    if os.fstat(file.fileno()).st_size > LARGEST:
        raise TooLargeError(_TOO_LARGE.filled(name=name, gb=LARGEST // 10**9))


class _Bucket(BucketBlobs):
    def keys(self, prefix: str) -> Iterator[str]:
        # S3's console makes an empty object for a folder.
        return (key for key in super().keys(prefix) if not key.startswith(FOLDER) and not key.endswith("/"))

    def send(self, path: Path, key: str) -> None:
        with path.open("rb") as file:
            check_size(file, path.name)
            self._s3.put_object(Bucket=self._bucket, Key=key, Body=file)

    def fetch(self, key: str, path: Path) -> None:
        with path.open("wb") as file:
            shutil.copyfileobj(self._s3.get_object(Bucket=self._bucket, Key=key)["Body"], file)


def answer(event: Mapping[str, Any], host: Host) -> dict[str, str | None]:
    sdk, deployment = Sdk(), Deployment()
    bucket, key = _Bucket(sdk, deployment.bucket), event["key"]
    # Not the host's copy of the master key, which an earlier restore may have outdated.
    secrets = ManagedSecrets(sdk, deployment)
    site = Site(host.db, bucket, secrets.master_key, secrets.set_master_key)
    with TemporaryDirectory() as folder:
        path = Path(folder, Path(key).name)
        try:
            if event["transfer"] == "backup":
                with path.open("wb") as file:
                    saving.save(site, file)
                bucket.send(path, key)
                return {"report": None}
            bucket.fetch(key, path)
            with path.open("rb") as fetched, archive.opened(fetched, path.name) as backup:
                report = restoring.restore(site, backup, event["replace"])
            plugins.start_all(host)
        except BanyanError as error:
            return {"refusal": error.message}
    return {"report": report}
