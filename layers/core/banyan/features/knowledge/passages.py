"""Cut a document into passages: never across a heading or a page, else at the largest break that fits."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from banyan.features.files.reading.sections import Section

# Counted in UTF-8 bytes, a passage holds about as much meaning in Chinese (300 characters) as in English (900).
PASSAGE_BYTES = 900
OVERLAP = 0.1


@dataclass(frozen=True)
class Passage:
    heading: str
    page: int | None
    text: str


def split(sections: Iterable[Section]) -> Iterator[Passage]:
    from semantic_text_splitter import TextSplitter

    for section in sections:
        capacity = PASSAGE_BYTES * len(section.text) // len(section.text.encode())
        heading = " › ".join(section.headings[-3:])
        for text in TextSplitter(capacity, overlap=int(capacity * OVERLAP)).chunks(section.text):
            yield Passage(heading, section.page, text)
