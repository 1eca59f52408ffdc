"""Walls as solid areas, however they were drawn."""

from collections.abc import Sequence

import numpy as np
import shapely

from netcore.layout.drawing import Shape
from netcore.layout.layout import Layout

THICKEST = 0.52
"""Metres between two lines that are the faces of one wall. Doorways are wider."""
WIDEST_CAVITY = 0.9
"""Metres across a closed space between walls that is masonry, since nobody could stand in it."""
DETAIL = 0.01
"""Metres. Finer detail does not show, and is slow to fill."""


def solid_walls(walls: Sequence[Shape], layout: Layout) -> shapely.Geometry:
    """The area between the faces of walls. A wall drawn as one line has none."""
    rings = [
        (*ring, ring[0]) for wall in walls if wall.closed for ring in (wall.points, *wall.holes)
    ]
    strokes = [*rings, *(wall.points for wall in walls if not wall.closed)]
    lines = shapely.simplify([shapely.LineString(points) for points in strokes], DETAIL)
    swollen = shapely.buffer(lines, THICKEST / 2, cap_style="square", join_style="mitre")
    solid = shapely.union_all(swollen).buffer(-THICKEST / 2, join_style="mitre")
    solid = shapely.union_all([solid, *_cavities(solid, layout)])
    if layout.source.mode == "derived":
        # These rooms end at the walls, so whatever was filled inside one is not a wall.
        rooms = shapely.make_valid([node.shape for node in layout.nodes if node.kind == "room"])
        solid = solid.difference(shapely.union_all(rooms))
    return solid


def _cavities(solid: shapely.Geometry, layout: Layout) -> list[shapely.Geometry]:
    holes = np.array(
        [shapely.Polygon(ring) for part in shapely.get_parts(solid) for ring in part.interiors],
        dtype=object,
    )
    narrow = holes[shapely.is_empty(shapely.buffer(holes, -WIDEST_CAVITY / 2, join_style="mitre"))]
    centres = shapely.STRtree([shapely.Point(node.centre) for node in layout.nodes])
    return list(np.delete(narrow, centres.query(narrow, predicate="contains")[0]))
