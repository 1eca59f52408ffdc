"""A level over time, a histogram, and a figure by hour of day."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

from netcore.layout.drawing import Point
from netcore.results.details import Histogram, Series
from netcore.results.digits import number, percent
from netcore.results.estimates import Estimate

from .chart import FULL, HALF, LETTER, LINE, Chart, Label
from .scales import Clock, Tick, round_ticks, round_top, time_ticks

TICKS_UP = 4
TICK_GAP = 85
"""The least pixels between ticks across: room for `Wed 12:00`."""
STRETCH = 2
"""A histogram's axis grows to this many times its length to show a target."""


def series_chart(
    title: str,
    note: str,
    series: Series,
    clock: Clock,
    *,
    warmup: float = 0,
    capacity: Series | None = None,
    wide: bool = False,
) -> Chart:
    values = (*series.high, *series.mean, *(capacity.mean if capacity else ()))
    top = round_top(max(filter(math.isfinite, values), default=0), TICKS_UP)
    chart = Chart(title, note, FULL if wide else HALF, series.edges[-1] or 1, top, headroom=20)
    if warmup:
        chart.draw_boxes("warmup", [(0, min(warmup, chart.end), top)])
        chart.labels.append(Label("", chart.left, 14, "warm-up", "start"))
    across, name = time_ticks(chart.end, (chart.right - chart.left) // TICK_GAP + 1, clock)
    chart.rule(across, round_ticks(top, TICKS_UP), name)
    if series.low != series.high:
        chart.draw("band", [_line(series, series.high) + _line(series, series.low)[::-1]])
    if capacity:
        steps = zip(pairwise(capacity.edges), capacity.mean, strict=True)
        chart.draw("capacity", [[(x, y) for ends, y in steps if math.isfinite(y) for x in ends]])
    chart.draw("line", [_line(series, series.mean)])
    return chart


def histogram_chart(
    title: str, histogram: Histogram, unit: str, marks: Mapping[str, float], none: str
) -> Chart:
    """`marks` has some of `mean`, `p95` and `target`. `none` says what a time of 0 is."""
    shares = [100 * count / histogram.total for count in histogram.counts]
    last = histogram.edges[-1]
    end = max([last, *(1.04 * at for at in marks.values() if last < at <= STRETCH * last)])
    top = round_top(max(shares), TICKS_UP)
    note = f"{percent(histogram.zeros / histogram.total)} {none}" if histogram.zeros else ""
    chart = Chart(title, note, HALF, end, top, headroom=LINE * len(marks) + 6, height=225)
    most = (chart.right - chart.left) // (7 * LETTER)
    chart.rule(round_ticks(end, most), round_ticks(top, TICKS_UP, "%"), f"Time ({unit})")
    target = marks.get("target", math.inf)
    bins = [(*ends, share) for ends, share in zip(pairwise(histogram.edges), shares, strict=True)]
    chart.draw_boxes("bars", ((a, min(b, target), share) for a, b, share in bins if a < target))
    chart.draw_boxes(
        "bars late", ((max(a, target), b, share) for a, b, share in bins if b > target)
    )
    words = {"mean": "mean", "p95": "95% within", "target": "target"}
    chart.flag((at, key, f"{words[key]} {number(at, 3)}") for key, at in marks.items())
    return chart


def hourly_chart(title: str, note: str, hours: Mapping[int, Estimate], share: bool) -> Chart:
    """A column for each hour, with its interval. Shares are shown as percentages."""
    factor, first = 100 if share else 1, min(hours)
    count = max(hours) - first + 1
    means = {hour - first: factor * e.mean for hour, e in hours.items()}
    margins = {hour - first: factor * (e.half_width or 0) for hour, e in hours.items()}
    # One hour's wide interval must not flatten the columns.
    reach = min(max(means[n] + margins[n] for n in means), 1.5 * max(means.values()))
    top = round_top(min(reach, 100) if share else reach, 5 if share else TICKS_UP)
    chart = Chart(title, note, HALF, count, top)
    step = next(step for step in (1, 2, 4) if count <= 6 * step)
    across = [Tick(n, f"{first + n:02}:00") for n in range(-first % step, count + 1, step)]
    up = round_ticks(top, 5 if share else TICKS_UP, "%" if share else "")
    chart.rule(across, up, "Hour of day")
    chart.draw_boxes("bars", ((n + 0.06, n + 0.94, mean) for n, mean in means.items()))
    chart.draw(
        "whisker",
        ([(n + 0.5, means[n] - m), (n + 0.5, means[n] + m)] for n, m in margins.items() if m),
    )
    return chart


def _line(series: Series, values: Sequence[float]) -> list[Point]:
    steps = zip(pairwise(series.edges), values, strict=True)
    return [((start + end) / 2, value) for (start, end), value in steps if math.isfinite(value)]
