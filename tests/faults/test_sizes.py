"""Bodies and files that are huge, deep or tightly packed are refused, within a memory cap, on every route."""

import gzip
import resource
import struct
import zipfile
import zlib
from contextlib import contextmanager
from functools import cache
from io import BytesIO

import psutil
import pytest

from banyan_app.api_guard import BODY_LIMIT
from tests.faults.belongings import Belongings
from tests.faults.spec import operations
from tests.support.pictures import picture
from tests.support.samples import workbook

MB = 2**20
HEADROOM = 300 * MB
UNPACKED = 400 * MB
PARTS = ["word/document.xml", "card.json", "conversations.json", "xl/workbook.xml"]
# It keeps any file as it is, and opens none.
ONLY_STORES = "POST /files"


@contextmanager
def memory_cap():
    """On Linux an allocation beyond it fails, and the route then answers 500."""
    before, used = resource.getrlimit(resource.RLIMIT_DATA), psutil.Process().memory_info()
    resource.setrlimit(resource.RLIMIT_DATA, (getattr(used, "data", used.vms) + HEADROOM, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


@cache
def packed_zeros():
    """Deflate blocks that end on a full flush can be repeated, so nothing large has to be compressed."""
    packer = zlib.compressobj(wbits=-15)
    return (packer.compress(bytes(MB)) + packer.flush(zlib.Z_FULL_FLUSH)) * (UNPACKED // MB) + packer.flush()


def zip_bomb(stated_size):
    """Holds the part that each reader looks for. Its directory may understate what that unpacks to."""
    with zipfile.ZipFile(output := BytesIO(), "w") as archive, zipfile.ZipFile(BytesIO(workbook(["a"]))) as book:
        for name in set(book.namelist()) - set(PARTS):
            archive.writestr(name, book.read(name))
        for name in PARTS:
            archive.writestr(name, packed_zeros())
            member = archive.getinfo(name)
            member.compress_type, member.file_size, member.CRC = zipfile.ZIP_DEFLATED, stated_size, zlib.crc32(bytes(9))
    return output.getvalue()


def png_with(kind, content):
    chunk = struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))
    whole = picture()
    return whole[:8] + chunk + whole[33:] if kind == b"IHDR" else whole[:33] + chunk + whole[33:]


FILES = {
    "honest.docx": lambda: zip_bomb(UNPACKED),
    "understated.docx": lambda: zip_bomb(9),
    "vast.png": lambda: png_with(b"IHDR", struct.pack(">IIBBBBB", 12_000, 12_000, 8, 2, 0, 0, 0)),
    "text.png": lambda: png_with(b"zTXt", b"chara\0\0\x78\x9c" + packed_zeros()),
    "oversized.txt": lambda: b"a" * (4 * MB + 1),
}


def routes(site, uploads):
    own = Belongings(site, client := site.client(is_admin=True))
    for operation in operations():
        if operation.body and operation.is_upload == uploads:
            ids = {name: own[name] if uploads else client.id for name in operation.path_names}
            yield client, operation, operation.path.format_map(ids)


def test_every_json_route_refuses_a_huge_deep_wide_or_packed_body(site):
    plain, wide = {"content-type": "application/json"}, b'{"messages":[' + b"{}," * (MB // 3) + b"{}]}"
    bodies = {
        "deep": (b'{"a":' * 500 + b"1" + b"}" * 500, plain),
        "deeper": (b"[" * 5000, plain),
        "packed": (gzip.compress(b" " * MB + b"{}"), plain | {"content-encoding": "gzip"}),
    }
    for index, (client, operation, path) in enumerate(routes(site, uploads=False)):
        # The size and the number of values are checked before routing, so a few routes stand for all.
        large = {"huge": (iter([bytes(BODY_LIMIT + 1)]), plain), "wide": (wide, plain)} if index % 25 == 0 else {}
        for name, (content, headers) in (bodies | large).items():
            with memory_cap():
                answer = client.request(operation.method, path, content=content, headers=headers)
            assert answer.status_code in ((413,) if name in large else (400, 413, 422)), (operation.name, name)


@pytest.mark.parametrize("name", FILES)
def test_every_upload_refuses_a_file_that_would_fill_memory(site, name):
    content, wrong = FILES[name](), []
    for client, operation, path in routes(site, uploads=True):
        if operation.name == ONLY_STORES and name != "oversized.txt":
            continue
        with memory_cap():
            answer = client.upload(path, name, content)
            site.still.run()
        if answer.is_success:
            # It was read by a job.
            refused = client.get(f"{path}/{answer.json()['id']}")["status"] == "failed"
        else:
            refused = answer.status_code != 500
        if not refused or site.still.host.db.run("DELETE FROM jobs WHERE error IS NOT NULL"):
            wrong.append(f"{operation.name}: {answer.text}")
    assert not wrong, "\n".join(wrong)
