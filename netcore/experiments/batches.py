"""Samples from the equal parts of one long run, whose mean is the figure of the whole run."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from netcore.experiments.levels import Floats, History
from netcore.results.comparison import merged
from netcore.results.estimates import Estimate
from netcore.results.measures import (
    Metrics,
    is_figure,
    is_final,
    is_total,
    weights_of,
    with_the_same_keys,
)
from netcore.results.observations import Observations

SLICES = 8
"""Correlation is measured between these parts of a batch: 20 batches are too few to show it."""
MOST_CORRELATION = 0.5
"""Between slices. A batch then lasts about ten times the queue's memory, which leaves intervals
about 5% too narrow at worst."""
STANDARD_ERRORS = 3.0
"""A correlation between whole batches this far above 0 is no chance, even among many metrics."""
FEWEST_BATCHES = 5
SLICES_OF_THE_RUN = 160
MOST_CORRELATION_IN_THE_RUN = 0.55
"""Above this the run holds too few of the queue's rare, long excursions for any batching of it
to show their spread."""


class Independence(NamedTuple):
    batches: int
    too_slow: str | None
    """What changes too slowly for the intervals to be trusted, even with that many batches."""


def steps_for(batches: int) -> int:
    """How finely to sample the backlogs: a whole number of steps for each slice of a batch."""
    return SLICES * batches * math.ceil(4 * SLICES_OF_THE_RUN / (SLICES * batches))


def whole_run_samples(
    batches: Sequence[Metrics], times: Mapping[str, Observations]
) -> tuple[list[Metrics], frozenset[str]]:
    """The samples, and the metrics that they can give no interval for."""
    columns = _columns(with_the_same_keys(batches))
    whole = {metric: _of_the_whole(metric, columns) for metric in columns}
    single = {metric for metric in whole if is_final(metric) or is_figure(metric, "max")}
    for name, observations in times.items():
        single.update(_centre_percentile(whole, f"{name}_p95", observations.summary()["p95"]))
    rows = np.array(list(whole.values())).T.tolist()
    return [dict(zip(whole, row, strict=True)) for row in rows], frozenset(single)


def independence(samples: Sequence[Metrics], backlogs: History) -> Independence:
    """Merge neighbours, in equal groups, until they pass for independent."""
    asked = len(samples)
    backlogs = _without_cycles(backlogs, asked)
    fewer = (count for count in range(asked - 1, FEWEST_BATCHES - 1, -1) if asked % count == 0)
    for count in (asked, *fewer):
        if not (correlated := _correlated(merged(samples, count), backlogs)):
            break
    too_slow = _slow_backlog(backlogs, SLICES_OF_THE_RUN, MOST_CORRELATION_IN_THE_RUN)
    return Independence(count, correlated or too_slow)


def _columns(samples: Sequence[Metrics]) -> dict[str, Floats]:
    return {metric: np.array([sample[metric] for sample in samples]) for metric in samples[0]}


def _of_the_whole(metric: str, columns: Mapping[str, Floats]) -> Floats:
    """What each batch says of the whole run."""
    values = columns[metric]
    if is_final(metric):
        return np.full_like(values, values[-1])
    if is_figure(metric, "max"):
        return np.full_like(values, np.fmax.reduce(values))
    if is_total(metric):
        return values * len(values)
    weights = weights_of(metric)
    if weights and all(each in columns for each in weights):
        return _weighted(values, np.sum([columns[each] for each in weights], axis=0))
    return values


def _weighted(values: Floats, weights: Floats) -> Floats:
    """Linearise the ratio. Busy batches hold more waits and longer ones, so must count for more."""
    weights = np.where(np.isnan(values), 0.0, weights)
    if np.count_nonzero(weights) < 2:
        return values
    values = np.nan_to_num(values)
    mean = float(np.average(values, weights=weights))
    linear: Floats = mean + weights / weights.mean() * (values - mean)
    return linear


def _centre_percentile(whole: dict[str, Floats], metric: str, p95: float) -> list[str]:
    """A batch's percentile is biased low, so the batches give only the spread.

    A bias beyond the interval shows that they are too short even for that. Then the metric and
    its parts by type are left with one value each, and are returned.
    """
    if metric not in whole or math.isnan(p95):
        return []
    overall = whole[metric]
    estimate = Estimate(tuple(overall[~np.isnan(overall)].tolist()))
    bias = estimate.mean - p95
    family = [key for key in whole if key == metric or key.startswith(f"{metric}.")]
    for key in family:  # an only entity type has the same figures
        if np.array_equal(whole[key], overall, equal_nan=True):
            whole[key] = overall - bias
    if abs(bias) <= (estimate.half_width or 0):
        return []
    for key in family:
        if not np.isnan(whole[key]).all():
            whole[key] = np.full_like(overall, np.nanmean(whole[key]))
    return family


def _without_cycles(backlogs: History, batches: int) -> History:
    """A pattern that every batch repeats, such as that of the day, does not tie them together."""
    areas = np.diff(backlogs.totals).reshape(len(backlogs.names), batches, -1)
    cycle = areas.mean(axis=1, keepdims=True)
    rest = (areas - cycle + cycle.mean(axis=2, keepdims=True)).reshape(len(areas), -1)
    return replace(backlogs, totals=np.pad(rest.cumsum(axis=1), ((0, 0), (1, 0))))


def _slow_backlog(backlogs: History, slices: int, limit: float) -> str | None:
    levels = zip(backlogs.names, backlogs.in_steps(slices), strict=True)
    return next((name for name, values in levels if _lag_one(values) > limit), None)


def _correlated(samples: Sequence[Metrics], backlogs: History) -> str | None:
    if name := _slow_backlog(backlogs, SLICES * len(samples), MOST_CORRELATION):
        return name
    limit = STANDARD_ERRORS / math.sqrt(len(samples))
    columns = _columns(samples).items()
    return next(
        (m for m, values in columns if is_figure(m, "mean") and _lag_one(values) > limit), None
    )


def _lag_one(values: Floats) -> float:
    """The correlation of neighbours. It is 0 if they differ only by rounding."""
    values = values[~np.isnan(values)]
    if len(values) < 2 or np.ptp(values) <= 1e-7 * np.abs(values).max():
        return 0.0
    off = values - values.mean()
    return float(off[1:] @ off[:-1] / (off @ off))
