"""Metrics over replications, with their confidence intervals."""

import csv
import io
import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from netcore.names import suggestion
from netcore.results.details import Details

CONFIDENCE = 0.95
Part = Literal["source", "sink", "queue", "service", "pool", "branch", "timer", "custom", "system"]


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
        from scipy.special import stdtrit

        quantile = float(stdtrit(self.n - 1, (1 + CONFIDENCE) / 2))
        return quantile * statistics.stdev(self.values) / math.sqrt(self.n)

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
    sample: Literal["replication", "pair", "batch"] = field(default="replication", repr=False)
    """What each of `replications` is: a run, an antithetic pair's mean, or a part of one run."""
    details: Details | None = field(default=None, repr=False)

    def __getitem__(self, metric: str) -> Estimate:
        if metric not in self.replications[0]:
            raise KeyError(f"There is no metric '{metric}'. {suggestion(metric, self)}")
        values = (replication[metric] for replication in self.replications)
        return Estimate(tuple(value for value in values if not math.isnan(value)))

    def __iter__(self) -> Iterator[str]:
        return iter(self.replications[0])

    def __len__(self) -> int:
        return len(self.replications[0])

    def to_json(self) -> dict[str, object]:
        return {
            "title": self.title,
            "time_unit": self.time_unit,
            "seed": self.seed,
            "replications": len(self.replications),
            "metrics": {name: estimate.to_json() for name, estimate in self.items()},
            "assumptions": list(self.assumptions),
        }

    def metrics_csv(self) -> str:
        rows = [[name, *estimate.to_json().values()] for name, estimate in self.items()]
        return _csv([["metric", "mean", "half_width", "n"], *rows])

    def replications_csv(self) -> str:
        rows = [
            [number, *(None if math.isnan(values[name]) else values[name] for name in self)]
            for number, values in enumerate(self.replications, start=1)
        ]
        return _csv([["replication", *self], *rows])


def _csv(rows: Sequence[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue()


def _as_text(cell: object) -> object:
    """Keep a spreadsheet from taking a name for a formula."""
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula else cell
