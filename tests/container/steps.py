"""The Dockerfile's steps as plain commands, with a folder standing in for each stage's root."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from string import Template

from infra_cdk import bundle
from infra_cdk.options import ROOT

_OWN_PATH = re.compile(r"(?<![\w./])(?=/(?:src|opt|mnt|data|cache|backups)\b)")
_MOUNT = re.compile(r"--mount=from=(\w+),source=(\S+),target=(\S+)")


class Stage:
    def __init__(self, root):
        self.root, self.folder, self.settings = root, root, {}
        # The base image's `python`, and nothing of this virtual environment.
        (root / "bin").mkdir(parents=True)
        (root / "bin/python").symlink_to(Path(bundle.python()).resolve())
        self.env = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
        self.env["PATH"] = os.pathsep.join([str(root / "bin"), str(Path(shutil.which("npm")).parent), os.defpath])

    def rooted(self, text):
        return _OWN_PATH.sub(str(self.root), text)

    def workdir(self, path):
        self.folder = Path(self.rooted(path))
        self.folder.mkdir(parents=True, exist_ok=True)

    def set_env(self, pairs):
        for name, value in (pair.split("=", 1) for pair in pairs.split()):
            self.env[name] = Template(self.rooted(value)).substitute(self.env)

    def copy(self, words, context, stages):
        *sources, target = words.split()
        if sources[0].startswith("--from="):
            context = stages[sources.pop(0).removeprefix("--from=")].root
        (into := self.folder / target).mkdir(parents=True, exist_ok=True)
        for source in (context / name.lstrip("/") for name in sources):
            shutil.copytree(source, into, dirs_exist_ok=True) if source.is_dir() else shutil.copy(source, into)

    def run(self, command, stages):
        links = []
        for stage, source, target in _MOUNT.findall(command):
            links.append(link := Path(self.rooted(target)))
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(stages[stage].rooted(source))
        subprocess.run(["sh", "-c", self.rooted(_MOUNT.sub("", command))], cwd=self.folder, env=self.env, check=True)
        for link in links:
            link.unlink()


def build(folder):
    """The last stage. The step that installs Debian's packages and adds the user would change this computer."""
    context, stages = _context(folder / "context"), {}
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
    for step, rest in re.findall(r"^([A-Z]+) (.*)", text[text.index("\nFROM") :], re.MULTILINE):
        if step == "FROM":
            name = rest.partition(" AS ")[2] or "image"
            stage = stages[name] = Stage(folder / name)
        elif step == "WORKDIR":
            stage.workdir(rest)
        elif step == "ENV":
            stage.set_env(rest)
        elif step == "COPY":
            stage.copy(rest, context, stages)
        elif step == "RUN" and not rest.startswith("apt-get"):
            stage.run(rest, stages)
        else:
            stage.settings[step] = rest
    return stage


def _context(folder):
    """The files of a fresh clone that .dockerignore lets through."""
    allowed = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    for name in subprocess.check_output(["git", "ls-files", "-z", *allowed], cwd=ROOT, text=True).split("\0")[:-1]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    return folder
