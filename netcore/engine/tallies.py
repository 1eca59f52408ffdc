"""Statistics that blocks and pools keep while a run goes on."""

from __future__ import annotations

import math

from netcore.engine.clock import Clock
from netcore.results.observations import Observations
from netcore.results.trace import Gauge

Measures = dict[str, float]


class Level:
    """A count that changes in steps, weighted by time."""

    def __init__(self, clock: Clock) -> None:
        self.value = 0
        self.gauge: Gauge | None = None
        self._clock = clock
        self._start = 0.0
        self._since = 0.0
        self._area = 0.0
        self._area_at_start = 0.0
        self._peak = 0

    def add(self, change: int) -> None:
        now = self._clock.now
        # A value that lasts no time, such as a queue passed straight through, is no peak.
        if now > self._since:
            self._area += self.value * (now - self._since)
            self._since = now
            if self.value > self._peak:
                self._peak = self.value
        self.value += change
        if self.gauge is not None:
            self.gauge.times.append(now)
            self.gauge.values.append(self.value)

    def reset(self) -> None:
        self.add(0)
        self._start = self._clock.now
        self._area_at_start = self._area
        self._peak = 0

    def total(self) -> float:
        """Its integral from time 0, which no reset changes."""
        return self._area + self.value * (self._clock.now - self._since)

    def mean(self) -> float:
        return share(self.total() - self._area_at_start, self._clock.now - self._start)

    def peak(self) -> float:
        return float(max(self._peak, self.value))


class Tally:
    """Observed times, by entity type. Append to `values[type.index]`."""

    def __init__(self, type_names: list[str]) -> None:
        self._type_names = type_names
        self._by_type = [Observations() for _ in type_names]
        self.values: list[list[float]] = [each.recent for each in self._by_type]

    def compact(self) -> None:
        for each in self._by_type:
            each.compact()

    def reset(self) -> None:
        for each in self._by_type:
            each.clear()

    def observations(self) -> Observations:
        """Of all types together."""
        return Observations.merged(self._by_type)

    def measures(self, measure: str) -> Measures:
        """`count`, and the measure's `_mean`, `_p95` and `_max`: in all and by type."""
        by_type = [each.summary() for each in self._by_type]
        overall = by_type[0] if len(by_type) == 1 else self.observations().summary()
        measures: Measures = {}
        for figure, value in overall.items():
            name = figure if figure == "count" else f"{measure}_{figure}"
            measures[name] = value
            for type_name, summary in zip(self._type_names, by_type, strict=True):
                measures[f"{name}.{type_name}"] = summary[figure]
        return measures


def share(part: float, whole: float) -> float:
    return part / whole if whole else math.nan
