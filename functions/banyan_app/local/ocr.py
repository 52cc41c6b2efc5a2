"""RapidOCR, for scans and photos where no vision model is chosen. It is fetched when the first one comes."""

import sys
from importlib.util import find_spec

from banyan.kernel.errors import UnavailableError
from banyan.kernel.text import Phrase
from banyan_app.local.errors import SetupError
from banyan_app.local.packages import Packages
from banyan_app.local.settings import LocalSettings

RAPID_OCR = Packages(
    "RapidOCR",
    f"rapidocr-3.10.0-{sys.implementation.cache_tag}",
    (
        "rapidocr==3.10.0",
        "colorlog==6.12.0",
        "omegaconf==2.4.0",
        "opencv-python-headless==5.1.0.95",
        "pyclipper==1.4.0",
        "shapely==2.2.0",
        "six==1.17.0",
        "tqdm==4.70.2",
    ),
)
_NOT_FETCHED = Phrase(
    "文字识别组件没能下载，请稍后重新读取。{cause}",
    "Text recognition could not be fetched. Read it again later. {cause}",
)


def make_importable(settings: LocalSettings) -> None:
    """An environment that has it already needs no download."""
    if not find_spec("rapidocr"):
        try:
            sys.path.append(str(RAPID_OCR.fetch(settings)))
        except SetupError as error:
            raise UnavailableError(_NOT_FETCHED.filled(cause=str(error)), "no_ocr") from error


if __name__ == "__main__":
    make_importable(LocalSettings())
