"""Writes a first model for a plan: visitors whom staff escort to rooms."""

import json
import math
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import PurePath
from statistics import fmean

import networkx as nx

from netcore.engine.network import WALKING_SPEED
from netcore.errors import RunError
from netcore.layout.layout import Layout
from netcore.layout.network import Node
from netcore.names import natural_order

MOST_ROOMS = 8
VISIT_MINUTES = (1, 2, 4)
VISITOR_SPEED = 1.1
LOAD = 0.7
"""The share of their time for which staff are busy, so that queues form and clear."""
QUEUE_AREA = 40.0
"""Square metres in which a queue shows as separate figures, even in a picture of a large plan."""
ROOMY = 0.8
"""Where no room is that large, this share of the largest will do."""

_ENTRANCE = re.compile(r"entr|eingang|вход|lobby|foyer|vestib", re.I)
_BASE = re.compile(r"station|staff|reception|office", re.I)
_NO_DESTINATION = re.compile(r"corridor|hallway|passage|stair|lift|elevator|\bwc\b|toilet", re.I)

_TEMPLATE = """\
# A first model of this plan: staff fetch each visitor and take them to a free room.
# Change anything. `floorflow check` finds mistakes, `run` gives figures, and `render` a video.
floorflow: 1
title: {title}
plan: {plan}
time_unit: min

parameters:                     # try others with: floorflow run MODEL --set staff={more_staff}
  staff: {staff}
  visitors_per_hour: {rate}

resources:
  guide: {{kind: moving, capacity: staff, home: {base}, speed: {staff_speed} m/s}}
  room:                         # one unit in each node; a pattern such as "Exam *" works too
    kind: static
    home: [{rooms}]

flow:                           # each block leads to the next
  - {{type: Source, name: arrivals, entity: visitor, rate: visitors_per_hour / h}}
  - {{type: NetworkEnter, node: {entrance}, speed: {visitor_speed} m/s}}
  - {{type: NetworkSeize, name: welcome, resources: [guide, room]}}    # wait for both
  - {{type: NetworkSendTo, resources: [guide], to_entity: true}}       # the guide comes
  - {{type: NetworkAttach, resources: [guide]}}
  - {{type: NetworkMoveTo, to_resource: room}}                         # they walk together
  - {{type: Delay, name: visit, time: "triangular{visit}"}}
  - {{type: NetworkRelease}}                                           # the guide goes home
  - {{type: NetworkMoveTo, to: {entrance}}}
  - {{type: NetworkExit}}
  - {{type: Sink, name: done}}

run: {{start: "08:00", duration: 8 h, replications: 10, seed: 1}}
"""


def starter_model(layout: Layout, plan: Mapping[str, object]) -> str:
    """The text of a model file. `plan` is what it says about the drawing."""
    doors = Counter(name for s in layout.segments for name in (s.start, s.end))
    places = _largest_connected_places(layout)
    entrance = _entrance(places, doors)
    rooms = _destinations([node for node in places if node is not entrance] or places, doors)
    rooms.sort(key=lambda room: layout.distance(entrance.name, room.name))
    base = next((room for room in rooms if _BASE.search(room.name)), rooms[0])
    rooms = _spread([room for room in rooms if room is not base] or rooms)
    staff = max(1, math.ceil(len(rooms) * 2 / 3))
    minutes = _minutes_per_visit(layout, entrance, base, rooms)
    settings = ", ".join(f"{key}: {_quoted(value)}" for key, value in plan.items())
    return _TEMPLATE.format(
        title=_quoted(_title(layout.source.file)),
        plan=_quoted(plan["file"]) if len(plan) == 1 else f"{{{settings}}}",
        staff=staff,
        more_staff=staff + 1,
        rate=f"{float(f'{LOAD * staff * 60 / minutes:.2g}'):g}",
        base=_quoted(base.name),
        rooms=", ".join(map(_quoted, sorted((room.name for room in rooms), key=natural_order))),
        entrance=_quoted(entrance.name),
        staff_speed=WALKING_SPEED,
        visitor_speed=VISITOR_SPEED,
        visit=VISIT_MINUTES,
    )


def _title(file: str) -> str:
    words = " ".join(re.split(r"[-_\s]+", PurePath(file).stem)).strip() or "Plan"
    return words[0].upper() + words[1:]


def _largest_connected_places(layout: Layout) -> list[Node]:
    """The most places that can all be reached from each other."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(node.name for node in layout.nodes)
    graph.add_edges_from((s.start, s.end) for s in layout.segments)
    graph.add_edges_from((s.end, s.start) for s in layout.segments if not s.one_way)
    places = {node.name for node in layout.nodes if node.kind != "junction"}
    largest = max((part & places for part in nx.strongly_connected_components(graph)), key=len)
    if len(largest) < 2:
        raise RunError(
            f"No two rooms of {layout.source.file} are joined both ways, so nobody could move. "
            "`floorflow check` shows what is missing."
        )
    return [node for node in layout.nodes if node.name in largest]


def _entrance(places: list[Node], doors: Counter[str]) -> Node:
    """One that says so; or else the place nearest the middle with room for a queue."""
    stated = [node for node in places if node.kind == "entrance" or _ENTRANCE.search(node.name)]
    if stated:
        return max(stated, key=lambda node: bool(re.search("main", node.name, re.I)))
    middle = [fmean(node.centre[axis] for node in places) for axis in (0, 1)]
    rooms = _destinations(places, doors)
    enough = ROOMY * max(node.shape.area for node in rooms)
    roomy = (node for node in rooms if node.shape.area >= min(enough, QUEUE_AREA))
    return min(roomy, key=lambda node: math.dist(node.centre, middle))


def _destinations(places: list[Node], doors: Counter[str]) -> list[Node]:
    """Rooms that people go to rather than through, as far as there are any."""
    tests = (
        lambda node: node.kind == "room",
        lambda node: not _NO_DESTINATION.search(node.name),
        lambda node: doors[node.name] <= 2,
        lambda node: node.named,
    )
    for test in tests:
        places = list(filter(test, places)) or places
    return places


def _spread(rooms: list[Node]) -> list[Node]:
    if len(rooms) <= MOST_ROOMS:
        return rooms
    return [rooms[step * len(rooms) // MOST_ROOMS] for step in range(MOST_ROOMS)]


def _minutes_per_visit(layout: Layout, entrance: Node, base: Node, rooms: list[Node]) -> float:
    """For which a guide is busy."""
    walks = (
        layout.distance(base.name, entrance.name) / WALKING_SPEED
        + layout.distance(entrance.name, room.name) / VISITOR_SPEED
        + layout.distance(room.name, base.name) / WALKING_SPEED
        for room in rooms
    )
    return fmean(walks) / 60 + fmean(VISIT_MINUTES)


def _quoted(value: object) -> str:
    """As YAML, with quotes only where they are needed."""
    plain = isinstance(value, str) and re.fullmatch(r"\w([\w ./-]*\w)?", value)
    if plain and str(value).lower() != "null":
        return str(value)
    return json.dumps(value, ensure_ascii=False)
