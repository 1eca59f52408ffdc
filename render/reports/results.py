"""The results page."""

from collections.abc import Mapping
from typing import NamedTuple

from netcore.layout.layout import Layout
from netcore.results.digits import number, with_margin
from netcore.results.estimates import Results
from netcore.results.tables import (
    Figures,
    Measures,
    headlines,
    metrics_table,
    run_summary,
    summary_tables,
)

from .picture import plan_picture
from .templating import fill

SHARES = {
    "working": "Working",
    "returning": "Going home",
    "wrapping_up": "Wrapping up",
    "reserved": "Reserved, not counted as busy",
}


class Bar(NamedTuple):
    """Lengths are percentages of scheduled time."""

    name: str
    capacity: str
    shares: dict[str, float]
    interval: tuple[float, float] | None
    text: str


def page(results: Results, layouts: Mapping[str, Layout]) -> str:
    figures = Figures(results)
    bars = _utilisation_bars(figures)
    return fill(
        "results.html",
        title=results.title,
        results=results,
        run=run_summary(results),
        headlines=headlines(results),
        any_inside=figures.total("inside", "system").mean > 0,
        bars=bars,
        shares={key: text for key, text in SHARES.items() if any(key in b.shares for b in bars)},
        tables=summary_tables(results),
        pictures={name: plan_picture(layout) for name, layout in layouts.items()},
        metrics=metrics_table(results),
    )


def _utilisation_bars(figures: Figures) -> list[Bar]:
    """Busiest first."""
    pools = {name: figures.of(name) for name in figures.names("pool", "service")}
    use = {name: e.mean for name in pools if (e := pools[name].get("utilization")) and e.n}
    return [_bar(name, pools[name]) for name in sorted(use, key=lambda name: -use[name])]


def _bar(name: str, measures: Measures) -> Bar:
    use = measures["utilization"]
    parts = {"working": use, **measures}  # a service is only ever working
    shares = {key: 100 * parts[key].mean for key in SHARES if key in parts and parts[key].mean > 0}
    interval = None
    if margin := use.half_width:
        interval = (100 * max(use.mean - margin, 0), 100 * min(use.mean + margin, 1))
    capacity = number(measures["capacity"].mean) if "capacity" in measures else ""
    return Bar(name, capacity, shares, interval, with_margin(use, 100))
