"""Reading chosen shapes as a network, and judging whether they are one."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

from netcore.layout.drawing import Drawing
from netcore.layout.findings import Finding
from netcore.layout.network import EXACT, Geometries, Node, lines_of

from ..arrays import components, points_at
from ..writeback.marks import is_written
from . import segments
from .gather import Gathered, gather
from .joins import join
from .labels import label_nodes
from .layers import Choice, layer_name
from .parts import NOWHERE, ends_of, geometries, holders
from .written import pinned_ends

THICKEST_WALL, SHORTEST_WALL = 0.35, 5.0
"""Metres. A long outline that is so thin is a wall, and not a place."""

SMALLEST_PLACE = 1.0
"""Square metres. A smaller box with no name is a symbol, such as a socket."""

USEFUL, USEFUL_IF_NAMED = 0.75, 0.6
"""The share of a diagram's lines that join boxes. Names on the boxes make up for some."""

_FRAME = re.compile(r"(?:background|backdrop|bg|frame|border|page|canvas|sheet)?[\s_-]*\d*", re.I)


class Tracing:
    """The network that some shapes make. Segments name their nodes by index."""

    def __init__(self, drawing: Drawing, choice: Choice) -> None:
        self._shapes, self._texts = drawing.shapes, drawing.texts
        self._found = found = _without_frame(drawing, gather(drawing, choice))
        self._areas = geometries(found.outlines)
        pinned = pinned_ends(self._shapes, found.lines, found.outlines)
        self._joins = join(found.lines, self._areas, pinned)
        drawn, self.used_texts = label_nodes(drawing, found.outlines)
        cut = list(segments.cut_segments(self._shapes, found.lines, self._joins))
        self.segments = [segment for _, segment in cut]
        self._is_used = np.zeros(len(found.lines), dtype=bool)
        self._is_used[[number for number, _ in cut]] = True
        self._is_loose = (self._joins.places == NOWHERE).reshape(-1, 2).any(axis=1)
        self.nodes = drawn + [self._junction(place) for place in range(len(self._joins.junctions))]

    def _junction(self, number: int) -> Node:
        line = self._found.lines[self._first_ends[len(self._areas) + number] // 2]
        origin = self._shapes[line.parts[0]].origin
        return Node(
            "", (self._joins.junctions[number],), kind="junction", named=False, origin=origin
        )

    @cached_property
    def _first_ends(self) -> dict[int, int]:
        places, ends = np.unique(self._joins.places, return_index=True)
        return dict(zip(places.tolist(), ends.tolist(), strict=True))

    @cached_property
    def used_shapes(self) -> set[int]:
        parts = [outline.parts for outline in self._found.outlines]
        parts += [line.parts for line in self._found.lines]
        return {index for indices in parts for index in indices} | set(self._found.dots)

    @property
    def layers(self) -> list[str]:
        return sorted({layer_name(self._shapes[index]) for index in self.used_shapes} - {""})

    @property
    def drawn_nodes(self) -> int:
        return len(self._areas)

    @cached_property
    def reached(self) -> list[int]:
        """The drawn nodes that a line leaves."""
        places = self._joins.places.reshape(-1, 2)[self._is_used | self._is_loose]
        return [p for p in np.unique(places).tolist() if NOWHERE < p < self.drawn_nodes]

    def joins_most(self) -> bool:
        return bool(self.reached) and 2 * len(self.reached) >= self.drawn_nodes

    def is_symbols(self) -> bool:
        """Are nearly all the nodes nameless, and too small to be places?"""
        nameless = np.array([not node.named for node in self.nodes[: self.drawn_nodes]])
        return bool(np.mean(nameless & (shapely.area(self._areas) < SMALLEST_PLACE)) > 0.75)

    def is_boxes_and_lines(self) -> bool:
        """Is it plainly a diagram, rather than walls, windows and furniture that touch?"""
        if self.drawn_nodes < 2 or not self.reached or self._has_walls():
            return False
        named = self._plainly_named()
        if not (self.joins_most() or named.all()):
            return False
        if named[self.reached].mean() >= 0.5:
            return self._useful_share() >= USEFUL_IF_NAMED
        are_boxes = np.median(_thickness(self._areas[self.reached])) >= THICKEST_WALL
        return bool(are_boxes) and self._is_mostly_one() and self._useful_share() >= USEFUL

    def _plainly_named(self) -> NDArray[np.bool_]:
        """Which nodes have a name, other than from a text that only reaches into them."""
        named = np.array([node.named for node in self.nodes[: self.drawn_nodes]])
        labelled = np.array([bool(node.label) for node in self.nodes[: self.drawn_nodes]])
        middles = points_at([self._texts[index].centre for index in self.used_texts])
        holding = np.isin(np.arange(self.drawn_nodes), holders(self._areas, middles))
        return np.asarray(named & (holding | ~labelled))

    def _has_walls(self) -> bool:
        idle = np.delete(self._areas, self.reached)
        idle = idle[shapely.length(idle) > 2 * SHORTEST_WALL]
        return bool((_thickness(idle) < THICKEST_WALL).any())

    def _is_mostly_one(self) -> bool:
        """Do the lines make a network, rather than tie shapes in pairs as a rack's dividers do?"""
        ends = np.array([(int(s.start), int(s.end)) for s in self.segments], dtype=np.intp)
        parts = components(len(self.nodes), *ends.reshape(-1, 2).T)[self.reached]
        return bool(self.segments) and 2 * int(np.bincount(parts).max()) >= len(parts)

    def _useful_share(self) -> float:
        """The share of lines that lead, alone or with others, from one node to somewhere else."""
        count = self.drawn_nodes
        places = self._joins.places.reshape(-1, 2)
        cuts = [(n, place) for n, found in self._joins.cuts.items() for _, place in found]
        line, place = np.array([*enumerate(places[:, 0]), *enumerate(places[:, 1]), *cuts]).T
        outside, inside = place >= count, (place > NOWHERE) & (place < count)
        webs = components(
            len(places) + len(self.nodes), line[outside], len(places) + place[outside]
        )
        visits = np.unique(np.stack([webs[line[inside]], place[inside]]), axis=1)[0]
        nodes_met = np.bincount(visits, minlength=len(webs))[webs[: len(places)]]
        # Routes sketched within one node say nothing for it, but little against it.
        weights = np.where(self._is_used | self._is_loose, 1, 0.5)
        # Named boxes whose only fault is loose ends are still a diagram, if only just.
        useful = np.where(nodes_met > 1, 1, USEFUL_IF_NAMED * ((nodes_met == 1) & self._is_loose))
        return round(float(useful.sum() / weights.sum()), 6)

    def findings(self, nodes: list[Node]) -> Iterator[Finding]:
        """What was repaired or left out. `nodes` are those of this tracing, with final names."""
        shapes, found, joins = self._shapes, self._found, self._joins
        yield from segments.loose_ends(shapes, found.lines, joins, nodes, self._areas)
        yield from segments.closed_gaps(shapes, found.lines, joins, nodes)
        ignored = np.flatnonzero(~self._is_used & ~self._is_loose)
        yield from segments.ignored_lines(shapes, [found.lines[number] for number in ignored])
        yield from (segments.zero_length(shapes[index]) for index in found.dots)
        yield from (repair for index, repair in found.repairs.items() if index in self.used_shapes)


def _thickness(areas: Geometries) -> NDArray[np.float64]:
    """The width of a long strip, however it bends; half the side of a square."""
    return np.asarray(2 * shapely.area(areas) / np.maximum(shapely.length(areas), EXACT))


def _without_frame(drawing: Drawing, found: Gathered) -> Gathered:
    """Drop the page's border or background, which would hold every end that is in no room."""
    while len(found.outlines) > 2:
        areas = geometries(found.outlines)
        largest = int(np.argmax(shapely.area(areas)))
        frame = found.outlines[largest]
        shapely.prepare(frame.geometry)
        if (
            is_written(drawing.shapes[frame.parts[0]])
            or not shapely.covers(frame.geometry, areas).all()
        ):
            break
        if not shapely.covers(
            frame.geometry, lines_of([line.points for line in found.lines])
        ).all():
            break
        name = label_nodes(drawing, found.outlines)[0][largest].name
        if not _FRAME.fullmatch(name) and largest in holders(
            areas, points_at(ends_of(found.lines))
        ):
            break
        found = replace(found, outlines=[o for o in found.outlines if o is not frame])
    return found
