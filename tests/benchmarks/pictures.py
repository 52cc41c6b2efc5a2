"""Uploading a photograph and an animated sticker."""

import io

from PIL import Image

from tests.benchmarks.figures import Figure, ms, timed
from tests.benchmarks.household import serving


def _scene(width, height, number=0):
    grain = Image.effect_noise((width // 8, height // 8), 40 + number).resize((width, height), Image.Resampling.BICUBIC)
    return Image.merge("RGB", [grain, Image.linear_gradient("L").resize(grain.size), grain])


def _photograph(width, height):
    _scene(width, height).save(output := io.BytesIO(), "JPEG", quality=60)
    return output.getvalue()


def _animation(length):
    first, *rest = (_scene(200, 200, number).convert("L") for number in range(length))
    first.save(output := io.BytesIO(), "GIF", save_all=True, append_images=rest)
    return output.getvalue()


def _upload(person, path, content):
    return ms(min(timed(lambda: person.upload(path, "file", content).raise_for_status()) for _ in range(3)))


def figures():
    with serving(rate_limits="off") as (server, _):
        person = server.admin()
        photographs = (_upload(person, "/pictures", _photograph(*size)) for size in ((1280, 960), (4032, 3024)))
        yield Figure("Uploading a JPEG of 1.2 and 12 megapixels", *photographs)
        stickers = (_upload(person, "/stickers", _animation(length)) for length in (8, 80))
        yield Figure("Adding a GIF sticker of 8 and 80 frames", *stickers)
