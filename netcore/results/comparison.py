"""The differences between two scenarios, sample by sample."""

import math
from collections.abc import Sequence
from statistics import fmean

from netcore.errors import InputError
from netcore.results.estimates import Results
from netcore.results.measures import Metrics, is_total, split, with_the_same_keys


def differences(results: Results, baseline: Results) -> Results:
    _refuse_unlike(results, baseline)
    ours, theirs = _paired(results, baseline)
    metrics = _comparable(results, baseline)
    samples = [
        {metric: one.get(metric, 0.0) - other.get(metric, 0.0) for metric in metrics}
        for one, other in zip(ours, theirs, strict=True)
    ]
    shared = "common" if results.seed == baseline.seed else "different"
    warnings = [*results.warnings, *(f"In the baseline: {each}" for each in baseline.warnings)]
    if results.warmup != baseline.warmup:
        warnings.append("The warm-ups differ, so counts and other totals cover different periods.")
    if results.seed != baseline.seed:
        warnings.append("The seeds differ, so the intervals are wider than they need be.")
    return Results(
        f"{results.title} minus {baseline.title}" if results.title else "Differences",
        results.time_unit,
        results.seed,
        samples,
        {name: part for name, part in results.parts.items() if name in baseline.parts},
        warnings=tuple(warnings),
        unstable=tuple(dict.fromkeys([*results.unstable, *baseline.unstable])),
        method=(
            f"Each figure is a difference from the baseline, with its 95% paired t interval "
            f"(n = {len(samples)}), on {shared} random numbers."
        ),
        sample=results.sample,
        without_interval=results.without_interval | baseline.without_interval,
        unserved_sinks=results.unserved_sinks,
        are_differences=True,
    )


def _refuse_unlike(results: Results, baseline: Results) -> None:
    if results.time_unit != baseline.time_unit:
        raise InputError(
            f"These results are in {results.time_unit}, and the baseline's in "
            f"{baseline.time_unit}. Give both models the same `time_unit`."
        )
    if results.sample != baseline.sample:
        raise InputError(
            f"A {results.sample} cannot be paired with the baseline's {baseline.sample}. "
            "Run both with the same `batches` and `antithetic`."
        )


def _paired(*both: Results) -> list[Sequence[Metrics]]:
    """Spare replications are dropped. Batches are merged until they cover the same times."""
    sizes = [len(each.replications) for each in both]
    if both[0].sample == "batch":
        return [merged(each.replications, math.gcd(*sizes)) for each in both]
    return [each.replications[: min(sizes)] for each in both]


def _comparable(results: Results, baseline: Results) -> list[str]:
    """Those that both have, and totals that one lacks only because it saw none."""
    names = results.parts.keys() & baseline.parts.keys()
    return [
        metric
        for metric in {**results.replications[0], **baseline.replications[0]}
        if (metric in results and metric in baseline)
        or (is_total(metric) and split(metric)[0] in names and split(metric)[2])
    ]


def merged(samples: Sequence[Metrics], count: int) -> list[Metrics]:
    """The means of `count` equal groups of neighbours, over the values that were observed."""
    samples, size = with_the_same_keys(samples), len(samples) // count
    groups = (samples[start : start + size] for start in range(0, size * count, size))
    return [{key: _mean([each[key] for each in group]) for key in group[0]} for group in groups]


def _mean(values: list[float]) -> float:
    seen = [value for value in values if not math.isnan(value)]
    if len(set(seen)) > 1:
        return fmean(seen)
    return seen[0] if seen else math.nan
