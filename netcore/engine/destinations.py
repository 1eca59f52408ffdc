"""Which of an entity's units a block means, and where it sends someone."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final

from netcore.engine.clock import Fault
from netcore.engine.movers import STATIC, Mover, Unit, Visitor
from netcore.engine.network import Network
from netcore.engine.pools import Pool
from netcore.engine.run import Entity
from netcore.engine.values import Value

ANY: Final = 0
ATTACHED: Final = 1
LOOSE: Final = 2


class Selection:
    """For each unit meant, the pools that it may be from. With no entries, all that fit."""

    def __init__(self, entries: list[list[Pool]], preferred: int, takes_static: bool) -> None:
        self.entries = entries
        self.preferred = preferred
        self.takes_static = takes_static

    def of(self, visitor: Visitor) -> list[Unit]:
        if not self.entries:
            return [u for u in visitor.units if self.takes_static or u.pool.kind != STATIC]
        chosen = [self.first(visitor)]
        for position in range(1, len(self.entries)):
            chosen.append(self._one_of(self.entries[position], visitor, chosen))
        return chosen

    def first(self, visitor: Visitor) -> Unit:
        return self._one_of(self.entries[0], visitor, None)

    def prefers(self, attached: bool) -> bool:
        return self.preferred == ANY or attached == (self.preferred == ATTACHED)

    def _one_of(self, pools: list[Pool], visitor: Visitor, taken: list[Unit] | None) -> Unit:
        fallback: Unit | None = None
        for unit in visitor.units:
            for pool in pools:
                if unit.pool is pool and (taken is None or unit not in taken):
                    if self.prefers(unit.leader is not None):
                        return unit
                    fallback = fallback or unit
        if fallback is None:
            wanted = " or ".join([pool.name for pool in pools])
            raise Fault(f"it does not hold enough units of {wanted}; seize them before this")
        return fallback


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
        unit = self.selection.first(visitor)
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
        least = math.inf
        for node in nodes:
            distance = ways.distance(traveller, node)
            if distance < least:
                nearest, least = node, distance
        return nearest
