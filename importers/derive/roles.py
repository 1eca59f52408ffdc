"""Deciding what each shape and text of a plan stands for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from netcore.layout.drawing import Drawing, Role, Shape, Text

from .clutter import dimensions, floor_fills, frames, grid_lines
from .doors import door_sized_swings, hang_doors
from .spaces import fleshed_out
from .ink import Edges, Ink, Mask
from .labels import could_name_a_room
from .swings import Swing
from .tolerances import JAMB_REACH
from .walls import columns, in_symbols, loose_furniture, pens_of, wall_shapes
from .windows import infill


def assign_roles(drawing: Drawing) -> Drawing:
    """The drawing, in metres, with a role for every shape that had none.

    Texts that cannot be a room's name become annotation; the others keep an empty role.
    """
    shapes = list(drawing.shapes)
    open_ = [i for i, shape in enumerate(shapes) if shape.role not in ("network", "annotation")]
    if open_:
        roles = _shape_roles(Ink([shapes[index] for index in open_]), drawing.texts)
        for index, role in zip(open_, roles, strict=True):
            if not shapes[index].role:
                shapes[index] = replace(shapes[index], role=role)
    return replace(drawing, shapes=tuple(shapes), texts=_with_roles(drawing.texts, shapes))


def _shape_roles(ink: Ink, texts: Sequence[Text]) -> list[Role]:
    given = np.array([shape.role for shape in ink.shapes], dtype=str)
    pens, symbols = pens_of(ink), in_symbols(ink)
    free = np.isin(given, ("", "wall")) & (ink.length > 0)
    clutter = floor_fills(ink) | grid_lines(ink, texts, free) | dimensions(ink, texts, free)
    free &= ~clutter

    swings = [swing for swing in door_sized_swings(ink) if not clutter[swing.shape]]
    leafed = [swing for swing in swings if swing.has_leaf]
    walls = wall_shapes(ink, pens, free & ~_drawn_by(swings, ink, symbols), leafed)
    walls |= (given == "wall") | columns(ink, free, symbols)
    windows = (given == "window") | (free & ~walls & (ink.hints == "window"))

    hung = hang_doors(swings, ink, _faces(ink, (walls | windows) & ~_drawn_by(swings, ink)))
    doors = _drawn_by([swing for door in hung for swing in door.swings], ink, symbols)
    jambs = np.array([(door.start, door.end) for door in hung]).reshape(-1, 2)
    walls |= free & np.isin(pens, pens[walls & (ink.hints != "column")]) & ~ink.painted
    walls &= ~doors

    clutter |= frames(ink, walls, jambs)
    walls &= ~clutter
    walls &= ~loose_furniture(ink, walls, jambs)
    clutter |= (ink.hints == "annotation") & ~walls & ~doors
    windows |= infill(ink, pens, free & ~walls & ~doors & ~clutter, _faces(ink, walls))
    # Where walls are hatched or filled, what is left blank in them is glass.
    windows |= infill(
        ink, pens, walls & ~ink.painted & (ink.hints != "wall"), ink.edges_of(walls & ink.painted)
    )
    walls &= ~windows

    decided: dict[Role, Mask] = {
        "furniture": np.ones(len(ink), dtype=bool),
        "annotation": clutter,
        "door": ink.hints == "door",
        "window": windows & ~doors,
        "wall": walls,
    }
    decided["door"] = (decided["door"] & ~clutter) | doors
    last = np.array(list(decided.values()))[::-1].argmax(axis=0)
    names = list(decided)[::-1]
    return [names[index] for index in last]


def _faces(ink: Ink, walls: Mask) -> Edges:
    return fleshed_out(ink.shapes_in(walls)).edges


def _drawn_by(swings: Sequence[Swing], ink: Ink, symbols: Mask | None = None) -> Mask:
    """The swings' arcs and leaves, and the rest of their blocks if `symbols` are given."""
    parts = [
        shape
        for swing in swings
        for shape in (swing.shape, *swing.leaves[0], *swing.leaves[1])
        if ink.size[shape] < 3 * swing.radius  # a longer line is a wall with a notch in it
    ]
    drawn = ink.mask(parts)
    if symbols is not None:
        drawn |= symbols & np.isin(ink.instances, ink.instances[drawn]) & (ink.hints != "wall")
    return drawn


def _with_roles(texts: Sequence[Text], shapes: Sequence[Shape]) -> tuple[Text, ...]:
    corners = [p for s in shapes if s.role in ("wall", "window", "network") for p in s.points]
    site = None
    if len(corners) > 2:
        site = shapely.LineString(corners).convex_hull.buffer(JAMB_REACH)
        shapely.prepare(site)

    def is_note(text: Text) -> bool:
        off_site = site is not None and not shapely.contains_xy(site, *text.centre)
        return off_site or not could_name_a_room(text)

    return tuple(
        replace(text, role="annotation") if not text.role and is_note(text) else text
        for text in texts
    )
