import math

import numpy as np
import pytest
from pytest import approx
from scenes import Log, means, stay

import floorflow as ff

DONE = ff.Sink(name="done")


def run(*flow, **settings):
    return ff.Model(flow=flow, run=settings).run()


@pytest.mark.parametrize(
    ("source", "times"),
    [
        ({"at": [5, "1 min", 0, 5]}, [0, 5, 5, 60]),
        ({"interarrival": 4, "limit": 3}, [4, 8, 12]),
        ({"interarrival": 4, "until": 8}, [4, 8]),
        ({"at": [1, 2, 3], "until": 2}, [1, 2]),
        ({"interarrival": "now + 1", "limit": 3}, [1, 3, 7]),
        ({"interarrival": lambda: np.int64(2), "limit": np.int64(2)}, [2, 4]),
        ({"rate": 0}, []),
    ],
)
def test_arrival_times(source, times):
    log = Log()
    results = run(ff.Source(name="in", on_exit=log("in"), **source), DONE)
    assert log.times("in") == times
    assert results["in.count"].mean == len(times)


def test_a_service_and_its_figures():
    results = run(ff.Source(at=[0, 0, 0, 1]), ff.Service(name="desk", servers=2, time=4), DONE)
    figures = ("wait_mean", "wait_max", "queue_mean", "queue_max", "utilization", "lost")
    assert means(results, *(f"desk.{f}" for f in figures)) == [7 / 4, 4, 7 / 8, 2, 1, 0]
    assert means(results, "done.time_in_system_max", "system.duration") == [8, 8]


def test_a_bigger_priority_goes_first_and_equals_keep_their_order():
    log = Log()
    source = ff.Source(
        at=range(7), attributes={"rank": lambda e: (0, 0, 2, 1, 2, 0, 1)[e.number - 1]}
    )
    run(source, ff.Service(time=10, priority="entity.rank", on_exit=log("served")), DONE)
    assert log.order("served") == [1, 3, 5, 4, 7, 2, 6]


def test_a_queue_decides_after_all_completions_of_the_instant():
    log = Log()
    run(
        ff.Source(entity="routine", at=[0, 1], next="desk"),
        ff.Source(entity="urgent", at=[2], priority=1),
        ff.Delay(time=8),
        ff.Service(name="desk", time=10, on_exit=lambda entity: log.append(entity.type)),
        DONE,
    )
    assert log == ["routine", "urgent", "routine"]


def test_completions_come_before_arrivals():
    results = run(ff.Source(at=[0, 5, 7]), ff.Service(name="desk", time=5, queue_capacity=0), DONE)
    assert means(results, "done.count", "desk.lost", "desk.queue_max") == [2, 1, 0]


def test_a_place_that_comes_free_in_the_same_instant_is_taken():
    results = run(
        ff.Source(at=[0]),
        ff.Delay(time=5),
        ff.Source(at=[1]),
        ff.Service(name="desk", time=4, queue_capacity=0),
        DONE,
    )
    assert results["desk.lost"].mean == 0


def test_the_unserved_take_their_exit():
    desk = ff.Service(name="desk", time=10, queue_capacity=2, timeout=10, unserved="left")
    results = run(ff.Source(at=[0, 0, 1, 2]), desk, DONE, ff.Sink(name="left"))
    # The second is served just as its patience ends; the third gives up; the fourth finds no room.
    assert means(results, "done.count", "desk.lost", "left.time_in_system_mean") == [2, 2, 5]


@pytest.mark.parametrize(
    ("timeout", "lost"),
    [
        ("inf", 0),
        ("inf if entity.number == 2 else 1", 1),
        ({"entity": "inf"}, 0),
        ({"entity": 1}, 2),
    ],
)
def test_a_timeout_of_inf_is_none(timeout, lost):
    results = run(ff.Source(at=[0, 0, 0]), ff.Service(name="desk", time=5, timeout=timeout), DONE)
    assert results["desk.lost"].mean == lost


def test_a_cancelled_timeout_does_not_prolong_the_run():
    results = run(ff.Source(at=[0, 0]), ff.Service(time=1, timeout=1000), DONE)
    assert results["system.duration"].mean == 2


def test_events_at_the_end_time_count_and_the_rest_are_still_inside():
    results = run(ff.Source(at=[0, 1, 10, 11]), ff.Delay(time=10), DONE, duration=10)
    assert means(results, "done.count", "system.inside") == [1, 2]


def test_a_run_can_end_on_a_count():
    results = run(ff.Source(interarrival=2), DONE, count=5, warmup=7)
    assert means(results, "done.count", "system.duration") == [5, 16]


def test_the_warm_up_is_left_out():
    flow = ff.Source(name="in", at=[0, 0, 12]), ff.Service(name="desk", time=4), DONE
    results = run(*flow, warmup=6, duration=16)
    figures = means(results, "in.count", "desk.utilization", "desk.wait_max", "desk.queue_max")
    assert figures == [1, 0.6, 0, 0]
    assert stay(results) == 6


def test_a_run_that_ends_in_its_warm_up_says_so():
    with pytest.raises(ff.RunError, match="before the end of its warm-up"):
        run(ff.Source(at=[1]), DONE, warmup=5)


def test_figures_by_entity_type():
    results = run(
        ff.Source(entity="a", at=[0, 0]),
        ff.Source(entity="b", at=[0]),
        ff.Delay(time="1 if entity.type == 'a' else 7"),
        DONE,
    )
    metrics = ("count.a", "count.b", "time_in_system_mean.b", "time_in_system_mean")
    assert means(results, *(f"done.{metric}" for metric in metrics)) == [2, 1, 7, 3]


def test_a_figure_with_no_observation_has_no_value():
    results = run(ff.Source(at=[0]), ff.Delay(time=5), DONE, duration=1)
    assert math.isnan(stay(results))
    assert results.to_json()["metrics"]["done.time_in_system_mean"]["mean"] is None


@pytest.mark.parametrize("count", [1000, 60_000])
def test_percentiles_hold_for_few_and_for_many(count):
    flow = ff.Source(interarrival=1, limit=count), ff.Delay(time="entity.number / 100"), DONE
    results = run(*flow)
    assert results["done.time_in_system_p95"].mean == approx(0.95 * count / 100, rel=0.002)
    figures = means(results, "done.time_in_system_mean", "done.time_in_system_max")
    assert figures == approx([(count + 1) / 200, count / 100])


def test_the_first_condition_that_holds_wins():
    conditions = {"small": "entity.number <= 2", "middle": "entity.number in [1, 3]"}
    results = run(
        ff.Source(at=[0] * 6),
        ff.SelectOutput(name="size", conditions=conditions),
        *(ff.Sink(name=name) for name in ("rest", "small", "middle")),
    )
    assert means(results, "small.count", "middle.count", "rest.count") == [2, 1, 3]
    assert results["size.to_small"].mean == 2


def test_weights_are_relative():
    select = ff.SelectOutput(weights={"a": 6, "never": 0, "b": 2})
    sinks = (ff.Sink(name=name) for name in ("a", "never", "b"))
    results = run(ff.Source(interarrival=1, limit=10_000), select, *sinks)
    assert results["a.count"].mean == approx(7500, abs=4 * math.sqrt(10_000 * 0.75 * 0.25))
    assert results["never.count"].mean == 0


def test_a_condition_can_look_at_queues():
    results = run(
        ff.Source(at=[0] * 5),
        ff.SelectOutput(conditions={"b": "b.queue + b.busy < a.queue + a.busy"}),
        ff.Service(name="a", time=1, next="done"),
        ff.Service(name="b", time=1),
        DONE,
    )
    assert means(results, "a.count", "b.count") == [3, 2]


def test_hooks_can_set_attributes_that_expressions_read():
    def weigh(entity):
        entity.weight = np.int64(3)

    assert (
        stay(run(ff.Source(at=[0], on_exit=weigh), ff.Delay(time="2 * entity.weight"), DONE)) == 6
    )


def test_a_long_flow_does_not_overflow_the_stack():
    select = ff.SelectOutput(name="again", conditions={"again": lambda: next(turns) < 50_000})
    turns = iter(range(10**6))
    assert run(ff.Source(at=[0]), select, DONE)["again.count"].mean == 50_001


def test_a_crowd_at_one_instant_is_no_endless_loop():
    source = ff.Source(interarrival=0, limit=300_000)
    assert run(source, ff.Delay(time=0), DONE)["done.count"].mean == 300_000


@pytest.mark.parametrize(
    ("block", "message"),
    [
        (ff.Delay(name="x", time="entity.number - 2"), "the time came out as -1"),
        (ff.Service(name="x", time=lambda: math.nan), "the time came out as nan"),
        (ff.Delay(name="x", time="1 / (entity.number - 1)"), "division by zero"),
        (ff.Delay(name="x", time=lambda: "soon"), "`time` came out as 'soon'"),
        (ff.Delay(name="x", time="uniform(entity.number, 0)"), r"min \(1\) must not be more"),
        (ff.SelectOutput(name="x", conditions={"x": "entity.number"}), "endless loop"),
        (ff.Delay(name="x", time=0, next="x"), "endless loop"),
        (ff.SelectOutput(name="x", weights={"done": "entity.number - 2"}), "weight came out as -1"),
    ],
)
def test_an_error_names_the_block_the_entity_and_the_time(block, message):
    with pytest.raises(ff.RunError, match=f"In 'x', part 1, at time 3 s: .*{message}"):
        run(ff.Source(entity="part", at=[3]), block, DONE, duration=10)


def test_a_source_that_stops_time_is_an_error():
    with pytest.raises(ff.RunError, match="In 'in', at time 0 s: .*without end"):
        run(ff.Source(name="in", interarrival=0), DONE, duration=1)


def test_a_fault_in_a_hook_keeps_its_traceback():
    with pytest.raises(ff.RunError, match="In 'done', entity 1") as caught:
        run(ff.Source(at=[0]), ff.Sink(name="done", on_enter=lambda entity: {}["key"]))
    assert isinstance(caught.value.__cause__, KeyError)
