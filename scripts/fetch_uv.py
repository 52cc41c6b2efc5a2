"""Takes the uv executable out of its wheel. Needs neither pip nor venv, which Debian's Python lacks."""

import hashlib
import html
import io
import os
import platform
import re
import sys
import zipfile
from pathlib import Path
from urllib.parse import urldefrag, urljoin
from urllib.request import urlopen

VERSION = "0.14.0"


def wheel_address() -> str:
    index = os.environ.get("UV_DEFAULT_INDEX", "https://pypi.org/simple").rstrip("/")
    system = "macosx" if sys.platform == "darwin" else "musllinux"  # the musl build is static, so it suits any Linux
    with urlopen(f"{index}/uv/", timeout=60) as page:
        wheel = rf"uv-{re.escape(VERSION)}-[^\"]*{system}[^\"]*_{platform.machine()}\.whl"
        link = re.search(rf'href="([^"]*{wheel}#sha256=\w+)"', page.read().decode())
    if not link:
        sys.exit(f"{index} has no uv {VERSION} for this computer. Install uv yourself, then run make again.")
    return str(urljoin(page.url, html.unescape(link[1])))


def fetch(target: Path) -> None:
    address, digest = urldefrag(wheel_address())
    with urlopen(address, timeout=60) as response:
        wheel = response.read()
    if digest != f"sha256={hashlib.sha256(wheel).hexdigest()}":
        sys.exit("uv arrived damaged. Run make again.")
    target.parent.mkdir(exist_ok=True)
    draft = target.with_suffix(".partial")
    draft.write_bytes(zipfile.ZipFile(io.BytesIO(wheel)).read(f"uv-{VERSION}.data/scripts/uv"))
    draft.chmod(0o755)
    draft.rename(target)


if __name__ == "__main__":
    try:
        fetch(Path(sys.argv[1]))
    except OSError as error:
        sys.exit(f"Could not download uv ({error}). Check the connection, or set UV_DEFAULT_INDEX to a PyPI mirror.")
