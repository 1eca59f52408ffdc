"""A floor plan with moving markers, written by matplotlib's FuncAnimation. MP4 needs ffmpeg."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FFMpegWriter, FuncAnimation, PillowWriter
from matplotlib.collections import LineCollection

FPS, SEGMENTS, LABELS, MARKERS = 25, 20_000, 40, 200
SIZE = (1280, 720)
EXTENT = np.array([128.0, 72.0])


def scene(seed=1):
    """The plan's lines, its labels' places, and the markers' origins and metres per frame."""
    rng = np.random.default_rng(seed)
    starts = rng.random((SEGMENTS, 2)) * EXTENT
    steps = np.eye(2)[rng.integers(2, size=SEGMENTS)] * rng.uniform(0.2, 2.0, (SEGMENTS, 1))
    labels = rng.uniform(0.05, 0.9, (LABELS, 2)) * EXTENT
    origins = rng.random((MARKERS, 2)) * EXTENT
    velocities = np.eye(2)[rng.integers(2, size=MARKERS)] * rng.uniform(-0.4, 0.4, (MARKERS, 1))
    return np.stack([starts, starts + steps], axis=1), labels, origins, velocities


def save(target: Path, frames: int, x264: dict[str, str]) -> None:
    segments, labels, origins, velocities = scene()
    plt.switch_backend("agg")
    figure = plt.figure(figsize=(SIZE[0] / 100, SIZE[1] / 100), dpi=100)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, EXTENT[0]), ylim=(0, EXTENT[1]))
    axes.set_axis_off()
    axes.add_collection(LineCollection(segments, colors="0.6", linewidths=0.5), autolim=False)
    for number, (x, y) in enumerate(labels):
        axes.text(x, y, f"Zone {number}", fontsize=9)
    markers = axes.scatter(*origins.T, s=50, c=[f"C{i % 4}" for i in range(MARKERS)], zorder=4)
    clock = axes.text(1, 69, "", fontsize=14, zorder=5)

    def update(frame):
        markers.set_offsets((origins + velocities * frame) % EXTENT)
        clock.set_text(f"t = {frame / FPS:.2f} s")
        return markers, clock

    if target.suffix == ".gif":
        writer = PillowWriter(fps=FPS)
    else:
        settings = [word for key, value in x264.items() for word in (f"-{key}", value)]
        writer = FFMpegWriter(fps=FPS, codec="h264", extra_args=[*settings, "-pix_fmt", "yuv420p"])
    FuncAnimation(figure, update, frames=frames).save(target, writer=writer)
