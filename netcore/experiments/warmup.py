"""Where the start's influence ends, by the marginal standard error rule (MSER)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from netcore.experiments.levels import Floats, History
from netcore.layout.findings import counted
from netcore.results.digits import number

STEPS = 200
PILOTS = 5
FIRST_PILOT = 1 << 31
"""Pilots have random numbers of their own, so the cut is not fitted to the runs that count."""
TOO_LATE = 0.45
"""MSER may cut up to half of a run. A cut beyond this share has met that limit, not an end."""


class Warmup(NamedTuple):
    time: float
    finding: str
    settled: bool


def find_warmup(pilots: Sequence[History], unit: str) -> Warmup:
    """The later of the cuts for the number inside and for the number waiting."""
    length = min(pilot.end for pilot in pilots)
    if not length:
        return Warmup(0.0, "No warm-up could be found, since the run takes no time.", False)
    edges = np.linspace(0, length, STEPS + 1)
    inside, *queues = np.mean([pilot.means(edges) for pilot in pilots], axis=0)
    cut = max(mser(inside), mser(sum(queues, np.zeros(STEPS))))
    time = float(f"{edges[cut]:.3g}")
    runs = counted(len(pilots), "pilot run")
    if cut > TOO_LATE * STEPS:
        finding = (
            f"The run is too short to find a warm-up: in {runs} the model had not settled by "
            f"half-way. The first {number(time)} {unit} are left out, but the figures may still "
            "depend on the start. Lengthen the run."
        )
        return Warmup(time, finding, False)
    found = f"a warm-up of {number(time)} {unit}" if cut else "that no warm-up is needed"
    return Warmup(time, f"MSER found {found}, from {runs}.", True)


def mser(values: Floats) -> int:
    """How many to drop, up to half, so that the mean of the rest has the least standard error."""
    errors = np.array([values[cut:].var() / (len(values) - cut) for cut in range(len(values) // 2)])
    rounding = (1e-9 * np.abs(values).max()) ** 2
    return int(np.argmax(errors <= errors.min() + rounding))
