"""A line of waiting entities, in order of priority and then of arrival."""

from __future__ import annotations

from collections import deque
from heapq import heapify, heappop, heappush
from typing import TYPE_CHECKING

from netcore.engine.clock import SWEEP_SLACK, UNSET, Action
from netcore.engine.run import Entity

if TYPE_CHECKING:
    from netcore.engine.stations import Station


class Waiter(Action):
    """An entity's place in a line. It fires when the entity's patience runs out."""

    __slots__ = ("entity", "order", "priority", "since", "station", "waiting")

    def __init__(self, station: Station, entity: Entity, priority: float, order: int) -> None:
        self.ticket = UNSET
        self.station = station
        self.entity = entity
        self.priority = priority
        self.order = order
        self.since = station.clock.now
        self.waiting = True

    def fire(self) -> None:
        self.station.turn_away(self)

    def is_ahead_of(self, other: Waiter) -> bool:
        if self.priority == other.priority:
            return self.order < other.order
        return self.priority > other.priority


class Line:
    """Those who have left it are dropped when they come to the front, or in a sweep.

    Whoever belongs at an end goes in a deque, so only overtaking pays for a heap.
    """

    def __init__(self) -> None:
        self._in_order: deque[Waiter] = deque()
        self._overtaking: list[tuple[float, int, Waiter]] = []
        self._sweep_at = SWEEP_SLACK

    def add(self, waiter: Waiter) -> None:
        in_order = self._in_order
        if not in_order or in_order[-1].is_ahead_of(waiter):
            in_order.append(waiter)
        elif waiter.is_ahead_of(in_order[0]):
            in_order.appendleft(waiter)
        else:
            heappush(self._overtaking, (-waiter.priority, waiter.order, waiter))
        if len(in_order) + len(self._overtaking) > self._sweep_at:
            self._sweep()

    def _sweep(self) -> None:
        """Those who give up behind someone who stays would never come to the front."""
        self._in_order = deque([waiter for waiter in self._in_order if waiter.waiting])
        self._overtaking = [entry for entry in self._overtaking if entry[2].waiting]
        heapify(self._overtaking)
        self._sweep_at = 2 * (len(self._in_order) + len(self._overtaking)) + SWEEP_SLACK

    def pop(self) -> Waiter | None:
        while True:
            if self._overtaking and not (
                self._in_order and self._in_order[0].is_ahead_of(self._overtaking[0][2])
            ):
                waiter = heappop(self._overtaking)[2]
            elif self._in_order:
                waiter = self._in_order.popleft()
            else:
                return None
            if waiter.waiting:
                return waiter

    def first(self) -> Waiter | None:
        waiter = self.pop()
        if waiter is not None:
            self.add(waiter)
        return waiter

    def waiters(self) -> list[Waiter]:
        everyone = [*self._in_order, *[entry[2] for entry in self._overtaking]]
        return [waiter for waiter in everyone if waiter.waiting]


def call_next(line: Line, fronts: list[Waiter]) -> None:
    """To go through several lines as one: keep the front of each, and take the foremost."""
    waiter = line.pop()
    if waiter is not None:
        fronts.append(waiter)


def take_foremost(fronts: list[Waiter]) -> Waiter:
    foremost = 0
    for position in range(1, len(fronts)):
        if fronts[position].is_ahead_of(fronts[foremost]):
            foremost = position
    return fronts.pop(foremost)
