"""Giving every node a name of its own, whatever the file's format or order."""

import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import shapely
from numpy.typing import NDArray

from netcore.layout.findings import Finding
from netcore.layout.network import Node, Segment, shapes_of
from netcore.names import folded

LEVEL = 0.013
"""Metres within which two centres are level. Odd, so that no drawing's grid falls on it."""

STEMS = {"room": "Node", "entrance": "Entrance", "junction": "Junction"}


@dataclass(frozen=True)
class Named:
    nodes: list[Node]
    """In the order given."""
    findings: list[Finding]
    order: list[int]

    def network(self, segments: Sequence[Segment]) -> tuple[tuple[Node, ...], tuple[Segment, ...]]:
        """Nodes in reading order, and the segments with names in place of their nodes' indices."""
        names = {str(index): node.name for index, node in enumerate(self.nodes)}
        joined = (replace(s, start=names[s.start], end=names[s.end]) for s in segments)
        nodes = tuple(self.nodes[index] for index in self.order)
        return nodes, tuple(sorted(joined, key=_segment_order))


def name_nodes(nodes: Sequence[Node]) -> Named:
    """Number the nodes that have no name, and those that share one, in reading order."""
    order = _reading_order(nodes)
    given: dict[str, list[int]] = defaultdict(list)
    made_up: dict[str, list[int]] = defaultdict(list)
    for index in order:
        node = nodes[index]
        (given if node.named else made_up)[node.name or STEMS[node.kind]].append(index)
    renamed, findings = list(nodes), []
    taken = {folded(name) for name in given}
    for name, (_, *repeats) in given.items():
        for index, new_name in zip(repeats, _free(f"{name} #", 2, taken), strict=False):
            renamed[index] = replace(nodes[index], name=new_name)
            findings.append(_repeated(nodes[index], new_name))
    # A made-up name that is already unique, as one read back from a drawing is, stays.
    for stem, indices in list(made_up.items()):
        if len(indices) == 1 and nodes[indices[0]].name and folded(stem) not in taken:
            taken.add(folded(stem))
            del made_up[stem]
    for stem, indices in made_up.items():
        names = _free(f"{stem.rstrip(string.digits).rstrip()} ", 1, taken)
        for index, new_name in zip(indices, names, strict=False):
            renamed[index] = replace(nodes[index], name=new_name.strip())
    return Named(renamed, findings, order)


def _segment_order(segment: Segment) -> tuple[str, str, float, float]:
    x, y = segment.points[0]
    return (segment.start, segment.end, round(x, 4), round(y, 4))


def _free(prefix: str, first: int, taken: set[str]) -> Iterator[str]:
    """Numbered names that are not taken, each of which is taken as it is handed out."""
    for number in count(first):
        if (key := folded(name := f"{prefix}{number}")) not in taken:
            taken.add(key)
            yield name


def _reading_order(nodes: Sequence[Node]) -> list[int]:
    """Top to bottom, then left to right, then large to small."""
    shapes = shapes_of(nodes)
    x, y = shapely.get_coordinates(shapely.centroid(shapes)).T
    return [int(index) for index in np.lexsort((-shapely.area(shapes), _ranks(x), _ranks(-y)))]


def _ranks(values: NDArray[np.float64]) -> NDArray[np.intp]:
    """Ranks that rounding cannot change: values that all but agree share one."""
    order = np.argsort(values)
    ranks = np.zeros(len(values), dtype=np.intp)
    ranks[order[1:]] = np.cumsum(np.diff(values[order]) > LEVEL)
    return ranks


def _repeated(node: Node, new_name: str) -> Finding:
    return Finding(
        "warning",
        "repeated-name",
        f"Another node is also named '{node.name}', so this one is now '{new_name}'.",
        f"Give it a name of its own. In a model, '{node.name}*' matches all of them.",
        *node.centre,
        node.origin,
    )
