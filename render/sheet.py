"""Writing and ruling on a picture, in pixels from its top left corner."""

import math
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from netcore.errors import InputError

from . import colours, lettering

SMALLEST, LARGEST = 64, 8192
"""Pixels along a side of a picture."""

MODE = "RGBX"
"""Of every image that is pasted on a sheet. Pillow converts other modes at each paste."""

Pixels = NDArray[np.uint8]
"""Rows of red, green, blue and an unused byte."""
Colour = str | colours.Rgb
Position = tuple[float, float]


def check_size(size: tuple[int, int]) -> None:
    if not all(SMALLEST <= side <= LARGEST for side in size):
        raise InputError(
            f"Cannot draw a picture of {size[0]}x{size[1]} pixels. "
            f"Give a size with sides from {SMALLEST} to {LARGEST}, such as 1280x720."
        )


def text_size(size: tuple[int, int]) -> float:
    """Pixels of ordinary text: 15 at 1280x720, and never too small to read."""
    return max(9, round(15 * math.sqrt(size[0] * size[1] / (1280 * 720))))


class Sheet:
    """A picture whose `image` and `pixels` share memory, so that encoders need no copy."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.pixels: Pixels = np.empty((size[1], size[0], 4), dtype=np.uint8)
        self.image = Image.frombuffer(MODE, size, self.pixels, "raw", MODE, 0, 1)
        self.image.readonly = 0  # or Pillow would copy the buffer before drawing on it
        self._pen = ImageDraw.Draw(self.image)
        self.fill(0, 0, *size, colours.PAPER)

    def save_png(self, path: Path) -> None:
        self.image.convert("RGB").save(path, "PNG")

    def write(
        self, text: str, at: Position, size: float, colour: Colour, room: float, bold: bool = False
    ) -> float:
        """Write from the middle of the left edge, within `room`. Returns where the text ends."""
        mask = lettering.stencil(lettering.shortened(text, size, room, bold), size, bold)
        self.image.paste(colour, (round(at[0]), round(at[1]) - mask.height // 2), mask)
        return at[0] + mask.width

    def write_figures(
        self, text: str, end: Position, size: float, colour: Colour, bold: bool = False
    ) -> None:
        """Write up to `end` a glyph at a time, so that live figures are cheap and keep still."""
        x = end[0] - figures_width(text, size, bold)
        for glyph in text:
            mask = lettering.stencil(glyph, size, bold)
            self.image.paste(colour, (round(x), round(end[1]) - mask.height // 2), mask)
            x += figures_width(glyph, size, bold)

    def fill(self, left: float, top: float, right: float, bottom: float, colour: Colour) -> None:
        box = (round(left), round(top), round(right) - 1, round(bottom) - 1)
        if box[2] >= box[0] and box[3] >= box[1]:
            self._pen.rectangle(box, fill=colour)

    def scale_bar(self, at: Position, pixels_per_metre: float, room: float, size: float) -> float:
        """Draw the longest round length that fits `room`. Returns where its caption ends."""
        decade = 10.0 ** math.floor(math.log10(room / pixels_per_metre))
        metres = max(
            n * decade for n in (1, 2, 5) if n == 1 or n * decade * pixels_per_metre <= room
        )
        (x, y), length, weight = at, metres * pixels_per_metre, max(1, round(size / 9))
        y = round(y + size / 4)
        self.fill(x, y, x + length, y + weight, colours.SOFT_INK)
        for tick in (x, x + length - weight):
            self.fill(tick, y - size / 3, tick + weight, y, colours.SOFT_INK)
        caption = (x + length + size / 2, at[1])
        return self.write(f"{metres:g} m", caption, size, colours.SOFT_INK, math.inf)


@lru_cache(maxsize=1024)
def figures_width(text: str, size: float, bold: bool = False) -> int:
    """The width of text set by `write_figures`."""
    # A glyph's advance is what it adds between two others.
    pair = lettering.width("||", size, bold)
    return sum(round(lettering.width(f"|{glyph}|", size, bold) - pair) for glyph in text)
