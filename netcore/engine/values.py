"""A block's numeric parameters, each no dearer to work out than it needs to be."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from netcore.engine.clock import Fault

if TYPE_CHECKING:
    from netcore.engine.run import Entity


class Value:
    """A constant."""

    def __init__(self, constant: float) -> None:
        self.constant = constant

    def of(self, entity: Entity | None) -> float:
        return self.constant

    def is_fixed(self) -> bool:
        return type(self) is Value

    def for_type(self, index: int) -> Value:
        return self


class Drawn(Value):
    """Random, but the same for every entity, so it is drawn ahead in batches."""

    def __init__(self, draws: Iterator[float]) -> None:
        super().__init__(0.0)
        self._draws = draws

    def of(self, entity: Entity | None) -> float:
        return next(self._draws)


class Computed(Value):
    """Worked out anew for each entity."""

    def __init__(self, compute: Callable[[Any], float]) -> None:
        super().__init__(0.0)
        self._compute = compute

    def of(self, entity: Entity | None) -> float:
        return self._compute(entity)


class ByType(Value):
    """A value for each entity type, by the type's index."""

    def __init__(self, values: list[Value | None]) -> None:
        super().__init__(0.0)
        self.values = values

    def of(self, entity: Entity | None) -> float:
        value = None if entity is None else self.values[entity.type.index]
        if value is None:
            raise Fault("its type has no value here; add the type, or a `default`")
        return value.of(entity)

    def for_type(self, index: int) -> Value:
        return self.values[index] or self
