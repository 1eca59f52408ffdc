"""A block's numeric parameters, at three prices."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any


class Value:
    """A constant."""

    def __init__(self, constant: float) -> None:
        self.constant = constant

    def of(self, entity: object) -> float:
        return self.constant

    def is_fixed(self) -> bool:
        return type(self) is Value


class Drawn(Value):
    """Random, but the same for every entity, so it is drawn ahead in batches."""

    def __init__(self, draws: Iterator[float]) -> None:
        super().__init__(0.0)
        self._draws = draws

    def of(self, entity: object) -> float:
        return next(self._draws)


class Computed(Value):
    """Worked out anew for each entity."""

    def __init__(self, compute: Callable[[Any], float]) -> None:
        super().__init__(0.0)
        self._compute = compute

    def of(self, entity: object) -> float:
        return self._compute(entity)
