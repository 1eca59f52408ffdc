"""What a report shows besides the metrics: levels over time, histograms, and who went where."""

from collections.abc import Mapping
from dataclasses import dataclass

from netcore.results.survey import Survey


@dataclass(frozen=True)
class Series:
    """A level's mean in each step of time, warm-up included."""

    edges: tuple[float, ...]
    """The ends of the steps, from 0, in the model's time unit: one more than there are values."""
    mean: tuple[float, ...]
    """Over the replications. One that has ended counts as empty, or is left out if it was cut."""
    low: tuple[float, ...]
    high: tuple[float, ...]
    """The 10th and 90th percentiles over the replications. With one, both are the mean."""


@dataclass(frozen=True)
class Histogram:
    """Times observed after the warm-up, pooled over entity types and replications."""

    edges: tuple[float, ...]
    """Of bins of one round width, in the model's time unit: one more than there are counts.
    A time on an edge is in the bin below it.
    """
    counts: tuple[int, ...]
    zeros: int = 0
    """Times of 0, such as of those who did not wait. They are not in `counts`."""
    beyond: int = 0
    """Times past the last edge, at most 0.5% of all. They are not in `counts`."""

    @property
    def total(self) -> int:
        return self.zeros + sum(self.counts) + self.beyond


@dataclass(frozen=True)
class Details:
    survey: Survey
    """The mean over the runs, so that its flows match the metrics' counts."""
    series: Mapping[str, Series]
    """`system.inside`, and `NAME.queue`, `NAME.busy` and `NAME.capacity` where a part has them."""
    histograms: Mapping[str, Histogram]
    """`NAME.wait`, `NAME.time_in_system` and so on. A time that was never observed has none."""
    clock_start: float = 0.0
    """Time 0, as seconds from the start of Monday."""
