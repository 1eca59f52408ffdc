"""A value that changes by a timetable."""

from __future__ import annotations

from collections.abc import Callable

from netcore.engine.clock import Action, Clock


class Rota(Action):
    """Applies each value at its time. With a period, the times are within it and repeat."""

    def __init__(
        self,
        clock: Clock,
        times: list[float],
        values: list[float],
        period: float,
        apply: Callable[[float], object],
    ) -> None:
        super().__init__()
        self._clock = clock
        self._times = times
        self._values = values
        self._period = period
        self._apply = apply
        self._changes = 0
        if times:
            clock.longest_lull = max(clock.longest_lull, period, times[-1])
            self._plan()

    def fire(self) -> None:
        value = self._values[self._changes % len(self._values)]
        self._changes += 1
        if self._period or self._changes < len(self._times):
            self._plan()
        self._apply(value)

    def _plan(self) -> None:
        cycles, position = divmod(self._changes, len(self._times))
        time = cycles * self._period + self._times[position]
        self._clock.in_background(max(time, self._clock.now), self)
