import io
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from tests.support.pictures import opened, picture


def stored(person, content, **query):
    answer = person.upload("/pictures", "photo", content)
    assert answer.status_code == 201, answer.text
    return person.request("GET", f"/pictures/{answer.json()['id']}", params=query).content


def sideways_jpeg():
    """Like sideways.heic: red on the left, to be turned so that it is on top, and tagged with a place."""
    image, exif = Image.new("RGB", (96, 64), "blue"), Image.Exif()
    image.paste("red", (0, 0, 48, 64))
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (31.0, 14.0, 0.0)
    image.save(output := io.BytesIO(), "JPEG", exif=exif, comment="at home", xmp=b"<place>at home</place>")
    return output.getvalue()


@pytest.mark.parametrize(
    "photo", [sideways_jpeg(), Path(__file__).with_name("sideways.heic").read_bytes()], ids=["jpeg", "heic"]
)
def test_a_photo_is_turned_upright_and_loses_its_location(person, photo):
    image = opened(content := stored(person, photo))
    assert image.size == (64, 96)
    assert image.getpixel((32, 10))[0] > 200 > image.getpixel((32, 86))[0]
    assert not image.getexif()
    assert b"at home" not in content


@pytest.mark.parametrize(
    ("content", "colour"),
    [
        *((picture(form=form), (255, 0, 0)) for form in ("WEBP", "GIF", "AVIF", "BMP")),
        (picture((0, 0, 0, 0), mode="RGBA"), (255, 255, 255)),
        (picture((0, 255, 255, 0), form="JPEG", mode="CMYK"), (255, 0, 0)),
        (picture(0x8000, mode="I;16"), (128, 128, 128)),
    ],
    ids=["webp", "gif", "avif", "bmp", "transparent", "cmyk", "16-bit"],
)
def test_colours_survive(person, content, colour):
    assert opened(stored(person, content)).getpixel((5, 5)) == pytest.approx(colour, abs=6)


def test_a_large_picture_is_shrunk_and_has_a_thumbnail(person):
    photo = picture(size=(4096, 1024), form="JPEG")
    assert opened(stored(person, photo)).size == (2048, 512)
    assert opened(stored(person, photo, size="thumbnail")).size == (480, 120)


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "not_a_picture"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not_a_picture"),
        (picture(size=(500, 500))[:200], "not_a_picture"),
        (picture(0, (9000, 8000), mode="1"), "too_large"),
    ],
    ids=["empty", "svg", "cut short", "too many pixels"],
)
def test_a_bad_file_is_refused(person, content, code):
    assert person.upload("/pictures", "photo.png", content).json()["error"]["code"] == code


def test_nobody_else_can_fetch_it(person, new_person):
    picture_id = person.upload("/pictures", "photo.png", picture()).json()["id"]
    assert new_person(household_id=person.household_id).refusal("GET", f"/pictures/{picture_id}") == (404, "not_found")
