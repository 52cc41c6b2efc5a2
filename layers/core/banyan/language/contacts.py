"""Phone numbers and e-mail addresses, by their shape."""

import re
import unicodedata

_CONTACT = re.compile(
    r"[a-z0-9._+-]{1,64}@[a-z0-9-]+(?:\.[a-z0-9-]+)+"
    r"|(?<![a-z0-9+-])(?:\+[1-9](?:[ -]?\d){8,13}|(?:1[3-9]|0[1-9])(?:[ -]?\d){8,10}"
    r"|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4})(?!\d)"
)


def contacts_in(text: str) -> list[str]:
    return _CONTACT.findall(_plain(text))


def is_contact(text: str) -> bool:
    return _CONTACT.fullmatch(_plain(text).strip()) is not None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()
