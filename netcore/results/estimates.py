"""Metrics over replications, with their confidence intervals."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Literal

from netcore.names import suggestion
from netcore.results.csv_text import csv_text
from netcore.results.details import Details
from netcore.results.flowchart import Flowchart
from netcore.results.measures import with_the_same_keys

if TYPE_CHECKING:
    import pandas

CONFIDENCE = 0.95
Part = Literal["source", "sink", "queue", "service", "pool", "branch", "timer", "custom", "system"]
Sample = Literal["replication", "pair", "batch"]


@dataclass(frozen=True)
class Estimate:
    """A metric's value in each replication that had one."""

    values: tuple[float, ...]

    @property
    def n(self) -> int:
        return len(self.values)

    @property
    def mean(self) -> float:
        """NaN if no replication had a value, such as the wait at a block that nobody reached."""
        return statistics.fmean(self.values) if self.values else math.nan

    @property
    def half_width(self) -> float | None:
        """Of the 95% Student's t interval; None with fewer than two replications."""
        if self.n < 2:
            return None
        if min(self.values) == max(self.values):  # their mean may be off by a rounding error
            return 0.0
        # statistics.stdev works in exact fractions, and is too slow for a report's many metrics.
        spread = math.dist(self.values, [self.mean] * self.n)
        return t_quantile(self.n) * spread / math.sqrt(self.n * (self.n - 1))

    @property
    def interval(self) -> tuple[float, float] | None:
        """The ends of the 95% interval."""
        margin = self.half_width
        return None if margin is None else (self.mean - margin, self.mean + margin)

    def to_json(self) -> dict[str, float | None]:
        return {"mean": self.mean if self.n else None, "half_width": self.half_width, "n": self.n}

    def __repr__(self) -> str:
        return f"Estimate(mean={self.mean}, half_width={self.half_width}, n={self.n})"


@dataclass(frozen=True)
class Results(Mapping[str, Estimate]):
    """Estimates by metric name: `NAME.measure` or `NAME.measure.ENTITY_TYPE`."""

    title: str
    time_unit: str
    seed: int
    replications: Sequence[Mapping[str, float]] = field(repr=False)
    """The metrics of each independent sample: see `sample`. NaN stands for no observation."""
    parts: Mapping[str, Part] = field(repr=False)
    """What each NAME is, in the model's order."""
    assumptions: tuple[str, ...] = field(default=(), repr=False)
    """Sentences on the defaults and simplifications behind the figures."""
    warnings: tuple[str, ...] = field(default=(), repr=False)
    """Sentences on why the figures may mislead. Show them wherever the figures are shown."""
    unstable: tuple[str, ...] = field(default=(), repr=False)
    """The NAMEs whose queues grow without bound; `system` if only the number inside does."""
    method: str = field(default="", repr=False)
    """A sentence on how the intervals were made."""
    sample: Sample = field(default="replication", repr=False)
    """What each of `replications` is: a run, an antithetic pair's mean, or a part of one run."""
    details: Details | None = field(default=None, repr=False)
    warmup: float = field(default=0.0, repr=False)
    """The time that was left out, whether stated or found."""
    without_interval: frozenset[str] = field(default=frozenset(), repr=False)
    """Metrics that batches give one value for, such as maxima. Every sample repeats it."""
    waits_for: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    """By block with a queue: the pools that it asks for, alternatives included."""
    flowchart: Flowchart = field(default=Flowchart(), repr=False)
    unserved_sinks: frozenset[str] = field(default=frozenset(), repr=False)
    are_differences: bool = field(default=False, repr=False)
    """As `minus` gives. They describe no system, so nothing is concluded from them."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "replications", with_the_same_keys(self.replications))

    def __getitem__(self, metric: str) -> Estimate:
        if metric not in self:
            raise KeyError(f"There is no metric '{metric}'. {suggestion(metric, self)}")
        samples = self.replications[:1] if metric in self.without_interval else self.replications
        values = (sample[metric] for sample in samples)
        return Estimate(tuple(value for value in values if not math.isnan(value)))

    def __contains__(self, metric: object) -> bool:
        return metric in self.replications[0]

    def __iter__(self) -> Iterator[str]:
        return iter(self.replications[0])

    def __len__(self) -> int:
        return len(self.replications[0])

    @property
    def runs(self) -> int:
        """How many runs the samples come from."""
        samples = len(self.replications)
        return {"replication": samples, "pair": 2 * samples, "batch": 1}[self.sample]

    def minus(self, baseline: "Results") -> "Results":
        """How each metric differs from the baseline's, with paired intervals."""
        from netcore.results.comparison import differences

        return differences(self, baseline)

    def to_json(self) -> dict[str, object]:
        return {
            "title": self.title,
            "time_unit": self.time_unit,
            "seed": self.seed,
            "replications": self.runs,
            "sample": self.sample,
            "warmup": self.warmup,
            "method": self.method,
            "warnings": list(self.warnings),
            "unstable": list(self.unstable),
            "metrics": {name: estimate.to_json() for name, estimate in self.items()},
            "assumptions": list(self.assumptions),
        }

    def to_frame(self, samples: bool = False) -> "pandas.DataFrame":
        """A row for each metric; or with `samples`, for each replication, pair or batch."""
        try:
            import pandas
        except ImportError as error:
            message = "to_frame needs pandas. Install it with: pip install pandas"
            raise ImportError(message) from error
        if samples:
            numbers = pandas.RangeIndex(1, len(self.replications) + 1, name=self.sample)
            return pandas.DataFrame([dict(each) for each in self.replications], index=numbers)
        rows = [(e.mean, e.half_width, *(e.interval or (None, None)), e.n) for e in self.values()]
        columns = {"mean": float, "half_width": float, "low": float, "high": float, "n": int}
        metrics = pandas.Index(list(self), name="metric")
        return pandas.DataFrame(rows, index=metrics, columns=list(columns)).astype(columns)

    def metrics_csv(self) -> str:
        rows = [[name, *estimate.to_json().values()] for name, estimate in self.items()]
        return csv_text([["metric", "mean", "half_width", "n"], *rows])

    def replications_csv(self) -> str:
        rows = [
            [number, *(values[name] for name in self)]
            for number, values in enumerate(self.replications, start=1)
        ]
        return csv_text([[self.sample, *self], *rows])

    def _repr_html_(self) -> str:
        from netcore.results.summary.notebook import as_html

        return as_html(self)


@cache
def t_quantile(samples: int) -> float:
    """The standard errors in half an interval."""
    from scipy.special import stdtrit

    return float(stdtrit(samples - 1, (1 + CONFIDENCE) / 2))
