"""Word and Excel files are zip archives, and a small archive can unpack to gigabytes."""

from zipfile import BadZipFile, ZipFile

from banyan.features.files.unreadable import DAMAGED, UnreadableError
from banyan.kernel.archives import open_zip, verify

ZIP_MAGIC = b"PK\x03\x04"
# Office's format before 2007, which is also the wrapper of a newer file that has a password.
OLE_MAGIC = b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 300 * 1024 * 1024


def open_archive(content: bytes) -> ZipFile:
    try:
        archive = open_zip(content)
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            why = f"The file unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB. Split it."
            raise UnreadableError("too_large", why)
        for member in archive.infolist():
            verify(archive, member)
    except BadZipFile as error:
        raise UnreadableError("broken", DAMAGED) from error
    return archive


def has_password(content: bytes) -> bool:
    return content.startswith(OLE_MAGIC) and "EncryptedPackage".encode("utf-16-le") in content
