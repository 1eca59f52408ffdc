"""The picture of an import: the network over the drawing, with the findings marked."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from netcore.files import atomic_path
from netcore.layout.findings import Severity, counted
from netcore.layout.layout import Layout

from .. import colours
from ..sheet import Sheet, check_size, text_size
from .drawing import LEAST_MARGIN, Region, blank_axes, draw_plan, picture_of, plan_bounds
from .view import View, centred

_MARKERS: dict[Severity, str] = {"warning": "^", "error": "o"}


def save_plan(layout: Layout, target: Path, size: tuple[int, int]) -> None:
    check_size(size)
    em = text_size(size) * 0.85
    footer = round(3 * em)
    view = View.fitted(_bounds_with_findings(layout), (size[0], size[1] - footer))
    axes = blank_axes(view.size)
    draw_plan(axes, layout, network=True, region=view.region)
    _mark_findings(axes, layout, em)

    sheet = Sheet(size)
    sheet.image.paste(picture_of(axes), centred(view.size, (0, 0, size[0], size[1] - footer)))
    y = size[1] - footer / 2
    x = em
    if layout.source.scale_known:
        x = sheet.scale_bar((x, y), view.pixels_per_metre, size[0] / 6, em) + 2 * em
    for text, colour in _key(layout):
        x = sheet.write(text, (x, y), em, colour, room=size[0] - x - em) + 1.5 * em
    with atomic_path(target) as scratch:
        sheet.save_png(scratch)


def _places(layout: Layout, severity: Severity) -> list[tuple[float, float]]:
    found = (finding for finding in layout.findings if finding.severity == severity)
    return [(f.x, f.y) for f in found if f.x is not None and f.y is not None]


def _bounds_with_findings(layout: Layout) -> Region:
    marks = np.reshape([p for severity in _MARKERS for p in _places(layout, severity)], (-1, 2))
    corners = np.reshape(plan_bounds(layout), (2, 2))
    points = np.vstack([corners, marks - LEAST_MARGIN, marks + LEAST_MARGIN])
    left, bottom, right, top = np.concatenate([points.min(axis=0), points.max(axis=0)]).tolist()
    return (left, bottom, right, top)


def _mark_findings(axes: Axes, layout: Layout, em: float) -> None:
    for severity, marker in _MARKERS.items():
        x, y = np.reshape(_places(layout, severity), (-1, 2)).T
        colour = colours.SEVERITY[severity]
        axes.plot(
            x,
            y,
            marker,
            markersize=1.1 * em,
            markerfacecolor=colour + "30",
            markeredgecolor=colour,
            markeredgewidth=em / 8,
            zorder=5,
        )


def _key(layout: Layout) -> list[tuple[str, str]]:
    key = [(f"□ {counted(len(layout.nodes), 'node')}", colours.NETWORK)]
    for kind, colour in (("path", colours.NETWORK), ("door", colours.NETWORK_DOOR)):
        if count := sum(segment.kind == kind for segment in layout.segments):
            key.append((f"━ {counted(count, kind)}", colour))
    for severity, sign in (("error", "○"), ("warning", "△")):
        if count := sum(finding.severity == severity for finding in layout.findings):
            key.append((f"{sign} {counted(count, severity)}", colours.SEVERITY[severity]))
    return [*key, (layout.source.file, colours.SOFT_INK)]
