import io

from PIL import Image


def picture(colour="red", size=(64, 48), form="PNG", mode="RGB", **options):
    Image.new(mode, size, colour).save(output := io.BytesIO(), form, **options)
    return output.getvalue()


def opened(content):
    return Image.open(io.BytesIO(content))
