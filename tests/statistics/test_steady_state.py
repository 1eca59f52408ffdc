import math

import pytest
from small_queues import mm1

import floorflow as ff
from netcore.experiments import ending


def pipeline(**run):
    """It takes 100 to fill, and is steady from then on."""
    flow = [
        ff.Source(interarrival="exponential(mean=0.5)"),
        ff.Delay(time=100),
        ff.Sink(name="out"),
    ]
    return ff.Model(flow=flow, run=ff.RunSettings(**run))


@pytest.mark.parametrize("run", [{"duration": 2000}, {"count": 4000}])
def test_the_warm_up_is_found_where_the_model_has_filled(run):
    results = pipeline(warmup="auto", **run).run(3)
    assert 80 <= results.warmup <= 300
    assert results["system.inside_mean"].mean == pytest.approx(200, rel=0.03)
    assert f"warm-up of {results.warmup:g} s" in results.method
    assert results.warnings == ()
    assert results.replications == pipeline(warmup=results.warmup, **run).run(3).replications


def test_a_run_too_short_to_settle_says_so():
    results = pipeline(warmup="auto", duration=150).run()
    assert any("too short to find a warm-up" in warning for warning in results.warnings)


def test_a_model_with_an_automatic_warm_up_can_be_recorded():
    assert pipeline(warmup="auto", duration=150).trace().end == 150


def flagged(model, seeds):
    return sum(bool(model.run(seed=seed, workers=1).unstable) for seed in range(seeds))


@pytest.mark.parametrize(
    ("load", "run"),
    [
        (1.05, {"duration": 1000, "replications": 10}),
        (1.1, {"count": 8000}),
        (1.2, {"duration": 2000, "warmup": 500, "batches": 10}),
    ],
)
def test_an_overloaded_queue_is_flagged(load, run):
    assert flagged(mm1(load, **run), 5) == 5
    results = mm1(load, **run).run()
    assert results.to_json()["unstable"] == ["desk"]
    assert "queue at 'desk' grows" in results.warnings[0]


@pytest.mark.parametrize("run", [{"duration": 1000}, {"duration": 200, "replications": 10}])
def test_a_busy_queue_is_not_flagged(run):
    assert flagged(mm1(0.9, **run), 30) == 0


@pytest.mark.parametrize("duration", [480, 3 * 480 + 300])
@pytest.mark.parametrize("rush", [0, 120, 240])
def test_a_rush_hour_that_clears_is_not_flagged(rush, duration):
    rate = f"2 if {rush} <= now % 480 < {rush + 60} else 0.5"
    model = mm1(rate, duration=duration, replications=10)
    results = model.run(workers=1)
    assert results["desk.queue_max"].mean > 50
    assert results.unstable == ()


def rework(condition, source, **run):
    flow = [
        source,
        ff.Delay(name="work", time=1),
        ff.SelectOutput(conditions={"work": condition}, next="out"),
        ff.Sink(name="out"),
    ]
    return ff.Model(flow=flow, run=ff.RunSettings(**run))


def test_growth_outside_any_queue_is_laid_to_the_system():
    assert rework("now > 0", ff.Source(interarrival=1), duration=100).run().unstable == ("system",)


def test_a_run_that_cannot_end_says_so(monkeypatch):
    monkeypatch.setattr(ending, "EVENTS_WITHOUT_HEADWAY", 20_000)
    with pytest.raises(ff.RunError, match=r"seems endless. The sources are spent.*2 inside"):
        rework("now > 0", ff.Source(at=[0, 5])).run()
    with pytest.raises(ff.RunError, match="seems endless. It waits for its `count`"):
        rework("now > 0", ff.Source(interarrival=1), count=5).trace()


@pytest.mark.parametrize(
    ("condition", "arrivals", "run"),
    [
        ("now > 0", [0], {"duration": 50_000}),
        ("now < 50000", [0, 49_999], {}),
        ("now < 5000 * entity.number", [0] * 5, {}),
    ],
    ids=["with a duration", "with more to come", "slowly emptying"],
)
def test_a_long_run_that_will_end_is_left_alone(monkeypatch, condition, arrivals, run):
    monkeypatch.setattr(ending, "EVENTS_WITHOUT_HEADWAY", 30_000)
    end = rework(condition, ff.Source(at=arrivals), **run).run()["system.duration"].mean
    assert 25_000 <= end < math.inf
