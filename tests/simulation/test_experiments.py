import math
import pickle
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scenes import means

import floorflow as ff
from netcore.results.trace import Placed, Trip

EXAMPLES = Path(__file__).parents[1] / "examples"
WARD = ff.load_model(EXAMPLES / "busy-ward.yaml")


def test_the_interval_is_students():
    estimate = ff.Estimate((1.0, 2.0, 3.0, 4.0, 5.0))
    assert (estimate.mean, estimate.n) == (3, 5)
    assert estimate.half_width == approx(2.776445 * math.sqrt(2.5 / 5))
    assert ff.Estimate((1.0,)).half_width is None


def test_results_follow_the_seed_and_not_the_workers():
    alone = WARD.run(workers=1).to_json()
    assert WARD.run(workers=2).to_json() == alone
    assert WARD.run(seed=2).to_json()["metrics"] != alone["metrics"]


def test_replications_differ_and_more_of_them_extend_the_first():
    few, more = (WARD.run(count)["walk-ins.count"].values for count in (3, 5))
    assert more[:3] == few
    assert len(set(more)) > 1


def test_each_random_source_has_its_own_stream():
    usual, short_staffed = WARD.run(), WARD.run(parameters={"nurses": 2})
    assert short_staffed["walk-ins.count"] == usual["walk-ins.count"]
    assert short_staffed["nurse.utilization"].mean > usual["nurse.utilization"].mean


def test_users_random_numbers_follow_the_seed():
    delay = ff.Delay(time=lambda entity: entity.run.random("mine").uniform(1, 2))
    model = ff.Model(flow=[ff.Source(at=[0]), delay, ff.Sink()])
    first, again = (model.run(2)["system.duration"].values for _ in range(2))
    assert first == again
    assert first[0] != first[1]


def test_a_model_survives_pickling():
    assert pickle.loads(pickle.dumps(WARD)).run().to_json() == WARD.run().to_json()


def test_an_unknown_metric_or_parameter_gets_the_nearest_name():
    with pytest.raises(KeyError, match="Did you mean 'nurse.utilization'"):
        WARD.run(1)["nurse.utilisation"]
    with pytest.raises(ff.InputError, match="Did you mean 'nurses'"):
        WARD.run(parameters={"nurse": 2})


@settings(max_examples=12)
@given(seed=st.integers(0, 10**6), nurses=st.integers(2, 5))
def test_nobody_is_lost_and_the_trace_tells_the_same_story(seed, nurses):
    model = WARD.with_values({"nurses": nurses})
    results, trace = model.run(1, seed=seed), model.trace(seed=seed)
    arrived = sum(means(results, "walk-ins.count", "ambulance.count"))
    assert arrived == sum(means(results, "done.count", "left.count", "desk.lost", "scan.lost"))
    assert results["system.inside"].mean == 0
    assert trace.end == results["system.duration"].mean * 60

    actors = trace.actors["main"]
    assert sum(actor.kind == "entity" for actor in actors) == arrived
    for pool in ("nurse", "porter", "scanner"):
        units = [actor for actor in actors if actor.group == pool]
        trips = [step for unit in units for step in unit.steps if isinstance(step, Trip)]
        walked = sum(math.dist(a, b) for trip in trips for a, b in pairwise(trip.points))
        assert walked == approx(results[f"{pool}.distance"].mean)
        spells = (pair for unit in units for pair in pairwise(unit.states))
        busy = sum(end - start for (start, state), (end, _) in spells if state == "busy")
        assert busy == approx(results[f"{pool}.busy_time"].mean * 60)
        assert all(unit.states[-1][1] == "idle" for unit in units)
    for actor in actors:
        assert_never_jumps(actor, trace.layouts["main"])


def assert_never_jumps(actor, layout):
    first, *steps = actor.steps
    where, when = layout.node(first.node).centre, first.time
    for step in steps:
        if not isinstance(step, Placed):
            assert step.points[0] == approx(where)
            assert step.start >= when - 1e-9
            where, when = step.points[-1], step.end


def test_a_blocks_shape_is_recorded_while_the_entity_is_in_it():
    patient = next(actor for actor in WARD.trace("2 h").actors["main"] if actor.kind == "entity")
    (entered, shape), (left, after) = patient.shapes
    assert (shape, after) == ("Corridor", None)
    assert entered == patient.steps[0].time < left
