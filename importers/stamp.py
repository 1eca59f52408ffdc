"""The scale line that floorflow writes, which also says how the drawing was read."""

import json
import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

import shapely

from netcore.layout.drawing import Drawing, Origin, Shape, Text
from netcore.layout.layout import Layout
from netcore.layout.network import shapes_of

from . import marks
from .scale import Scale
from .units import described


@dataclass(frozen=True)
class Stamp:
    mode: Literal["drawn", "derived"]
    replaces: frozenset[str]
    """The layers of the older network, which are no walls."""
    guess: float | None
    """The metres per unit that were used for want of evidence."""

    def guessed(self, scale: Scale) -> Scale:
        """A scale that is still unknown must at least be the same guess as before."""
        if self.guess is None or self.guess == scale.metres_per_unit:
            return scale
        evidence = f"It is read as {described(self.guess)}, as when its network was written."
        return replace(scale, metres_per_unit=self.guess, evidence=evidence)


def read_stamp(drawing: Drawing) -> Stamp | None:
    for shape in drawing.shapes:
        if shape.data and shape.data.get("kind") == "scale":
            mode: Literal["drawn", "derived"]
            mode = "derived" if shape.data.get("mode") == "derived" else "drawn"
            replaces = frozenset(marks.names(shape.data, "replaces"))
            return Stamp(mode, replaces, marks.number(shape.data, "guess"))
    return None


def stamp_of(layout: Layout, pen: Shape, text_height: float) -> Drawing:
    """A line of round length under the network, in metres, named for that length if it is known."""
    left, bottom, right, _ = shapely.total_bounds(shapes_of(layout.nodes)).tolist()
    metres = 10 ** math.floor(math.log10(max((right - left) / 2, 1)))
    data = {"kind": "scale", "mode": layout.source.mode, "replaces": json.dumps(_replaced(layout))}
    name = f"scale {metres} m"
    if not layout.source.scale_known:
        name, data["guess"] = "scale unknown", repr(layout.source.metres_per_unit)
    y = bottom - 4 * text_height
    origin, groups = Origin(marks.SCALE), (marks.SCALE,)
    points = ((left, y), (left + metres, y))
    line = replace(pen, points=points, origin=origin, groups=groups, data=data)
    label = Text(name, (left + metres / 2, y + text_height), text_height, 0, origin, groups)
    return Drawing((line,), (label,))


def _replaced(layout: Layout) -> list[str]:
    votes: Counter[str] = Counter()
    for shape in layout.backdrop.shapes:
        if not marks.layer_of(shape.groups):
            votes[shape.origin.layer] += {"network": 1, "annotation": 0}.get(shape.role, -1)
    return sorted(layer for layer, vote in votes.items() if vote > 0)
