"""Where a block sends someone."""

from __future__ import annotations

from collections.abc import Callable

from netcore.engine.clock import INFINITY, Fault
from netcore.engine.movers import Mover, Visitor
from netcore.engine.network import Network
from netcore.engine.run import Entity
from netcore.engine.selections import Selection
from netcore.engine.units import Unit
from netcore.engine.values import Value


class Destination:
    """The entity's own node."""

    def node(self, visitor: Visitor, traveller: Mover) -> int:
        return visitor.node


class OwnHome(Destination):
    def node(self, visitor: Visitor, traveller: Mover) -> int:
        assert isinstance(traveller, Unit)
        return traveller.home


class HeldUnit(Destination):
    """Where a seized unit is, or its home."""

    def __init__(self, selection: Selection, home: bool) -> None:
        self.selection = selection
        self.home = home

    def node(self, visitor: Visitor, traveller: Mover) -> int:
        unit = self.selection.first(visitor.entity)
        if self.home:
            return unit.home
        # One that was seized on its way home steps into the node, to be met there.
        if unit.stop is not None and unit.trip is None and unit is not traveller:
            unit.send(visitor, unit.node, 0.0)
        return unit.node


class Places(Destination):
    """Named nodes. Among several, a random one if there is a `uniform`, or else the nearest."""

    def __init__(self, uniform: Value | None) -> None:
        self.uniform = uniform
        self.nodes: dict[Network, list[int]] = {}
        self.look_up: Callable[[Entity, Network], list[int]] | None = None

    def candidates(self, entity: Entity, network: Network) -> list[int]:
        nodes = self.nodes.get(network)
        if nodes is not None:
            return nodes
        if self.look_up is None:
            raise Fault(f"the place is not in the network '{network.name}'")
        return self.look_up(entity, network)

    def any_of(self, nodes: list[int]) -> int:
        if self.uniform is None or len(nodes) == 1:
            return nodes[0]
        return nodes[int(self.uniform.of(None) * len(nodes))]

    def node(self, visitor: Visitor, traveller: Mover) -> int:
        nodes = self.candidates(visitor.entity, visitor.ways.network)
        if self.uniform is not None or len(nodes) == 1:
            return self.any_of(nodes)
        ways = traveller.ways_of_group()
        nearest = nodes[0]
        least = INFINITY
        for node in nodes:
            distance = ways.distance(traveller, node)
            if distance < least:
                nearest, least = node, distance
        return nearest
