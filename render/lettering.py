"""Users' text in pictures: fonts for its script, its width, and its shape in pixels."""

# matplotlib's Agg classes have no annotations.
# mypy: allow-untyped-calls

import math
import unicodedata
from functools import cache, lru_cache

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.ft2font import FT2Font
from PIL import Image

FAMILY = "DejaVu Sans"
"""It comes with matplotlib, so pictures look the same on every machine."""
UNKNOWN = "\N{REPLACEMENT CHARACTER}"
CAP_HEIGHT = 0.73
"""As a share of the font size."""
LONGEST = 200
"""Characters of a name that could ever be shown."""


def printable(text: str) -> str:
    """The text on one line, with UNKNOWN for each character that no installed font has."""
    line = unicodedata.normalize("NFC", " ".join(text.split())[:LONGEST])
    shown = (letter for letter in line if unicodedata.category(letter) != "Cc")
    return "".join(letter if _family_for(letter) else UNKNOWN for letter in shown)


def font(text: str, size: float, bold: bool = False) -> FontProperties:
    """A font that falls back on other families for the letters of this text."""
    others = sorted({_family_for(letter) for letter in text} - {FAMILY, ""})
    return FontProperties(
        family=[FAMILY, *others],
        style="normal",
        weight="bold" if bold and not others else "normal",
        size=size,
    )


@lru_cache(maxsize=16384)
def width(line: str, size: float, bold: bool = False) -> float:
    """Pixels across printable text. Letters snap to pixels, so it is not proportional to size."""
    renderer = RendererAgg(1, 1, dpi=72)
    return float(renderer.get_text_width_height_descent(line, font(line, size, bold), False)[0])


def shortened(text: str, size: float, room: float, bold: bool = False) -> str:
    """The text made printable, and cut in the middle if it is wider than `room`."""
    line = printable(text)
    if width(line, size, bold) <= max(room, 0):
        return line
    # Names that share a beginning, such as "Waiting at ...", differ at the end.
    for kept in range(min(len(line) - 1, int(len(line) * room / width(line, size, bold))), 0, -1):
        head, tail = line[: kept - kept // 2], line[len(line) - kept // 2 :]
        cut = f"{head.rstrip()}\N{HORIZONTAL ELLIPSIS}{tail.lstrip()}"
        if width(cut, size, bold) <= room:
            return cut
    return ""


@lru_cache(maxsize=1024)
def stencil(line: str, size: float, bold: bool = False) -> Image.Image:
    """Printable text as a mask, with its capitals centred on the middle row. Size is in pixels."""
    rows = 2 * math.ceil(size)
    renderer = RendererAgg(math.ceil(width(line, size, bold) + size), rows, dpi=72)
    if line.strip():
        baseline = round(rows / 2 + CAP_HEIGHT * size / 2)
        renderer.draw_text(renderer.new_gc(), 0, baseline, line, font(line, size, bold), 0)
    mask = Image.fromarray(np.asarray(renderer.buffer_rgba())[:, :, 3].copy())
    inked = mask.getbbox()
    return mask.crop((0, 0, inked[2] if inked else 1, rows))


@cache
def _family_for(letter: str) -> str:
    if ord(letter) in _letters_of(fontManager.findfont(FontProperties(family=[FAMILY]))):
        return FAMILY
    for entry in sorted(fontManager.ttflist, key=lambda e: ("Sans" not in e.name, e.name)):
        # Last Resort has a box for every character.
        usable = entry.style == "normal" and not entry.name.startswith("Last Resort")
        if usable and ord(letter) in _letters_of(entry.fname):
            return entry.name
    return ""


@cache
def _letters_of(file: str) -> frozenset[int]:
    try:
        return frozenset(FT2Font(file).get_charmap())
    except (OSError, RuntimeError):  # matplotlib's list of fonts outlives their files
        return frozenset()
