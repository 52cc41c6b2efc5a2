"""Bytes to text, for every importer."""

ENCODINGS = ["utf_8", "utf_16", "gb18030", "big5", "cp1252"]


class UndecodableError(ValueError):
    """The bytes are not text in any encoding that we read."""


def decode(content: bytes) -> str:
    """The text of a file as people save it, without its byte-order mark."""
    from charset_normalizer import from_bytes

    # Left to choose among all encodings, the library reads a short GBK file as Korean.
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False)
    # It also ranks by how tidy the text looks, and a short price list in UTF-8 looks tidier as GBK.
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if match is None:
        raise UndecodableError("This is not text in UTF-8, UTF-16, GBK, Big5 or Windows-1252. Save it as UTF-8.")
    return str(match)
