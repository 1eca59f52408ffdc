"""Gathers the runs' series, histograms and surveys, in memory that does not grow with them."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from netcore.experiments.levels import Floats, History
from netcore.experiments.outcome import Outcome
from netcore.results.details import Details, Histogram, Series
from netcore.results.digits import round_up
from netcore.results.flowchart import Link
from netcore.results.observations import SMALLEST, Observations
from netcore.results.survey import Survey, Traffic, Way

SERIES_STEPS = 240
RUNS_IN_SERIES = 200
"""A band needs every run's values, so the series are of the first so many."""
BAND = (0.1, 0.9)
MOST_BINS = 40
IN_BINS = 0.995
"""The share of the times that a histogram covers, so that one outlier cannot squash it."""

K = TypeVar("K")


class Detailer:
    def __init__(self) -> None:
        self._runs = 0
        self._series: list[tuple[History, bool]] = []
        self._times: dict[str, Observations] = defaultdict(Observations)
        self._flows: dict[Link, float] = {}
        self._ways: dict[str, dict[Way, float]] = defaultdict(dict)
        self._segments: dict[str, dict[int, float]] = defaultdict(dict)
        self._occupancy: dict[str, dict[str, float]] = defaultdict(dict)

    def add(self, outcome: Outcome) -> None:
        self._runs += 1
        if outcome.series and outcome.series.end > 0:
            self._series.append((outcome.series, outcome.emptied))
        for name, times in outcome.times.items():
            self._times[name].absorb(times)
        for survey in outcome.surveys:
            _add(self._flows, survey.flows)
            for network, traffic in survey.traffic.items():
                _add(self._ways[network], traffic.ways)
                _add(self._segments[network], traffic.segments)
                _add(self._occupancy[network], _divided(traffic.occupancy, len(outcome.surveys)))

    def details(self, clock_start: float) -> Details:
        runs = self._runs
        traffic = {
            network: Traffic(
                _divided(self._ways[network], runs),
                _divided(self._segments[network], runs),
                _divided(self._occupancy[network], runs),
            )
            for network in self._ways
        }
        histograms = {name: histogram(times) for name, times in self._times.items()}
        return Details(
            Survey(_divided(self._flows, runs), traffic),
            _series(self._series) if self._series else {},
            {name: each for name, each in histograms.items() if each},
            clock_start,
        )


def histogram(times: Observations) -> Histogram | None:
    values, counts = times.distribution()
    if not len(values) or values[0] < -SMALLEST:
        return None
    top = float(values[np.searchsorted(counts.cumsum(), IN_BINS * counts.sum())])
    if top <= SMALLEST:
        top = float(values[-1]) if values[-1] > SMALLEST else 1.0
    positive = values > SMALLEST
    wanted = min(max(math.sqrt(counts[positive].sum()), MOST_BINS / 4), MOST_BINS)
    width = round_up(top / wanted)
    bins = int(_bin_of(np.array(top), width)) + 1
    where = np.minimum(_bin_of(values[positive], width), bins).astype(np.intp)
    *inside, beyond = map(int, np.bincount(where, counts[positive], bins + 1))
    edges = tuple(float(f"{width * number:.12g}") for number in range(bins + 1))
    return Histogram(edges, tuple(inside), int(counts[~positive].sum()), beyond)


def _bin_of(values: Floats, width: float) -> Floats:
    """A fixed time that falls on an edge stays in one bin, whatever the clock's rounding."""
    bins: Floats = np.maximum(np.ceil(values / width - 1e-6) - 1, 0)
    return bins


def _series(runs: Sequence[tuple[History, bool]]) -> dict[str, Series]:
    """On the steps of the longest run, which are multiples of the others'."""
    longest = max((history for history, _ in runs), key=lambda history: history.end)
    values = np.array([_on_steps(history, emptied, longest.times) for history, emptied in runs])
    mean = np.nanmean(values, axis=0)
    low, high = _band(values)
    edges = tuple(longest.times.tolist())
    return {
        name: Series(edges, *(tuple(each[row].tolist()) for each in (mean, low, high)))
        for row, name in enumerate(longest.names)
    }


def _on_steps(history: History, emptied: bool, edges: Floats) -> Floats:
    """After its end a run that emptied has nobody in it. Nothing else is known of that time."""
    means = history.means(edges)
    lived = np.diff(np.minimum(edges, history.end)) / np.diff(edges)
    known = np.divide(means, lived, out=np.full_like(means, np.nan), where=lived > 0)
    is_zero = [emptied and not name.endswith(".capacity") for name in history.names]
    return np.where(np.array(is_zero)[:, None], means, known)


def _band(values: Floats) -> list[Floats]:
    """As nanquantile along the runs, which would take a Python call for each step of each level."""
    ordered, last = np.sort(values, axis=0), (~np.isnan(values)).sum(axis=0, keepdims=True) - 1
    ends = []
    for place in (share * last for share in BAND):
        below, above = (
            np.take_along_axis(ordered, rounded(place).astype(np.intp), axis=0)
            for rounded in (np.floor, np.ceil)
        )
        ends.append((below + (above - below) * (place % 1))[0])
    return ends


def _add(sums: dict[K, float], more: Mapping[K, float]) -> None:
    for key, value in more.items():
        sums[key] = sums.get(key, 0.0) + value


def _divided(sums: Mapping[K, float], count: int) -> dict[K, float]:
    return {key: value / count for key, value in sums.items()}
