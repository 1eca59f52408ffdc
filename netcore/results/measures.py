"""What kind of figure a metric is, which decides how it combines over runs and batches."""

import math
from collections.abc import Mapping, Sequence

from netcore.names import natural_order

Metrics = Mapping[str, float]

_TOTALS = {
    *("count", "lost", "served", "unserved", "interruptions", "breakdowns", "changeovers"),
    *("busy_time", "overtime", "distance", "total"),
}
_AT_THE_END = {"inside", "waiting_at_end", "duration", "target"}
_MEANS_OVER_TIME = {"queue_mean", "inside_mean"}
_OF_SCHEDULED_TIME = {
    *("utilization", "idle", "down", "blocked", "reserved", "changing"),
    *("working", "wrapping_up", "returning"),
}
_SHARES = {
    "within_target": ("count",),
    "lost_share": ("count", "lost"),
    "served_share": ("served", "unserved"),
    "unserved_share": ("served", "unserved"),
}


def split(metric: str) -> tuple[str, str, str]:
    """The name, the measure, and the entity type or `attribute=value`, which may be empty."""
    name, _, rest = metric.partition(".")
    measure, _, group = rest.partition(".")
    return name, measure, group


def is_total(metric: str) -> bool:
    """Does it add up as time goes on?"""
    measure = split(metric)[1]
    return measure in _TOTALS or measure.startswith("to_")


def is_figure(metric: str, figure: str) -> bool:
    """Is it the `mean`, the `p95` or the `max` of something?"""
    return not is_total(metric) and split(metric)[1].rpartition("_")[2] == figure


def is_final(metric: str) -> bool:
    """Is it a state at the end of the run?"""
    return split(metric)[1] in _AT_THE_END


def weights_of(metric: str) -> list[str]:
    """The metrics whose sum this one is an average over. None for an average over time."""
    name, measure, group = split(metric)
    if measure in _OF_SCHEDULED_TIME:
        return [f"{name}.capacity"]
    observed = is_figure(metric, "mean") or is_figure(metric, "p95")
    counts = ("count",) if observed and measure not in _MEANS_OVER_TIME else ()
    return [".".join(filter(None, (name, each, group))) for each in _SHARES.get(measure, counts)]


def with_the_same_keys(samples: Sequence[Metrics]) -> Sequence[Metrics]:
    """Where a sample lacks a metric nothing was seen: a total is 0, and any other is NaN."""
    if all(sample.keys() == samples[0].keys() for sample in samples):
        return samples
    metrics = _in_order(list(dict.fromkeys(metric for sample in samples for metric in sample)))
    blank = {metric: 0.0 if is_total(metric) else math.nan for metric in metrics}
    return [{**blank, **sample} for sample in samples]


def _in_order(metrics: list[str]) -> list[str]:
    """Each name's together, with figures by attribute last and sorted."""
    names = {name: rank for rank, name in enumerate(dict.fromkeys(split(m)[0] for m in metrics))}

    def place(metric: str) -> tuple[int, list[tuple[int, str]]]:
        name, _, group = split(metric)
        return names[name], natural_order(group) if "=" in group else []

    return sorted(metrics, key=place)
