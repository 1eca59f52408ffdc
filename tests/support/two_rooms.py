"""A building to vary: "West" is 6 by 5 m and "East" is 8 by 5 m, within walls of 0.2 m."""

import shapely
from generated_buildings import masonry, swing, text

from netcore.layout.drawing import Drawing

WEST, EAST = shapely.box(0, 0, 6, 5), shapely.box(6.2, 0, 14.2, 5)
DOORWAY = (6, 1, 6.2, 1.9)
NAMES = (text("West", 3, 2.5), text("East", 10.2, 2.5))


def door(**more):
    return swing((6.2, 1), (6.2, 1.9), (7.1, 1), **more)


def two_rooms(*shapes, cuts=(DOORWAY,), doors=None, texts=NAMES, style="lines", layer="0"):
    """The walls less the boxes in `cuts`, then the door between the rooms, then `shapes`."""
    floor = shapely.union_all([WEST, EAST, *(shapely.box(*cut) for cut in cuts)])
    walls = masonry(shapely.box(-0.2, -0.2, 14.4, 5.2).difference(floor), style, layer)
    return Drawing((*walls, *(door() if doors is None else doors), *shapes), tuple(texts))
