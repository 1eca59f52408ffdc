"""Trips as a heat map."""

import io
import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import gaussian_filter

from netcore.layout.drawing import Point
from netcore.results.survey import Way

from ..colours import rgb
from ..plan import Region
from .picture import data_uri

RAMP = ("#ffffff", "#ffe9a3", "#fdbf5e", "#f7874a", "#e04b3c")
"""Even its end is light enough for a room's name to be read on it."""
CELLS = 900
"""Along the longer side of a map."""
BLUR = 0.22
"""Metres: about half the width of a person, so that heat stays on its own side of a wall."""
LEAST_BLUR = 2.0
"""Cells."""
_SHADES = 64
_SAMPLES_AT_ONCE = 1_000_000

Grid = NDArray[np.float64]


def shades(shares: Grid) -> NDArray[np.uint8]:
    """Red, green and blue for shares of the greatest value, on a square-root scale."""
    stops, places = np.array([rgb(colour) for colour in RAMP]), np.linspace(0, 1, len(RAMP))
    channels = [np.interp(np.sqrt(shares), places, stop) for stop in stops.T]
    return np.stack(channels, axis=-1).round().astype(np.uint8)


def passing(ways: Mapping[Way, float], region: Region) -> Grid:
    """How many trips pass each cell, top row first. Along a lone route that is its own trips."""
    left, bottom, right, top = region
    cell = max(right - left, top - bottom) / CELLS
    shape = (max(round((top - bottom) / cell), 1), max(round((right - left) / cell), 1))
    steps: dict[tuple[Point, Point], float] = defaultdict(float)
    for way, trips in ways.items():
        for one, other in pairwise(way.points):
            steps[min(one, other), max(one, other)] += trips
    ends = (np.reshape(list(steps), (-1, 2, 2)) - (left, top)) / (cell, -cell)
    walked = _walked(ends, np.fromiter(steps.values(), float), shape)
    blur = max(BLUR / cell, LEAST_BLUR)
    return np.asarray(gaussian_filter(walked, blur) * math.sqrt(math.tau) * blur)


def heat_uri(grid: Grid, greatest: float) -> str:
    levels = np.sqrt(np.clip(grid / greatest, 0, 1)) * (_SHADES - 1)
    image = Image.fromarray(levels.round().astype(np.uint8))
    image.putpalette(shades(np.linspace(0, 1, _SHADES) ** 2).tobytes())
    content = io.BytesIO()
    image.save(content, "PNG")
    return data_uri("png", content.getvalue())


def _walked(ends: Grid, trips: Grid, shape: tuple[int, int]) -> Grid:
    """The length travelled in each cell. Lengths are cells."""
    walked = np.zeros(shape[0] * shape[1])
    lengths = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
    counts = np.ceil(2 * lengths).astype(np.intp) + 1
    for chosen in np.array_split(np.arange(len(ends)), counts.sum() // _SAMPLES_AT_ONCE + 1):
        step = np.repeat(chosen, counts[chosen])
        firsts = np.repeat(counts[chosen].cumsum() - counts[chosen], counts[chosen])
        along = (np.arange(len(step)) - firsts + 0.5) / counts[step]
        spots = ends[step, 0] + (ends[step, 1] - ends[step, 0]) * along[:, None]
        columns, rows = np.floor(spots).astype(np.intp).T
        cells = np.ravel_multi_index((rows, columns), shape, mode="clip")
        walked += np.bincount(cells, (trips * lengths / counts)[step], len(walked))
    return walked.reshape(shape)
