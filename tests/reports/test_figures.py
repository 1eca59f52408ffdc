import math
import subprocess
import sys

import pytest
from report_inputs import results_of, works

from floorflow.cli.terminal import show_results
from netcore.results.digits import percent
from netcore.results.summary.answer import headlines, story
from netcore.results.summary.figures import Figures
from netcore.results.summary.tables import Table, run_summary, summary_tables

T_ONE_DEGREE = 12.7062  # Student's t at 97.5%


def around(mean, half_width):
    """Two replications with this mean and 95% interval."""
    return [mean - half_width / T_ONE_DEGREE, mean + half_width / T_ONE_DEGREE]


def tables(parts, metrics):
    return {table.title: table for table in summary_tables(results_of(parts, metrics))}


@pytest.mark.parametrize(
    ("values", "text"),
    [
        (around(12.3123, 0.4), "12.3 ± 0.4"),
        (around(2.7213, 0.04), "2.72 ± 0.04"),
        (around(12.3123, 0.004), "12.312 ± 0.004"),
        (around(0.0123, 0.02), "0.012 ± 0.020"),
        (around(123456.7, 1234.2), "123,457 ± 1,234"),
        ([0.1 + 0.2, 0.3], "0.3"),
        ([40, 40], "40"),
        ([1000.0], "1,000"),
        ([2 / 3], "0.6667"),
        ([-1e-15], "0"),
        ([math.nan, 5.5], "5.5"),
        ([math.nan, math.nan], "–"),
    ],
)
def test_figures_have_the_digits_that_their_interval_earns(values, text):
    assert tables({"door": "source"}, {"door.count": values})["Counts"].rows[0][1] == text


def test_tables_give_units_and_leave_out_what_the_model_lacks():
    metrics = {
        "desk.wait_mean": [2.5],
        "desk.utilization": [0.8],
        "desk.capacity": [2],
        "desk.blocked": [0],
        "visit.utilization": [0.1],  # it only borrows the nurse
        "nurse.utilization": [0.255],
        "nurse.distance": [1500],
        "system.inside": [3],
    }
    parts = {"desk": "service", "visit": "service", "nurse": "pool"}
    assert summary_tables(results_of(parts, metrics))[:-1] == [
        Table("Counts", ("Entities", "Count"), (("Still inside at the end", "3"),)),
        Table("Waits", ("Block", "Mean (min)"), (("desk", "2.5"),)),
        Table(
            "Resources",
            ("Resource", "Capacity", "Busy (%)", "Distance (m)"),
            (("desk", "2", "80", ""), ("nurse", "", "25.5", "1,500")),
        ),
    ]


@pytest.mark.parametrize(
    ("share", "text"),
    [(0, "0%"), (1e-5, "under 0.1%"), (0.042, "4.2%"), (0.996, "99.6%"), (0.9999, "over 99.9%")],
)
def test_only_all_is_100_percent_and_only_none_is_0(share, text):
    assert percent(share) == text


def test_entity_types_get_rows_only_where_several_were_seen():
    metrics = {
        "way out.count": [5],
        "way out.count.adult": [3],
        "way out.count.child": [2],
        "way out.count.hour=08": [5],
        "ward.count": [1],
        "ward.count.adult": [1],
        "ward.count.child": [0],
    }
    assert tables({"way out": "sink", "ward": "sink"}, metrics)["Time in system"].rows == (
        ("way out", "5"),
        ("- adult", "3"),
        ("- child", "2"),
        ("ward", "1"),
    )


def test_attributes_get_rows_where_they_fit_and_hours_never_do():
    metrics = {"out.count": [30], "out.count.triage=1": [10], "out.count.triage=2": [20]}
    metrics |= {f"out.count.postcode={n}": [2] for n in range(15)}
    metrics |= {"out.count.hour=08": [12], "out.count.hour=09": [18]}
    rows = tables({"out": "sink"}, metrics)["Time in system"].rows
    assert rows == (("out", "30"), ("- triage 1", "10"), ("- triage 2", "20"))


def test_a_wait_of_zero_gets_a_row_only_with_a_target_or_if_nobody_waited_anywhere():
    parts = dict.fromkeys(("desk", "eyes", "resus"), "service")
    metrics = {"desk.wait_mean": [2], "eyes.wait_mean": [0], "resus.wait_mean": [0]}
    waits = tables(parts, metrics | {"resus.within_target": [1]})["Waits"]
    assert [row[0] for row in waits.rows] == ["desk", "resus"]
    assert tables(parts, {"eyes.wait_mean": [0]})["Waits"].rows == (("eyes", "0"),)


def test_batches_pool_several_sinks_into_the_mean_of_the_whole_run():
    # Stays at `a`: 2 in the first batch, and 6, 6, 6 in the second. At `b`: 10, 10, 10, and 10.
    metrics = {
        "a.count": [2, 6],
        "a.time_in_system_mean": [3.5, 6.5],
        "b.count": [6, 2],
        "b.time_in_system_mean": [10, 10],
    }
    figures = Figures(results_of({"a": "sink", "b": "sink"}, metrics, sample="batch"))
    # Each batch holds four stays, so its sample is its plain mean.
    assert figures.pooled("time_in_system_mean", ["a", "b"]).values == pytest.approx((8, 7))


def test_a_large_model_fits_a_terminal_and_keeps_its_busiest(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    names = [f"{'a very long name ' * 6}{n}" for n in range(60)]
    results = works(names, [f"type {n}" for n in range(12)])
    show_results(results)
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) < 100
    for table in summary_tables(results)[:-1]:
        for row in table.rows:  # none was folded onto a second line
            assert any(line.split() == " ".join(row).split() for line in lines)
    [resources] = (table for table in summary_tables(results) if "Resources" in table.title)
    assert resources.title == "Resources (top 14 of 60)"
    assert any(row[0].endswith(" 59") for row in resources.rows)


WARD = {"in": "source", "home": "sink", "ward": "sink", "desk": "service", "bed": "queue"}
DAY = {
    "in.count": [18, 18],
    "home.count": [7, 9],
    "home.throughput": [0.07, 0.09],
    "home.time_in_system_mean": [30, 40],
    "home.target": [240, 240],
    "home.within_target": around(0.75, 0.02),
    "ward.count": [3, 1],
    "ward.throughput": [0.03, 0.01],
    "ward.time_in_system_mean": [90, 120],
    "desk.lost": [0.5, 0.5],
    "bed.lost": [1.5, 1.5],
    "system.unserved": [2, 2],
    "system.unserved_share": [1 / 6, 1 / 6],
    "system.inside": [6, 6],
}


def test_headlines_combine_the_sinks_within_each_replication():
    assert headlines(Figures(results_of(WARD, DAY)), seconds_per_unit=60) == [
        ("Throughput", "6", "", "per hour", "10 finished"),
        # (7 x 30 + 3 x 90) / 10 and (9 x 40 + 120) / 10
        ("Mean time in system", "48", "", "min", "over 2 exits"),
        ("Within 240 min", "75.0", "2.0", "%", "time until home"),
        ("Left unserved", "16.67", "", "%", "2 in a run"),
        ("Still inside", "6", "", "", "at the end"),
    ]


@pytest.mark.parametrize(
    ("per_unit", "seconds", "expected"),
    [
        (0.001, 60, ("1.44", "per day")),
        (500, 1, ("500", "per second")),
        (48, 86400, ("48", "per day")),
    ],
)
def test_throughput_is_for_a_period_that_suits_it(per_unit, seconds, expected):
    results = results_of({"out": "sink"}, {"out.throughput": [per_unit], "out.count": [1]})
    card = headlines(Figures(results), seconds)[0]
    assert (card.value, card.unit) == expected


def test_the_story_tells_of_targets_losses_and_those_still_inside():
    assert story(Figures(results_of(WARD, DAY))) == [
        "In an average run, 18 arrived and 10 finished.",
        "Those who finished spent 48 min in the system on average.",
        "For 75%, the time until 'home' met its target of 240 min.",
        "Of all who left, 17% went unserved, most often at 'bed'.",
        "The times leave out the 6 still inside at the end, so they may understate the truth.",
    ]
    assert "inside" not in story(Figures(results_of(WARD, {**DAY, "system.inside": [0, 0]})))[-1]


@pytest.mark.parametrize(
    ("durations", "text"),
    [([480], "1 replication of 480 min"), ([10, 20], "2 replications of about 15 min")],
)
def test_run_summary(durations, text):
    assert run_summary(results_of({}, {"system.duration": durations})) == f"{text}, seed 7"


def test_the_terminal_summary_loads_no_plotting_or_templates():
    script = (
        "import sys, netcore.results.summary.tables;"
        "sys.exit(any(name in sys.modules for name in ('matplotlib', 'jinja2')))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
