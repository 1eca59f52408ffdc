"""Invalid parameters are refused before the run, with the file and the line."""

import pytest

import floorflow as ff

MODEL = """floorflow: 1
parameters: {{h: 2}}
resources:
  money: {{amount: 5}}
  crew: {{{pool}}}
flow:
  - {{type: Source, {source}}}
  - {{type: {block}}}
  - {{type: Sink, name: done}}
run: {{duration: 10}}
"""
VALID = {"pool": "capacity: 1", "source": "at: [0]", "block": "Delay, time: 1"}
LINES = {"pool": 5, "source": 7, "block": 8}
MISTAKES = {
    "pool": [
        "capacity: {0: -1}",
        "capacity: {0: 1.5}",
        "capacity: {0: 1, 08:00: 2}",
        "capacity: {0: 1, 9: 2, repeat: 5}",
        "capacity: {25:00: 1}",
        "capacity: {0: 1, 60: 2, 1 min: 3}",
        "hours: Mon-Fry 08:00-16:00",
        "capacity: {0: 1, 5: 2}, hours: 08:00-16:00",
        "capacity: 2, shifts: {day: {hours: 08:00-16:00, capacity: 1}}",
        "amount: -1",
        "amount: 5, capacity: 2",
        "amount: 5, breakdown: {every: 1, repair: 1}",
        "breakdown: {every: 0, repair: 1}",
        "breakdown: {every: 5, repair: -1}",
        "breakdown: {every: 5, repair: 1, interrupt: later}",
    ],
    "source": [
        "rate: 12 / h",
        "rate: {0: -1}",
        "per_hour: [1, 2, 3]",
        "at: [0], group: 1.5",
        "at: [0], until: 25:00",
    ],
    "block": [
        "Delay, time: 'uniform(5, 10 min)'",
        "Delay, time: {nobody: 1}",
        "Delay, time: 1, next: {done: -1}",
        "Delay, time: 1, next: {dome: 1}",
        "SelectOutput, conditions: {done: 30%}",
        "Service, time: 1, servers: 2, resources: [crew]",
        "Service, time: 1, resources: [money]",
        "Service, time: 1, amounts: {crew: 1}",
        "Service, time: 1, amounts: {money: -1}",
        "Seize, amounts: {money: {entity: -1}}",
        "Service, time: 1, amounts: {money: 1}, preempt: resume",
        "Service, time: 1, timeout: -1",
        "Service, time: 1, when_full: block",
        "Service, time: 1, by: [colour]",
        "Seize",
        "Queue, queue_capacity: -1",
        "Hold, open: always",
        "Batch, size: 0",
        "Split, copies: 1.5",
        "Split, copies_to: nowhere",
        "Combine, types: [entity, wheel]",
        "Assign, attributes: {age: 1}",
        "TimeMeasureEnd, start: door",
        "GroupQueue, visits: {entity: {done: 1.5}}, next: done",
        "Process, function: print",
    ],
}


def load(folder, **parts):
    (folder / "shop.yaml").write_text(MODEL.format(**VALID | parts), encoding="utf-8")
    return ff.load_model(folder / "shop.yaml")


def test_the_model_without_a_mistake_runs(tmp_path):
    assert load(tmp_path).run()["done.count"].mean == 1


@pytest.mark.parametrize(("part", "text"), [(p, t) for p in MISTAKES for t in MISTAKES[p]])
def test_a_mistake_is_refused_at_its_line(tmp_path, part, text):
    with pytest.raises(ff.ModelError, match=rf"shop\.yaml.*line {LINES[part]}\b"):
        load(tmp_path, **{part: text})
