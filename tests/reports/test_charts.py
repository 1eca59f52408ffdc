import re

import pytest
from floorflow.render.charts import Clock, series_chart
from report_inputs import level


def time_axis(days, wide):
    """Its name, and the forms that its ticks take."""
    chart = series_chart("", "", level([1, 2], days * 24), Clock("h", 3600, 0), wide=wide)
    *ticks, name = (label.text for label in chart.labels if label.y > chart.bottom + 4)
    return name, {re.sub("[A-Z][a-z]+", "Day", re.sub("[0-9,]+", "0", tick)) for tick in ticks}


@pytest.mark.parametrize(
    ("days", "name", "form"),
    [
        (0.5, "Time of day", "0:0"),
        (3, "Time of day", "Day 0:0"),
        (4, "Day of the run", "Day 0"),
        (8, "Day of the run", "Day 0"),
        (84, "Day of the run", "Day 0"),
        (100, "Time (h)", "0"),
    ],
)
def test_wide_and_narrow_charts_of_one_run_have_the_same_kind_of_axis(days, name, form):
    assert time_axis(days, wide=True) == time_axis(days, wide=False) == (name, {form})
