"""What must hold for any model at all."""

import csv
import math
import re
from collections import Counter, defaultdict
from tempfile import TemporaryDirectory

import pytest
from generated_models import AMOUNT, ORDINARY, PLACED, SIZE, descriptions, model_of, pools_of
from hypothesis import given, settings
from hypothesis import strategies as st

import floorflow as ff

STEPS = {"enter": "E", "wait": "w", "start": "s", "blocked": "b", "interrupted": "i"}
STEPS |= {"unserved": "u", "leave": "L"}
STAY = r"E(b?w[su]|bu)?(is)*"
LIFE = re.compile(rf"(({STAY})+L)+")
"""Each wait and each interruption ends once. Only a batch's members come back after leaving."""


def figures(results):
    return {
        metric: [None if v is None or math.isnan(v) else v for v in estimate.values]
        for metric, estimate in results.items()
    }


def run_with_log(model):
    with TemporaryDirectory() as folder:
        results = model.run(events=f"{folder}/events.csv")
        with open(f"{folder}/events.csv", encoding="utf-8", newline="") as file:  # noqa: PTH123
            return results, list(csv.DictReader(file))


def with_hooks(description, kinds=None, **makers):
    """Each maker is given the block, and returns its hook."""
    flow = [
        block | {hook: make(block) for hook, make in makers.items()}
        if kinds is None or block["type"] in kinds
        else block
        for block in description["flow"]
    ]
    return description | {"flow": flow}


@given(descriptions())
def test_every_entity_leaves_exactly_once(description):
    results, events = run_with_log(model_of(description))
    assert results["system.inside"].mean == 0
    for kind in "ab":
        left = results[f"system.served.{kind}"].mean + results[f"system.unserved.{kind}"].mean
        assert left == results[f"source_{kind}.count"].mean
    lives = defaultdict(str)
    for event in events:
        lives[event["type"], event["entity"]] += STEPS[event["event"]]
    assert [life for life in lives.values() if not LIFE.fullmatch(life)] == []
    finished = Counter(
        (event["type"], event["entity"])
        for event in events
        if event["event"] == "leave" and event["block"] in ("done", "left")
    )
    assert set(finished.values()) <= {1}


@given(descriptions(), st.integers(1, 25))
def test_those_who_have_not_left_are_inside(description, duration):
    flow = [block | {"copies": 0} if "copies" in block else block for block in description["flow"]]
    results = model_of(description, flow=flow, run={"duration": duration}).run()
    made = results["source_a.count"].mean + results["source_b.count"].mean
    places = ("served", "unserved", "inside")
    assert made == sum(results[f"system.{place}"].mean for place in places)


@given(descriptions())
def test_every_unit_can_still_be_had_afterwards(description):
    everything = [
        *({"type": "Seize", "resources": [pool] * SIZE} for pool in ORDINARY),
        {"type": "Seize", "amounts": {"money": AMOUNT}},
        *({"type": "NetworkSeize", "resources": [pool] * SIZE} for pool in PLACED),
    ]
    audit = [
        {"type": "Source", "entity": "auditor", "at": [600]},
        {"type": "NetworkEnter", "node": "A"},
        *everything,
        {"type": "Release"},
        {"type": "NetworkRelease"},
        {"type": "Sink", "name": "audited"},
    ]
    results = model_of(description, flow=description["flow"] + audit).run()
    assert results["audited.count"].mean == 1


@given(descriptions())
def test_no_unit_has_two_owners_and_no_grant_exceeds_the_capacity(description):
    everyone = {}

    def audit(block):
        def hook(entity):
            everyone[entity.type, entity.number] = entity
            held = [unit for each in everyone.values() for unit in each.units]
            assert len({(unit.pool, unit.number) for unit in held}) == len(held)
            for pool in pools_of(block) & {unit.pool for unit in entity.units if unit.amount}:
                if "shifts" not in description["resources"][pool]:
                    in_hand = sum(unit.amount for unit in held if unit.pool == pool)
                    assert in_hand <= entity.run.pool(pool).capacity

        return hook

    model_of(with_hooks(description, ("Seize", "NetworkSeize", "Service"), on_start=audit)).run()


@given(descriptions(), st.integers(0, 9), st.integers(10, 60))
def test_the_shares_of_a_pools_time_add_up(description, warmup, duration):
    results = model_of(description, run={"warmup": warmup, "duration": duration}).run()
    for pool in (metric.split(".")[0] for metric in results if metric.endswith(".overtime")):
        of = {m.split(".")[1]: e.mean for m, e in results.items() if m.startswith(f"{pool}.")}
        scheduled = of["capacity"] * (duration - warmup)
        assert of["overtime"] > -1e-9
        if scheduled > 1e-9:
            parts = ("working", "wrapping_up", "returning", "blocked", "down", "reserved", "idle")
            assert min(of[part] for part in parts) >= 0
            assert sum(of[part] for part in parts) == pytest.approx(1 + of["overtime"] / scheduled)
            assert of["utilization"] == pytest.approx(of["busy_time"] / scheduled)


def deadlock_in(description, **run):
    try:
        model_of(description, run=description["run"] | run).run()
    except ff.RunError as error:
        if "Deadlock" not in str(error):
            raise
        return str(error)
    return None


@given(descriptions(reckless=True), st.integers(3, 30))
def test_those_reported_as_deadlocked_never_go_on(description, duration):
    last_seen = {}

    def note(entity):
        last_seen[f"{entity.type} {entity.number}"] = entity.run.now

    watched = with_hooks(description, on_enter=lambda _: note)
    if report := deadlock_in(watched, duration=duration):
        assert deadlock_in(watched, duration=300)
        stuck = re.findall(r"^  (\w+ \d+) holds", report, re.MULTILINE)
        assert stuck
        assert max(last_seen.get(name, 0) for name in stuck) <= duration


@given(descriptions())
def test_watching_changes_nothing(description):
    model = model_of(description)
    plain = model.run()
    logged, events = run_with_log(model)
    assert figures(logged) == figures(plain)
    assert figures(model.run(details=True)) == figures(plain)
    trace = model.trace()
    assert trace.end == pytest.approx(plain["system.duration"].mean * 60)
    assert [(e.time, e.type, e.number, e.block, e.what) for e in trace.events] == [
        (pytest.approx(float(e["time"]) * 60), e["type"], int(e["entity"]), e["block"], e["event"])
        for e in events
    ]


@settings(max_examples=10)
@given(descriptions())
def test_two_workers_give_the_same_as_one(description):
    model = model_of(description)
    assert figures(model.run(3, workers=2)) == figures(model.run(3, workers=1))
