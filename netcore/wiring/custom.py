"""Metrics that users' hooks and processes record."""

from netcore.engine.clock import Clock
from netcore.engine.tallies import Level, share
from netcore.results.observations import Observations


class CustomMetrics:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._counts: dict[str, float] = {}
        self._levels: dict[str, Level] = {}
        self._observed: dict[str, tuple[Observations, Observations]] = {}
        """Those from 0 up, and the sizes of those below 0."""
        self._counted_from = 0.0

    def count(self, name: str, more: float) -> None:
        self._counts[name] = self._counts.get(name, 0.0) + more

    def level(self, name: str, value: float) -> None:
        if name not in self._levels:
            self._levels[name] = Level(self._clock)
        self._levels[name].set(value)

    def observe(self, name: str, value: float) -> None:
        if name not in self._observed:
            self._observed[name] = (Observations(), Observations())
        side = self._observed[name][value < 0]
        side.recent.append(abs(value))
        side.compact()

    def reset(self) -> None:
        self._counts = dict.fromkeys(self._counts, 0.0)
        self._observed = {name: (Observations(), Observations()) for name in self._observed}
        for level in self._levels.values():
            level.reset()
        self._counted_from = self._clock.now

    def metrics(self) -> dict[str, float]:
        metrics = {f"{name}.count": count for name, count in self._counts.items()}
        for name, level in self._levels.items():
            metrics[f"{name}.mean"] = share(level.area(), self._clock.now - self._counted_from)
            metrics[f"{name}.max"] = level.peak()
        for name, sides in self._observed.items():
            metrics |= {f"{name}.{measure}": value for measure, value in _summary(*sides).items()}
        return metrics


def _summary(above: Observations, below: Observations) -> dict[str, float]:
    """With any value below 0 there is no percentile or maximum, as only sizes are kept in order."""
    plus, minus = (Observations.merged([side]).summary() for side in (above, below))
    totals = [side["count"] and side["count"] * side["mean"] for side in (plus, minus)]
    count, total = plus["count"] + minus["count"], totals[0] - totals[1]
    figures = {"count": count, "total": total, "mean": share(total, count)}
    return figures if minus["count"] else figures | {"p95": plus["p95"], "max": plus["max"]}
