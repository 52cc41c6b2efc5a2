"""Reads a picture's text with RapidOCR, whose models come inside its package. For the child process."""

import io
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from banyan.features.files.reading.ocr_layout import Piece, laid_out

UNCLEAR = "[unclear]"
_SURE, _SURE_OF_A_NUMBER, _NOISE = 0.9, 0.85, 0.5


def read_picture(jpeg: bytes) -> str:
    """A page may lie on its side, or upside down. It is turned until it reads well."""
    picture: Image.Image = Image.open(io.BytesIO(jpeg))
    found = _pieces(picture)
    if _is_sideways(found):
        found = _pieces(picture := picture.rotate(90, expand=True))
    if found and _sureness(found) < _SURE:
        found = max(found, _pieces(picture.rotate(180)), key=_sureness)
    return laid_out([_or_unclear(piece, score) for piece, score in found if score >= _NOISE])


def _pieces(picture: Image.Image) -> list[tuple[Piece, float]]:
    # Left to turn each piece by itself, it would hide that the page is upside down, and may take 6 for 9.
    result = _engine()(np.asarray(picture)[:, :, ::-1].copy(), use_cls=False, text_score=0)
    if not getattr(result, "txts", None):
        return []
    found = zip(result.txts, result.boxes.tolist(), result.scores, strict=True)
    return [(Piece.within(text.strip(), corners), score) for text, corners, score in found if text.strip()]


def _is_sideways(found: list[tuple[Piece, float]]) -> bool:
    return sum(piece.height - piece.width for piece, _ in found) > 0


def _sureness(found: list[tuple[Piece, float]]) -> float:
    return sum(score for _, score in found) / max(len(found), 1)


def _or_unclear(piece: Piece, score: float) -> Piece:
    """A wrong price is worse than none."""
    is_doubtful = score < _SURE_OF_A_NUMBER and any(map(str.isdigit, piece.text))
    return piece.with_numbers_as(UNCLEAR) if is_doubtful else piece


@cache
def _engine() -> Any:
    import cv2  # type: ignore[import-not-found]
    from rapidocr import RapidOCR  # type: ignore[import-not-found]

    # Each thread reserves address space, which counts towards the child's limit.
    cv2.setNumThreads(1)
    return RapidOCR(params={"Global.log_level": "critical", "EngineConfig.onnxruntime.intra_op_num_threads": 2})
