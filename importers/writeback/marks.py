"""The layers that floorflow writes into a drawing, and the data that it keeps on them.

Geometry always decides. The data adds what geometry cannot say, and is dropped where a user's
edit has made it stale. Lengths in the data are metres.
"""

import json
import math
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from netcore.layout.drawing import Point, Ring, Shape

NODES = "floorflow-nodes"
SEGMENTS = "floorflow-segments"
LABELS = "floorflow-labels"
SCALE = "floorflow-scale"
LAYERS = frozenset({NODES, SEGMENTS, LABELS, SCALE})


@lru_cache(maxsize=4096)
def layer_of(groups: tuple[str, ...]) -> str:
    """Which of our layers something is on, if any. Some CAD programs change the case."""
    return next((name for group in groups if (name := group.lower()) in LAYERS), "")


def is_written(shape: Shape) -> bool:
    """Did floorflow write it, rather than a person?"""
    return "kind" in shape.data


def number(data: Mapping[str, str], key: str) -> float | None:
    """A positive number, or None if it is missing or has been garbled."""
    try:
        value = float(data[key])
    except (KeyError, ValueError):
        return None
    return value if 0 < value < math.inf else None


def names(data: Mapping[str, str], key: str) -> list[str]:
    try:
        return [str(name) for name in json.loads(data[key])]
    except (KeyError, ValueError, TypeError):
        return []


def offset(point: Point, outline: Ring) -> Point:
    """Where a point lies in a node. It stays the same if both are moved together."""
    x, y = np.subtract(point, np.min(outline, axis=0)).tolist()
    return (x, y)


def format_offset(point: Point, outline: Ring) -> str:
    return "{:.6f} {:.6f}".format(*offset(point, outline))


def parse_offset(text: str) -> Point:
    """Infinitely far if it has been garbled."""
    try:
        x, y = map(float, text.split())
    except ValueError:
        return (math.inf, math.inf)
    return (x, y)
