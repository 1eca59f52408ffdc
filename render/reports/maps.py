"""What lies over a plan: traffic, occupancy and routes. Lengths are pixels of a map."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from netcore.layout.drawing import Point
from netcore.layout.layout import Layout
from netcore.results.digits import rounded
from netcore.results.survey import Traffic, Way

from ..colours import figure_colours
from .heat import heat_uri, passing, shades
from .picture import WIDTH, Picture, backdrop_picture

PLAN_BYTES = 900_000
"""For all the plans of a page."""
MOST_POINTS = 20_000
"""Of the routes in a spaghetti diagram. The least travelled are left out."""
LISTED = 6
WEIGHTS = (0.6, 4.5)
"""Of the least and the most travelled route."""
SPREAD = 0.4
"""Metres by which a route is shifted, so that those along one corridor show as strands."""
LEAST_SPREAD = 9
"""Pixels: the same, on a large plan."""
DOT = 6
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


class Patch(NamedTuple):
    path: str
    colour: str
    title: str


class Strands(NamedTuple):
    """The routes of an entity type or a pool."""

    group: str
    colour: str
    distance: str
    paths: list[tuple[str, float]]
    """Each with its weight."""


class Scale(NamedTuple):
    ticks: list[tuple[float, str]]
    """Percentages along the ramp, with their values."""
    leaders: list[tuple[str, str]]
    """The places with most, and their values."""


@dataclass(frozen=True)
class Maps:
    plan: Picture
    height: float
    heat: str = ""
    traffic: Scale | None = None
    rooms: tuple[Patch, ...] = ()
    occupancy: Scale | None = None
    strands: tuple[Strands, ...] = ()
    trips_shown: float = 1
    """The share of all trips that the strands stand for."""
    width: float = WIDTH


def maps_of(
    layout: Layout, traffic: Traffic | None, distances: Mapping[str, float], plans: int
) -> Maps:
    """`distances` are those known exactly, by group. `plans` is how many share the page."""
    plan = backdrop_picture(layout, PLAN_BYTES // plans)
    height = round(WIDTH / plan.aspect, 2)
    if traffic is None:
        return Maps(plan, height)
    ways = {way: trips for way, trips in traffic.ways.items() if trips > 0 and _length(way)}
    heat, busiest = _traffic(layout, traffic, ways, plan) if ways else ("", None)
    rooms, fullest = _occupancy(layout, traffic.occupancy, plan)
    shown = _most_travelled(ways, MOST_POINTS // plans)
    share = sum(shown.values()) / sum(ways.values()) if len(shown) < len(ways) else 1
    metres = {group: distances.get(group, along) for group, along in _metres(ways).items()}
    strands = _strands(shown, metres, plan)
    return Maps(plan, height, heat, busiest, rooms, fullest, strands, share)


def _traffic(
    layout: Layout, traffic: Traffic, ways: Mapping[Way, float], plan: Picture
) -> tuple[str, Scale]:
    grid = passing(ways, plan.region)
    between: dict[str, float] = defaultdict(float)
    for index, trips in traffic.segments.items():
        if index < len(layout.segments):
            ends = sorted((layout.segments[index].start, layout.segments[index].end))
            between[" \N{EN DASH} ".join(ends)] += trips
    # Where routes fan out from a point they pile up; one such spot must not pale the rest.
    greatest = min(float(grid.max()), max(between.values(), default=0) or math.inf)
    more = "+" if grid.max() > 1.1 * greatest else ""
    return heat_uri(grid, greatest), _scale(greatest, between, more)


def _occupancy(
    layout: Layout, occupancy: Mapping[str, float], plan: Picture
) -> tuple[tuple[Patch, ...], Scale | None]:
    used = [node for node in layout.nodes if occupancy.get(node.name, 0) > 0]
    if not used:
        return (), None
    greatest = max(occupancy[node.name] for node in used)
    patches = []
    for node in sorted(used, key=lambda node: -node.shape.area):
        if len(node.polygon) < 3:
            x, y = _spots(node.polygon, plan)[0]
            path = f"M{x - DOT:.1f},{y}a1,1 0 0 0 {2 * DOT},0a1,1 0 0 0 {-2 * DOT},0"
        else:
            path = "".join(f"{_path(ring, plan)}z" for ring in (node.polygon, *node.holes))
        mean = occupancy[node.name]
        colour = "#" + shades(np.array([mean / greatest])).tobytes().hex()
        patches.append(Patch(path, colour, f"{node.name}: {rounded(mean)}"))
    return tuple(patches), _scale(greatest, {node.name: occupancy[node.name] for node in used})


def _scale(greatest: float, places: Mapping[str, float], more: str = "") -> Scale:
    ticks = [(100 * along, rounded(greatest * along**2)) for along in (0, 0.25, 0.5, 0.75)]
    ticks.append((100, rounded(greatest) + more))
    leaders = sorted(places, key=lambda place: -places[place])[:LISTED]
    return Scale(ticks, [(place, rounded(places[place])) for place in leaders if places[place]])


def _most_travelled(ways: Mapping[Way, float], points: int) -> dict[Way, float]:
    shown = {}
    for way in sorted(ways, key=lambda way: -ways[way]):
        if (points := points - len(way.points)) < 0:
            break
        shown[way] = ways[way]
    return shown


def _metres(ways: Mapping[Way, float]) -> dict[str, float]:
    metres: dict[str, float] = defaultdict(float)
    for way, trips in ways.items():
        metres[way.group] += trips * _length(way)
    return metres


def _strands(
    shown: Mapping[Way, float], metres: Mapping[str, float], plan: Picture
) -> tuple[Strands, ...]:
    paths = defaultdict(list)
    spread = max(SPREAD, LEAST_SPREAD * (plan.region[2] - plan.region[0]) / WIDTH)
    most = max(shown.values(), default=1)
    groups = sorted(metres, key=lambda group: -metres[group])
    for number, (way, trips) in enumerate(shown.items()):
        # Each group has a lane, on a slant so that it parts level and upright runs alike.
        lane = spread * ((2 * groups.index(way.group) + 1) / len(groups) - 1)
        # In it, a sunflower's pattern spreads the routes evenly, the heaviest in the middle.
        reach = 0.7 * spread / len(groups) * math.sqrt(number / len(shown))
        turn = number * _GOLDEN_ANGLE
        shifted = np.add(way.points, (lane + reach * math.cos(turn), lane + reach * math.sin(turn)))
        weight = WEIGHTS[0] + (WEIGHTS[1] - WEIGHTS[0]) * trips / most
        paths[way.group].append((_path(shifted.tolist(), plan), round(weight, 1)))
    return tuple(
        Strands(group, "#" + bytes(colour).hex(), _distance(metres[group]), paths[group])
        for group, colour in zip(groups, figure_colours(), strict=False)
    )


def _distance(metres: float) -> str:
    return f"{rounded(metres / 1000)} km" if metres >= 1000 else f"{rounded(metres)} m"


def _length(way: Way) -> float:
    return sum(math.dist(*step) for step in pairwise(way.points))


def _spots(points: Iterable[Point], plan: Picture) -> list[Point]:
    scale = WIDTH / 100
    return [
        (round(x * scale, 1), round(y * scale / plan.aspect, 1)) for x, y in map(plan.spot, points)
    ]


def _path(points: Iterable[Point], plan: Picture) -> str:
    return "M" + " ".join(f"{x:g},{y:g}" for x, y in _spots(points, plan))
