"""What a turn loads on first use, loaded while the first message is being typed."""

import gc

from banyan.features.safety.reading import read
from banyan.kernel.host import Host
from banyan.llm import wire

# Each is a question about the past that names somebody, which takes a reader through most of its patterns.
_SAMPLES = ("Do you remember what I told my sister last week?", "还记得上周我跟妹妹说了什么吗？")


def warm_up(host: Host) -> None:
    wire.load()
    for text in _SAMPLES:
        read(host.reader, text)
        for rehearse in host.catalog.collect(lambda feature: feature.rehearsals):
            rehearse(text)
    gc.freeze()
