"""Results sorted by block or pool, by group of entities and by measure."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from netcore.results.estimates import Estimate, Part, Results
from netcore.results.measures import split

NOTHING = Estimate(())
TYPE = ""
"""Stands for the entity's type, where an attribute's name could stand."""
BY_HOUR = "hour"
"""The attribute that stands for the hour of day."""


class Measures(Mapping[str, Estimate]):
    """Those of one name and group. An estimate is made only when it is asked for."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._made: dict[str, Estimate] = {}
        self.metrics: dict[str, str] = {}

    def __getitem__(self, measure: str) -> Estimate:
        if measure not in self._made:
            self._made[measure] = self._results[self.metrics[measure]]
        return self._made[measure]

    def __contains__(self, measure: object) -> bool:
        return measure in self.metrics

    def __iter__(self) -> Iterator[str]:
        return iter(self.metrics)

    def __len__(self) -> int:
        return len(self.metrics)

    def mean(self, measure: str) -> float:
        """0 if the measure does not apply, or was never observed."""
        mean = self.get(measure, NOTHING).mean
        return 0.0 if math.isnan(mean) else mean


class Figures:
    def __init__(self, results: Results) -> None:
        self.results = results
        self._sorted: dict[str, dict[str, Measures]] = defaultdict(
            lambda: defaultdict(lambda: Measures(results))
        )
        for metric in results:
            name, measure, group = split(metric)
            self._sorted[name][group].metrics[measure] = metric

    def names(self, *parts: Part) -> list[str]:
        known = {**self.results.parts, "system": "system"}
        return [name for name, part in known.items() if part in parts]

    def of(self, name: str, group: str = "") -> Measures:
        """By default over all entities."""
        return self._sorted[name][group]

    def attributes(self) -> list[str]:
        """Those that any figure is given by, `hour` among them."""
        groups = (group for groups in self._sorted.values() for group in groups)
        return list(dict.fromkeys(group.partition("=")[0] for group in groups if "=" in group))

    def tabulated(self) -> list[str]:
        """The type, and the attributes whose values get rows in tables. Hours get charts."""
        return [TYPE, *(each for each in self.attributes() if each != BY_HOUR)]

    def by(self, name: str, attribute: str = TYPE) -> dict[str, Measures]:
        """By the attribute's value, without the values that never came here."""
        found = {}
        for group, measures in self._sorted[name].items():
            key, _, value = group.partition("=") if "=" in group else (TYPE, "", group)
            if group and key == attribute and any(map(measures.mean, measures)):
                found[value] = measures
        return found

    def total(self, measure: str, names: Sequence[str]) -> Estimate:
        """Summed within each replication, so that the interval allows for correlation."""
        metrics = [f"{name}.{measure}" for name in names if measure in self.of(name)]
        if len(metrics) < 2:
            return self.results[metrics[0]] if metrics else NOTHING
        sums = (sum(run[metric] for metric in metrics) for run in self.results.replications)
        return Estimate(tuple(value for value in sums if not math.isnan(value)))

    def pooled(self, measure: str, names: Sequence[str]) -> Estimate:
        """The mean of several blocks' means, each weighted by its count in that replication."""
        pairs = [(f"{n}.count", f"{n}.{measure}") for n in names if measure in self.of(n)]
        if self.results.sample == "batch" and len(pairs) > 1:
            return self._pooled_over_batches(pairs)
        means = []
        for run in self.results.replications:
            if seen := [(run[count], run[mean]) for count, mean in pairs if run.get(count)]:
                means.append(sum(n * mean for n, mean in seen) / sum(n for n, _ in seen))
        return Estimate(tuple(mean for mean in means if not math.isnan(mean)))

    def _pooled_over_batches(self, pairs: Sequence[tuple[str, str]]) -> Estimate:
        """The whole run's ratio, linearised. Each batch's means are already weighted by count."""
        results = self.results
        blocks = [(c, m, results[c].mean, results[m].mean) for c, m in pairs if results[m].n]
        if not (total := sum(n for _, _, n, _ in blocks)):
            return NOTHING
        whole = sum(n * mean for _, _, n, mean in blocks) / total
        samples = [whole] * len(results.replications)
        for count, metric, n, mean in blocks:
            for index, batch in enumerate(results.replications):
                slower = 0.0 if math.isnan(batch[metric]) else batch[metric] - mean
                samples[index] += (n * slower + (batch[count] - n) * (mean - whole)) / total
        return Estimate(tuple(samples))

    @cached_property
    def served_sinks(self) -> list[str]:
        sinks = self.ranked("count", "sink")
        return [name for name in sinks if name not in self.results.unserved_sinks]

    def resources(self) -> list[str]:
        """Pools, and stations with servers of their own, the busiest first."""
        return [name for name in self.ranked("utilization", "pool", "service") if self.owns(name)]

    def owns(self, name: str) -> bool:
        """False for a station that only borrows from pools, and for any other block."""
        return self.results.parts.get(name) == "pool" or "capacity" in self.of(name)

    def ranked(self, measure: str, *parts: Part) -> list[str]:
        """The names that have the measure, greatest first."""
        names = (name for name in self.names(*parts) if measure in self.of(name))
        return sorted(names, key=lambda name: -self.of(name).mean(measure))
