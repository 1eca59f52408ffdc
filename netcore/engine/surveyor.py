"""Counts trips and time spent in nodes, in memory that does not grow with the run."""

from __future__ import annotations

from netcore.engine.movers import Mover, Visitor
from netcore.engine.network import Network, Trip, Ways
from netcore.engine.run import Run
from netcore.engine.units import MOVING, OFF, Unit
from netcore.engine.watchers import Watcher


class Surveyor(Watcher):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.trips: dict[tuple[Ways, int, int, str], int] = {}  # by start, target and group
        self._stays: dict[tuple[Network, int], float] = {}
        self._resting: dict[Mover, tuple[int, float]] = {}  # where, and from when
        self._counted_from = 0.0
        self._last_cut: Trip | None = None

    def reset(self) -> None:
        self.trips = {}
        self._stays = {}
        self._counted_from = self.run.clock.now

    def occupancy(self) -> dict[tuple[Network, int], float]:
        """The mean number at rest in each node."""
        for mover, (node, since) in list(self._resting.items()):
            self._get_up(mover)
            self._resting[mover] = (node, max(since, self.run.clock.now))
        elapsed = self.run.clock.now - self._counted_from
        return {place: time / elapsed for place, time in self._stays.items() if elapsed}

    def entered(self, visitor: Visitor) -> None:
        self._resting[visitor] = (visitor.node, self.run.clock.now)

    def left(self, visitor: Visitor) -> None:
        self._get_up(visitor)

    def unit_changed(self, unit: Unit) -> None:
        if unit.state == OFF:
            self._get_up(unit)
        elif unit.pool.kind == MOVING and unit not in self._resting:
            self._resting[unit] = (unit.node, self.run.clock.now)

    def set_out(self, trip: Trip) -> None:
        # A trip that only goes on at another speed was counted when it began.
        cut, self._last_cut = self._last_cut, None
        goes_on = cut is not None and cut.leader is trip.leader and cut.target == trip.target
        for member in trip.members():
            if not goes_on:
                key = (trip.ways, member.node, trip.target, _group_of(member))
                self.trips[key] = self.trips.get(key, 0) + 1
            if isinstance(member, Visitor) or member in self._resting:
                self._get_up(member)
                self._resting[member] = (trip.target, trip.started + trip.duration)

    def cut(self, trip: Trip) -> None:
        self._last_cut = trip
        stop = trip.reached()
        for member in trip.members():
            if member in self._resting:
                node = member.node if stop is None else stop.node
                self._resting[member] = (node, self.run.clock.now)

    def _get_up(self, mover: Mover) -> None:
        if mover in self._resting:
            node, since = self._resting.pop(mover)
            stay = self.run.clock.now - max(since, self._counted_from)
            if stay > 0:
                place = (mover.ways.network, node)
                self._stays[place] = self._stays.get(place, 0.0) + stay


def _group_of(mover: Mover) -> str:
    if isinstance(mover, Visitor):
        return mover.entity.type.name
    assert isinstance(mover, Unit)
    return mover.pool.name
