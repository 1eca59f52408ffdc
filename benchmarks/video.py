"""Time floorflow's videos against FuncAnimation's on one scene, with the same encoder settings.

    python benchmarks/video.py [ROUNDS]

Times are CPU seconds, with ffmpeg's included. They cover building the scene but not imports.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

FRAMES = 150
FORMATS = ("mp4", "gif")
TOOLS = ("floorflow", "FuncAnimation")


def compare(rounds: int) -> list[dict]:
    """A row for each format. `ratio` is the median of the peer's time over ours, run in turn."""
    rows = []
    for suffix in FORMATS:
        pairs = [[_time_in_new_process(tool, suffix) for tool in TOOLS] for _ in range(rounds)]
        rows.append(
            {
                "workload": suffix,
                "peer": TOOLS[1],
                "ratio": statistics.median(peer / ours for ours, peer in pairs),
                "floorflow_s": statistics.median(ours for ours, _ in pairs),
                "peer_s": statistics.median(peer for _, peer in pairs),
            }
        )
    return rows


def _time_in_new_process(tool: str, suffix: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, __file__, "--time", tool, str(Path(folder, f"scene.{suffix}"))]
        return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def _time(tool: str, target: Path) -> float:
    import video_funcanimation as peer
    from floorflow.render.video import animation, mp4  # noqa: F401 (loaded untimed)

    from floorflow.render import save_animation

    before = sum(os.times()[:4])
    if tool == "floorflow":
        seconds = FRAMES / peer.FPS
        save_animation(
            _trace(peer),
            target,
            start=0,
            end=seconds,
            seconds=seconds,
            fps=peer.FPS,
            size=peer.SIZE,
            region=(0, 0, *peer.EXTENT),
        )
    else:
        peer.save(target, FRAMES, mp4.X264)
    return sum(os.times()[:4]) - before


def _trace(peer):
    """The peer's scene. Its labels are rooms, and a marker's trips end at junctions."""
    from netcore.layout.drawing import Drawing, Shape
    from netcore.layout.layout import Layout
    from netcore.layout.network import Node
    from netcore.results.trace import Actor, Placed, Trace, Trip

    segments, labels, origins, velocities = peer.scene()
    nodes = [
        Node(f"Zone {number}", ((x, y), (x + 8, y), (x + 8, y + 3), (x, y + 3)))
        for number, (x, y) in enumerate(labels.tolist())
    ]
    actors = []
    for number, (origin, velocity) in enumerate(zip(origins, velocities, strict=True)):
        actor = Actor(f"marker {number}", f"type {number % 4}", "entity", "person")
        for first, last, points in _straight_runs(origin, velocity, peer.EXTENT):
            names = [f"{number} {first} {end}" for end in ("from", "to")]
            nodes += [Node(n, (p,), kind="junction") for n, p in zip(names, points, strict=True)]
            start, end = first / peer.FPS, last / peer.FPS
            actor.steps += [Placed(start, names[0]), Trip(start, end, points, *names)]
        actors.append(actor)
    lines = tuple(Shape((tuple(a), tuple(b)), role="furniture") for a, b in segments.tolist())
    layout = Layout(tuple(nodes), (), backdrop=Drawing(lines))
    return Trace("Benchmark", FRAMES / peer.FPS, {"main": layout}, {"main": actors}, [])


def _straight_runs(origin, velocity, extent):
    """The first frame, last frame and ends of each run. Markers wrap round at the edges."""
    import numpy as np

    laps = (origin + np.outer(np.arange(FRAMES), velocity)) // extent
    firsts = [0, *(np.flatnonzero(np.diff(laps, axis=0).any(axis=1)) + 1).tolist()]
    for first, last in zip(firsts, [*firsts[1:], FRAMES], strict=True):
        start = (origin + velocity * first) % extent
        yield (
            first,
            last,
            (tuple(start.tolist()), tuple((start + velocity * (last - first)).tolist())),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rounds", type=int, nargs="?", default=3)
    parser.add_argument("--time", nargs=2, metavar=("TOOL", "FILE"), help="time one tool once")
    arguments = parser.parse_args()
    if arguments.time:
        print(_time(arguments.time[0], Path(arguments.time[1])))
        return
    for row in compare(arguments.rounds):
        print(
            f"{row['workload']}: {row['floorflow_s']:.2f} s, {row['peer']} {row['peer_s']:.2f} s, "
            f"{row['ratio']:.1f}x"
        )


if __name__ == "__main__":
    main()
