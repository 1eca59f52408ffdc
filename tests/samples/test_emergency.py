from importlib.resources import files

import pytest
import shapely
from floorflow.importers.formats import read_drawing
from floorflow.samples.emergency.draw import draw
from pytest import approx

import floorflow as ff

FOLDER = files("floorflow.samples.emergency")
RUNS = 6
CLASSES = (1, 2, 3, 4)


@pytest.fixture(scope="module")
def model():
    return ff.load_model(FOLDER / "emergency.yaml")


@pytest.fixture(scope="module")
def today(model):
    return model.run(RUNS)


def by_class(results, metric):
    return [results[f"{metric}.triage={number}"].mean for number in CLASSES]


def test_the_committed_drawing_is_what_the_script_draws(tmp_path):
    draw(tmp_path)
    assert read_drawing(tmp_path / "emergency.dxf") == read_drawing(FOLDER / "emergency.dxf")


def test_paths_pass_well_clear_of_the_walls():
    layout = ff.read_plan(FOLDER / "emergency.dxf")
    outlines = [shape for shape in layout.backdrop.shapes if shape.origin.layer == "A-WALL"]
    walls = shapely.MultiLineString([(*shape.points, shape.points[0]) for shape in outlines])
    paths = shapely.MultiLineString([segment.points for segment in layout.segments])
    assert paths.distance(walls) == approx(0.45)  # half the narrowest door


def test_there_is_no_finding_and_no_queue_keeps_growing(model, today):
    assert [finding for finding in model.check() if finding.severity != "info"] == []
    assert not today.warnings


def test_every_patient_is_accounted_for(model):
    week = {name: figure.mean for name, figure in model.run(1, warmup=0).items()}
    assert week["arrivals.count"] == sum(
        week[name] for name in ("done.count", "unseen.count", "system.inside")
    )
    on_the_way_out = week["bed.lost"] - week["unseen.count"]
    assert 0 <= on_the_way_out <= 1


def test_the_load_is_what_the_file_states(today):
    arrived = today["arrivals.count"].mean
    assert arrived * 365 / 7 == approx(40_000, rel=0.05)
    seen = by_class(today, "door to doctor.count")
    assert [count / arrived for count in seen[:3]] == approx([0.02, 0.15, 0.43], abs=0.02)
    assert today["x-ray.count"].mean / sum(seen) == approx(0.35, abs=0.025)
    # Three doctors by day and two by night for 11.75 hours each, and two shifts of 8 hours.
    assert today["doctor.capacity"].mean == approx((5 * 11.75 + 2 * 8) / 24)


def test_the_urgent_are_seen_sooner_and_never_leave_unseen(today):
    waits = by_class(today, "door to doctor.time_mean")
    assert waits == sorted(waits)
    assert waits[0] < 3
    gave_up = {name for name in today if name.startswith("unseen.count.triage")}
    assert gave_up == {"unseen.count.triage=3", "unseen.count.triage=4"}


def test_the_doctors_are_the_bottleneck(model, today):
    def gain(**parameters):
        return today.minus(model.run(RUNS, parameters=parameters))["door to doctor.time_mean"]

    assert gain(night_doctors=3).interval[0] > 3
    assert abs(gain(porters=3).mean) < 3


def test_quicker_wards_do_more_for_the_four_hours_than_another_doctor(model):
    wards = model.run(RUNS, parameters={"ward_wait": 45})
    doctor = model.run(RUNS, parameters={"night_doctors": 3})
    assert wards.minus(doctor)["done.within_target"].interval[0] > 0
