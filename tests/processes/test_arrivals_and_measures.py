"""Sources, Python steps, and the figures that a model asks for."""

import math

import pytest
import simpy

import floorflow as ff


def about(count):
    """A Poisson count, within four standard deviations."""
    return pytest.approx(count, abs=4 * math.sqrt(count))


def by_hour(times):
    return [sum(hour * 60 <= time < hour * 60 + 60 for time in times) for hour in range(4)]


@pytest.mark.parametrize(
    ("source", "start"),
    [
        ({"rate": {"1 h": "400 / h", "2 h": 0, "3 h": "900 / h"}}, "00:00"),
        ({"rate": {"00:00": "400 / h", "01:00": 0, "02:00": 15, "03:00": 0}}, "23:00"),
        ({"per_hour": [400, 0, 900] + [0] * 21}, "Thu 23:00"),
        ({"per_hour": [0] * 24 + [400, 0, 900] + [0] * 141}, "Mon 23:00"),
    ],
)
def test_rates_follow_their_schedule(play, source, start):
    run = play(**source, run={"duration": "4 h", "start": start})
    assert by_hour(run.done) == [0, about(400), 0, about(900)]


def test_a_rate_that_ends_at_zero_ends_the_run(play):
    assert len(play(rate={0: 10, 30: 0}).done) == about(300)


def test_a_limit_counts_entities_and_not_groups(play):
    assert play(interarrival=5, group=2, limit=5).done == [5, 5, 10, 10, 15]


@pytest.mark.parametrize(("start", "last"), [("13:00", 180), ("17:00", 23 * 60)])
def test_until_can_be_a_time_of_day(play, start, last):
    assert play(interarrival=60, until="16:00", run={"start": start}).done[-1] == last


def test_a_table_gives_times_types_and_attributes(play, tmp_path):
    (tmp_path / "jobs.csv").write_text("time,type,work\n08:10,a,7\n08:05,b,20\n", encoding="utf-8")
    table = {"file": str(tmp_path / "jobs.csv")}
    assert play(ff.Service(time="entity.work"), table=table, run={"start": "08:00"}).done == [
        32,
        25,
    ]


def test_injected_entities_keep_a_run_going(play):
    def feeder(run):
        for work in (1, 2):
            yield run.env.timeout(10)
            run.block("source").inject(2, work=work)

    assert play(ff.Service(time="entity.work"), at=[], on_start=feeder).done == [11, 12, 22, 24]


def test_a_simpy_process_is_a_step(play):
    shared = {}

    def use(entity):
        with shared.setdefault("tool", simpy.Resource(entity.run.env)).request() as request:
            yield request
            yield entity.run.env.timeout(4)

    assert play(ff.Process(function=use), ff.Delay(time=1), at=[0, 1]).done == [5, 9]


def test_a_fault_in_a_process_names_its_own_entity(play):
    def fail(entity):
        yield entity.run.env.timeout(5)
        raise KeyError("oops")

    with pytest.raises(ff.RunError, match=r"'process', entity 1, at time 5") as caught:
        play(ff.Process(function=fail), at=[0, 2])
    assert isinstance(caught.value.__cause__, KeyError)


def test_a_generator_hook_runs_beside_its_entity(play):
    def worsen(entity):
        yield entity.run.env.timeout(2)
        entity.care = 7

    blocks = ff.Delay(time=3, on_enter=worsen), ff.Delay(time="entity.care")
    assert play(*blocks, at=[0], attributes={"care": 1}).done == [10]


@pytest.mark.parametrize("workers", [1, 2])
def test_custom_metrics_survive_workers(workers):
    def note(entity):
        entity.run.observe("cost", 10 * entity.number)
        entity.run.count("seen")
        entity.run.level("stock", entity.number)

    flow = [ff.Source(at=[2, 6]), ff.Sink(on_enter=note)]
    results = ff.Model(flow=flow, run={"duration": 10}).run(2, workers=workers)
    expected = {"cost.mean": 15, "cost.total": 30, "seen.count": 2, "stock.mean": 1.2}
    assert {metric: list(results[metric].values) for metric in expected} == {
        metric: [pytest.approx(value)] * 2 for metric, value in expected.items()
    }


def test_assign_sets_values_in_order_and_changes_the_priority(play):
    assign = ff.Assign(attributes={"x": "entity.x + 1", "y": "2 * entity.x"}, priority="entity.y")
    blocks = assign, ff.Service(time="entity.y")
    assert play(*blocks, at=[0, 1, 2], attributes={"x": "entity.number"}).done == [4, 18, 12]


def test_timers_targets_and_groups(play):
    run = play(
        ff.Delay(time=1),
        ff.TimeMeasureStart(name="door"),
        ff.Service(name="desk", time=20, target=0, by=["hour"]),
        ff.TimeMeasureEnd(name="seen", target=30, by=["odd"]),
        at=[39, 49, 59],
        attributes={"odd": "entity.number % 2"},
    )
    assert (run["seen.time_mean"], run["seen.within_target"]) == (30, 2 / 3)
    assert (run["seen.time_mean.odd=1"], run["seen.within_target.odd=1"]) == (30, 0.5)
    assert (run["desk.wait_mean.hour=00"], run["desk.wait_mean.hour=01"]) == (5, 20)
    assert run["desk.within_target"] == 1 / 3


def test_served_and_unserved_shares_by_type(play):
    run = play(
        ff.Source(entity="a", at=[0, 1]),
        ff.Source(entity="b", at=[2, 3, 20, 21]),
        ff.Service(name="desk", time=5, timeout={"a": 9, "b": 4}, unserved="left", next="done"),
        ff.Sink(name="left"),
        run={"duration": 26},
    )
    assert (run["system.served_share.a"], run["system.unserved_share.b"]) == (1, 2 / 3)
    assert (run["desk.lost.b"], run["system.inside"], run["desk.idle"]) == (2, 1, 10 / 26)


@pytest.mark.parametrize(
    ("value", "condition"),
    [
        ("Urgent", "entity.x == 'urgent'"),
        (101, "entity.x == '101'"),
        ("Ward A", "entity.x in ['ward a']"),
    ],
)
def test_texts_compare_as_names_do(play, value, condition):
    blocks = ff.SelectOutput(conditions={"done": condition}), ff.Delay(time=1)
    assert play(*blocks, at=[0], attributes={"x": value}).done == [0]
