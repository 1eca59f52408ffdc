"""What is cancelled or has left is let go, however far off it was due."""

import gc

import pytest

import floorflow as ff

LENGTH = 20_000
FAR_OFF = 10 * LENGTH
RARE_FAILURES = {"every": FAR_OFF, "repair": 1, "counting": "busy"}


@pytest.mark.parametrize(
    ("keys", "served"),
    [
        pytest.param({"time": 0.75, "timeout": FAR_OFF}, LENGTH, id="cancelled timeouts"),
        pytest.param({"time": 0.75, "breakdown": RARE_FAILURES}, LENGTH, id="postponed failures"),
        pytest.param({"time": FAR_OFF, "timeout": 5}, 0, id="a line that never moves"),
        pytest.param(
            {"time": FAR_OFF, "timeout": 5, "priority": "uniform(0, 1)"}, 0, id="with priorities"
        ),
    ],
)
def test_objects_do_not_pile_up(keys, served):
    counts = []

    def count_objects():
        gc.collect()
        counts.append(len(gc.get_objects()))

    results = ff.Model(
        flow=[
            ff.Source(at=[0, LENGTH]),
            ff.Sink(on_enter=count_objects),
            ff.Source(interarrival=2, group=2, limit=LENGTH),
            ff.Service(name="desk", **keys),
            ff.Sink(name="done"),
        ],
        run={"duration": LENGTH + 10},
    ).run()
    assert results["done.count"].mean == served
    assert results["desk.lost"].mean == (0 if served else LENGTH - 1)
    assert counts[1] - counts[0] < LENGTH / 2


def test_a_failed_run_leaves_the_garbage_collector_as_it_was():
    before = gc.get_threshold()
    with pytest.raises(ff.RunError):
        ff.Model(flow=[ff.Source(at=[0]), ff.Sink(on_enter=lambda: 1 / 0)]).run()
    assert gc.get_threshold() == before
