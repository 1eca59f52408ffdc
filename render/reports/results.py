"""The results page."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import islice

from netcore.layout.layout import Layout
from netcore.model.units import UNITS
from netcore.results.details import Details
from netcore.results.digits import with_margin
from netcore.results.estimates import Results
from netcore.results.measures import split
from netcore.results.summary import tables
from netcore.results.summary.answer import headlines, story
from netcore.results.summary.bottleneck import Bottleneck, find_bottleneck
from netcore.results.summary.bottleneck_words import explained
from netcore.results.summary.figures import Figures

from . import galleries, utilisation
from .flow import flow_picture
from .heat import RAMP
from .maps import maps_of
from .templating import fill

MOST_ITEMS = 40
"""Charts or tables of one kind. They come most telling first."""
MOST_METRICS = 12_000
"""Beyond this, a page lists only those over all entities."""


def page(results: Results, layouts: Mapping[str, Layout]) -> str:
    figures = Figures(results)
    seconds_per_unit = UNITS[results.time_unit].size
    bottleneck = find_bottleneck(figures)
    traffic = results.details.survey.traffic if results.details else {}
    walked = {pool: figures.of(pool).mean("distance") for pool in figures.names("pool")}
    return fill(
        "results.html",
        title=results.title or "Results",
        results=results,
        run=tables.run_summary(results),
        story=story(figures),
        headlines=headlines(figures, seconds_per_unit),
        bottleneck=bottleneck,
        explanation=explained(bottleneck) if bottleneck else None,
        bars=[] if figures.results.are_differences else utilisation.bars(figures, bottleneck),
        parts_of_time=utilisation.PARTS,
        not_busy=utilisation.NOT_BUSY,
        tables=_tables(figures),
        has_target=any("target" in figures.of(name) for name in results.parts),
        groups=_groups(figures),
        hours=list(islice(galleries.hourly_charts(figures), MOST_ITEMS)),
        maps={
            name: maps_of(plan, traffic.get(name), walked, len(layouts))
            for name, plan in layouts.items()
        },
        ramp=RAMP,
        metrics=_metrics(figures),
        **_from_details(figures, results.details, bottleneck, seconds_per_unit),
    )


def _tables(figures: Figures) -> dict[str, tables.Table]:
    topics = {
        "stays": tables.STAYS,
        "timers": tables.TIMERS,
        "waits": tables.WAITS,
        "queues": tables.QUEUES,
        "resources": tables.RESOURCES,
        "own": tables.OWN,
    }
    found = {key: tables.full_table(figures, topic) for key, topic in topics.items()}
    return {"counts": tables.counts_table(figures), **found}


def _groups(figures: Figures) -> dict[str, list[tables.Table]]:
    attributes = figures.tabulated()
    most = MOST_ITEMS // len(attributes) + 1
    found = {each: list(islice(tables.group_tables(figures, each), most)) for each in attributes}
    return {attribute: listed for attribute, listed in found.items() if listed}


def _from_details(
    figures: Figures, details: Details | None, bottleneck: Bottleneck | None, seconds: float
) -> dict[str, object]:
    if details is None:
        return {"flow": None, "queues": [], "use": [], "histograms": []}
    clock = galleries.clock_of(figures, details, seconds)
    charts = {
        "queues": galleries.queue_charts(figures, details, clock),
        "use": galleries.use_charts(figures, details, clock),
        "histograms": galleries.histogram_charts(figures, details),
    }
    return {
        "flow": flow_picture(figures, details, bottleneck),
        **{key: list(islice(found, MOST_ITEMS)) for key, found in charts.items()},
    }


def _metrics(figures: Figures) -> dict[str, list[tuple[str, str]]]:
    """By name: the rest of each metric, and its estimate with its samples if some had none."""
    results, listed = figures.results, defaultdict(list)
    for metric in results:
        name, measure, group = split(metric)
        if len(results) <= MOST_METRICS or not group:
            estimate = figures.of(name, group)[measure]
            few = metric not in results.without_interval and estimate.n < len(results.replications)
            text = with_margin(estimate) + (f" ({estimate.n})" if few and estimate.n else "")
            listed[name].append((metric[len(name) + 1 :], text))
    return listed
