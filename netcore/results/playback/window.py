"""Chooses the stretch of a long run that is most worth watching."""

import math

import numpy as np
from numpy.typing import NDArray

from netcore.results.trace import Trace, Trip

ROUND_TO = 60.0
"""Seconds. A window starts on a whole minute of the clock, unless it is very short."""
MOVES_A_SECOND = 6
"""As many moves from block to block as the eye can follow in a second of video."""
NEARLY_ALL = 1.5
"""A run that is at most so many windows long is shown whole."""
_ROUND_FIGURES = (1, 1.5, 2, 3, 4, 6, 8, 10)


def liveliest_start(trace: Trace, length: float, earliest: float = 0.0) -> float:
    """The start of the window of this length in which the most time is spent on trips."""
    trips = sorted(
        (step.start, step.end - step.start)
        for actors in trace.actors.values()
        for actor in actors
        for step in actor.steps
        if isinstance(step, Trip)
    )
    starts, durations = np.reshape(trips, (-1, 2)).T
    return _fullest(starts, durations, length, earliest, trace.end)


def flow_window(trace: Trace, seconds: float, earliest: float = 0.0) -> tuple[float, float]:
    """The start and length of a busy stretch whose moves can be followed in so many seconds."""
    earliest = earliest if earliest < trace.end else 0.0
    moves = dict.fromkeys(event[:3] for event in trace.events if event.time >= earliest)
    times = np.array([time for time, _, _ in moves])
    count = math.ceil(MOVES_A_SECOND * seconds)
    spans = times[count:] - times[:-count]
    # The stretch shown is a busy one, so nights and other lulls must not hurry the pace.
    usual = float(np.quantile(spans[spans > 0], 0.25)) if spans.any() else math.inf
    if NEARLY_ALL * usual >= trace.end - earliest:
        return earliest, trace.end - earliest
    length = seconds * _rounded(usual / seconds)
    return _fullest(times, np.ones(len(times)), length, earliest, trace.end), length


def _rounded(number: float) -> float:
    decade = 10.0 ** math.floor(math.log10(number))
    return decade * min(_ROUND_FIGURES, key=lambda figure: abs(figure - number / decade))


def _fullest(
    times: NDArray[np.float64],
    weights: NDArray[np.float64],
    length: float,
    earliest: float,
    end: float,
) -> float:
    """The start of the window that holds the most weight. The times are in order."""
    latest = end - length
    if not (times >= earliest).any() or latest <= earliest:
        return max(0.0, min(earliest, latest))
    step = ROUND_TO if length >= ROUND_TO else length / 10
    before = np.concatenate([[0.0], weights.cumsum()])
    candidates = np.clip(times // step * step, earliest, latest)
    first, last = np.searchsorted(times, [candidates, candidates + length])
    return float(candidates[np.argmax(before[last] - before[first])])
