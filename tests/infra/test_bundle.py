import ast
import re
import sys
from importlib.metadata import packages_distributions, requires

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from infra_cdk import bundle


def installed_with(lines):
    found, waiting = set(), [Requirement(line) for line in lines]
    while waiting:
        wanted = waiting.pop()
        if (name := canonicalize_name(wanted.name)) not in found:
            found.add(name)
            needs = map(Requirement, requires(name) or [])
            extras = [{"extra": extra} for extra in ("", *wanted.extras)]
            waiting += [each for each in needs if not each.marker or any(map(each.marker.evaluate, extras))]
    return found


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_the_layer_holds_whatever_the_shipped_code_imports():
    layer = installed_with(bundle.requirements(bundle.SERVER_ONLY | bundle.ENGINES))
    assert not {"numpy", "onnxruntime", "py-rattler", "uvloop", "aws-cdk-lib", "moto"} & layer
    shipped = [*bundle.CORE.rglob("*.py"), *(bundle.APP / "aws").glob("*.py"), *(bundle.APP / "handlers").glob("*.py")]
    # OCR fetches its own libraries, and runs only on a host that has `prepare_ocr`: one computer.
    shipped.remove(bundle.CORE / "features/files/reading/ocr.py")
    # Only the voice function, which has the engines, runs that feature's work.
    image = installed_with(bundle.requirements(bundle.SERVER_ONLY))
    distributions = packages_distributions()
    own = {"banyan", "banyan_app", *sys.stdlib_module_names}
    missing = {
        (path.name, module)
        for path in shipped
        for module in {each.partition(".")[0] for each in imported_by(path)} - own
        if not (image if "voice" in (path.stem, path.parent.name) else layer)
        & set(map(canonicalize_name, distributions.get(module, [])))
    }
    assert missing == set()


def test_a_bundle_over_the_limit_stops_the_build_and_names_the_cause(tmp_path):
    package = tmp_path / "dependencies" / "python" / "heavy"
    package.mkdir(parents=True)
    with (package / "weights").open("wb") as sparse:
        sparse.truncate(bundle.SIZE_LIMIT + 1)
    with pytest.raises(SystemExit, match=re.escape("Lambda allows 250. The largest: heavy 250 MB")):
        bundle.check_size(tmp_path)
