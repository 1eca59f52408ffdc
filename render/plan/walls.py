"""Walls as solid areas, however they were drawn."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from netcore.layout.drawing import Shape
from netcore.layout.layout import Layout

THICKEST = 0.52
"""Metres between two lines that are the faces of one wall. Doorways are wider."""
WIDEST_CAVITY = 0.9
"""Metres across a closed space between walls that is masonry, since nobody could stand in it."""
DETAIL = 0.01
"""Metres. Finer detail does not show, and is slow to fill."""


def solid_walls(walls: Sequence[Shape], layout: Layout) -> BaseGeometry:
    """The area between the faces of walls. A wall drawn as one line has none."""
    rings = [
        (*ring, ring[0]) for wall in walls if wall.closed for ring in (wall.points, *wall.holes)
    ]
    strokes = [*rings, *(wall.points for wall in walls if not wall.closed)]
    lines = shapely.simplify([shapely.LineString(points) for points in strokes], DETAIL)
    bands = shapely.buffer(lines, THICKEST / 2, cap_style="square", join_style="mitre")
    swollen = shapely.union_all(bands)
    swollen = shapely.union_all([swollen, *_cavities(swollen, layout)])
    solid: BaseGeometry = swollen.buffer(-THICKEST / 2, join_style="mitre")
    if layout.source.mode == "derived":
        # These rooms end at the walls, so whatever was filled inside one is not a wall.
        rooms = shapely.make_valid([node.shape for node in layout.nodes if node.kind == "room"])
        solid = solid.difference(shapely.union_all(rooms))
    return solid


def _cavities(swollen: BaseGeometry, layout: Layout) -> list[BaseGeometry]:
    """The narrow holes in the swollen walls, unless a node is there."""
    filled = shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(swollen)))
    holes = shapely.get_parts(shapely.union_all(filled).difference(swollen))
    cores = shapely.buffer(holes, (THICKEST - WIDEST_CAVITY) / 2, join_style="mitre")
    narrow = holes[shapely.is_empty(cores)]
    centres = shapely.STRtree([shapely.Point(node.centre) for node in layout.nodes])
    return list(np.delete(narrow, centres.query(narrow, predicate="contains")[0]))
