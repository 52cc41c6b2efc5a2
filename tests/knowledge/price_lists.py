"""Price lists drawn on paper, then photographed badly."""

import io
import random
import subprocess

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

ITEMS = {
    "en": "Flat white,Oat cortado,Jasmine pearls,Lemon tart,Rye sandwich,Hot chocolate,Iced mocha,Plum cake,"
    "Tomato soup,Ginger beer,Almond bun,Pear juice,Walnut loaf,Mint tea,Cheese scone,Apple crumble",
    "zh": "茉莉花茶,桂花乌龙,红豆双皮奶,鲜肉小笼包,葱油拌面,酸梅汤,杨枝甘露,芝麻汤圆,牛肉锅贴,皮蛋瘦肉粥,"
    "冰糖雪梨,虾仁馄饨,陈皮普洱,蛋黄酥,凉拌木耳,手打柠檬茶",
}
HEADINGS = {"en": ("Item", "Small", "Large"), "zh": ("品名", "小份", "大份")}
LAYOUTS = ("plain", "dotted", "two columns", "sizes")
_FONT_FOR = {"en": "en", "zh": "zh-cn"}
_SIZE = (1240, 1500)


def drawn(language, layout, seed=0):
    """The page, and for each item what its line must hold."""
    rng, page = random.Random(seed), Image.new("RGB", _SIZE, "#fbf8f0")
    fonts = subprocess.check_output(["fc-list", "-f", "%{file}\n", f":lang={_FONT_FOR[language]}"], text=True)
    path = rng.choice(sorted(fonts.splitlines()))
    pen, font, wanted = ImageDraw.Draw(page), ImageFont.truetype(path, 34), {}

    def price():
        return f"${rng.randint(200, 1999) / 100:.2f}" if language == "en" else f"{rng.randint(6, 99)}元"

    def write(x, y, text, anchor="la"):
        pen.text((x, y), text, "#222", font, anchor)

    write(620, 70, "Willow Corner price list" if language == "en" else "柳巷小馆价目表", "ma")
    if layout == "sizes":
        for x, heading in zip((100, 700, 980), HEADINGS[language], strict=True):
            write(x, 160, heading)
    for number, item in enumerate(ITEMS[language].split(",")):
        left, right, y = 100, 1140, 230 + 60 * number
        if layout == "two columns":
            left, right, y = 80 + 590 * (number % 2), 570 + 590 * (number % 2), 230 + 70 * (number // 2)
        write(left, y, item)
        if layout == "sizes":
            sizes = [(1, 700), (2, 980)][number % 5 == 3 :]
            wanted[item] = []
            for column, x in sizes:
                write(x, y, cost := price())
                wanted[item].append(f"{HEADINGS[language][column]}: {cost}")
            continue
        write(right, y, cost := price(), "ra")
        wanted[item] = [cost]
        if layout == "dotted":
            for x in range(left + int(font.getlength(item)) + 20, right - int(font.getlength(cost)) - 20, 14):
                write(x, y, ".")
    return page, wanted


def photographed(page, degrees, keystone, seed=0):
    """Turned, seen from one side, unevenly lit, a little blurred and grainy."""
    width, height = page.size
    seen = (1 + keystone, 0, 0, keystone * height / width / 2, 1, 0, keystone / width, 0)
    photo = page.transform(page.size, Image.PERSPECTIVE, seen, Image.BICUBIC, fillcolor="#6b5640")
    photo = photo.rotate(degrees, Image.BICUBIC, expand=True, fillcolor="#6b5640").filter(ImageFilter.GaussianBlur(0.9))
    lit = np.asarray(photo) * np.linspace(0.6, 1, photo.width)[None, :, None]
    grainy = lit + np.random.default_rng(seed).normal(0, 6, lit.shape)
    Image.fromarray(grainy.clip(0, 255).astype("uint8")).save(out := io.BytesIO(), "JPEG", quality=70)
    return out.getvalue()


def misread(text, wanted):
    """The items that are not on a line with their own prices and nothing else."""

    def squeezed(line):
        return "".join(line.replace("|", "").split())

    lines = [squeezed(line) for line in text.splitlines()]
    return [
        item
        for item, prices in wanted.items()
        if not any(line.endswith(squeezed(item + "".join(prices))) for line in lines)
    ]
