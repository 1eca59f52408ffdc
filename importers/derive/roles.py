"""Deciding what each shape and text of a plan stands for."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import shapely

from netcore.layout.drawing import Drawing, Role, Shape, Text

from ..arrays import Indices, Mask, norm
from ..overflow import start_of
from .clutter import dimensions, fine_detail, floor_fills, frames, grid_lines
from .doors import Door, door_sized_swings, hang_doors
from .edges import Edges
from .furniture import loose_furniture, stair_treads
from .ink import Ink
from .labels import could_name_a_room
from .obstacles import free_standing
from .spaces import fleshed_out
from .swings import Swing
from .tolerances import JAMB_REACH
from .walls import columns, in_symbols, pens_of, wall_pens
from .windows import infill


def assign_roles(drawing: Drawing) -> Drawing:
    """The drawing, in metres, with a role for every shape that had none.

    Texts that cannot be a room's name become annotation; the others keep an empty role.
    """
    shapes = list(drawing.shapes)
    open_ = [i for i, shape in enumerate(shapes) if shape.role not in ("network", "annotation")]
    ink = Ink([shapes[index] for index in open_])
    if (detail := fine_detail(ink)).any():
        open_, ink = list(compress(open_, ~detail)), Ink(ink.shapes_in(~detail))
    roles = dict(zip(open_, _shape_roles(ink, drawing.texts), strict=True)) if open_ else {}
    for index, shape in enumerate(shapes):
        if not shape.role:
            shapes[index] = replace(shape, role=roles.get(index, "furniture"))
    return replace(drawing, shapes=tuple(shapes), texts=_with_roles(drawing.texts, shapes))


def _shape_roles(ink: Ink, texts: Sequence[Text]) -> list[Role]:
    given = np.array([shape.role for shape in ink.shapes], dtype=str)
    free = np.isin(given, ("", "wall")) & (ink.length > 0)
    clutter = floor_fills(ink) | grid_lines(ink, texts, free) | dimensions(ink, texts, free)
    free &= ~clutter
    pens, symbols = pens_of(ink), in_symbols(ink)
    swings = [swing for swing in door_sized_swings(ink) if not clutter[swing.shape]]
    swept = _drawn_by(swings, ink)

    leafed = [swing for swing in swings if swing.has_leaf]
    chosen = wall_pens(ink, pens, free & ~_with_blocks(swept, ink, symbols), leafed)
    walls = (free & chosen[pens]) | columns(ink, free, symbols) | (given == "wall")
    doors = hang_doors(swings, ink, _faces(ink, walls & ~swept))
    walls &= ~_door_parts(doors, ink, symbols)
    jambs = np.array([(door.start, door.end) for door in doors]).reshape(-1, 2)
    clutter |= frames(ink, walls, jambs)
    walls &= ~clutter & ~stair_treads(ink, walls)
    walls &= ~loose_furniture(ink, walls, jambs)
    walls &= ~free_standing(ink, walls, texts, jambs)
    clutter |= (ink.hints == "annotation") & ~walls

    windows = (given == "window") | _windows(ink, pens, free & ~clutter & ~swept, walls)
    # Again, for the doors that hang in glazing.
    doors = hang_doors(swings, ink, _faces(ink, (walls | windows) & ~swept))
    ranked: list[tuple[Role, Mask]] = [
        ("door", _door_parts(doors, ink, symbols) | (windows & _thresholds(doors, ink))),
        ("window", windows),
        ("wall", walls),
        ("annotation", clutter),
        ("door", ink.hints == "door"),
        ("furniture", np.ones(len(ink), dtype=bool)),
    ]
    return [ranked[first][0] for first in np.argmax([mask for _, mask in ranked], axis=0)]


def _windows(ink: Ink, pens: Indices, free: Mask, walls: Mask) -> Mask:
    others = free & ~walls
    found = (others & (ink.hints == "window")) | infill(ink, pens, others, _faces(ink, walls))
    # Where walls are hatched or filled, what their pen leaves blank in them is glass.
    blank = free & walls & ~ink.painted & (ink.hints != "wall")
    return np.asarray(found | infill(ink, pens, blank, ink.edges_of(walls & ink.painted)))


def _faces(ink: Ink, walls: Mask) -> Edges:
    return fleshed_out(ink.shapes_in(walls)).edges


def _drawn_by(swings: Sequence[Swing], ink: Ink) -> Mask:
    """The swings' arcs and leaves."""
    parts = [
        shape
        for swing in swings
        for shape in (swing.shape, *swing.leaves[0], *swing.leaves[1])
        if ink.size[shape] < 3 * swing.radius  # a longer line is a wall with a notch in it
    ]
    return ink.mask(parts)


def _with_blocks(chosen: Mask, ink: Ink, symbols: Mask) -> Mask:
    same_block = symbols & np.isin(ink.instances, ink.instances[chosen])
    return np.asarray(chosen | (same_block & (ink.hints != "wall")))


def _door_parts(doors: Sequence[Door], ink: Ink, symbols: Mask) -> Mask:
    swings = [swing for door in doors for swing in door.swings]
    return _with_blocks(_drawn_by(swings, ink), ink, symbols)


def _thresholds(doors: Sequence[Door], ink: Ink) -> Mask:
    """Shapes with a line across a doorway, which are no longer than it is wide."""
    ends = np.array([(door.start, door.end) for door in doors]).reshape(-1, 2, 2)
    door, edge = ink.edges.near(ends.mean(axis=1), JAMB_REACH)
    shapes = ink.edges.owner[edge]
    return ink.mask(shapes[ink.size[shapes] < norm(ends[door, 1] - ends[door, 0]) + JAMB_REACH])


def _with_roles(texts: Sequence[Text], shapes: Sequence[Shape]) -> tuple[Text, ...]:
    corners = [p for s in shapes if s.role in ("wall", "window", "network") for p in s.points]
    site = None
    if len(corners) > 2:
        site = shapely.LineString(corners).convex_hull.buffer(JAMB_REACH)
        shapely.prepare(site)

    def is_note(text: Text) -> bool:
        spots = (text.centre, start_of(text))
        off_site = site is not None and not any(shapely.contains_xy(site, *at) for at in spots)
        return off_site or not could_name_a_room(text)

    return tuple(
        replace(text, role="annotation") if not text.role and is_note(text) else text
        for text in texts
    )
