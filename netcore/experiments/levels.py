"""Queues and other levels over time, read between events so that the run is not touched."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from netcore.engine.clock import Clock
from netcore.engine.tallies import Level
from netcore.wiring.assembly import Assembly

Floats = NDArray[np.float64]

INSIDE = "system.inside"
FINEST_STEP = 60 / 256
"""Seconds. A run of unknown length starts with this step, which doubles into whole minutes."""


@dataclass(frozen=True)
class History:
    names: tuple[str, ...]
    times: Floats
    """At equal steps, but for the last, which is the end of the run."""
    totals: Floats
    """A row for each name: its integral up to each time."""

    @property
    def end(self) -> float:
        return float(self.times[-1])

    def means(self, edges: Floats) -> Floats:
        """A row for each name, and a column for each step. After the end all levels are 0."""
        at_edges = np.array([np.interp(edges, self.times, row) for row in self.totals])
        return np.diff(at_edges) / np.diff(edges)

    def in_steps(self, steps: int) -> Floats:
        return self.means(np.linspace(self.times[0], self.end, steps + 1))


class LevelSampler:
    """Takes `steps` equal steps to the end; or if that is unknown, between half and all of them."""

    def __init__(
        self, assembly: Assembly, levels: Mapping[str, Level], steps: int, start: float = 0.0
    ) -> None:
        self.due = self._start = start
        self._clock: Clock = assembly.run.clock
        self._levels = levels
        self._steps = steps
        self._end = assembly.duration if assembly.count is None else math.inf
        self._step = (self._end - start) / steps
        if self._end == math.inf:
            self._step = FINEST_STEP / assembly.run.seconds_per_unit
        self._times: list[float] = []
        self._rows: list[list[float]] = []

    def take(self) -> None:
        """Call it when every event up to `due` is done, and none after it."""
        self._rows.append(self._totals_at(self.due))
        self._times.append(self.due)
        if self._end == math.inf and len(self._rows) > self._steps:
            self._rows, self._times = self._rows[::2], self._times[::2]
            self._step *= 2
        is_done = self._end < math.inf and len(self._rows) == self._steps
        self.due = math.inf if is_done else self._start + len(self._rows) * self._step

    def history(self) -> History:
        """Call it after the run."""
        now = self._clock.now
        before = sum(time < now for time in self._times)
        rows = [*self._rows[:before], self._totals_at(now)]
        times = np.array([*self._times[:before], now])
        return History(tuple(self._levels), times, np.array(rows).T)

    def _totals_at(self, time: float) -> list[float]:
        ahead = time - self._clock.now
        return [level.total() + level.value * ahead for level in self._levels.values()]


def all_levels(assembly: Assembly) -> dict[str, Level]:
    of_parts = {
        f"{name}.{what}": level
        for name, part in assembly.context.parts.items()
        for what, level in part.levels().items()
    }
    return {INSIDE: assembly.run.inside, **of_parts}


def backlogs(assembly: Assembly) -> dict[str, Level]:
    """The number inside, then each queue."""
    levels = all_levels(assembly)
    return {name: levels[name] for name in levels if name == INSIDE or name.endswith(".queue")}
