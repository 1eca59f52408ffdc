"""Finds the queues that grow for as long as the run lasts."""

import numpy as np

from netcore.experiments.levels import INSIDE, Floats, History
from netcore.results.digits import number

STEPS = 32
SMALLEST_BACKLOG = 10
"""A mean length below this at the end is never flagged."""
STANDARD_ERRORS = 2.75
"""How far the growth must stand out from a random walk with the same steps."""
LEAST_LATE_RISE = 0.25
"""Of the peak. Steady growth gives 0.5; a queue that settles or clears gives about 0."""


class Growth:
    """Add each run's backlogs. The memory does not grow with their number."""

    def __init__(self) -> None:
        self._names: tuple[str, ...] = ()
        self._runs = 0
        self._sums: Floats = np.zeros((1, STEPS))
        self._variances: Floats = np.zeros(1)

    def add(self, history: History) -> None:
        if history.end > 0:
            means = history.in_steps(STEPS)
            self._names = history.names
            self._runs += 1
            self._sums = self._sums + means
            self._variances = self._variances + np.diff(means).var(axis=1, ddof=1) * (STEPS - 1)

    def warnings(self) -> dict[str, str]:
        """By the name of the block; or for `system`, if no queue accounts for the growth."""
        if not self._runs:
            return {}
        curves, errors = self._sums / self._runs, np.sqrt(self._variances) / self._runs
        growing = {
            name: curve
            for name, curve, error in zip(self._names, curves, errors, strict=True)
            if _keeps_growing(curve, error)
        }
        if len(growing) > 1:
            growing.pop(INSIDE, None)
        return {name.partition(".")[0]: _warning(name, curve) for name, curve in growing.items()}


def _keeps_growing(curve: Floats, error: float) -> bool:
    """Troughs are compared, since a daily rush that clears has high peaks too."""
    _, second, third, last = curve.reshape(4, -1).min(axis=1)
    rise = LEAST_LATE_RISE * curve.max()
    return bool(
        curve[-1] >= SMALLEST_BACKLOG
        and curve[-1] - curve[0] > STANDARD_ERRORS * error
        and last - second > rise
        and third > rise / 2
    )


def _warning(name: str, curve: Floats) -> str:
    halfway, at_end = (number(float(curve[step]), 2) for step in (STEPS // 2, -1))
    what = "number inside" if name == INSIDE else f"queue at '{name.partition('.')[0]}'"
    return (
        f"The {what} grows for as long as the run lasts: about {halfway} halfway, and {at_end} "
        "at the end. Either more arrives than can be served, or the run is too short to settle. "
        "Waits and times in system depend on the run's length, and are no long-run figures."
    )
