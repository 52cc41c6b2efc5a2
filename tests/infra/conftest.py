import json
import subprocess
import sys

import pytest
from filelock import FileLock

from infra_cdk.options import ROOT
from tests.infra.offline import offline
from tests.infra.templates import Templates


def synthesise(folder, **context):
    """Run the CDK app over a bundle of placeholders: a template holds only the digests of what it ships."""
    for part in ("dependencies", "core", "function", "sandbox", "web", "voice"):
        (folder / "bundle" / part).mkdir(parents=True, exist_ok=True)
        (folder / "bundle" / part / "Dockerfile").write_text(part)
    context["bundle"] = str(folder / "bundle")
    environment = offline(CDK_OUTDIR=str(folder), CDK_CONTEXT_JSON=json.dumps(context))
    command = [sys.executable, "scripts/with_node.py", sys.executable, "-m", "infra_cdk.app"]
    subprocess.run(command, cwd=ROOT, env=environment, check=True)


@pytest.fixture(scope="session")
def templates(tmp_path_factory, worker_id):
    """One synthesis, shared by all workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "cdk.out"
    with FileLock(f"{folder}.lock"):
        if not (folder / "complete").exists():
            synthesise(folder)
            (folder / "complete").touch()
    return Templates(folder)
