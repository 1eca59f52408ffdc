"""Results as titled tables of text, for the results page and for the terminal."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from netcore.layout.findings import counted
from netcore.results.digits import NO_VALUE, mean_and_margin, number, with_margin
from netcore.results.estimates import Estimate, Part, Results

Measures = Mapping[str, Estimate]


class Table(NamedTuple):
    """The first column names the row. The others hold figures, with units in their headings."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Headline(NamedTuple):
    label: str
    value: str
    margin: str
    """Half the 95% interval; empty if there is none."""
    unit: str
    note: str
    """Which block or pool the figure is of."""


class _Column(NamedTuple):
    heading: str
    """`{time}` stands for the time unit."""
    measure: str
    factor: float = 1


class _Topic(NamedTuple):
    title: str
    subject: str
    parts: tuple[Part, ...]
    columns: tuple[_Column, ...]


def _spread(measure: str) -> tuple[_Column, ...]:
    return (
        _Column("Mean ({time})", f"{measure}_mean"),
        _Column("95th percentile ({time})", f"{measure}_p95"),
        _Column("Longest ({time})", f"{measure}_max"),
    )


_COUNT = _Column("Count", "count")
_QUEUE = (
    _Column("Mean length", "queue_mean"),
    _Column("Longest", "queue_max"),
    _Column("Lost", "lost"),
    _Column("Waiting at the end", "waiting_at_end"),
)
_USE = (
    _Column("Capacity", "capacity"),
    _Column("Utilisation (%)", "utilization", 100),
    _Column("Reserved (%)", "reserved", 100),
    _Column("Distance (m)", "distance"),
)
_TOPICS = (
    _Topic("Time in system", "Sink", ("sink",), _spread("time_in_system")),
    _Topic("Waits", "Block", ("queue", "service"), (_COUNT, *_spread("wait"))),
    _Topic("Queues", "Block", ("queue", "service"), _QUEUE),
    _Topic("Resources", "Resource", ("pool", "service"), _USE),
)
_COUNTS: tuple[tuple[Part, str, str], ...] = (
    ("source", "count", "Arrived ({})"),
    ("branch", "count", "Passed ({})"),
    ("sink", "count", "Finished ({})"),
    ("system", "inside", "Still inside at the end"),
)


def summary_tables(results: Results) -> list[Table]:
    """Counts (with those still inside), time in system, waits, queues and resources.

    A table, row or column that the model has no metric for is left out.
    """
    figures = Figures(results)
    tables = [_counts(figures), *(_table(figures, topic) for topic in _TOPICS)]
    return [table for table in tables if table.rows]


def metrics_table(results: Results) -> Table:
    rows = tuple((name, with_margin(value), str(value.n)) for name, value in results.items())
    return Table("Every metric", ("Metric", "Estimate", "Replications"), rows)


def run_summary(results: Results) -> str:
    """Such as `20 replications of 480 min, seed 1`."""
    runs = counted(len(results.replications), "replication")
    if duration := Figures(results).of("system").get("duration"):
        about = "about " if len(set(duration.values)) > 1 else ""
        runs += f" of {about}{number(duration.mean)} {results.time_unit}"
    return f"{runs}, seed {results.seed}"


def headlines(results: Results) -> list[Headline]:
    """What came in and out, how long it took, and where the model is tightest."""
    figures, time = Figures(results), results.time_unit
    cards = [
        _headline("Arrived", figures.total("count", "source")),
        _headline("Finished", figures.total("count", "sink")),
        _headline("Still inside", figures.total("inside", "system"), note="at the end"),
    ]
    if (lost := figures.total("lost", "queue", "service")).mean > 0:
        cards.append(_headline("Lost", lost))
    if sink := figures.greatest("count", "sink"):
        stay = figures.of(sink).get("time_in_system_mean", Estimate(()))
        cards.append(_headline("Mean time in system", stay, time, sink))
    if block := figures.greatest("wait_mean", "queue", "service"):
        cards.append(_headline("Longest mean wait", figures.of(block)["wait_mean"], time, block))
    if pool := figures.greatest("utilization", "pool", "service"):
        cards.append(_headline("Busiest", figures.of(pool)["utilization"], "%", pool))
    return [card for card in cards if card.value != NO_VALUE]


class Figures:
    """Results sorted by name, entity type and measure."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self._sorted: dict[str, dict[str, dict[str, Estimate]]] = defaultdict(dict)
        for metric, estimate in results.items():
            name, _, rest = metric.partition(".")
            measure, _, entity_type = rest.partition(".")
            self._sorted[name].setdefault(entity_type, {})[measure] = estimate

    def names(self, *parts: Part) -> list[str]:
        known = {"system": "system", **self.results.parts}
        return [name for name, part in known.items() if part in parts]

    def of(self, name: str) -> Measures:
        """Over all entity types."""
        return self._sorted[name].get("", {})

    def by_type(self, name: str) -> Mapping[str, Measures]:
        """Empty for a single type, whose figures only repeat the whole."""
        types = {kind: measures for kind, measures in self._sorted[name].items() if kind}
        return types if len(types) > 1 else {}

    def total(self, measure: str, *parts: Part) -> Estimate:
        """Summed within each replication, so that the interval allows for correlation."""
        metrics = [f"{name}.{measure}" for name in self.names(*parts) if self.of(name).get(measure)]
        runs = self.results.replications if metrics else ()
        return Estimate(tuple(sum(run[metric] for metric in metrics) for run in runs))

    def greatest(self, measure: str, *parts: Part) -> str | None:
        """The name with the greatest mean, if any is above zero."""
        means = {name: e.mean for name in self.names(*parts) if (e := self.of(name).get(measure))}
        return max((name for name in means if means[name] > 0), key=means.__getitem__, default=None)


def _headline(label: str, estimate: Estimate, unit: str = "", note: str = "") -> Headline:
    return Headline(label, *mean_and_margin(estimate, 100 if unit == "%" else 1), unit, note)


def _counts(figures: Figures) -> Table:
    rows = (
        (wording.format(label), with_margin(measures[measure]))
        for part, measure, wording in _COUNTS
        for label, measures in _rows(figures, part)
        if measure in measures
    )
    return Table("Counts", ("Entities", "Count"), tuple(rows))


def _table(figures: Figures, topic: _Topic) -> Table:
    rows = [row for row in _rows(figures, *topic.parts) if _has_any(row[1], topic.columns)]
    columns = [c for c in topic.columns if any(c.measure in measures for _, measures in rows)]
    headings = (column.heading.format(time=figures.results.time_unit) for column in columns)
    cells = ((label, *(_cell(measures, column) for column in columns)) for label, measures in rows)
    return Table(topic.title, (topic.subject, *headings), tuple(cells))


def _rows(figures: Figures, *parts: Part) -> Iterator[tuple[str, Measures]]:
    for name in figures.names(*parts):
        yield name, figures.of(name)
        for entity_type, measures in figures.by_type(name).items():
            yield f"{name}: {entity_type}", measures


def _has_any(measures: Measures, columns: Sequence[_Column]) -> bool:
    return any(column.measure in measures for column in columns)


def _cell(measures: Measures, column: _Column) -> str:
    """Blank where the measure does not apply; a dash where nothing was observed."""
    estimate = measures.get(column.measure)
    return "" if estimate is None else with_margin(estimate, column.factor)
