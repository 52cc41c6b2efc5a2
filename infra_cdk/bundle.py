"""Builds what the stacks ship, without Docker: the layers, the functions' code, the web app and the image's folder.

Usage: python -m infra_cdk.bundle [aarch64 | x86_64]. Lambda runs the first; the second lets tests run the same here.
"""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterable, Sequence
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory

from uv import find_uv_bin

from banyan_app.aws import route_index
from banyan_app.local.programs import Program
from banyan_app.local.settings import LocalSettings
from infra_cdk.options import BUNDLES, ROOT, options_in, saved_context

PYTHON = Program("python", ("python 3.13.*",))
# Every other dependency goes into the layer. One of these still does if a package there needs it.
SERVER_ONLY = {
    "click",
    "gguf",
    "ml-dtypes",
    "onnx",
    "psutil",
    "py-rattler",
    "pyrage",
    "sentencepiece",
    "uvicorn",
    "uvloop",
}
# These go into the voice image, and not into the layer. The reader's function takes two of them.
ENGINES = {"edge-tts", "emoji", "filelock", "numpy", "onnxruntime", "platformdirs", "safetensors", "uv"}
# Only migrations load these, and nobody waits for those, so their bytecode would be wasted space.
NOT_COMPILED = "/(alembic|mako|sqlalchemy)/"
NEVER_LOADED = ("*.pyi", "*.pyx", "*.pxd", "*.pxi", "*.c", "*.h", "*.po", "*.dist-info/RECORD", "lxml/objectify.*")
UNUSED_FOLDERS = (
    "*.dist-info/sboms",
    "apprise/i18n",
    "aws_lambda_powertools/event_handler",
    "bin",
    "boto3/data",
    "icalendar/tests",
    # Requests go through the client's own `post`, and their answers are read as plain JSON.
    "openai/resources",
    "opencc/clib/bin",
    "opencc/clib/include",
    "opencc/clib/lib*",
    "recurring_ical_events/test",
    # What cn2an's wheel carries by mistake.
    "build",
    "example",
    "src",
)
AWS_SERVICES = ("apigatewaymanagementapi", "lambda", "s3", "scheduler", "secretsmanager", "sqs", "stepfunctions")
# Those that `import openai` loads.
OPENAI_TYPES = ("chat", "graders", "responses", "shared", "shared_params")
# Optional accelerators of packages that are off the hot path, and have the same code in Python.
ACCELERATORS = ("sqlalchemy/**/*.so", "aiohttp/**/*.so", "multidict/*.so", "propcache/*.so", "frozenlist/*.so")
SIZE_LIMIT = 250 * 2**20
CORE = ROOT / "layers" / "core" / "banyan"
APP = ROOT / "functions" / "banyan_app"


def requirements(leave_out: set[str]) -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = [*project["dependencies"], *project["optional-dependencies"]["aws"]]
    return [line for line in declared if re.split(r"[^\w.-]", line)[0].lower() not in leave_out]


def python() -> Path:
    """Lambda's version of Python. Bytecode is specific to it, though not to the processor."""
    return PYTHON.install(LocalSettings()) / "python"


def build(machine: str, plugins: Sequence[str] = ()) -> Path:
    bundle = BUNDLES / machine
    pins = _uv("export", "--frozen", "--no-dev", "--extra=aws", "--no-emit-project", "--no-hashes", "--no-header")
    _install_dependencies(bundle, machine, pins)
    build_core(bundle, machine, plugins)
    _copy_app(bundle / "function" / "banyan_app", "local")
    _compile(bundle / "function", "/var/task")
    (bundle / "sandbox").mkdir(exist_ok=True)
    shutil.copy(CORE / "features" / "sandbox" / "runner.py", bundle / "sandbox")
    _stage_reader(bundle)
    _copy(APP / "web", bundle / "web")
    _stage_image(bundle / "voice", pins)
    check_size(bundle)
    return bundle


def build_core(bundle: Path, machine: str, plugins: Sequence[str]) -> None:
    """The layer that holds Banyan, the plugins, and what they need beyond the other layer."""
    layer = bundle / "core" / "python"
    shutil.rmtree(layer, ignore_errors=True)
    _copy(CORE, layer / "banyan")
    if plugins:
        try:
            _install_plugins(bundle, machine, plugins)
        except subprocess.CalledProcessError:
            raise SystemExit("cdk.json: the plugins cannot be installed for Lambda, for the reason above.") from None
    _compile(bundle / "core", "/opt")


def _install_plugins(bundle: Path, machine: str, plugins: Sequence[str]) -> None:
    """Resolved against Banyan's pins, so that a plugin cannot change the version of a library that both use."""
    shipped = [each.name for each in distributions(path=[str(bundle / "dependencies" / "python")])]
    with TemporaryDirectory() as folder:
        wanted, banyan, resolved = (Path(folder, name) for name in ("wanted.txt", "banyan.txt", "resolved.txt"))
        wanted.write_text("\n".join(plugins))
        banyan.write_text("banyan-companion")
        leave_out = [f"--excludes={banyan}", *(f"--no-emit-package={name}" for name in shipped)]
        pins = f"--constraints={bundle / 'pins.txt'}"
        resolved.write_text(_uv("pip", "compile", *_for_lambda(machine), pins, *leave_out, str(wanted)))
        # uv would otherwise reuse its build of a folder whose code has changed since.
        options = ["--refresh", "--no-deps", f"--target={bundle / 'core' / 'python'}"]
        _uv("pip", "install", *_for_lambda(machine), *options, f"--requirements={resolved}")


def _for_lambda(machine: str) -> list[str]:
    # manylinux2014 would quietly choose older wheels.
    return [f"--python={python()}", f"--python-platform={machine}-manylinux_2_34"]


def check_size(bundle: Path) -> int:
    size = _size(bundle / part for part in ("dependencies", "core", "function"))
    if size > SIZE_LIMIT:
        packages = sorted((bundle / "dependencies" / "python").iterdir(), key=lambda path: _size([path]), reverse=True)
        largest = ", ".join(f"{path.name} {_size([path]) >> 20} MB" for path in packages[:5])
        raise SystemExit(f"A function with its layers takes {size >> 20} MB; Lambda allows 250. The largest: {largest}")
    return size


def _install_dependencies(bundle: Path, machine: str, pins: str) -> None:
    """The slow part, so it is redone only when the pins or this recipe change."""
    wanted = requirements(SERVER_ONLY | ENGINES)
    layer = bundle / "dependencies" / "python"
    stamp = bundle / hashlib.sha256(f"{wanted}{pins}{Path(__file__).read_text()}".encode()).hexdigest()
    if stamp.exists():
        return
    shutil.rmtree(bundle, ignore_errors=True)
    bundle.mkdir(parents=True)
    (bundle / "pins.txt").write_text(pins)
    _uv("pip", "install", *_for_lambda(machine), f"--target={layer}", "-c", str(bundle / "pins.txt"), *wanted)
    _trim(layer)
    _compile(layer, "/opt/python")
    _empty_compiled_sources(layer)
    stamp.touch()


def _trim(layer: Path) -> None:
    for pattern in UNUSED_FOLDERS:
        for folder in list(layer.glob(pattern)):
            shutil.rmtree(folder)
    for service in (layer / "botocore" / "data").iterdir():
        if service.is_dir() and service.name not in AWS_SERVICES:
            shutil.rmtree(service)
    for types in (layer / "openai" / "types").iterdir():
        if types.is_dir() and types.name not in OPENAI_TYPES:
            shutil.rmtree(types)
    # These would define the models of every API that OpenAI has, which takes a cold turn longer than boto3 does.
    for package in ("types", "types/responses"):
        _empty(layer / "openai" / package / "__init__.py")
    for pattern in (*NEVER_LOADED, *ACCELERATORS):
        for path in layer.rglob(pattern):
            path.unlink()


def _compile(folder: Path, deployed_at: str) -> None:
    # Lambda's folders are read-only and the archive resets file times, so bytecode must not depend on them.
    options = ["-qf", "--invalidation-mode=unchecked-hash", "-x", NOT_COMPILED, "-d", deployed_at]
    subprocess.run([python(), "-I", "-W", "ignore", "-m", "compileall", *options, folder], check=True)


def _empty_compiled_sources(layer: Path) -> None:
    """Python reads only the bytecode, but looks for it by the source's name. A traceback keeps its files and lines."""
    for bytecode in layer.rglob("__pycache__/*.pyc"):
        _empty(bytecode.parent.with_name(f"{bytecode.name.rsplit('.', 2)[0]}.py"))


def _empty(source: Path) -> None:
    # uv links files from its cache, which must not be emptied with them.
    source.unlink()
    source.touch()


def _copy_app(destination: Path, *leave_out: str) -> None:
    _copy(APP, destination, "web", "reader", *leave_out)
    (destination / route_index.FILE.relative_to(APP)).write_text(json.dumps(route_index.build()))


def _stage_reader(bundle: Path) -> None:
    folder, libraries = bundle / "reader", ["numpy", "onnxruntime", "sentencepiece"]
    if not folder.exists():
        options = ["--no-deps", f"--target={folder}", "-c", str(bundle / "pins.txt")]
        _uv("pip", "install", *_for_lambda("x86_64"), *options, *libraries)
        for unused in (*folder.glob("numpy/**/tests"), folder / "onnxruntime" / "transformers", folder / "bin"):
            shutil.rmtree(unused)
        for for_other_languages in folder.glob("onnxruntime/capi/libonnxruntime.so*"):
            for_other_languages.unlink()
        _compile(folder, "/var/task")
    _copy(APP, folder / "banyan_app", *(path.name for path in APP.iterdir() if path.name not in ("handlers", "reader")))


def _stage_image(folder: Path, pins: str) -> None:
    _copy(Path(__file__).parent / "voice", folder)
    _copy(CORE, folder / "src" / "banyan")
    _copy_app(folder / "src" / "banyan_app")
    (folder / "pins.txt").write_text(pins)
    (folder / "requirements.txt").write_text("\n".join(requirements(SERVER_ONLY)))


def _copy(source: Path, destination: Path, *leave_out: str) -> None:
    shutil.rmtree(destination, ignore_errors=True)
    shutil.copytree(source, destination, ignore=shutil.ignore_patterns("__pycache__"))
    for name in leave_out:
        shutil.rmtree(destination / name, ignore_errors=True)


def _size(paths: Iterable[Path]) -> int:
    return sum(file.stat().st_size for path in paths for file in (path, *path.rglob("*")) if file.is_file())


def _uv(*arguments: str) -> str:
    return subprocess.check_output([find_uv_bin(), "--quiet", *arguments], cwd=ROOT, text=True)


if __name__ == "__main__":
    built = build(sys.argv[1] if sys.argv[1:] else "aarch64", options_in(saved_context()).plugins)
    print(f"{built.relative_to(ROOT)}: {check_size(built) >> 20} of Lambda's {SIZE_LIMIT >> 20} MB")
