"""Figures and findings that would mislead if they took a model too literally."""

import numpy as np
import pytest
from scenes import Log, means

import floorflow as ff
from floorflow.render import results_page

DONE = ff.Sink(name="done")
TIGHT = {"queue_capacity": 0, "when_full": "block"}


def run(*flow, **settings):
    return ff.Model(flow=flow, run=settings).run()


def findings(*flow, **model):
    return [(f.severity, f.code) for f in ff.Model(flow=flow, **model).check()]


def test_one_who_is_blocked_with_no_server_to_keep_is_waiting():
    desk = ff.Service(name="desk", time=4, **TIGHT)
    results = run(ff.Source(at=[0, 0, 0]), ff.Delay(time=1), desk, DONE)
    figures = means(results, "desk.wait_mean", "desk.queue_max", "desk.queue_mean")
    assert figures == pytest.approx([4, 2, 12 / 13])


def test_their_patience_runs_from_when_they_came():
    desk = ff.Service(name="desk", time=4, queue_capacity=1, when_full="block", timeout=6)
    log = Log()
    desk = desk.model_copy(update={"on_unserved": log("left")})
    results = run(ff.Source(at=[0, 0, 0, 0]), desk, DONE)
    # The third gives up in the queue, and the fourth still outside it.
    assert log.times("left") == [6, 6]
    assert means(results, "done.count", "desk.lost", "desk.waiting_at_end") == [2, 2, 0]


def test_one_who_is_blocked_on_a_server_is_not_in_the_next_queue():
    second = ff.Service(name="second", time=9, **TIGHT)
    results = run(ff.Source(at=[0, 0]), ff.Service(time=1), second, DONE, duration=5)
    assert means(results, "second.waiting_at_end", "second.queue_max") == [0, 0]


def test_the_refused_are_unserved_at_any_sink_until_they_start_somewhere():
    def shares(unserved, *more):
        desk = ff.Service(name="desk", time=1, queue_capacity=0, unserved=unserved)
        results = run(ff.Source(at=[0] * 4), desk, DONE, *more)
        return results["system.served_share"].mean

    assert shares("done") == 0.25
    assert shares("later", ff.Delay(name="later", time=1, next="desk")) == 1
    assert shares("spare", ff.Service(name="spare", time=1, next="done")) == 1


def test_a_permanent_batch_counts_for_its_members_in_the_shares():
    desk = ff.Service(time=1, servers=6, queue_capacity=0)
    results = run(ff.Source(at=[0] * 8), desk, ff.Batch(size=3, permanent=True), DONE)
    figures = means(results, "system.served", "system.served_share", "system.served_share.entity")
    assert figures == [2, 0.75, 0.75]


def test_a_queue_lets_one_go_who_can_pre_empt():
    results = run(
        ff.Source(entity="routine", at=[0]),
        ff.Source(entity="urgent", at=[2], priority=1),
        ff.Queue(),
        ff.Service(time=10, preempt="resume"),
        DONE,
    )
    stays = (f"done.time_in_system_mean.{kind}" for kind in ("urgent", "routine"))
    assert means(results, *stays) == [10, 20]


@pytest.mark.parametrize("key", ["timeout", "priority"])
@pytest.mark.parametrize(
    "feeder", [ff.Queue(), ff.GroupQueue(visits={"entity": {"x": 1}}, next="done")]
)
def test_a_key_on_a_station_that_nobody_waits_at_is_pointed_out(feeder, key):
    flow = ff.Source(at=[0]), feeder, ff.Service(name="x", time=1, **{key: 3}), DONE
    assert findings(*flow) == [("warning", "no-effect")]


@pytest.mark.parametrize(
    "x", [ff.Service(name="x", time=1, next="done"), ff.Delay(name="x", time=1)]
)
def test_a_station_must_lead_back_to_its_group_queue(x):
    hall = ff.GroupQueue(visits={"entity": {"x": 1, "y": 1}}, next="done")
    flow = ff.Source(at=[0]), hall, x, ff.Service(name="y", time=1), DONE
    assert findings(*flow) == [("error", "no-return")]


def test_a_type_with_no_time_is_found_before_the_run():
    sources = ff.Source(entity="a", at=[0]), ff.Source(entity="b", at=[0])
    assert findings(*sources, ff.Delay(time={"a": 1}), DONE) == [("error", "invalid-flow")]


def test_a_misspelt_type_in_a_condition_is_refused():
    select = ff.SelectOutput(conditions={"done": "entity.type in ['Urgent', 'rutine']"})
    sources = ff.Source(entity="urgent", at=[0]), ff.Source(entity="routine", at=[0])
    with pytest.raises(ff.ModelError, match="no entity type 'rutine'. Did you mean 'routine'"):
        run(*sources, select, DONE)


def test_a_closing_time_in_a_run_of_days_and_an_unused_pool_are_pointed_out():
    flow = ff.Source(rate="1 / h", until="17:00"), DONE
    found = findings(*flow, run={"duration": "5 d"}, resources={"spare": {"capacity": 1}})
    assert found == [("warning", "no-effect"), ("info", "unused-pool")]


def test_a_generator_of_ones_own_is_not_copied_to_several_workers():
    generator = np.random.default_rng(1)
    model = ff.Model(flow=[ff.Source(at=[0]), ff.Delay(time=lambda: generator.random()), DONE])
    with pytest.raises(ff.InputError, match="run.random"):
        model.run(4, workers=2)
    assert len(set(model.run(4)["done.time_in_system_mean"].values)) == 4


def test_an_automatic_warm_up_on_a_schedule_comes_with_a_warning():
    source = ff.Source(rate={0: 1.5, 100: 0.2})
    results = run(source, ff.Service(time=1), DONE, duration=1000, warmup="auto")
    assert results.warmup > 0
    assert any("follow a schedule" in warning for warning in results.warnings)


def test_those_who_try_again_are_not_reported_as_turned_away():
    desk = ff.Service(name="desk", time=1, queue_capacity=0, unserved="later", target=0)
    results = run(ff.Source(at=[0] * 9), desk, DONE, ff.Delay(name="later", time=1, next="desk"))
    page = results_page(results, {})
    assert "turns down 400 tries" in page  # 8 + 7 + ... + 1 refusals of 9 arrivals
    assert "100% of those who were served there" in page


@pytest.mark.parametrize(
    "middle",
    [
        [ff.Split(copies_to="work", next="both"), ff.Combine(name="both", next="out")],
        [ff.GroupQueue(visits={"entity": {"work": 1}}, next="out")],
    ],
    ids=["for its copy", "in a group queue"],
)
def test_holding_what_one_waits_for_is_a_deadlock_while_the_rest_moves_on(middle):
    way_back = "both" if len(middle) > 1 else None
    flow = [
        ff.Source(at=[0]),
        ff.Seize(resources="crane"),
        *middle,
        ff.Service(name="work", resources="crane", time=1, next=way_back),
        ff.Release(name="out"),
        ff.Source(interarrival=1),
        DONE,
    ]
    model = ff.Model(
        resources={"crane": {"capacity": "cranes"}},
        parameters={"cranes": 1},
        flow=flow,
        run={"duration": 9},
    )
    with pytest.raises(ff.RunError, match=r"(?s)Deadlock.*entity 1 holds crane"):
        model.run()
    assert model.run(parameters={"cranes": 2})["system.inside"].mean == 0


def test_a_batch_larger_than_the_pool_that_its_members_hold_is_pointed_out():
    steps = ff.Seize(resources="cart"), ff.Batch(size=3), ff.Unbatch(), ff.Release()
    flow = ff.Source(at=[0] * 3), *steps, DONE
    assert findings(*flow, resources={"cart": {"capacity": 2}}) == [("warning", "never-served")]
    assert findings(*flow, resources={"cart": {"capacity": 3}}) == []
