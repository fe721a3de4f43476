"""One long-lived figure, of which only the moving parts are drawn again."""

from functools import cache
from io import BytesIO
from itertools import permutations
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFont, ImageOps

from ..plot.style import BLUE, GREEN, GREY, INK, PURPLE, RED

NOTICE_SHARE = 0.04  # the height of the notice on a still, as a share of its width


class Screen:
    """Keeps a finished figure as a backdrop. Artists made with animated=True are drawn over it."""

    def __init__(self, figure: Figure) -> None:
        self.canvas = FigureCanvasAgg(figure)
        self.canvas.draw()
        self.backdrop = self.canvas.copy_from_bbox(figure.bbox)
        moving = figure.findobj(lambda artist: artist.get_animated())
        self.moving: list[Any] = sorted(moving, key=lambda artist: artist.get_zorder())

    def png(self) -> bytes:
        self.canvas.restore_region(self.backdrop)
        for artist in self.moving:
            artist.draw(self.canvas.get_renderer())
        picture = Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB")
        # Encoding is most of a step's time, and one byte to the pixel makes it four times faster.
        return encode(picture.quantize(palette=palette(), dither=Image.Dither.NONE), effort=1)


def with_notice(png: bytes, notice: str) -> bytes:
    """The picture with a line of text above it."""
    picture = Image.open(BytesIO(png)).convert("RGB")
    band = round(NOTICE_SHARE * picture.width)
    picture = ImageOps.expand(picture, (0, band, 0, 0), "white")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 0, picture.width, 0.8 * band), fill="#e6f0f7")
    font = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 0.37 * band)
    pen.text((0.27 * band, 0.4 * band), notice, fill=INK, font=font, anchor="lm")
    return encode(picture.quantize(palette=palette(), dither=Image.Dither.NONE), effort=9)


def without_notice(png: bytes) -> bytes:
    picture = Image.open(BytesIO(png))
    return encode(picture.crop((0, round(NOTICE_SHARE * picture.width), *picture.size)), effort=9)


def encode(picture: Image.Image, effort: int) -> bytes:
    file = BytesIO()
    picture.save(file, "png", compress_level=effort)
    return file.getvalue()


@cache
def palette() -> Image.Image:
    """The course's colours, their tints, and what they make where one overlaps another."""
    rgb = {c: np.array(to_rgb(c)) for c in (BLUE, RED, GREEN, PURPLE, GREY, INK)}
    tints = [1 - t * (1 - c) for c in rgb.values() for t in np.linspace(0.1, 1, 19)]
    overlaps = [
        a * rgb[top] + (1 - a) * (1 - t * (1 - rgb[under]))
        for top, under in permutations((BLUE, RED, GREEN, INK), 2)
        for a, t in [(a, t) for a in (0.15, 0.45, 0.75) for t in (0.15, 0.5, 0.85)]
    ]
    image = Image.new("P", (1, 1))
    image.putpalette(
        np.rint(255 * np.array([np.ones(3), *tints, *overlaps])).astype("u1").tobytes()
    )
    return image
