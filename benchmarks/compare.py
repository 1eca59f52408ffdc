"""Time floorflow beside its peers, in turn and in fresh processes, and print the median ratios.

python benchmarks/compare.py --compiled FOLDER

FOLDER holds an install of floorflow with the compiled engine. Times are CPU seconds.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
from pathlib import Path

import video

HERE = Path(__file__).parent
STANDARD_ERRORS = 4


def timed(program: str, workload: str, size: int, seed: int, path: Path | None = None) -> dict:
    command = [sys.executable, str(HERE / program), workload, str(size), str(seed)]
    environment = {**os.environ, "PYTHONPATH": str(path or "")}
    return json.loads(subprocess.check_output(command, env=environment))


def require_agreement(workload: str, ours: list[dict], theirs: list[dict]) -> None:
    """The two draw different random numbers, so their means must agree within the noise."""
    for figure in ours[0]["results"]:
        samples = [[run["results"][figure] for run in runs] for runs in (ours, theirs)]
        error = math.sqrt(sum(statistics.variance(each) / len(each) for each in samples))
        means = [statistics.fmean(each) for each in samples]
        if abs(means[0] - means[1]) > STANDARD_ERRORS * error:
            sys.exit(f"{workload}: {figure} is {means[0]:g} here and {means[1]:g} in SimPy.")


def simulation_rows(workload: str, size: int, rounds: int, compiled: Path) -> list[dict]:
    runs: dict[str, list[dict]] = {"SimPy": [], "plain": [], "compiled": []}
    for seed in range(1, rounds + 1):
        runs["SimPy"].append(timed("in_simpy.py", workload, size, seed))
        runs["plain"].append(timed("in_floorflow.py", workload, size, seed))
        runs["compiled"].append(timed("in_floorflow.py", workload, size, seed, compiled))
    peer = runs.pop("SimPy")
    require_agreement(workload, runs["compiled"], peer)
    if [run["results"] for run in runs["plain"]] != [run["results"] for run in runs["compiled"]]:
        sys.exit(f"{workload}: the plain and the compiled engine give different results.")
    return [
        {
            "workload": f"{workload}, {engine}",
            "peer": "SimPy",
            "ratio": statistics.median(
                theirs["cpu_s"] / run["cpu_s"] for run, theirs in zip(ours, peer, strict=True)
            ),
            "floorflow_s": statistics.median(run["cpu_s"] for run in ours),
            "peer_s": statistics.median(run["cpu_s"] for run in peer),
        }
        for engine, ours in runs.items()
    ]


def show(rows: list[dict]) -> None:
    for row in rows:
        times = f"{row['floorflow_s']:.3f} s | {row['peer']} | {row['peer_s']:.2f} s"
        print(f"| {row['workload']} | {times} | {row['ratio']:.1f}x |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--compiled", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("--size", type=int, default=100_000, help="entities in a simulation")
    parser.add_argument("--rounds", type=int, default=7, choices=range(5, 51), metavar="5..50")
    parser.add_argument("--video-rounds", type=int, default=5, help="0 leaves the videos out")
    given = parser.parse_args()
    if not any(given.compiled.glob("netcore/engine/all__mypyc*")):
        sys.exit(f"{given.compiled} holds no compiled engine. Is a C compiler installed?")
    print("| Workload | floorflow | Peer | Its time | Ratio |\n|---|---|---|---|---|")
    for workload in ("mmc", "clinic"):
        show(simulation_rows(workload, given.size, given.rounds, given.compiled.resolve()))
    if given.video_rounds:
        show(video.compare(given.video_rounds))


if __name__ == "__main__":
    main()
