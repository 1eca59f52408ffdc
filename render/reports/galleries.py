"""Which charts a page shows, the most telling first."""

from collections.abc import Iterator

from netcore.results.details import Details, Series
from netcore.results.digits import number, rounded
from netcore.results.summary.figures import BY_HOUR, Figures

from ..charts import Chart, Clock, histogram_chart, hourly_chart, series_chart

_TIMES = {
    "time_in_system": ("Time in system: {}", "took no time"),
    "time": ("{}", "took no time"),
    "wait": ("Wait: {}", "did not wait"),
}


def clock_of(figures: Figures, details: Details, seconds_per_unit: float) -> Clock:
    """A run that starts on Monday at 00:00 is told by the clock only if something goes by it."""
    by_the_clock = (
        details.clock_start
        or BY_HOUR in figures.attributes()
        or any(key.endswith(".capacity") and _varies(s) for key, s in details.series.items())
    )
    start = details.clock_start if by_the_clock else None
    return Clock(figures.results.time_unit, seconds_per_unit, start)


def queue_charts(figures: Figures, details: Details, clock: Clock) -> Iterator[Chart]:
    """The number inside, and then each queue that ever formed."""
    unstable, warmup = figures.results.unstable, figures.results.warmup
    if inside := details.series.get("system.inside"):
        note = f"mean {rounded(figures.of('system').mean('inside_mean'))}"
        yield series_chart("In the system", note, inside, clock, warmup=warmup, wide=True)
    names = figures.ranked("queue_mean", "queue", "service")
    for name in sorted(names, key=lambda name: name not in unstable):
        if (queue := details.series.get(f"{name}.queue")) and any(n > 0 for n in queue.mean):
            mean = f"mean {rounded(figures.of(name).mean('queue_mean'))}"
            note = "grows without bound" if name in unstable else mean
            yield series_chart(f"Waiting: {name}", note, queue, clock, warmup=warmup)


def use_charts(figures: Figures, details: Details, clock: Clock) -> Iterator[Chart]:
    """Units busy against units on duty: first where that changes, and then the busiest."""
    found = [
        (name, busy, details.series.get(f"{name}.capacity") or _fixed(figures, name, busy))
        for name in figures.resources()
        if (busy := details.series.get(f"{name}.busy")) and any(n > 0 for n in busy.mean)
    ]
    for name, busy, capacity in sorted(found, key=lambda each: not _varies(each[2])):
        yield series_chart(
            f"Busy: {name}", "", busy, clock, warmup=figures.results.warmup, capacity=capacity
        )


def histogram_charts(figures: Figures, details: Details) -> Iterator[Chart]:
    """Those with a target come first."""
    times = [(name, "time_in_system") for name in figures.served_sinks]
    times += [(name, "time") for name in figures.names("timer")]
    times += [(name, "wait") for name in figures.ranked("queue_mean", "queue", "service")]
    times += [(name, "time_in_system") for name in figures.names("sink")]
    for name, time in sorted(
        dict.fromkeys(times), key=lambda each: "target" not in figures.of(each[0])
    ):
        histogram, measures = details.histograms.get(f"{name}.{time}"), figures.of(name)
        if histogram and any(histogram.counts):
            keys = {"mean": f"{time}_mean", "p95": f"{time}_p95", "target": "target"}
            marks = {mark: measures.mean(key) for mark, key in keys.items() if key in measures}
            title, none = _TIMES[time]
            unit = figures.results.time_unit
            yield histogram_chart(title.format(name), histogram, unit, marks, none)


def hourly_charts(figures: Figures) -> Iterator[Chart]:
    mean = f"mean, in {figures.results.time_unit}"
    wanted = [(name, "count", f"Arrivals: {name}", "in a run") for name in figures.names("source")]
    for time, names in (
        ("time_in_system", figures.served_sinks),
        ("time", figures.names("timer")),
        ("wait", figures.ranked("queue_mean", "queue", "service")),
    ):
        for name in names:
            title, limit = _TIMES[time][0].format(name), number(figures.of(name).mean("target"))
            within = f"share within {limit} {figures.results.time_unit}"
            wanted += [(name, f"{time}_mean", title, mean), (name, "within_target", title, within)]
            wanted.append((name, "lost_share", f"Lost: {name}", "share of those who came"))
    for name, measure, title, note in wanted:
        hours = {
            int(hour): estimate
            for hour, measures in figures.by(name, BY_HOUR).items()
            if hour.isdecimal() and int(hour) < 24
            if (estimate := measures.get(measure)) and estimate.n
        }
        if any(estimate.mean > 0 for estimate in hours.values()):
            yield hourly_chart(title, note, hours, measure in ("within_target", "lost_share"))


def _fixed(figures: Figures, name: str, like: Series) -> Series:
    """The capacity of a station whose servers never change."""
    level = (figures.of(name).mean("capacity"),)
    return Series((0, like.edges[-1]), level, level, level)


def _varies(series: Series) -> bool:
    return len({round(n, 6) for n in series.mean if n >= 0}) > 1
