"""Small layouts and flows whose answers can be worked out by hand."""

import math
from itertools import pairwise

import floorflow as ff


def box(name, left, bottom, right, top, **more):
    return ff.Node(name, ((left, bottom), (right, bottom), (right, top), (left, top)), **more)


def line(*stops, **more):
    """Point nodes along the x axis, as (name, x), each joined to the next."""
    nodes = tuple(ff.Node(name, ((x, 0.0),)) for name, x in stops)
    segments = tuple(
        ff.Segment(a.name, b.name, (a.centre, b.centre), **more) for a, b in pairwise(nodes)
    )
    return ff.Layout(nodes, segments)


def graph(*edges):
    """Point nodes joined by bent segments, as (from, to, length) or with a dict of more keys."""
    names = list(dict.fromkeys(name for edge in edges for name in edge[:2]))
    spot = {name: (index / len(names), 0.0) for index, name in enumerate(names)}
    segments = []
    for start, end, length, *more in edges:
        (x0, _), (x1, _) = spot[start], spot[end]
        bend = ((x0 + x1) / 2, math.sqrt(length**2 - (x1 - x0) ** 2) / 2)
        segments.append(ff.Segment(start, end, (spot[start], bend, spot[end]), **dict(*more)))
    return ff.Layout(tuple(ff.Node(name, (spot[name],)) for name in names), tuple(segments))


class Log(list):
    """Hooks that note (word, entity number, time)."""

    def __call__(self, word):
        return lambda entity: self.append((word, entity.number, entity.run.now))

    def times(self, word):
        return [time for said, _, time in self if said == word]

    def order(self, word):
        return [number for said, number, _ in self if said == word]


def means(results, *metrics):
    return [results[metric].mean for metric in metrics]


def moving(home, **more):
    return ff.NetworkResourcePool(kind="moving", home=home, **more)


def static(home, **more):
    return ff.NetworkResourcePool(kind="static", home=home, **more)


def portable(home, **more):
    return ff.NetworkResourcePool(kind="portable", home=home, **more)


def visit(node, *blocks, at=(0,), entity="patient", speed=None, **source):
    """A flow in which entities enter a node, pass the blocks and leave at `done`."""
    return [
        ff.Source(entity=entity, at=at, **source),
        ff.NetworkEnter(node=node, speed=speed),
        *blocks,
        ff.Sink(name="done"),
    ]


def stay(results):
    return results["done.time_in_system_mean"].mean
