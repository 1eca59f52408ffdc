import os
import threading
import traceback

import pytest
from small_queues import desk, mm1

import floorflow as ff


def test_a_fault_in_a_function_keeps_its_traceback_and_its_replication():
    def fussy(entity):
        if entity.run.random("luck").random() < 0.3:
            raise KeyError("no such ward")
        return 1

    errors = []
    for workers in (1, 2):
        with pytest.raises(ff.RunError, match="In 'desk'.*KeyError") as raised:
            desk([0], fussy).run(30, workers=workers)
        assert 'in fussy\n    raise KeyError("no such ward")' in "".join(
            traceback.format_exception(raised.value)
        )
        errors.append(str(raised.value))
    assert errors[0] == errors[1]


def test_a_fault_that_arises_only_in_a_worker_keeps_its_traceback_too():
    here = os.getpid()

    def homesick(entity):
        return 1 / (os.getpid() == here)

    with pytest.raises(ff.RunError, match="ZeroDivisionError") as raised:
        desk([0], homesick).run(2, workers=2)
    assert "in homesick" in str(raised.value.__cause__)


def test_a_worker_gets_the_model_once():
    runs_here = []

    def count_runs(entity):
        runs_here.append(os.getpid())
        return len(runs_here)

    counts = desk([0], count_runs).run(12, workers=2)["system.duration"].values
    assert runs_here == []
    assert 1 <= counts.count(1) <= 2


def test_every_method_gives_the_same_with_two_workers(tmp_path):
    precision = {"desk.utilization": "3%"}
    model = mm1(0.6, duration=300, warmup="auto", antithetic=True, precision=precision)
    one, two = (model.run(workers=n, details=True, events=tmp_path / f"{n}.csv") for n in (1, 2))
    assert 20 < one.runs < 1000
    assert one.to_json() == two.to_json()
    assert one.details == two.details
    assert (tmp_path / "1.csv").read_bytes() == (tmp_path / "2.csv").read_bytes()


def test_a_function_that_cannot_be_sent_is_refused():
    lock = threading.Lock()
    with pytest.raises(ff.RunError, match="workers=1"):
        desk([0], lambda entity: float(lock.locked())).run(2, workers=2)


@pytest.mark.parametrize(
    "model",
    [
        mm1(0.5, duration=20_000),
        mm1(0.5, count=10_000),
        mm1(0.5, source={"limit": 10_000}),
        mm1(0.5, source={"until": 20_000}),
    ],
    ids=["duration", "count", "limit", "until"],
)
def test_progress_moves_within_a_run(model):
    shares = []
    model.run(progress=lambda done, total: shares.append(done / total))
    assert shares == sorted(shares)
    assert any(0.3 < share < 0.7 for share in shares)
    assert shares[-1] == 1
