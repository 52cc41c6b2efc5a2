"""A document at an address."""

import re
from collections.abc import Collection
from urllib.parse import unquote, urlsplit

from banyan.features.files.models import plain_name
from banyan.features.files.reading.documents import read_document
from banyan.features.files.reading.sections import Outline
from banyan.kernel import outbound
from banyan.kernel.errors import InvalidError


def read_url(url: str, allowed_hosts: Collection[str], max_bytes: int, timeout: float) -> Outline:
    answer = outbound.fetch(url, allowed_hosts=allowed_hosts, max_bytes=max_bytes, timeout=timeout)
    if not answer.ok:
        raise InvalidError(f"The site answered with HTTP {answer.status}.", "http_error")
    if re.match("(image|audio|video)/", answer.content_type):
        raise InvalidError(f"The address holds {answer.content_type[:40]}, which is not a document.", "unsupported")
    address = urlsplit(answer.url)
    name = plain_name(unquote(address.path).rstrip("/") or address.hostname)
    outline = read_document(answer.body, name, answer.content_type)
    outline.title = outline.title or name
    return outline
