"""Runs a command with Node on its PATH: the computer's own if that is new enough, else conda-forge's."""

import os
import shutil
import subprocess
import sys


def has_node() -> bool:
    if not (shutil.which("node") and shutil.which("npm")):
        return False
    printed = subprocess.check_output(["node", "--print", "process.versions.node"], text=True)
    version = tuple(map(int, printed.split(".")[:2]))
    return (20, 19) <= version < (21, 0) or version >= (22, 12)  # what Vite runs on


def fetch_node() -> str:
    from banyan_app.local.errors import SetupError
    from banyan_app.local.programs import NODE
    from banyan_app.local.settings import LocalSettings

    try:
        return str(NODE.install(LocalSettings()))
    except SetupError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    if not has_node():
        os.environ["PATH"] = fetch_node() + os.pathsep + os.environ["PATH"]
    os.execvp(sys.argv[1], sys.argv[1:])
