"""Runs this checkout's code of one function with `sam local invoke`, on the deployed function's settings.

Usage: python -m infra_cdk.sam_local FUNCTION EVENT_FILE
"""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import botocore.session

from infra_cdk import tools
from infra_cdk.names import Names
from infra_cdk.options import ASSEMBLY, ROOT, options_in, saved_context


def command(template: Path, function_name: str, event: Path, settings: Mapping[str, str]) -> list[str]:
    """SAM cannot work out the references in a function's environment, so it gets a copy with their values."""
    stack = json.loads(template.read_text())
    properties = {key: each.get("Properties", {}) for key, each in stack["Resources"].items()}
    logical_id = next(key for key in properties if properties[key].get("FunctionName") == function_name)
    properties[logical_id]["Environment"] = {"Variables": settings}
    copy = template.with_name("sam-local.json")
    copy.write_text(json.dumps(stack))
    sam = tools.environment("sam") / "bin" / "sam"
    return [str(sam), "local", "invoke", f"--template={copy}", f"--event={event}", logical_id]


def main(function: str, event: Path) -> int:
    deployment = options_in(saved_context()).name
    function_name = Names(deployment).of(function)
    client: Any = botocore.session.get_session().create_client("lambda")
    try:
        deployed = client.get_function_configuration(FunctionName=function_name)
    except client.exceptions.ResourceNotFoundException:
        raise SystemExit(f"{function_name} is not deployed. Check FUNCTION, or run `make deploy` first.") from None
    settings = deployed.get("Environment", {}).get("Variables", {})
    # Aurora cannot be reached from outside its network.
    if database_url := os.environ.get("BANYAN_DATABASE_URL"):
        settings |= {"BANYAN_DATABASE_URL": database_url, "PGSSLMODE": "prefer"}
    invoke = command(ASSEMBLY / f"{deployment}-app.template.json", function_name, event, settings)
    return subprocess.run(invoke, cwd=ROOT, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
