import csv
import math
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from small_queues import desk, mm1, workshop

import floorflow as ff

EXAMPLES = Path(__file__).parents[1] / "examples"


def rows_of(file):
    return list(csv.DictReader(file.read_text(encoding="utf-8").splitlines()))


def area(series):
    return np.diff(series.edges) @ series.mean


@pytest.mark.parametrize(
    "model",
    [
        mm1(0.9, duration=50_000, warmup=77.7),
        mm1(0.9, count=500, replications=3),
        mm1(0.9, duration=3000, batches=5),
        ff.load_model(EXAMPLES / "busy-ward.yaml"),
        workshop(replications=2),
        workshop(duration=3000, warmup=100),
        workshop(until="uniform(0, 1) < 0.3", duration=3000),
    ],
    ids=[
        "beyond exact percentiles",
        "to a count",
        "batches",
        "until empty",
        "shifts",
        "cut short",
        "a random gate",
    ],
)
def test_watching_changes_no_digit(model, tmp_path):
    watched = model.run(details=True, events=tmp_path / "log.csv", progress=lambda *_: None)
    assert watched.to_json() == model.run().to_json()


def test_series_are_means_over_each_step():
    series = desk([0, 0, 0], 10.5, duration=240).run(details=True).details.series
    queue = series["desk.queue"]
    assert queue.edges == approx(range(241))
    assert queue.mean == approx([2] * 10 + [1.5] + [1] * 10 + [0] * 219)
    assert queue.low == queue.mean == queue.high
    assert area(series["system.inside"]) == approx(10.5 + 21 + 31.5)


def test_runs_of_unknown_and_unequal_length_share_one_series():
    results = mm1(0.8, source={"limit": 300}).run(12, details=True)
    inside = results.details.series["system.inside"]
    assert 120 <= len(inside.mean) <= 240
    assert inside.edges[-1] == max(results["system.duration"].values)
    # Little's law: the area under the number inside is the sum of the stays.
    assert area(inside) == approx(300 * results["out.time_in_system_mean"].mean)
    assert (inside.low[-1], inside.high[-1]) == (0, 0)
    assert inside.low[50] < inside.mean[50] < inside.high[50]


def test_the_band_holds_four_runs_in_five():
    flow = [ff.Source(at=[0]), ff.Delay(time="uniform(0, 1)"), ff.Sink(name="out")]
    results = ff.Model(flow=flow, run=ff.RunSettings(duration=240)).run(14, details=True)
    inside = results.details.series["system.inside"]
    stays = results["out.time_in_system_mean"].values
    assert [inside.low[0], inside.high[0]] == approx(np.quantile(stays, [0.1, 0.9]))


def test_memory_does_not_grow_with_the_run(tmp_path):
    def peak(count):
        model = mm1(0.5, count=count)
        tracemalloc.start()
        model.run(details=True, events=tmp_path / "log.csv")
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(10)
    # Only the exact times, up to 20,000 of each, may pile up: some 100 bytes an entity.
    assert peak(12_000) < peak(6000) + 6000 * 250


def test_histograms_pool_the_replications():
    histograms = mm1(0.5, duration=25_000, warmup=100).run(2, details=True).details.histograms
    waits, stays = histograms["desk.wait"], histograms["out.time_in_system"]
    assert waits.zeros / waits.total == approx(0.5, abs=0.02)
    assert stays.total == approx(24_900, rel=0.02)
    assert 0 < stays.beyond <= 0.005 * stays.total
    below = np.cumsum(stays.counts) / stays.total
    assert below == approx(1 - np.exp(-0.5 * np.array(stays.edges[1:])), abs=0.02)


def test_a_fixed_time_falls_in_one_bin():
    details = desk([0.1 + 7.3 * n for n in range(50)], 2).run(details=True).details
    assert max(details.histograms["out.time_in_system"].counts) == 50
    assert details.histograms["desk.wait"].zeros == 50


@pytest.mark.parametrize("method", [{"replications": 3}, {"batches": 4}])
def test_the_surveys_flows_match_the_counts(method):
    results = mm1(0.5, duration=900, warmup=100, **method).run(details=True)
    flows = {link[:2]: flow for link, flow in results.details.survey.flows.items()}
    counts = {("in", "desk"): results["in.count"].mean, ("desk", "out"): results["out.count"].mean}
    assert flows == approx(counts)


def test_tables_of_the_plan_are_written_beside_the_report(tmp_path):
    model = ff.load_model(EXAMPLES / "escort.yaml")
    ff.write_results(model.run(2, details=True), tmp_path, model)
    layout = model.layouts["main"]
    traffic, occupancy = (rows_of(tmp_path / name) for name in ("traffic.csv", "occupancy.csv"))
    assert [(r["from"], r["to"]) for r in traffic] == [(s.start, s.end) for s in layout.segments]
    assert any(float(row["passes"]) for row in traffic)
    assert next(float(r["mean_occupancy"]) for r in occupancy if r["node"] == "Room") > 0
    assert "system.inside" in {row["series"] for row in rows_of(tmp_path / "series.csv")}


def test_the_event_log_tells_each_entitys_story(tmp_path):
    desk([1, 2], 5).run(2, events=tmp_path / "log.csv")
    rows = rows_of(tmp_path / "log.csv")
    story = [(float(r["time"]), r["block"], r["event"]) for r in rows if r["entity"] == "2"]
    steps = [(2, "in", "enter"), (2, "desk", "wait"), (6, "desk", "start"), (11, "out", "leave")]
    assert [step for step in story if step in steps] == 2 * steps
    assert [row["replication"] for row in rows] == sorted(["1", "2"] * (len(rows) // 2))
    assert [path.name for path in tmp_path.iterdir()] == ["log.csv"]


def test_the_event_log_replaces_only_an_event_log(tmp_path):
    (tmp_path / "arrivals.csv").write_text("time\n1\n")
    with pytest.raises(ff.InputError, match="is no event log"):
        desk([1], 5).run(events=tmp_path / "arrivals.csv")
    assert (tmp_path / "arrivals.csv").read_text() == "time\n1\n"
    for _ in range(2):
        desk([1], 5).run(events=tmp_path / "log.csv")


def test_a_failed_run_leaves_no_event_log(tmp_path):
    with pytest.raises(ff.RunError):
        desk([1], lambda entity: 1 / 0).run(events=tmp_path / "log.csv")
    assert list(tmp_path.iterdir()) == []


def test_a_count_that_a_replication_lacks_is_zero():
    samples = [{"out.count": 1.0}, {"out.count": 3.0, "out.count.x=2": 2.0, "out.wait_mean.x=2": 5}]
    results = ff.Results("", "s", 1, samples, {"out": "sink"})
    assert results["out.count.x=2"].values == (0, 2)
    assert results["out.wait_mean.x=2"].values == (5,)
    assert results.replications_csv().splitlines()[1] == "1,1.0,0.0,"


def test_results_as_frames(monkeypatch):
    results = ff.Results("", "s", 1, [{"a.count": 1.0}, {"a.count": 3.0, "a.max": 4}], {})
    frame = results.to_frame()
    assert list(frame.loc["a.count"]) == approx([2, 12.7062, -10.7062, 14.7062, 2], abs=1e-4)
    assert math.isnan(frame.loc["a.max", "half_width"])
    assert results.to_frame(samples=True)["a.count"].to_dict() == {1: 1, 2: 3}
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="pip install pandas"):
        results.to_frame()


def test_names_stay_text_in_a_notebook():
    flow = [ff.Source(interarrival=1), ff.Service(name="<img>", time=2), ff.Sink()]
    model = ff.Model(title="<script>", flow=flow, run=ff.RunSettings(duration=100))
    html = model.run()._repr_html_()
    assert "queue at &#x27;&lt;img&gt;&#x27; grows" in html
    assert "<img" not in html
    assert "<script" not in html
