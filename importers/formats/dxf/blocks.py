"""Blocks that are flattened once and then placed many times."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netcore.layout.drawing import Origin, Point, Ring, Role, Shape, Text

from ..clipping import Window
from ..flattening import Affine, is_finite
from ..reading import DAMAGED, Tally, check_nesting, check_size


@dataclass
class Block:
    """The content of a block, or of the whole plan, in its own coordinates."""

    items: list["Shape | Text | Placement"] = field(default_factory=list)
    left_out: Tally = field(default_factory=Tally)
    # Totals with every nested placement expanded, known before any of them is.
    entities: int = 1
    points: int = 0
    depth: int = 0

    def add(self, item: Shape | Text) -> None:
        self.items.append(item)
        self.entities += 1
        if isinstance(item, Shape):
            self.points += len(item.points) + sum(map(len, item.holes))

    def place(self, placement: "Placement") -> None:
        inner, copies = placement.block, placement.rows * placement.columns
        self.items.append(placement)
        self.entities += copies * inner.entities
        self.points += copies * inner.points
        self.depth = max(self.depth, inner.depth + 1)
        for key, count in inner.left_out.items():
            self.left_out[key] += copies * count
        check_nesting(self.depth)
        check_size(self.entities, self.points)

    @cached_property
    def coordinates(self) -> NDArray[np.float64]:
        shapes = [item for item in self.items if isinstance(item, Shape)]
        points = [point for s in shapes for ring in (s.points, *s.holes) for point in ring]
        return np.array(points, dtype=float).reshape(-1, 2)


class Placement(NamedTuple):
    """An insert, an array of inserts, or the picture of a dimension."""

    block: Block
    matrix: Affine
    origin: Origin
    block_name: str = ""
    name: str = ""
    role: Role = ""
    attributes: tuple[Text, ...] = ()
    """Of the first cell, in the coordinates round the insert."""
    clip: Ring = ()
    """The part of the block that is shown, in its own coordinates; empty for all of it."""
    rows: int = 1
    columns: int = 1
    row_step: Point = (0.0, 0.0)
    column_step: Point = (0.0, 0.0)

    def shifts(self) -> Iterator[Affine]:
        (row_x, row_y), (column_x, column_y) = self.row_step, self.column_step
        for row, column in product(range(self.rows), range(self.columns)):
            yield Affine(e=row * row_x + column * column_x, f=row * row_y + column * column_y)


class _Stamp(NamedTuple):
    """What a placement passes on to all that it draws."""

    handle: str
    block: str
    instance: str
    name: str
    role: Role


def expanded(plan: Block) -> Iterator[Shape | Text]:
    """Everything in the plan, in painting order and world coordinates."""
    for item in plan.items:
        if not isinstance(item, Placement):
            yield item
            continue
        handle = item.origin.handle
        for cell, shift in enumerate(item.shifts()):
            instance = f"{handle}:{cell}" if item.rows * item.columns > 1 else handle
            stamp = _Stamp(handle, item.block_name, instance, item.name, item.role)
            yield from _cell(item, shift, stamp, plan.left_out)


def _cell(
    placement: Placement, outer: Affine, stamp: _Stamp, lost: Tally
) -> Iterator[Shape | Text]:
    matrix = outer.after(placement.matrix)
    if not is_finite([matrix[:2], matrix[2:4], matrix[4:]]):
        lost["INSERT", placement.origin.layer, DAMAGED] += 1
        return
    items = _content(placement.block, matrix, stamp, lost)
    yield from (
        _through(Window([(matrix.apply(placement.clip), ())]), items) if placement.clip else items
    )
    for attribute in placement.attributes:
        yield _stamped_text(attribute, outer, stamp)


def _content(block: Block, matrix: Affine, stamp: _Stamp, lost: Tally) -> Iterator[Shape | Text]:
    moved = block.coordinates @ np.array([matrix[:2], matrix[2:4]]) + matrix[4:]
    points: Iterator[Point] = zip(*moved.T.tolist(), strict=True)
    scale = matrix.scale
    for item in block.items:
        if isinstance(item, Shape):
            yield _stamped_shape(item, points, scale, stamp)
        elif isinstance(item, Text):
            yield _stamped_text(item, matrix, stamp)
        else:
            inner = stamp._replace(name=item.name or stamp.name, role=stamp.role or item.role)
            for shift in item.shifts():
                yield from _cell(item, matrix.after(shift), inner, lost)


def _through(window: Window, items: Iterator[Shape | Text]) -> Iterator[Shape | Text]:
    for item in items:
        if isinstance(item, Shape):
            yield from window.cut(item)
        elif window.shows(item):
            yield item


def _stamped_shape(shape: Shape, points: Iterator[Point], scale: float, stamp: _Stamp) -> Shape:
    # Spelled out because dataclasses.replace takes twice as long, and most shapes come this way.
    return Shape(
        points=tuple(islice(points, len(shape.points))),
        closed=shape.closed,
        holes=tuple([tuple(islice(points, len(hole))) for hole in shape.holes]),
        curved=shape.curved,
        hatch=shape.hatch,
        origin=Origin(shape.origin.layer, stamp.handle),
        groups=shape.groups,
        block=stamp.block,
        instance=stamp.instance,
        name=shape.name or stamp.name,
        arrow=shape.arrow,
        stroke=shape.stroke,
        fill=shape.fill,
        stroke_width=shape.stroke_width * scale,
        role=stamp.role or shape.role,
        data=shape.data,
    )


def _stamped_text(text: Text, matrix: Affine, stamp: _Stamp) -> Text:
    return replace(
        matrix.move_text(text),
        origin=Origin(text.origin.layer, stamp.handle),
        instance=stamp.instance,
        role=stamp.role or text.role,
    )
