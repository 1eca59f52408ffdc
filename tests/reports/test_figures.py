import math
import subprocess
import sys

import pytest
from report_inputs import results_of

from netcore.results.tables import Table, headlines, run_summary, summary_tables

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
        "nurse.utilization": [0.255],
        "nurse.distance": [1500],
        "system.inside": [3],
    }
    assert summary_tables(results_of({"desk": "service", "nurse": "pool"}, metrics)) == [
        Table("Counts", ("Entities", "Count"), (("Still inside at the end", "3"),)),
        Table("Waits", ("Block", "Mean (min)"), (("desk", "2.5"),)),
        Table(
            "Resources",
            ("Resource", "Utilisation (%)", "Distance (m)"),
            (("desk", "80", ""), ("nurse", "25.5", "1,500")),
        ),
    ]


def test_entity_types_get_rows_only_where_there_are_several():
    metrics = {
        "way out.count": [5],
        "way out.count.adult": [3],
        "way out.count.child": [2],
        "ward.count": [1],
        "ward.count.adult": [1],
    }
    assert tables({"way out": "sink", "ward": "sink"}, metrics)["Counts"].rows == (
        ("Finished (way out)", "5"),
        ("Finished (way out: adult)", "3"),
        ("Finished (way out: child)", "2"),
        ("Finished (ward)", "1"),
    )


def test_headlines_sum_within_replications_and_name_the_tightest_places():
    parts = {"home": "sink", "ward": "sink", "a": "queue", "b": "service", "nurse": "pool"}
    metrics = {
        "home.count": [7, 9],
        "home.time_in_system_mean": [30, 30],
        "ward.count": [3, 1],
        "ward.time_in_system_mean": [90, 90],
        "a.wait_mean": [math.nan, math.nan],
        "a.lost": [1, 1],
        "b.wait_mean": [4, 4],
        "b.lost": [2, 2],
        "b.utilization": [0.5, 0.5],
        "nurse.utilization": around(0.75, 0.02),
        "system.inside": [6, 6],
    }
    assert headlines(results_of(parts, metrics)) == [
        ("Finished", "10", "", "", ""),
        ("Still inside", "6", "", "", "at the end"),
        ("Lost", "3", "", "", ""),
        ("Mean time in system", "30", "", "min", "home"),
        ("Longest mean wait", "4", "", "min", "b"),
        ("Busiest", "75.0", "2.0", "%", "nurse"),
    ]


@pytest.mark.parametrize(
    ("durations", "text"),
    [([480], "1 replication of 480 min"), ([10, 20], "2 replications of about 15 min")],
)
def test_run_summary(durations, text):
    assert run_summary(results_of({}, {"system.duration": durations})) == f"{text}, seed 7"


def test_the_terminal_summary_loads_no_plotting_or_templates():
    script = (
        "import sys, netcore.results.tables;"
        "sys.exit(any(name in sys.modules for name in ('matplotlib', 'jinja2')))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
