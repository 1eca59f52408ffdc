"""Whether the intervals are narrow enough yet."""

import math
from collections.abc import Iterator, Mapping

from netcore.model.problems import Problem
from netcore.model.settings import Margin
from netcore.names import suggestion
from netcore.results.digits import number
from netcore.results.estimates import t_quantile
from netcore.results.measures import Metrics, is_total, split

FEWEST_SAMPLES = 10
"""With fewer, a spread that is small by chance would often end the runs too soon."""
FEWEST_IF_ALL_ALIKE = 60
"""So many equal samples show, at 95%, that fewer than one in 20 would differ."""
_CUSTOM_MEASURES = ("count", "total", "mean", "p95", "max")


class Goal:
    """One metric's running mean and spread, by Welford's method."""

    def __init__(self, metric: str, written: str | float) -> None:
        self.metric = metric
        self.margin = Margin.read(written)
        self._missing = 0.0 if is_total(metric) else math.nan
        self._n = 0
        self._mean = 0.0
        self._squares = 0.0

    def add(self, sample: Metrics) -> None:
        if not math.isnan(value := sample.get(self.metric, self._missing)):
            self._n += 1
            off = value - self._mean
            self._mean += off / self._n
            self._squares += off * (value - self._mean)

    def shortfall(self) -> float:
        """The samples needed, over those there are. At 1 or less the goal is met."""
        if self._n < 2:
            return math.inf
        if not self._squares:
            return FEWEST_IF_ALL_ALIKE / self._n
        allowed = self.margin.allowed(self._mean)
        ratio = self._half_width() / allowed if allowed else math.inf
        return max(ratio * ratio, FEWEST_SAMPLES / self._n)

    def failure(self, runs: int) -> str:
        head = f"The precision of {self.margin} for {self.metric} was not reached in {runs:,} runs"
        if self._n < 2:
            return f"{head}: {'only one' if self._n else 'none'} of them had a value for it."
        found = f"{number(self._mean)} ± {number(self._half_width(), 2)}"
        needed = runs * self.shortfall()
        if needed == math.inf:
            return f"{head}: it is {found}. Give a half-width instead of a share."
        needed = math.ceil(needed)
        return f"{head}: it is {found}. It needs about {needed:,}; raise `max_replications`."

    def _half_width(self) -> float:
        return t_quantile(self._n) * math.sqrt(self._squares / (self._n - 1) / self._n)


def unknown_metrics(
    precision: Mapping[str, object], known: Metrics, has_functions: bool
) -> Iterator[Problem]:
    """Figures by attribute, and those that a user's function records, appear only in a run."""
    names = {split(metric)[0] for metric in known}
    for metric in precision:
        name, measure, group = split(metric)
        by_attribute = "=" in group and f"{name}.{measure}" in known
        custom = has_functions and name not in names and measure in _CUSTOM_MEASURES
        if not (metric in known or by_attribute or custom):
            message = f"There is no metric '{metric}'. {suggestion(metric, known)}"
            yield Problem(("run", "precision", metric), message, "unknown-metric")
