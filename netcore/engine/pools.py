"""A pool of network units: which are free, which to hand out, and how their time is spent."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from netcore.engine.movers import (
    IDLE,
    MOVING,
    RETURNING,
    STATIC,
    WORKING,
    WRAPPING_UP,
    Unit,
    Visitor,
)
from netcore.engine.network import Network
from netcore.engine.run import Part
from netcore.engine.tallies import Level, Measures, share

if TYPE_CHECKING:
    from netcore.engine.requests import Requests


class Pool(Part):
    def __init__(self, name: str, kind: int, network: Network, requests: Requests) -> None:
        super().__init__(network.run, name)
        self.kind = kind
        self.network = network
        self.requests = requests
        self.look = ""
        self.goes_home = True
        self.finishes_return = False
        self.chooses_nearest = False
        self.units: list[Unit] = []
        self.free = 0
        self.reserved = 0  # how many of the free units waiting requests have claimed
        self.busy: Level | None = None  # only a recording needs it
        self.time_in_state = [0.0, 0.0, 0.0, 0.0]
        self._idle: list[Unit] = []  # longest idle first
        self._returning: list[Unit] = []  # on the way home, and free to be turned round
        self._idle_but_reserved = Level(self.clock)
        self._counted_from = 0.0
        self._distance_in_warmup = 0.0
        requests.pools.append(self)

    def add(self, unit: Unit) -> None:
        self.units.append(unit)
        self._idle.append(unit)
        self.free += 1

    def hand_to(self, visitor: Visitor, nearest: bool | None) -> None:
        if self.chooses_nearest if nearest is None else nearest:
            unit = self._nearest_to(visitor)
            (self._idle if unit.state == IDLE else self._returning).remove(unit)
        else:
            unit = self._idle.pop(0) if self._idle else self._returning.pop(0)
        if unit.trip is not None:
            unit.trip.cut()
        self.free -= 1
        unit.set_state(WORKING)
        unit.owner = visitor
        visitor.units.append(unit)
        if self.reserved:
            self.note_reserved()

    def _nearest_to(self, visitor: Visitor) -> Unit:
        candidates = self._idle + self._returning
        nearest = candidates[0]
        least = math.inf
        for unit in candidates:
            if self.kind == MOVING:
                distance = unit.ways.distance(unit, visitor.node)
            else:
                distance = visitor.ways.between(visitor.node, unit.node)
            if distance < least:
                nearest, least = unit, distance
        return nearest

    def on_way_home(self, unit: Unit) -> None:
        if not self.finishes_return:
            self._returning.append(unit)
            self.free += 1
            self.requests.reconsider()

    def at_rest(self, unit: Unit) -> None:
        if self._returning and unit in self._returning:
            self._returning.remove(unit)
        else:
            self.free += 1
        unit.set_state(IDLE)
        self._idle.append(unit)
        self.requests.reconsider()

    def note_reserved(self) -> None:
        level = self._idle_but_reserved
        change = min(self.reserved, len(self._idle)) - level.value
        if change:
            level.add(change)

    def idle_count(self) -> int:
        return len(self._idle)

    def reset(self) -> None:
        self._distance_in_warmup = self._settle()
        self.time_in_state = [0.0, 0.0, 0.0, 0.0]
        self._idle_but_reserved.reset()
        self._counted_from = self.clock.now

    def measures(self) -> Measures:
        distance = self._settle() - self._distance_in_warmup
        capacity = float(len(self.units))
        scheduled = capacity * (self.clock.now - self._counted_from)
        times = self.time_in_state
        busy_time = times[WORKING] + times[WRAPPING_UP] + times[RETURNING]
        measures = {
            "utilization": share(busy_time, scheduled),
            "working": share(times[WORKING], scheduled),
            "wrapping_up": share(times[WRAPPING_UP], scheduled),
            "returning": share(times[RETURNING], scheduled),
            "reserved": share(self._idle_but_reserved.mean(), capacity),
            "busy_time": busy_time,
            "capacity": capacity,
        }
        if self.kind != STATIC:
            measures["distance"] = distance
        return measures

    def _settle(self) -> float:
        """Count the time and the trips that are under way, and give the distance of all units."""
        distance = 0.0
        for unit in self.units:
            unit.set_state(unit.state)
            if unit.trip is not None:
                unit.trip.credit_distance()
            distance += unit.distance
        return distance
