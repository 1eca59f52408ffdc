import math
import re
from dataclasses import replace

import pytest
from pytest import approx
from report_inputs import (
    details_of,
    level,
    of_class,
    parsed,
    results_of,
    style_of,
    text_of,
    two_rooms,
    works,
)

from floorflow.render import results_page
from netcore.results.details import Histogram


def page_of(parts, metrics, **others):
    return parsed(results_page(results_of(parts, metrics, **others), {}))


def section(page, name):
    return page.find(f".//section[@id='{name}']")


def tracks(page):
    return [{i.get("class"): style_of(i) for i in track} for track in of_class(page, "track")]


def labels(chart):
    """Where each text is, across."""
    return {text.text: float(text.get("x")) for text in chart.iter("text")}


def corners(chart, style):
    [path] = (path for path in chart.iter("path") if path.get("class") == style)
    return [tuple(map(float, xy)) for xy in re.findall(r"([\d.]+),([\d.]+)", path.get("d"))]


def test_bars_show_each_share_of_time_with_the_busiest_first():
    metrics = {
        "desk.utilization": [0.2, 0.22],
        "desk.capacity": [1, 1],
        "desk.blocked": [0.3, 0.3],
        "nurse.utilization": [0.7, 0.7],
        "nurse.working": [0.5, 0.5],
        "nurse.returning": [0.2, 0.2],
        "nurse.wrapping_up": [0, 0],
        "nurse.reserved": [0.1, 0.1],
        "unstaffed.utilization": [math.nan, math.nan],
    }
    nurse, desk = tracks(
        page_of({"desk": "service", "nurse": "pool", "unstaffed": "pool"}, metrics)
    )
    assert nurse == {
        "working": {"width": "50.0%"},
        "returning": {"width": "20.0%"},
        "reserved": {"width": "10.0%"},
    }
    assert desk == {
        "working": {"width": "21.0%"},
        "blocked": {"width": "30.0%"},
        "interval": {"left": "8.29%", "right": "66.29%"},  # 21% ± 12.706 x 1%
    }


def test_overtime_is_part_of_the_busy_time_and_may_pass_the_end_of_the_track():
    metrics = {
        "crew.utilization": [1.25],
        "crew.working": [1.25],
        "crew.capacity": [2],
        "crew.overtime": [60],  # of 2 x 100 scheduled after the warm-up
        "system.duration": [120],
    }
    page = page_of({"crew": "pool"}, metrics, warmup=20)
    assert tracks(page) == [{"working": {"width": "95.0%"}, "overtime": {"width": "30.0%"}}]
    assert style_of(of_class(page, "track")[0]) == {"width": "80.0%"}


def test_every_metric_is_folded_away_and_says_when_few_replications_had_a_value():
    metrics = {"q.wait_mean": [2, 2], "q.wait_mean.child": [3, math.nan], "q.odd": [math.nan] * 2}
    folded = section(page_of({"q": "queue"}, metrics), "metrics").find("details")
    assert folded.get("open") is None
    listed = [[text_of(part) for part in item] for item in of_class(folded, "metrics")[0]]
    assert listed == [["wait_mean", "2"], ["wait_mean.child", "3 (1)"], ["odd", "–"]]


def test_warnings_come_before_the_figures():
    page = page_of({}, {"system.inside": [12]}, warnings=("It overflows.",))
    assert text_of(page.find("body/main")).startswith("Warning. It overflows.")


def test_one_replication_shows_no_intervals_and_says_why():
    page = results_page(works(["desk"], replications=1), {})
    assert "±" not in page
    assert "One replication gives no confidence intervals" in page


def test_without_details_only_what_needs_them_is_left_out():
    def sections(results):
        return {each.get("id") for each in parsed(results_page(results, {})).iter("section")}

    results = works(["saw", "drill"])
    assert sections(results) - sections(replace(results, details=None)) == {"flow", "use"}
    assert "<svg" not in results_page(replace(results, details=None), {})


def test_users_text_stays_text():
    name = '<script>$x$"</script>'
    results = replace(works([name, "$"], [name, "b"]), title=name, assumptions=(name,))
    page = parsed(results_page(results, {name: two_rooms(name), "annex": two_rooms()}))
    assert len(page.findall(".//script")) == 1
    assert len(of_class(page, "map")) == 2
    assert text_of(page.find(".//h1")) == name
    assert name in text_of(of_class(page, "prose")[0])
    assert text_of(of_class(page, "bar")[1]).startswith(name)
    assert f"Wait: {name}" in [svg.get("aria-label") for svg in page.iter("svg")]


def test_a_large_model_makes_a_light_page_that_prints_its_worst_queues():
    results = works([f"station {n}" for n in range(60)], [f"type {n}" for n in range(12)])
    text = results_page(results, {})
    assert len(text.encode()) < 3_000_000
    assert not re.search(r'(src|href)="(?!data:|#)', text)
    queues = section(parsed(text), "queues")
    assert len(of_class(queues, "chart")) == 40
    printed = [text_of(b) for b in queues.findall("div/figure/figcaption/b")]
    assert printed == [f"Waiting: station {n}" for n in range(59, 54, -1)]


@pytest.mark.parametrize(
    ("start", "minutes", "expected"),
    [
        (0, 480, {"0": 0, "200": 200, "400": 400}),
        (8.5 * 3600, 480, {"09:00": 30, "16:00": 450}),
        ((5 * 24 + 20) * 3600, 1440, {"Sun 00:00": 240, "Sun 18:00": 1320}),
        (6 * 86400, 10080, {"Mon 2": 1440, "Sat 7": 8640}),
        (8 * 3600, 30 * 1440, {"Thu 4": 64 * 60}),
        (3600, 500_000, {"100k": 100_000}),
    ],
)
def test_the_time_axis_has_the_clock_and_weekday_where_the_run_has_them(start, minutes, expected):
    details = details_of(series={"system.inside": level([1, 2], minutes)}, clock_start=start)
    [chart] = of_class(page_of({}, {"system.inside": [1]}, details=details), "chart")
    (left, _), (right, _) = corners(chart, "grid")[:2]
    ticks = {text: (x - left) / (right - left) * minutes for text, x in labels(chart).items()}
    assert {text: ticks[text] for text in expected} == approx(expected, abs=minutes / 1000)


def test_busy_is_drawn_against_capacity_with_the_warm_up_marked():
    series = {"crew.busy": level([1, 2, 1, 1], 400), "crew.capacity": level([4, 4, 2, 2], 400)}
    details = details_of(series=series)
    page = page_of({"crew": "pool"}, {"crew.utilization": [0.4]}, details=details, warmup=100)
    [chart] = of_class(page, "chart")
    (left, zero), _, (warm, top), _ = corners(chart, "warmup")

    def values(style):
        spots = corners(chart, style)
        return [
            (round(100 * (x - left) / (warm - left)), 4 * (zero - y) / (zero - top))
            for x, y in spots
        ]

    assert values("capacity") == [(0, 4), (200, 4), (200, 2), (400, 2)]
    assert values("line") == [(50, 1), (150, 2), (250, 1), (350, 1)]


def test_a_histogram_marks_its_figures_and_counts_those_who_did_not_wait():
    details = details_of(histograms={"q.wait": Histogram((0, 5, 10, 15, 20), (4, 2, 1, 1), 2)})
    metrics = {"q.queue_mean": [1], "q.wait_mean": [5], "q.wait_p95": [15], "q.target": [12.5]}
    [chart] = of_class(page_of({"q": "queue"}, metrics, details=details), "chart")
    at = labels(chart)
    assert corners(chart, "flag mean")[0][0] == at["5"]
    assert corners(chart, "flag p95")[0][0] == at["15"]
    target = corners(chart, "flag target")[0][0]
    assert target == approx((at["10"] + at["15"]) / 2, abs=0.1)
    assert corners(chart, "bars")[-1][0] == corners(chart, "bars late")[0][0] == target
    assert "20% did not wait" in text_of(chart)


def test_figures_by_attribute_are_tables_and_by_hour_are_columns():
    metrics = {"q.queue_mean": [1], "q.wait_mean": [3]}
    for group, wait in {"triage=1": 2, "triage=2": 9, "hour=08": 1, "hour=10": 4}.items():
        metrics |= {f"q.wait_mean.{group}": [wait], f"q.count.{group}": [5]}
    page = page_of({"q": "queue"}, metrics)
    [table] = of_class(page, "by-group")
    assert text_of(table.find("h2")) == "By triage"
    rows = [[cell.text for cell in row] for row in table.findall(".//tbody/tr")]
    assert rows == [["1", "5", "2"], ["2", "5", "9"]]
    [chart] = of_class(section(page, "hours"), "chart")
    (_, zero), (x1, y1), _, _, _, (x2, y2), _, _ = corners(chart, "bars")
    at = labels(chart)
    assert at["08:00"] < x1 < at["09:00"] < at["10:00"] < x2 < at["11:00"]
    assert (zero - y2) / (zero - y1) == approx(4, rel=0.01)
