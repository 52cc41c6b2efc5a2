from banyan.features.stickers import sending
from banyan.kernel.feature import Feature, Stage


def build() -> Feature:
    return Feature(
        "stickers", preloads=(sending.ANY,), stages=(Stage("review", sending.send, sending.fits, for_strangers=True),)
    )
