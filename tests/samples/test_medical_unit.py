from importlib.resources import files

import pytest
from pytest import approx

import floorflow as ff

SOURCES = ("office staff", "shop floor", "depot", "canteen")


@pytest.fixture(scope="module")
def model():
    return ff.load_model(files("floorflow.samples") / "medical-unit" / "medical-unit.yaml")


@pytest.fixture(scope="module")
def today(model):
    return model.run()


def test_there_is_no_finding_or_warning(model, today):
    assert not model.check()
    assert not today.warnings


def test_everyone_gets_a_certificate_before_the_unit_closes(today):
    arrived = sum(today[f"{source}.count"].mean for source in SOURCES)
    assert today["certificate.count"].mean == today["done.count"].mean == approx(arrived)
    assert today["system.inside"].mean == 0
    assert today.to_frame(samples=True)["system.duration"].max() < 11.5 * 60


@pytest.mark.parametrize(
    ("station", "sources"),
    [("blood test", SOURCES), ("neurologist", ["depot"]), ("teeth", ["canteen"])],
)
def test_a_compulsory_visit_is_made_exactly_once(today, station, sources):
    must_go = sum(today[f"{source}.count"].mean for source in sources)
    assert today[f"{station}.count"].mean == approx(must_go)


def test_the_eye_doctor_sees_the_stated_share_of_each_kind(today):
    in_six_hours = 6 * (4 * 0.7 + 3 * 0.5 + 2 * 1)
    eyes = today["eyes.count"]
    assert eyes.mean == approx(in_six_hours, abs=2 * eyes.half_width)


def test_a_second_eye_doctor_relieves_the_bottleneck(model, today):
    def gain(**parameters):
        return today.minus(model.run(parameters=parameters))["done.time_in_system_mean"]

    assert gain(eye_doctors=2).interval[0] > 3 * gain(physicians=3).interval[1] > 0
