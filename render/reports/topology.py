"""The topology page: findings numbered, grouped by code, and marked on their plans."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from netcore.layout.drawing import Point
from netcore.layout.findings import SEVERITIES, Finding, Severity, worst_first
from netcore.layout.layout import Layout

from .badges import place_badges
from .islands import Island, islands_of
from .picture import Picture, plan_picture
from .templating import fill

NOUNS: dict[Severity, str] = {"error": "error", "warning": "warning", "info": "note"}


class Entry(NamedTuple):
    number: int
    finding: Finding
    point: Point | None
    plan: str | None
    """The network that it is about, on whose plan its point is marked."""

    @property
    def group(self) -> str:
        return f"{self.finding.severity}-{self.finding.code}"


class Group(NamedTuple):
    key: str
    severity: Severity
    code: str
    fix: str
    """The fix that all its entries share, if they do."""
    entries: list[Entry]


class Mark(NamedTuple):
    entry: Entry
    spot: Point
    leader: tuple[float, float] | None
    """The distance and the clockwise angle from the spot to its badge, if that found room."""


class Plan(NamedTuple):
    number: int
    name: str
    layout: Layout
    islands: list[Island]
    picture: Picture
    marks: list[Mark]

    @property
    def groups(self) -> set[str]:
        return {mark.entry.group for mark in self.marks}


def page(layouts: Mapping[str, Layout], findings: Sequence[Finding], title: str) -> str:
    entries = _numbered(findings, layouts)
    counts = Counter(finding.severity for finding in findings)
    plans = [
        _plan(number, name, layout, [e for e in entries if e.plan == name and e.point])
        for number, (name, layout) in enumerate(layouts.items(), start=1)
    ]
    return fill(
        "topology.html",
        title=title,
        nouns=NOUNS,
        counts=counts,
        worst=next((severity for severity in SEVERITIES[:2] if counts[severity]), "clean"),
        groups=[_group(key, list(same)) for key, same in groupby(entries, lambda e: e.group)],
        plans=plans,
    )


def _numbered(findings: Sequence[Finding], layouts: Mapping[str, Layout]) -> list[Entry]:
    # Two floors can have the very same fault; each then gets one of its copies.
    owners = defaultdict(list)
    for name, layout in reversed(list(layouts.items())):
        for finding in layout.findings:
            owners[finding].append(name)
    first = next(iter(layouts), None)
    entries = []
    for number, finding in enumerate(worst_first(findings), start=1):
        point = None if finding.x is None or finding.y is None else (finding.x, finding.y)
        plan = owners[finding].pop() if owners[finding] else first if point else None
        entries.append(Entry(number, finding, point, plan))
    return entries


def _group(key: str, entries: list[Entry]) -> Group:
    first = entries[0].finding
    shared = len(entries) > 1 and all(entry.finding.fix == first.fix for entry in entries)
    return Group(key, first.severity, first.code, first.fix if shared else "", entries)


def _plan(number: int, name: str, layout: Layout, entries: list[Entry]) -> Plan:
    islands = islands_of(layout)
    points = [entry.point for entry in entries if entry.point]
    picture = plan_picture(layout, points, islands)
    spots = [picture.spot(point) for point in points]
    digits = len(str(entries[-1].number)) if entries else 1
    marks = map(Mark, entries, spots, _leaders(spots, picture, digits))
    return Plan(number, name, layout, islands, picture, list(marks))


def _leaders(spots: list[Point], picture: Picture, digits: int) -> list[tuple[float, float] | None]:
    def in_widths(spot: Point) -> Point:
        return (spot[0], spot[1] / picture.aspect)

    dots = list(map(in_widths, spots))
    names = [(in_widths(picture.spot(a)), in_widths(picture.spot(b))) for a, b in picture.names]
    badges = place_badges(dots, names, 100 / picture.aspect, digits)
    return [
        badge and (math.dist(dot, badge), math.atan2(badge[1] - dot[1], badge[0] - dot[0]))
        for dot, badge in zip(dots, badges, strict=True)
    ]
