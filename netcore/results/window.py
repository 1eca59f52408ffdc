"""Chooses the stretch of a long run that is most worth watching."""

import numpy as np

from netcore.results.trace import Trace, Trip

ROUND_TO = 60.0
"""Seconds. A window starts on a whole minute of the clock."""


def liveliest_start(trace: Trace, length: float, earliest: float = 0.0) -> float:
    """The start of the window of this length in which the most time is spent on trips."""
    trips = np.array(
        [
            (step.start, step.end - step.start)
            for actors in trace.actors.values()
            for actor in actors
            for step in actor.steps
            if isinstance(step, Trip) and step.start >= earliest
        ]
    )
    latest = trace.end - length
    if not len(trips) or latest <= earliest:
        return max(0.0, min(earliest, latest))
    starts, durations = trips[np.argsort(trips[:, 0])].T
    moved_before = np.concatenate([[0.0], durations.cumsum()])
    candidates = np.clip(starts // ROUND_TO * ROUND_TO, earliest, latest)
    first, last = np.searchsorted(starts, [candidates, candidates + length])
    return float(candidates[np.argmax(moved_before[last] - moved_before[first])])
