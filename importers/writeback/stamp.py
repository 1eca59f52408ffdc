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

from ..scale.evidence import Scale
from ..scale.units import described
from . import marks

ROUNDING = 1e-4
"""The share by which saving a drawing can change the length of the line."""


@dataclass(frozen=True)
class Stamp:
    mode: Literal["drawn", "derived"]
    replaces: frozenset[str]
    """The layers of the older network, which are no walls."""
    metres_per_unit: float | None
    was_known: bool

    def as_written(self, scale: Scale) -> Scale:
        """The very same number as before, unless the drawing now says otherwise."""
        unit = self.metres_per_unit
        if unit is None or unit == scale.metres_per_unit:
            return scale
        if not scale.known and not self.was_known:
            evidence = f"It is read as {described(unit)}, as when its network was written."
            return replace(scale, metres_per_unit=unit, evidence=evidence)
        is_same = math.isclose(unit, scale.metres_per_unit, rel_tol=ROUNDING)
        return replace(scale, metres_per_unit=unit) if is_same else scale


def read_stamp(drawing: Drawing) -> Stamp | None:
    for shape in drawing.shapes:
        if shape.data and shape.data.get("kind") == "scale":
            mode: Literal["drawn", "derived"]
            mode = "derived" if shape.data.get("mode") == "derived" else "drawn"
            replaces = frozenset(marks.names(shape.data, "replaces"))
            unit = marks.number(shape.data, "metres-per-unit")
            return Stamp(mode, replaces, unit, was_known="guessed" not in shape.data)
    return None


def stamp_of(layout: Layout, pen: Shape, text_height: float) -> Drawing:
    """A line of round length under the network, in metres, named for that length if it is known."""
    left, bottom, right, _ = shapely.total_bounds(shapes_of(layout.nodes)).tolist()
    metres = 10 ** math.floor(math.log10(max((right - left) / 2, 1)))
    data = {"kind": "scale", "mode": layout.source.mode, "replaces": json.dumps(_replaced(layout))}
    data["metres-per-unit"] = repr(layout.source.metres_per_unit)
    name = f"scale {metres} m"
    if not layout.source.scale_known:
        name, data["guessed"] = "scale unknown", "yes"
    y = bottom - 4 * text_height
    origin, groups = Origin(marks.SCALE), (marks.SCALE,)
    points = ((left, y), (left + metres, y))
    line = replace(pen, points=points, origin=origin, groups=groups, name=name, data=data)
    label = Text(name, (left + metres / 2, y + text_height), text_height, 0, origin, groups)
    return Drawing((line,), (label,))


def _replaced(layout: Layout) -> list[str]:
    votes: Counter[str] = Counter()
    for shape in layout.backdrop.shapes:
        if not marks.layer_of(shape.groups):
            votes[shape.origin.layer] += {"network": 1, "annotation": 0}.get(shape.role, -1)
    return sorted(layer for layer, vote in votes.items() if vote > 0)
