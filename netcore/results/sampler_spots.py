"""Where in a node actors stand."""

from collections.abc import Iterable

import numpy as np
import shapely
from numpy.typing import NDArray

from netcore.layout.drawing import Shape


def outlines(shapes: Iterable[Shape]) -> NDArray[np.object_]:
    """A line for each shape of two points or more."""
    lines = [
        (*s.points, s.points[0]) if s.closed else s.points for s in shapes if len(s.points) > 1
    ]
    if not lines:
        return np.empty(0, dtype=object)
    owners = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    return np.asarray(shapely.linestrings([p for line in lines for p in line], indices=owners))
