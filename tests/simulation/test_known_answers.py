"""Cases with answers from queueing theory or hand calculation."""

from pathlib import Path

import pytest
from pytest import approx
from scenes import Log, graph, line, means, moving, static

import floorflow as ff

EXAMPLES = Path(__file__).parents[1] / "examples"


def assert_agrees(estimate, exact, precision):
    """Within 4 standard errors, where the error is small enough for that to mean something."""
    mean = estimate.mean
    error = (sum((v - mean) ** 2 for v in estimate.values) / (estimate.n - 1) / estimate.n) ** 0.5
    assert error < precision * exact
    assert abs(mean - exact) < 4 * error


def test_escort_example():
    results = ff.load_model(EXAMPLES / "escort.yaml").run()
    assert means(results, "done.time_in_system_mean", "nurse.distance") == [292.5, 210]


def test_mmc_example_agrees_with_erlang_c():
    results = ff.load_model(EXAMPLES / "mmc.yaml").run(workers=1)
    assert results["desk.wait_mean"].n == 20
    assert_agrees(results["desk.wait_mean"], 2.723537, 0.03)
    assert_agrees(results["desk.queue_mean"], 7.353549, 0.03)
    assert_agrees(results["desk.utilization"], 0.9, 0.003)


def test_escort_trip():
    log = Log()
    plan = graph(
        ("Entrance", "Junction", 20),
        ("Station", "Junction", 10),
        ("Junction", "Room", 30),
        ("Station", "Room", 45),
        ("Entrance", "Room", 60),
        ("Room", "Exit", 15),
    )
    results = ff.Model(
        plan=plan,
        resources={"nurse": moving("Station", speed=2, finish_return=True)},
        flow=[
            ff.Source(at=[0, 60, 500]),
            ff.NetworkEnter(node="Entrance", speed=1),
            ff.NetworkSeize(resources=["nurse"], on_exit=log("seize")),
            ff.NetworkSendTo(to_entity=True, on_exit=log("met")),
            ff.NetworkAttach(),
            ff.NetworkMoveTo(to="Room", on_exit=log("in room")),
            ff.Delay(time=100),
            ff.NetworkRelease(),
            ff.NetworkMoveTo(to="Exit", on_exit=log("exit")),
            ff.Sink(),
        ],
    ).run()
    assert log.times("seize") == approx([0, 185, 500])
    assert log.times("met") == approx([15, 200, 515])
    assert log.times("in room") == approx([65, 250, 565])
    assert log.times("exit") == approx([180, 365, 680])
    totals = means(results, "nurse.distance", "nurse.busy_time", "system.duration")
    assert totals == approx([360, 555, 685])


@pytest.mark.parametrize(("reserve", "starts"), [(True, [0, 10, 15, 3]), (False, [0, 10, 2, 3])])
def test_multi_resource_reservation(reserve, starts):
    log = Log()
    asks = [(["doctor"], 10), (["doctor", "scanner", "nurse"], 5), (["scanner"], 4), (["nurse"], 2)]
    flow = []
    for number, (pools, held) in enumerate(asks):
        flow += [
            ff.Source(at=[number]),
            ff.NetworkEnter(node="A"),
            ff.NetworkSeize(resources=pools, reserve=reserve, on_exit=log(number)),
            ff.Delay(time=held),
            ff.NetworkRelease(),
            ff.Sink(),
        ]
    pools = {"doctor": static("A"), "scanner": static("A"), "nurse": static("A", capacity=2)}
    results = ff.Model(plan=line(("A", 0)), resources=pools, flow=flow).run()
    assert [log.times(number)[0] for number in range(4)] == starts
    if reserve:  # the scanner is reserved from 1 to 10, and the run ends at 19
        assert means(results, "scanner.reserved", "scanner.busy_time") == approx([9 / 19, 9])


def queue_as_service(**keys):
    return {"flow": [ff.Service(name="desk", servers=2, time="exponential(mean=1)", **keys)]}


def queue_as_pool(**keys):
    return {
        "plan": line(("A", 0)),
        "resources": {"clerk": static("A", capacity=2)},
        "flow": [
            ff.NetworkEnter(node="A"),
            ff.NetworkSeize(name="desk", resources=["clerk"], **keys),
            ff.Delay(time="exponential(mean=1)"),
            ff.NetworkRelease(),
        ],
    }


@pytest.mark.parametrize("build", [queue_as_service, queue_as_pool])
def test_a_limited_queue_loses_what_the_birth_death_chain_says(build):
    weights = [1, 2.5] + [2.5 * 1.25**n for n in range(1, 5)]  # M/M/2/5 at rate 2.5
    shares = [weight / sum(weights) for weight in weights]
    parts = build(queue_capacity=3)
    parts["flow"] = [ff.Source(rate=2.5), *parts["flow"], ff.Sink()]
    results = ff.Model(**parts, run={"duration": 550, "warmup": 50}).run(20, workers=1)
    assert_agrees(results["desk.lost"], shares[5] * 2.5 * 500, 0.04)
    assert_agrees(results["desk.queue_mean"], shares[3] + 2 * shares[4] + 3 * shares[5], 0.02)


def test_priorities_agree_with_cobhams_formula():
    residual = 0.7  # total rate x E[S^2] / 2, for exponential service with mean 1
    results = ff.Model(
        flow=[
            ff.Source(entity="urgent", rate=0.3, priority=1),
            ff.Source(entity="routine", rate=0.4),
            ff.Service(name="desk", time="exponential(mean=1)"),
            ff.Sink(),
        ],
        run={"duration": 10_000, "warmup": 200},
    ).run(20, workers=1)
    assert_agrees(results["desk.wait_mean.urgent"], residual / 0.7, 0.02)
    assert_agrees(results["desk.wait_mean.routine"], residual / 0.7 / 0.3, 0.03)
