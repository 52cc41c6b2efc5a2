"""Zip archives that people upload. A small one can unpack to gigabytes, whatever sizes its directory states."""

import zlib
from copy import copy
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

_BLOCK = 1 << 20


def open_zip(content: bytes) -> ZipFile:
    """Raises `BadZipFile` for any kind of damage."""
    try:
        return ZipFile(BytesIO(content))
    except (RuntimeError, ValueError) as error:
        raise BadZipFile("the directory is damaged") from error


def verify(archive: ZipFile, member: ZipInfo) -> None:
    """Raises `BadZipFile` unless the member unpacks to its stated size. Check that size first.

    `ZipFile.read` cuts its result to the stated size only after unpacking all of it, and other readers never do.
    """
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile("only Deflate can be unpacked a block at a time")
    probe, size = copy(member), 0
    probe.file_size += 1
    try:
        with archive.open(probe) as stream:
            while block := stream.read(_BLOCK):
                size += len(block)
    except (zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise BadZipFile("a member is damaged or has a password") from error
    if size != member.file_size:
        raise BadZipFile("a member is not of its stated size")
