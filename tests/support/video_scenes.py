"""Small hand-made layouts and traces for the tests of pictures."""

import math
from itertools import pairwise

from netcore.layout.drawing import Drawing, Shape
from netcore.layout.layout import Layout
from netcore.layout.network import Node, Segment
from netcore.results.trace import Actor, Placed, Trace, Trip


def box(left, bottom, right, top):
    return ((left, bottom), (right, bottom), (right, top), (left, top))


def room(name, left, bottom, right, top, **options):
    return Node(name, box(left, bottom, right, top), **options)


def two_rooms(*shapes, findings=()):
    """West, centred on (5, 5), and East, centred on (35, 5), with 20 m of path between."""
    return Layout(
        (room("West", 0, 0, 10, 10), room("East", 30, 0, 40, 10)),
        (Segment("West", "East", ((10, 5), (30, 5))),),
        backdrop=Drawing(shapes),
        findings=findings,
    )


def wall(*points, closed=False):
    return Shape(points, closed=closed, role="wall")


def trip(start, points, from_node, to_node, speed=1.0):
    length = sum(math.dist(a, b) for a, b in pairwise(points))
    return Trip(start, start + length / speed, tuple(points), from_node, to_node)


def eastward(start, speed=1.0):
    return trip(start, [(5, 5), (35, 5)], "West", "East", speed)


def westward(start, speed=1.0):
    return trip(start, [(35, 5), (5, 5)], "East", "West", speed)


def patient(*steps, name="patient 1", group="patient", look="person", **options):
    return Actor(name, group, "entity", look, steps=list(steps), **options)


def unit(home, *steps, name="nurse 1", kind="moving", look="staff", **options):
    group = name.rsplit(" ", 1)[0]
    return Actor(name, group, kind, look, home, steps=[Placed(0, home), *steps], **options)


def trace_of(*actors, layout=None, end=1000.0, gauges=(), title="Ward", **options):
    layouts = {"main": layout or two_rooms()}
    return Trace(title, end, layouts, {"main": list(actors)}, list(gauges), **options)
