"""Statistics that blocks and pools keep while a run goes on."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from netcore.engine.clock import Clock, Fault
from netcore.results.observations import Observations
from netcore.results.trace import Gauge

if TYPE_CHECKING:
    from netcore.engine.run import Entity

Measures = dict[str, float]

MAX_GROUPS: Final = 200
TARGET_SLACK: Final = 1e-9
"""A time that meets its target but for rounding meets it."""


class Level:
    """A quantity that changes in steps, weighted by time."""

    def __init__(self, clock: Clock) -> None:
        self.value = 0.0
        self.gauge: Gauge | None = None
        self._clock = clock
        self._start = 0.0
        self._since = 0.0
        self._area = 0.0
        self._area_at_start = 0.0
        self._peak = 0.0

    def add(self, change: float) -> None:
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

    def set(self, value: float) -> None:
        if value != self.value:
            self.add(value - self.value)

    def reset(self) -> None:
        self.add(0.0)
        self._start = self._clock.now
        self._area_at_start = self._area
        self._peak = 0.0

    def total(self) -> float:
        """Its integral from time 0, which no reset changes."""
        return self._area + self.value * (self._clock.now - self._since)

    def area(self) -> float:
        return self.total() - self._area_at_start

    def mean(self) -> float:
        elapsed = self._clock.now - self._start
        return self.area() / elapsed if elapsed else self.value

    def peak(self) -> float:
        return max(self._peak, self.value)


class Sample:
    """The times of one kind of entity, and how many of them met the target."""

    def __init__(self) -> None:
        self.observations = Observations()
        self.recent: list[float] = self.observations.recent
        self.within = 0


class Tally:
    """Observed times: by entity type, and by whatever groups `grouping` names for each."""

    def __init__(self, type_names: list[str]) -> None:
        self._type_names = type_names
        self._by_type = [Sample() for _ in type_names]
        self._by_group: dict[str, Sample] = {}
        self._target = -1.0
        self._grouping: Callable[[Entity, float], list[str]] | None = None
        self._is_detailed = False

    def detail(self, target: float, grouping: Callable[[Entity, float], list[str]] | None) -> None:
        """A target below 0 is none."""
        self._target = target
        self._grouping = grouping
        self._is_detailed = target >= 0 or grouping is not None

    def add(self, entity: Entity, time: float) -> None:
        sample = self._by_type[entity.type.index]
        sample.recent.append(time)
        if self._is_detailed:
            within = int(time <= self._target + TARGET_SLACK)
            sample.within += within
            for name in [] if self._grouping is None else self._grouping(entity, time):
                group = self._group(name)
                group.recent.append(time)
                group.within += within

    def _group(self, name: str) -> Sample:
        if name not in self._by_group:
            if len(self._by_group) >= MAX_GROUPS:
                raise Fault(
                    f"`by` gives over {MAX_GROUPS} groups; use an attribute with few values"
                )
            self._by_group[name] = Sample()
        return self._by_group[name]

    def compact(self) -> None:
        for sample in [*self._by_type, *self._by_group.values()]:
            sample.observations.compact()

    def reset(self) -> None:
        self._by_type = [Sample() for _ in self._type_names]
        self._by_group = {}

    def observations(self) -> Observations:
        """Of all types together."""
        return Observations.merged([sample.observations for sample in self._by_type])

    def measures(self, measure: str) -> Measures:
        """`count`, and the measure's `_mean`, `_p95` and `_max`: in all, by type and by group."""
        within = sum([sample.within for sample in self._by_type])
        measures = self._figures(measure, "", self.observations(), within)
        if self._target >= 0:
            measures["target"] = self._target
        samples = dict(zip(self._type_names, self._by_type, strict=True))
        for name in sorted(self._by_group):
            samples[name] = self._by_group[name]
        for name, sample in samples.items():
            measures.update(self._figures(measure, f".{name}", sample.observations, sample.within))
        return measures

    def _figures(self, measure: str, suffix: str, times: Observations, within: int) -> Measures:
        # From a copy, since summing up may bin the values, and reading must change nothing.
        summary = Observations.merged([times]).summary()
        figures = {f"count{suffix}": summary["count"]}
        for figure in ("mean", "p95", "max"):
            figures[f"{measure}_{figure}{suffix}"] = summary[figure]
        if self._target >= 0:
            figures[f"within_target{suffix}"] = share(float(within), summary["count"])
        return figures


class Sums:
    """A running total for each entity type."""

    def __init__(self, type_names: list[str]) -> None:
        self._type_names = type_names
        self.by_type = [0.0 for _ in type_names]

    def reset(self) -> None:
        self.by_type = [0.0 for _ in self._type_names]

    def by_suffix(self) -> Measures:
        """In all, under "", and for each type under ".TYPE"."""
        sums = {"": float(sum(self.by_type))}
        for name, total in zip(self._type_names, self.by_type, strict=True):
            sums[f".{name}"] = total
        return sums


def share(part: float, whole: float) -> float:
    return part / whole if whole else math.nan
