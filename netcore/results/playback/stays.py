"""An actor's steps, read as stays in nodes with journeys between them."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import itemgetter
from typing import TypeVar

from netcore.layout.drawing import Point
from netcore.results.trace import Actor, Placed, Trip

Value = TypeVar("Value")

WALK = 1.3
"""Metres a second, for moves that the simulation did not time."""
_TIME = itemgetter(0)


@dataclass(slots=True, eq=False)
class Journey:
    """From node to node: one trip, or several if it was cut on the way."""

    origin: str | None
    trips: list[Trip]

    @property
    def speed(self) -> float:
        """The speed of its fastest trip."""
        timed = (trip for trip in self.trips if trip.end > trip.start)
        return max((length_of(t.points) / (t.end - t.start) for t in timed), default=0) or WALK


@dataclass(slots=True, eq=False)
class Stay:
    """The time in one node. With no node, the actor stands where its journey was cut."""

    node: str | None
    start: float
    arrival: Journey | None = None
    end: float = math.inf
    departure: Journey | None = None
    rests: list[tuple[float, Point]] = field(default_factory=list)
    """From when the actor makes for which spot."""


def time_on_plan(actor: Actor) -> tuple[float, float]:
    """When the actor first appears, and when it is gone for good."""
    if not actor.steps:
        return (math.inf, math.inf)
    last = actor.steps[-1]
    gone = isinstance(last, Placed) and last.node is None
    return (actor.steps[0][0], last[0] if gone else math.inf)


def stays_of(actor: Actor, start: float, end: float) -> list[Stay]:
    """The stays that decide what is shown from start to end. One follows each departure."""
    stays: list[Stay] = []
    here: Stay | None = None
    for step in _steps_round(actor.steps, start, end):
        if isinstance(step, Placed):
            if here and here.node and here.node == step.node:
                continue
            if here:
                here.end = step.time
            here = Stay(step.node, step.time) if step.node else None
        elif here is None:
            here = Stay(step.to_node, step.end) if step.to_node else None
        elif here.node is None and here.arrival:
            here.arrival.trips.append(step)
            here.node, here.start = step.to_node, step.end
            continue
        elif _goes_nowhere(step):
            continue
        else:
            here.end, here.departure = step.start, Journey(here.node, [step])
            here = Stay(step.to_node, step.end, here.departure)
        if here:
            stays.append(here)
    return stays


def value_at(changes: Sequence[tuple[float, Value]], time: float, initial: Value) -> Value:
    count = bisect_right(changes, time, key=_TIME)
    return changes[count - 1][1] if count else initial


def changes_within(changes: Sequence[tuple[float, Value]], start: float, end: float) -> list[float]:
    """The times of the changes after start and before end."""
    first, last = bisect_right(changes, start, key=_TIME), bisect_left(changes, end, key=_TIME)
    return [time for time, _ in changes[first:last]]


def length_of(points: Sequence[Point]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(points))


def _steps_round(steps: list[Trip | Placed], start: float, end: float) -> list[Trip | Placed]:
    """The steps in the window, and beyond it far enough to complete the stays at its ends."""
    first = bisect_right(steps, start, key=_TIME)
    for _ in range(2):
        first = max(first - 1, 0)
        while first and not _settles(steps[first]):
            first -= 1
    last = bisect_right(steps, end, key=_TIME)
    while last < len(steps) and not _settles(steps[last]):
        last += 1
    return steps[first : last + 1]


def _settles(step: Trip | Placed) -> bool:
    """Does the step end one stay's part in things, and leave the actor in a known place?"""
    return isinstance(step, Placed) or (step.to_node is not None and not _goes_nowhere(step))


def _goes_nowhere(trip: Trip) -> bool:
    return trip.from_node == trip.to_node and len(set(trip.points)) < 2
