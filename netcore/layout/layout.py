"""A plan as a network, with the drawing behind it and what was found wrong with it."""

import math
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from netcore.errors import InputError, RunError
from netcore.layout.drawing import Drawing, Point
from netcore.layout.findings import Finding
from netcore.layout.network import Node, Segment
from netcore.layout.routing import Router, Rules
from netcore.layout.walkways import Walkways
from netcore.names import matching, suggestion

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True)
class Provenance:
    """Which drawing a layout came from, and how it was read."""

    file: str = ""
    """The drawing's file name, without folders."""
    metres_per_unit: float = 1.0
    scale_known: bool = True
    """If not, lengths are a guess and no model may run on the layout."""
    scale_evidence: str = ""
    mode: Literal["drawn", "derived"] = "drawn"


@dataclass(frozen=True)
class Layout:
    """Lengths are metres, and y points up. Node names are unique."""

    nodes: tuple[Node, ...]
    segments: tuple[Segment, ...]
    source: Provenance = Provenance()
    backdrop: Drawing = Drawing()
    findings: tuple[Finding, ...] = ()

    def node(self, name: str) -> Node:
        """The node of this name, exactly or but for case and spacing."""
        return self.nodes[self._only(name)]

    def distance(self, start: str, end: str) -> float:
        """The length of the shortest route from centre to centre; infinite if there is none."""
        return self.router().distance(self._only(start), self._only(end))

    def route(self, start: str, end: str) -> tuple[Point, ...]:
        """The points of the shortest route from centre to centre."""
        if math.isinf(self.distance(start, end)):
            raise RunError(f"There is no route from '{start}' to '{end}'.")
        return self.router().route(self._only(start), self._only(end)).line

    def to_networkx(self) -> "nx.Graph[str]":
        from netcore.layout.export import to_networkx

        return to_networkx(self)

    def find(self, pattern: str) -> list[int]:
        """Indices of the nodes that a name, or a pattern with `*`, stands for."""
        if pattern in self._index:
            return [self._index[pattern]]
        names = matching(pattern, self._index)
        if not names:
            places = (node.name for node in self.nodes if node.kind != "junction")
            plan = self.source.file or "the plan"
            raise InputError(
                f"There is no node '{pattern}' in {plan}. {suggestion(pattern, places)}"
            )
        if len(names) > 1 and "*" not in pattern:
            raise InputError(f"'{pattern}' could be any of {names}. Write it as in the plan.")
        return [self._index[name] for name in names]

    def router(self, rules: Rules | None = None) -> Router:
        rules = rules or Rules()
        if rules not in self._routers:
            self._routers[rules] = Router(self._walkways, rules)
        return self._routers[rules]

    def _only(self, name: str) -> int:
        first, *others = self.find(name)
        if others:
            raise InputError(f"'{name}' matches {len(others) + 1} nodes. Name one of them.")
        return first

    @cached_property
    def _index(self) -> dict[str, int]:
        return {node.name: number for number, node in enumerate(self.nodes)}

    @cached_property
    def _walkways(self) -> Walkways:
        return Walkways(self.nodes, self.segments)

    @cached_property
    def _routers(self) -> dict[Rules, Router]:
        return {}

    def __getstate__(self) -> dict[str, Any]:
        """Leave the caches behind when sent to a worker."""
        return {entry.name: getattr(self, entry.name) for entry in fields(self)}

    def __repr__(self) -> str:
        counts = f"{len(self.nodes)} nodes, {len(self.segments)} segments"
        return f"<Layout {self.source.file!r}: {counts}, {len(self.findings)} findings>"
