"""Which of an entity's units a block means, and giving them back."""

from __future__ import annotations

from typing import Final

from netcore.engine.clock import Fault
from netcore.engine.movers import visitor_of
from netcore.engine.pools import Pool
from netcore.engine.run import Block, Entity, Run
from netcore.engine.units import ORDINARY, Unit, release
from netcore.engine.values import Value

# Which to take, where the entity holds several of a pool.
ANY: Final = 0
ATTACHED: Final = 1
LOOSE: Final = 2
LOOSE_AND_THERE: Final = 3
LOOSE_AND_ELSEWHERE: Final = 4

NOWHERE: Final = -1


class Selection:
    """For each unit meant, the pools that it may be from. With no entries, all of these kinds."""

    def __init__(self, entries: list[list[Pool]], preferred: int, kinds: list[int]) -> None:
        self.entries = sorted(entries, key=len)  # so that a wide entry takes no narrow one's unit
        self.preferred = preferred
        self.kinds = kinds
        self._takes_kind = [kind in kinds for kind in range(ORDINARY + 1)]

    def of(self, entity: Entity, node: int) -> list[Unit]:
        """`node` is where "there" is, if that matters."""
        if not self.entries:
            return [unit for unit in entity.units if self._takes_kind[unit.pool.kind]]
        chosen = [self._one_of(self.entries[0], entity, node, None)]
        for position in range(1, len(self.entries)):
            chosen.append(self._one_of(self.entries[position], entity, node, chosen))
        return chosen

    def first(self, entity: Entity) -> Unit:
        return self._one_of(self.entries[0], entity, NOWHERE, None)

    def fit(self, attached: bool, there: bool) -> int:
        """How well a unit suits; more is better."""
        if self.preferred == ANY:
            return 0
        placed = self.preferred < LOOSE_AND_THERE or there == (self.preferred == LOOSE_AND_THERE)
        return 2 * int(placed) + int(attached == (self.preferred == ATTACHED))

    def _one_of(
        self, pools: list[Pool], entity: Entity, node: int, taken: list[Unit] | None
    ) -> Unit:
        best: Unit | None = None
        best_fit = -1
        for unit in entity.units:
            for pool in pools:
                if unit.pool is pool and (taken is None or unit not in taken):
                    fit = self.fit(unit.leader is not None, unit.node == node)
                    if fit > best_fit:
                        best, best_fit = unit, fit
        if best is None:
            wanted = " or ".join([pool.name for pool in pools])
            raise Fault(f"it does not hold enough units of {wanted}; seize them before this")
        return best


class Release(Block):
    def __init__(self, run: Run, name: str, units: Selection, go_home: bool) -> None:
        super().__init__(run, name)
        self.units = units
        self.go_home = go_home
        self.wrap_up: Value | None = None
        self.needs_network = ORDINARY not in units.kinds

    def enter(self, entity: Entity) -> Block | None:
        if self.needs_network:
            visitor_of(entity)
        wrap_up = 0.0 if self.wrap_up is None else self.wrap_up.of(entity)
        release(entity, self.units.of(entity, NOWHERE), wrap_up, self.go_home)
        return self.next
