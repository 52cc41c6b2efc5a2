"""Builds the web app into the wheel and the sdist, so that installing Banyan is enough to get its pages."""

import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent.parent
WITH_NODE = ROOT / "scripts/with_node.py"
WEB = "functions/banyan_app/web"
TO_FETCH_NODE = ["filelock", "platformdirs", "py-rattler", "pydantic-settings"]
IS_SDIST = (ROOT / "PKG-INFO").exists()


class WebAppHook(BuildHookInterface[Any]):
    scratch: Path | None = None

    def dependencies(self) -> list[str]:
        return [] if IS_SDIST or runpy.run_path(str(WITH_NODE))["has_node"]() else TO_FETCH_NODE

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        built = ROOT / WEB if IS_SDIST else self._build()
        build_data["force_include"][str(built)] = WEB if self.target_name == "sdist" else "banyan_app/web"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch:
            shutil.rmtree(self.scratch)

    def _build(self) -> Path:
        # In a copy, so that neither a stale build nor a developer's node_modules is shipped or disturbed.
        self.scratch = Path(tempfile.mkdtemp(prefix="banyan-web-"))
        frontend = self.scratch / "frontend"
        shutil.copytree(ROOT / "frontend", frontend, ignore=shutil.ignore_patterns("node_modules"))
        search_path = os.pathsep.join(filter(None, [str(ROOT / "functions"), os.environ.get("PYTHONPATH")]))
        for arguments in (["ci", "--no-audit", "--no-fund"], ["run", "build"]):
            command = [sys.executable, str(WITH_NODE), "npm", *arguments]
            subprocess.run(command, cwd=frontend, env=os.environ | {"PYTHONPATH": search_path}, check=True)
        return self.scratch / WEB
