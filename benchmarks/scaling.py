"""Check that an event costs no more with a long backlog, and that memory does not grow with time.

python benchmarks/scaling.py [backlog | memory]

Every measurement has a fresh process. The exit status is 1 if any is past its limit.
"""

import multiprocessing
import resource
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import floorflow as ff

BACKLOGS = (1_000, 100_000)
TIMED_SPAN = 100_000
"""About so many starts are timed, so the longer backlog turns over once."""
PAIRS = 3
MOST_SLOWDOWN = 2

LENGTHS = (100_000, 1_000_000)
"""In arrivals. The shorter is already past the point where percentiles stop keeping each value."""
MOST_GROWTH_MB = 5
"""Less than one pointer for each extra arrival."""

UNIT_TIME = "exponential(mean=1)"
BY_DEADLINE = "-now - exponential(mean=backlog)"
"""The hardest order: no two priorities are alike, and requests join all along the line."""
TWO_ROOMS = ff.Layout(
    (ff.Node("A", ((0.0, 0.0),)), ff.Node("B", ((1.0, 0.0),))),
    (ff.Segment("A", "B", ((0.0, 0.0), (1.0, 0.0))),),
)


def service_loop() -> dict[str, Any]:
    return {"flow": [ff.Service(name="line", time=UNIT_TIME, next="line")]}


def seize_loop() -> dict[str, Any]:
    return {
        "resources": {"doctor": {"capacity": 2}, "nurse": {"capacity": 5}, "bed": {"capacity": 3}},
        "flow": [
            ff.Seize(
                name="line", resources=["doctor", "nurse", "nurse", "bed"], priority=BY_DEADLINE
            ),
            ff.Delay(time="exponential(mean=2)"),
            ff.Release(next="line"),
        ],
    }


def network_loop() -> dict[str, Any]:
    return {
        "plan": TWO_ROOMS,
        "resources": {
            "nurse": {"kind": "moving", "home": "B", "speed": 2, "capacity": 2},
            "room": {"kind": "static", "home": "A", "capacity": 3},
        },
        "flow": [
            ff.NetworkEnter(node="A"),
            ff.NetworkSeize(name="line", resources=["nurse", "room"]),
            ff.NetworkSendTo(to_entity=True),
            ff.Delay(time="exponential(mean=2)"),
            ff.NetworkRelease(next="line"),
        ],
    }


def group_loop() -> dict[str, Any]:
    visits = {"eyes": 1, "ears": 0.6, "heart": 0.6}
    return {
        "flow": [
            ff.GroupQueue(name="line", visits={"entity": visits}, next="rest"),
            *(ff.Service(name=name, time="exponential(mean=2)") for name in visits),
            ff.Delay(name="rest", time=1, next="line"),
        ]
    }


LOOPS = {
    "Service": service_loop,
    "Seize of three pools, with priorities": seize_loop,
    "NetworkSeize": network_loop,
    "GroupQueue": group_loop,
}


def microseconds_per_start(loop: str, backlog: int) -> float:
    """The entities go round for ever, so the backlog stays. Filling the line is not timed."""
    stamps: list[float] = []
    parts = LOOPS[loop]()
    parts["flow"] = [
        ff.Source(entity="stamp", at=[1, 1 + TIMED_SPAN]),
        ff.Sink(on_enter=lambda: stamps.append(time.process_time())),
        ff.Source(at=[0], group=backlog),
        *parts["flow"],
    ]
    settings = {"warmup": 1, "duration": 1 + TIMED_SPAN}
    results = ff.Model(**parts, parameters={"backlog": backlog}, run=settings).run()
    if results["line.queue_mean"].mean < 0.99 * backlog:
        sys.exit(f"{loop}: the backlog did not stay at {backlog:,}.")
    return 1e6 * (stamps[1] - stamps[0]) / results["line.count"].mean


def desk(length: int, *more: Any, **keys: Any) -> ff.Model:
    keys = {"time": "exponential(mean=0.8)", **keys}
    flow = [ff.Source(rate=1), *more, ff.Service(name="desk", **keys), ff.Sink()]
    return ff.Model(flow=flow, run={"duration": length})


def starved(length: int) -> ff.Model:
    """One job holds the server for the whole run, so all the others give up."""
    times = {"entity": 1, "hog": 2 * length}
    return desk(length, ff.Source(entity="hog", at=[0]), time=times, timeout=5)


def tie_knot(entity: ff.Entity) -> None:
    entity.itself = entity


def ward(length: int) -> ff.Model:
    shifts = {
        "day": {"hours": "07:00-19:00", "capacity": 4},
        "night": {"hours": "19:00-07:00", "capacity": 3},
    }
    failures = {"every": "exponential(mean=60)", "repair": 5}
    return ff.Model(
        time_unit="min",
        resources={"nurse": {"shifts": shifts, "breakdown": failures}},
        flow=[
            ff.Source(rate=1),
            ff.Service(resources=["nurse"], time="exponential(mean=2)"),
            ff.Sink(),
        ],
        run={"duration": length},
    )


RUNS: dict[str, Callable[[int], object]] = {
    "One queue": lambda length: desk(length).run(),
    "Timeouts, mostly cancelled": lambda length: desk(length, timeout=20).run(),
    "Timeouts beyond the end, all cancelled": lambda length: desk(length, timeout=1e9).run(),
    "Timeouts at a server that is never free": lambda length: starved(length).run(),
    "Hooks that keep a cycle of references": lambda length: desk(length, on_enter=tie_knot).run(),
    "Shifts and breakdowns": lambda length: ward(length).run(),
    "The same with details": lambda length: ward(length).run(details=True),
}
TRACED = "A trace, a tenth as long"
"""It must grow, or the measurement sees nothing."""


def peak_megabytes(name: str, length: int) -> float:
    if name == TRACED:
        desk(length // 10).trace()
    else:
        RUNS[name](length)
    bytes_per_count = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_count / 1e6


def afresh(measure: Callable[[str, int], float], name: str, size: int) -> float:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(measure, name, size).result()


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def backlog_failures() -> list[str]:
    row("Block", *(f"{backlog:,} waiting" for backlog in BACKLOGS), "Ratio")
    row(*["---"] * 4)
    failures = []
    for loop in LOOPS:
        pairs = [[afresh(microseconds_per_start, loop, n) for n in BACKLOGS] for _ in range(PAIRS)]
        ratio = statistics.median(long / short for short, long in pairs)
        costs = (f"{statistics.median(each):.2f} µs" for each in zip(*pairs, strict=True))
        row(loop, *costs, f"{ratio:.2f}")
        if ratio > MOST_SLOWDOWN:
            failures.append(f"{loop}: a start costs {ratio:.1f} times as much.")
    return failures


def memory_failures() -> list[str]:
    row("Run", *(f"{length:,} arrivals" for length in LENGTHS), "Growth")
    row(*["---"] * 4)
    failures = []
    for name in [*RUNS, TRACED]:
        short, long = (afresh(peak_megabytes, name, length) for length in LENGTHS)
        row(name, *(f"{size:.1f} MB" for size in (short, long, long - short)))
        if (long - short > MOST_GROWTH_MB) != (name == TRACED):
            failures.append(f"{name}: memory grew by {long - short:.1f} MB.")
    return failures


def main() -> None:
    checks = {"backlog": backlog_failures, "memory": memory_failures}
    chosen = sys.argv[1:] or list(checks)
    if not set(chosen) <= set(checks):
        sys.exit(__doc__)
    failures = []
    for name in chosen:
        failures += checks[name]()
        print()
    sys.exit("\n".join(failures) or 0)


if __name__ == "__main__":
    main()
