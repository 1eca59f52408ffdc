"""Streaming frames to a GIF: one palette, and only the pixels that change."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image
from scipy.spatial import KDTree

from ..sheet import Pixels

FASTEST = 50
"""Frames a second. Browsers play shorter delays than a fiftieth of a second much slower."""
UNCHANGED = 255
"""The transparent index, through which the frame before shows."""
_LEAVE_IN_PLACE = 1
_RGB = np.uint32(0xFFFFFF)

Packed = NDArray[np.uint32]


class Palette:
    """255 colours. Flat colours are kept exactly, and nothing is dithered."""

    def __init__(self, samples: Sequence[Pixels]) -> None:
        pixels = np.concatenate([_packed(sample).ravel() for sample in samples])
        packed, counts = np.unique(pixels & _RGB, return_counts=True)
        self.colours = _spread(_unpacked(packed), counts)
        self._nearest = KDTree(self.colours)
        self._indices = np.full(1 << 24, UNCHANGED, dtype=np.uint8)

    def indices(self, pixels: Packed) -> NDArray[np.uint8]:
        pixels = pixels & _RGB
        new = np.unique(pixels[self._indices[pixels] == UNCHANGED])
        self._indices[new] = self._nearest.query(_unpacked(new))[1]
        return self._indices[pixels]


def write_gif(frames: Iterable[Pixels], path: Path, palette: Palette, fps: float) -> None:
    with path.open("wb") as file:
        before = None
        for number, pixels in enumerate(frames):
            now = _packed(pixels)
            if before is None:
                file.writelines(_header((now.shape[1], now.shape[0]), palette))
                before = ~now
            patch, corner = _patch(now, now != before, palette)
            # Delays are whole hundredths of a second. Rounding the times keeps the total right.
            delay = round((number + 1) * 100 / fps) - round(number * 100 / fps)
            file.writelines(
                GifImagePlugin.getdata(
                    patch,
                    corner,
                    duration=10 * delay,
                    transparency=UNCHANGED,
                    disposal=_LEAVE_IN_PLACE,
                )
            )
            before[:] = now
        file.write(b";")


def _header(size: tuple[int, int], palette: Palette) -> list[bytes]:
    screen = Image.new("P", size)
    screen.putpalette(palette.colours.astype(np.uint8).tobytes().ljust(3 * 256, b"\xff"))
    return GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})[0]


def _patch(
    pixels: Packed, changed: NDArray[np.bool_], palette: Palette
) -> tuple[Image.Image, tuple[int, int]]:
    """The smallest rectangle that holds the changes, and its top left corner."""
    places = np.flatnonzero(changed)
    if not len(places):
        return Image.new("L", (1, 1), UNCHANGED), (0, 0)
    rows, columns = np.divmod(places, pixels.shape[1])
    top, left = int(rows[0]), int(columns.min())
    patch = np.full((rows[-1] - top + 1, columns.max() - left + 1), UNCHANGED, dtype=np.uint8)
    patch[rows - top, columns - left] = palette.indices(pixels.ravel()[places])
    return Image.fromarray(patch), (left, top)


def _spread(colours: NDArray[np.int64], counts: NDArray[np.intp]) -> NDArray[np.int64]:
    """Choose colours one at a time: each is the one that those so far serve worst."""
    weights = np.sqrt(counts)
    chosen = [int(counts.argmax())]
    errors = np.full(len(colours), np.inf)
    while len(chosen) < min(UNCHANGED, len(colours)):
        errors = np.minimum(errors, np.linalg.norm(colours - colours[chosen[-1]], axis=1))
        chosen.append(int((errors * weights).argmax()))
    return colours[chosen]


def _packed(pixels: Pixels) -> Packed:
    return pixels.view("<u4")[:, :, 0]


def _unpacked(packed: Packed) -> NDArray[np.int64]:
    return np.asarray((packed[:, None] >> np.array([0, 8, 16])) & 0xFF, dtype=np.int64)
