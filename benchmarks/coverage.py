"""How often the 95% intervals hold the true figures of an M/M/1 queue, or its growth is flagged.

python benchmarks/coverage.py [--seeds 400] [--flags]
"""

import argparse
import math
import statistics
import sys

from joblib import Parallel, delayed

import floorflow as ff

LOAD = 0.7
TRUTH = {
    "desk.wait_mean": LOAD / (1 - LOAD),
    "desk.queue_mean": LOAD**2 / (1 - LOAD),
    "desk.utilization": LOAD,
    "desk.wait_p95": math.log(LOAD / 0.05) / (1 - LOAD),
}
SHORT = {"duration": 4200, "warmup": 200}
LONG = {"duration": 40_200, "warmup": 200}
METHODS = {
    "10 replications": {**SHORT, "replications": 10},
    "20 batches": {**LONG, "batches": 20},
    "20 batches, `warmup: auto`": {**LONG, "batches": 20, "warmup": "auto"},
    "1,000 batches, merged": {**LONG, "batches": 1000},
    "5 antithetic pairs": {**SHORT, "replications": 10, "antithetic": True},
    "To a precision of 7%": {**SHORT, "precision": {"desk.wait_mean": "7%"}},
}
REQUIRED = ("10 replications", "20 batches")
LOADS = (0.9, 1.05, 1.1, 1.2)
RUNS = ((480, 1), (480, 10), (2000, 1), (20_000, 1))
"""Durations and replications."""


def queue(load, **run):
    flow = [
        ff.Source(interarrival=f"exponential(rate={load})"),
        ff.Service(name="desk", time="exponential(mean=1)"),
        ff.Sink(),
    ]
    return ff.Model(flow=flow, run=ff.RunSettings(**run))


def trial(run, seed):
    results = queue(LOAD, **run).run(seed=seed, workers=1)
    intervals = {true: results[metric].interval for metric, true in TRUTH.items()}
    held = [ends and ends[0] <= true <= ends[1] for true, ends in intervals.items()]
    return [*held, results["desk.wait_mean"].half_width]


def is_flagged(load, duration, replications, seed):
    return bool(queue(load, duration=duration).run(replications, seed=seed, workers=1).unstable)


def over_seeds(function, seeds, *arguments):
    return Parallel(n_jobs=-1)(delayed(function)(*arguments, seed) for seed in range(seeds))


def show(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def share_held(held):
    """Of the seeds that gave an interval."""
    given = [each for each in held if each is not None]
    if not given:
        return "no interval"
    return f"{statistics.fmean(given):.1%}" + (f" of {len(given)}" if None in held else "")


def coverage(seeds):
    """True if the mean wait's intervals are honest for the required methods."""
    show("Method", *(f"`{m.partition('.')[2]}`" for m in TRUTH), "Half-width of `wait_mean`")
    show(*["---"] * (len(TRUTH) + 2))
    honest = True
    for method, run in METHODS.items():
        *held, widths = zip(*over_seeds(trial, seeds, run), strict=True)
        show(method, *map(share_held, held), f"{statistics.fmean(widths):.3f}")
        honest &= method not in REQUIRED or 0.92 <= statistics.fmean(held[0]) <= 0.98
    return honest


def flags(seeds):
    show("Load", *(f"{count} of {duration:,}" for duration, count in RUNS))
    show(*["---"] * (len(RUNS) + 1))
    for load in LOADS:
        shares = (statistics.fmean(over_seeds(is_flagged, seeds, load, *run)) for run in RUNS)
        show(str(load), *(f"{share:.1%}" for share in shares))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=400)
    parser.add_argument("--flags", action="store_true", help="rate the flag on growing queues")
    options = parser.parse_args()
    if options.flags:
        flags(options.seeds)
    elif not coverage(options.seeds):
        sys.exit("The intervals do not hold the true mean 92-98% of the time.")
