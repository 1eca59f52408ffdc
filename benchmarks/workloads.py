"""The parameters and the command line that each workload's programs share."""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from types import SimpleNamespace

Cell = tuple[int, int]
Figures = dict[str, float]

MMC = SimpleNamespace(arrival_rate=2.7, service_rate=1.0, servers=3)

CLINIC = SimpleNamespace(  # metres and seconds, on a square grid of corridors
    side=20,
    edge=5.0,
    entrance=(0, 0),
    waiting=(4, 4),
    exit=(19, 0),
    rooms=tuple((x, y) for y in (12, 18) for x in (3, 7, 11, 15, 19)),
    nurse_homes=tuple((x, 8) for x in range(6, 14)),
    mean_interarrival=120.0,
    treatment=SimpleNamespace(low=300.0, mode=540.0, high=900.0),
    patient_speed=1.0,
    nurse_speed=1.4,
    escort_speed=0.9,
)


def clinic_edges() -> Iterator[tuple[Cell, Cell]]:
    for i in range(CLINIC.side):
        for j in range(CLINIC.side - 1):
            yield (i, j), (i, j + 1)
            yield (j, i), (j + 1, i)


def main(workloads: dict[str, Callable[[int, int], Figures]]) -> None:
    """Time one workload, from building the model to its results, and print one line of JSON."""
    parser = argparse.ArgumentParser()
    parser.add_argument("workload", choices=workloads)
    parser.add_argument("size", type=int, help="how many entities")
    parser.add_argument("seed", type=int)
    given = parser.parse_args()
    start = time.process_time()
    results = workloads[given.workload](given.size, given.seed)
    print(json.dumps({"cpu_s": time.process_time() - start, "results": results}))
