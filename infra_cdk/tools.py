"""Outside tools, pinned. Each has an environment of its own, because their requirements conflict with ours."""

import subprocess
from pathlib import Path

from uv import find_uv_bin

from infra_cdk.bundle import python
from infra_cdk.options import BUNDLES

CDK_VERSION = "2.1149.0"
PACKAGES = {
    "sam": ("aws-sam-cli==1.170.0",),
    "ministack": ("ministack==1.5.33",),
    "awslambdaric": ("awslambdaric==4.2.3",),
}


def cdk() -> Path:
    folder = BUNDLES / "tools" / f"cdk-{CDK_VERSION}"
    program = folder / "node_modules" / ".bin" / "cdk"
    if not program.exists():
        install = ["npm", "install", "--no-audit", "--no-fund", f"--prefix={folder}", f"aws-cdk@{CDK_VERSION}"]
        subprocess.run(install, check=True)
    return program


def environment(tool: str) -> Path:
    folder = BUNDLES / "tools" / tool
    uv = [find_uv_bin(), "--quiet", "--no-config"]
    subprocess.run([*uv, "venv", "--allow-existing", f"--python={python()}", folder], check=True)
    subprocess.run([*uv, "pip", "install", f"--python={folder}", *PACKAGES[tool]], check=True)
    return folder
