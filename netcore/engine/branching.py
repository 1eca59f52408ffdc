"""Choosing among several ways on."""

from __future__ import annotations

from typing import Final

from netcore.engine.clock import INFINITY, Fault
from netcore.engine.run import Block, Entity, Run
from netcore.engine.tallies import Measures
from netcore.engine.values import Value

OTHERWISE: Final = -1


class Branch:
    def __init__(self, name: str, value: Value) -> None:
        self.name = name
        self.value = value
        self.target: Block | None = None
        self.taken = 0


class SelectOutput(Block):
    """With `uniform`, branch values are relative weights; without, they are conditions.

    `next` is for those to whom no branch applies.
    """

    def __init__(self, run: Run, name: str, branches: list[Branch], uniform: Value | None) -> None:
        super().__init__(run, name)
        self.branches = branches
        self.uniform = uniform
        self._weights = [0.0 for _ in branches]
        self._count = 0

    def enter(self, entity: Entity) -> Block | None:
        self._count += 1
        chosen: int | None = entity.take_note(self)
        position = self._choose(entity) if chosen is None else chosen
        if position != OTHERWISE:
            self.branches[position].taken += 1
        return self._way(position)

    def look_ahead(self, entity: Entity) -> Block | None:
        """The entity will go where this says. A weighted choice is not drawn again."""
        if self.uniform is None or entity.noted(self) is None:
            entity.note(self, self._choose(entity))
        return self._way(entity.noted(self))

    def _way(self, position: int) -> Block | None:
        if position != OTHERWISE:
            return self.branches[position].target
        if self.next is None:
            if self.uniform is None:
                raise Fault("none of the conditions holds; add `next` for that case")
            raise Fault("all the weights are 0, so there is no way on")
        return self.next

    def _choose(self, entity: Entity) -> int:
        if self.uniform is not None:
            return self._by_weight(entity, self.uniform.of(entity))
        for position, branch in enumerate(self.branches):
            if branch.value.of(entity):
                return position
        return OTHERWISE

    def _by_weight(self, entity: Entity, uniform: float) -> int:
        total = 0.0
        for position, branch in enumerate(self.branches):
            weight = branch.value.of(entity)
            if not 0.0 <= weight < INFINITY:
                raise Fault(f"a weight came out as {weight:g}; it must be a number, 0 or more")
            total += weight
            self._weights[position] = total
        for position, reached in enumerate(self._weights):
            if uniform * total < reached:
                return position
        return OTHERWISE

    def reset(self) -> None:
        self._count = 0
        for branch in self.branches:
            branch.taken = 0

    def measures(self) -> Measures:
        measures = {"count": float(self._count)}
        for branch in self.branches:
            measures[f"to_{branch.name}"] = float(branch.taken)
        return measures


class Onward(Block):
    """For an entity with no link to take: back to its group queue, or else to `next`."""

    def __init__(self, run: Run, name: str) -> None:
        super().__init__(run, name)
        self.returns: list[tuple[Block, Block | None]] = []  # each group queue and the way to it

    def enter(self, entity: Entity) -> Block | None:
        for group, way in self.returns:
            if entity.noted(group) is not None:
                return way
        if self.next is None:
            raise Fault("it did not come from a GroupQueue, so it needs a `next` here")
        return self.next
