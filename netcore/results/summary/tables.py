"""Results as titled tables of text: in full for the results page, and short for the terminal."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from netcore.layout.findings import counted
from netcore.results.digits import number, with_margin
from netcore.results.estimates import Part, Results
from netcore.results.summary.bottleneck import find_bottleneck
from netcore.results.summary.bottleneck_words import explained
from netcore.results.summary.figures import TYPE, Figures, Measures

WIDTH = 80
"""Columns of a terminal."""
GAP = 3
"""Between the columns of a table in it."""
SHORTEST_NAME = 16
"""Figures give way, from the right, to leave this much for the names."""
MOST_ROWS = 14

Row = tuple[str, Measures]


class Table(NamedTuple):
    """The first column names the row. The others hold figures, with units in their headings."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Column(NamedTuple):
    heading: str
    """`{time}` stands for the time unit. A share's ends in `(%)`."""
    measure: str
    always: bool = True
    """False to leave it out where every figure is 0."""

    @property
    def factor(self) -> int:
        return 100 if self.heading.endswith("(%)") else 1


class _Topic(NamedTuple):
    title: str
    subject: str
    parts: tuple[Part, ...]
    columns: tuple[Column, ...]
    """The most telling first."""
    rank: str
    """The measure that picks the rows of a table that must be cut."""


def _times(measure: str) -> tuple[Column, ...]:
    return (
        Column("Mean ({time})", f"{measure}_mean"),
        Column("95% within ({time})", f"{measure}_p95"),
        Column("On target (%)", "within_target"),
        Column("Longest ({time})", f"{measure}_max"),
    )


_COUNT = Column("Count", "count")
_LOST = Column("Lost (%)", "lost_share", always=False)
_WAITING: tuple[Part, ...] = ("queue", "service")
_WAIT = _times("wait")
_QUEUE = (
    Column("Mean length", "queue_mean"),
    Column("Longest", "queue_max"),
    Column("Lost", "lost", always=False),
    Column("At the end", "waiting_at_end", always=False),
    _LOST,
)
_USE = (
    Column("Capacity", "capacity"),
    Column("Busy (%)", "utilization"),
    Column("Blocked (%)", "blocked", always=False),
    Column("Changing (%)", "changing", always=False),
    Column("Down (%)", "down", always=False),
    Column("Overtime ({time})", "overtime", always=False),
    Column("Distance (m)", "distance", always=False),
    Column("Breakdowns", "breakdowns", always=False),
    Column("Interruptions", "interruptions", always=False),
    Column("Changeovers", "changeovers", always=False),
)
_OWN = (
    _COUNT,
    Column("Mean", "mean"),
    Column("Total", "total"),
    Column("95% within", "p95"),
    Column("Greatest", "max"),
)
_SERVICE = Column("Service ({time})", "service_mean")
STAYS = _Topic("Time in system", "Sink", ("sink",), (*_times("time_in_system"), _COUNT), "count")
TIMERS = _Topic("Measured times", "Measure", ("timer",), (*_times("time"), _COUNT), "count")
WAITS = _Topic("Waits", "Block", _WAITING, (*_WAIT, _COUNT, _SERVICE), "wait_mean")
QUEUES = _Topic("Queues", "Block", _WAITING, _QUEUE, "queue_mean")
RESOURCES = _Topic("Resources", "Resource", ("pool", "service"), _USE, "utilization")
OWN = _Topic("Own metrics", "Metric", ("custom",), _OWN, "count")
_FATES: tuple[Column, ...] = (
    Column("Served", "served"),
    Column("Unserved", "unserved", always=False),
    Column("Unserved (%)", "unserved_share", always=False),
)
_COUNTS: tuple[tuple[Part, str, str], ...] = (
    ("source", "count", "Arrived ({})"),
    ("sink", "count", "Finished ({})"),
    ("system", "unserved", "Unserved in all"),
    ("system", "inside", "Still inside at the end"),
)


def summary_tables(results: Results) -> list[Table]:
    """The main figures, each table short and no wider than a terminal, and then the bottleneck.

    A table, row or column that the model has no metric for is left out.
    """
    figures = Figures(results)
    topics = (STAYS, TIMERS, WAITS, QUEUES, RESOURCES, OWN)
    tables = [counts_table(figures), *(_short_table(figures, topic) for topic in topics)]
    tables = [_narrowed(table) for table in tables if table.rows]
    if bottleneck := find_bottleneck(figures):
        verdict, reasons = explained(bottleneck)
        tables.append(Table("Bottleneck", ("",), ((" ".join([verdict, *reasons]),),)))
    return tables


def full_table(figures: Figures, topic: _Topic) -> Table:
    """A row for every block or pool: in the model's order, or if many, the greatest first."""
    names = _names(figures, topic)
    if len(names) > MOST_ROWS:
        names = _names(figures, topic, ranked=True)
    rows = [(name, figures.of(name)) for name in names]
    return _table(figures, topic.title, topic.subject, topic.columns, rows)


def counts_table(figures: Figures) -> Table:
    rows = (
        (_count_label(figures, wording, name), with_margin(figures.of(name)[measure]))
        for part, measure, wording in _COUNTS
        for name in figures.names(part)
        if measure in figures.of(name) and (measure != "unserved" or figures.of(name).mean(measure))
    )
    return Table("Counts", ("Entities", "Count"), tuple(rows))


def group_tables(figures: Figures, attribute: str = TYPE) -> Iterator[Table]:
    """A table for each block where more than one value of the attribute was seen."""
    blocks = [("Served and unserved", "system", _FATES)]
    for topic, wording in ((STAYS, "Time in system: {}"), (TIMERS, "{}"), (WAITS, "Wait: {}")):
        columns = (_COUNT, *topic.columns[:3], _SERVICE, _LOST)
        names = figures.served_sinks if topic is STAYS else _names(figures, topic, ranked=True)
        blocks += [(wording.format(name), name, columns) for name in names]
    for title, name, wanted in blocks:
        if len(groups := figures.by(name, attribute)) > 1:
            table = _table(figures, title, attribute or "Type", wanted, list(groups.items()))
            if len(table.columns) > 2:
                yield table


def run_summary(results: Results) -> str:
    """Such as `20 replications of 480 min, seed 1`."""
    runs = counted(results.runs, "run" if results.sample == "batch" else "replication")
    if duration := results.get("system.duration"):
        about = "about " if len(set(duration.values)) > 1 else ""
        runs += f" of {about}{number(duration.mean)} {results.time_unit}"
    if results.sample == "batch":
        runs += f" in {len(results.replications)} batches"
    return f"{runs}, seed {results.seed}"


def _count_label(figures: Figures, wording: str, name: str) -> str:
    is_unserved = figures.results.parts.get(name) == "sink" and name not in figures.served_sinks
    return f"Unserved ({name})" if is_unserved else wording.format(name)


def _names(figures: Figures, topic: _Topic, ranked: bool = False) -> list[str]:
    names = figures.ranked(topic.rank, *topic.parts) if ranked else figures.names(*topic.parts)
    if topic is QUEUES:  # where none ever formed there is nothing to say
        return [name for name in names if _has_any(figures.of(name), _QUEUE)]
    if topic is WAITS:  # zeros are worth a row only where they are the whole story
        return [name for name in names if _has_any(figures.of(name), _WAIT + _QUEUE)] or names
    return list(filter(figures.owns, names)) if topic is RESOURCES else names


def _has_any(measures: Measures, columns: Sequence[Column]) -> bool:
    return any(measures.mean(column.measure) for column in columns)


def _table(
    figures: Figures, title: str, subject: str, columns: Sequence[Column], rows: Sequence[Row]
) -> Table:
    columns = [c for c in columns if any(_shows(measures, c) for _, measures in rows)]
    rows = [row for row in rows if any(column.measure in row[1] for column in columns)]
    headings = (column.heading.format(time=figures.results.time_unit) for column in columns)
    cells = ((label, *(_cell(measures, column) for column in columns)) for label, measures in rows)
    return Table(title, (subject, *headings), tuple(cells))


def _shows(measures: Measures, column: Column) -> bool:
    return column.measure in measures and (column.always or measures.mean(column.measure) != 0)


def _cell(measures: Measures, column: Column) -> str:
    """Blank where the measure does not apply; a dash where nothing was observed."""
    estimate = measures.get(column.measure)
    return "" if estimate is None else with_margin(estimate, column.factor)


def _short_table(figures: Figures, topic: _Topic) -> Table:
    """Only the greatest rows if there are many; else with each breakdown that has room."""
    names, title = _names(figures, topic), topic.title
    if len(names) > MOST_ROWS:
        title = f"{title} (top {MOST_ROWS} of {len(names)})"
        names = _names(figures, topic, ranked=True)[:MOST_ROWS]
    groups = {name: [(name, figures.of(name))] for name in names}
    for attribute in figures.tabulated():
        more = {name: list(_rows_by(figures, name, attribute, topic)) for name in names}
        if sum(len(groups[name]) + len(more[name]) for name in names) <= MOST_ROWS:
            groups = {name: groups[name] + more[name] for name in names}
    rows = [row for group in groups.values() for row in group]
    return _table(figures, title, topic.subject, topic.columns, rows)


def _rows_by(figures: Figures, name: str, attribute: str, topic: _Topic) -> Iterator[Row]:
    if len(groups := figures.by(name, attribute)) > 1:
        for value, measures in groups.items():
            if topic.rank in measures:
                yield f"- {value}" if attribute == TYPE else f"- {attribute} {value}", measures


def _narrowed(table: Table) -> Table:
    """Drop columns from the right, and then cut names, until it fits. The title heads the names."""
    lines = [(table.title, *table.columns[1:]), *table.rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    least = max(min(widths[0], SHORTEST_NAME), len(table.title))
    while (room := WIDTH - sum(width + GAP for width in widths[1:])) < least and len(widths) > 2:
        widths.pop()
    kept = len(widths)
    rows = tuple((_cut(row[0], room), *row[1:kept]) for row in table.rows)
    return Table(table.title, table.columns[:kept], rows)


def _cut(name: str, room: int) -> str:
    """In the middle, since names that begin alike differ at the end."""
    if len(name) <= room:
        return name
    tail = max(room - 1, 0) // 2
    return f"{name[: max(room - 1, 0) - tail]}\N{HORIZONTAL ELLIPSIS}{name[len(name) - tail :]}"
