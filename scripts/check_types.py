"""Runs mypy, without its reading the CDK's three hundred services that the stacks never import.

Two of the CDK's packages import every service, for editors' sake. mypy is shown copies without those lines. A service
that is imported by name is still read in full, and one that is reached in any other way is an error.
"""

import re
import subprocess
import sys
import sysconfig
from pathlib import Path

CDK = Path(sysconfig.get_path("purelib"), "aws_cdk")
COPIES = Path(".mypy_cache", "shadows")


def shadow(package: Path) -> list[str]:
    original, copy = package / "__init__.py", COPIES / f"{package.name}.py"
    # Written only when it is out of date, since mypy would read a newer copy again.
    if not copy.exists() or copy.stat().st_mtime < original.stat().st_ctime:
        COPIES.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(re.sub(rb"(?m)^    from \. import \w+ as \w+$", b"", original.read_bytes()))
    return ["--shadow-file", str(original), str(copy)]


if __name__ == "__main__":
    shadows = [*shadow(CDK), *shadow(CDK / "interfaces")]
    sys.exit(subprocess.call([sys.executable, "-m", "mypy", *shadows, *sys.argv[1:]]))
