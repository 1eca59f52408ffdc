"""Exact results for schedules of a ChangeoverStation.

The expected values come from two independent evaluators, one by events and one by clock ticks.
"""

import json
from itertools import product
from pathlib import Path

import pytest

import floorflow as ff

HERE = Path(__file__).parent
INSTANCES = json.loads((HERE / "changeover.json").read_text(encoding="utf-8"))


def server(instance, number, schedule):
    kinds = kinds_of(instance)
    changeovers = zip(kinds, instance["changeover_time"][number], strict=True)
    return {
        "initial": kinds[instance["initial_class"][number]],
        "queue_capacity": instance["queue_places"][number],
        "time": dict(zip(kinds, instance["service_time"][number], strict=True)),
        "changeover": {
            old: {new: time for new, time in zip(kinds, row, strict=True) if new != old}
            for old, row in changeovers
        },
        "schedule": [kinds[kind] for kind in schedule],
    }


def kinds_of(instance):
    return [f"class{number}" for number in range(len(instance["value"]))]


def outcome(instance, schedule):
    kinds = kinds_of(instance)
    arrivals = zip(kinds, instance["arrivals"], strict=True)
    results = ff.Model(
        flow=[
            *(ff.Source(entity=kind, at=times) for kind, times in arrivals),
            ff.ChangeoverStation(
                name="mill",
                slot=instance["slot_length"],
                slots=instance["slots"],
                queue_capacity=instance["group_places"],
                servers={f"R{n}": server(instance, n, row) for n, row in enumerate(schedule)},
            ),
            ff.Sink(name="done"),
        ],
        run={"duration": instance["slots"] * instance["slot_length"]},
    ).run()
    completed = [results[f"done.count.{kind}"].mean for kind in kinds]
    return {
        "schedule": schedule,
        "objective": sum(n * value for n, value in zip(completed, instance["value"], strict=True)),
        "completed": completed,
        "lost": results["mill.lost"].mean,
        "unfinished": results["system.inside"].mean,
        "changeovers_started": results["mill.changeovers"].mean,
    }


@pytest.mark.parametrize("name", INSTANCES)
@pytest.mark.parametrize("number", range(4))
def test_a_sample_schedule(name, number):
    sample = INSTANCES[name]["samples"][number]
    assert outcome(INSTANCES[name], sample["schedule"]) == sample


@pytest.mark.parametrize(
    "name", ["small-2x2x5", pytest.param("small-2x3x4", marks=pytest.mark.full)]
)
def test_all_schedules(name):
    instance = INSTANCES[name]
    rows = product(range(len(instance["value"])), repeat=instance["slots"])
    schedules = product(rows, repeat=len(instance["initial_class"]))
    objectives = [outcome(instance, schedule)["objective"] for schedule in schedules]
    assert instance["all_schedules"] == {
        "count": len(objectives),
        "sum": sum(objectives),
        "best": max(objectives),
        "optimal": objectives.count(max(objectives)),
    }


def test_changeover_example():
    results = ff.load_model(HERE.parent / "examples" / "changeover.yaml").run()
    assert [results[f"done.count.{kind}"].mean for kind in ("wheat", "rye")] == [17, 0]
