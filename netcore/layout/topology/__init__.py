"""The checks that need only a Layout."""

from dataclasses import replace

from netcore.layout.findings import Finding, worst_first
from netcore.layout.layout import Layout
from netcore.layout.network import shapes_of
from netcore.layout.topology import geometry, reach

RECHECKED = frozenset(
    {
        "detached-segment",
        "duplicate-segment",
        "island",
        "no-door",
        "one-way-trap",
        "overlapping-nodes",
        "through-wall",
        "unknown-scale",
    }
)
"""Codes that only these checks give, so that an earlier finding with one is out of date."""


def checked(layout: Layout) -> Layout:
    """The layout with its import findings and a fresh topology report, worst first."""
    shapes = shapes_of(layout.nodes)
    fresh = [
        *_unknown_scale(layout),
        *reach.check(layout, shapes),
        *geometry.check(layout, shapes),
    ]
    again = set(fresh)
    kept = [old for old in layout.findings if old.code not in RECHECKED and old not in again]
    return replace(layout, findings=worst_first([*kept, *fresh]))


def _unknown_scale(layout: Layout) -> list[Finding]:
    source = layout.source
    if source.scale_known:
        return []
    message = f"The scale is unknown, so no length can be trusted. {source.scale_evidence}"
    fix = (
        "Give --scale METRES_PER_UNIT or --units mm; in a model file, write "
        f"plan: {{file: {source.file or '...'}, scale: ...}}. "
        "Or draw a line of known length and name it, such as 'scale 10 m'."
    )
    return [Finding("error", "unknown-scale", message.strip(), fix)]
