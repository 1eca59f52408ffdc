"""A pool: which units are on duty and free, which to hand out, and how their time is spent."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from netcore.engine.clock import INFINITY
from netcore.engine.movers import Visitor
from netcore.engine.network import Network
from netcore.engine.run import Entity, Part
from netcore.engine.sources import how_many
from netcore.engine.tallies import Level, Measures, share
from netcore.engine.units import (
    BLOCKED,
    DOWN,
    IDLE,
    MOVING,
    OFF,
    PORTABLE,
    RETURNING,
    STATES,
    WORKING,
    WRAPPING_UP,
    Unit,
)

if TYPE_CHECKING:
    from netcore.engine.preemption import Recall
    from netcore.engine.requests import Requests

_SHARES: Final = {
    "working": WORKING,
    "wrapping_up": WRAPPING_UP,
    "returning": RETURNING,
    "blocked": BLOCKED,
    "down": DOWN,
}


class Crew:
    """The units of one shift. More are present than the target only while they finish work."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.units: list[Unit] = []
        self.target = 0.0
        self.present = 0.0
        pool.crews.append(self)

    def staff(self, target: float) -> None:
        self.pool.staff(self, target)


class Pool(Part):
    def __init__(self, name: str, kind: int, network: Network, requests: Requests) -> None:
        super().__init__(network.run, name)
        self.kind = kind
        self.network = network
        self.requests = requests
        self.make_unit: Callable[[Crew], Unit] | None = None
        self.recall: Recall | None = None  # where those wait whose unit was pre-empted
        self.look = ""
        self.goes_home = True
        self.finishes_return = False
        self.chooses_nearest = False
        self.reports_each_unit = False
        self.is_observed = False  # by a watcher, or by failures that count busy time
        self.most = 0.0  # the greatest capacity that it has had, or is scheduled to have
        self.crews: list[Crew] = []
        self.units: list[Unit] = []
        self.free = 0.0
        self.reserved = 0.0  # how much of that waiting requests have claimed
        self.scheduled = Level(self.clock)
        self.overtime = Level(self.clock)
        self.busy = Level(self.clock)  # kept only while it is observed
        self.time_in_state = [0.0 for _ in range(STATES)]
        self.interruptions = 0
        self.breakdowns = 0
        self._idle: list[Unit] = []  # longest idle first
        self._returning: list[Unit] = []  # on the way home, and free to be turned round
        self._idle_but_reserved = Level(self.clock)
        self._distance_before = 0.0
        requests.pools.append(self)

    # Handing out and taking back.

    def hand_to(self, entity: Entity, count: float, nearest: bool | None) -> None:
        by_distance = self.chooses_nearest if nearest is None else nearest
        for _ in range(int(count)):
            if by_distance and entity.visitor is not None:
                unit = self._nearest_to(entity.visitor)
                (self._idle if unit.state == IDLE else self._returning).remove(unit)
            else:
                unit = self._idle.pop(0) if self._idle else self._returning.pop(0)
            if unit.trip is not None:
                unit.trip.cut()
            self.free -= 1
            self.give(unit, entity)

    def give(self, unit: Unit, entity: Entity) -> None:
        unit.owner = entity
        unit.set_state(WORKING)
        entity.units.append(unit)
        if self.reserved:
            self.note_reserved()

    def _nearest_to(self, visitor: Visitor) -> Unit:
        candidates = self._idle + self._returning
        nearest = candidates[0]
        least = INFINITY
        for unit in candidates:
            if self.kind == MOVING:
                distance = unit.ways.distance(unit, visitor.node)
            else:
                distance = visitor.ways.between(visitor.node, unit.node)
            if distance < least:
                nearest, least = unit, distance
        return nearest

    def on_way_home(self, unit: Unit) -> None:
        if unit.on_duty and not (self.finishes_return or unit.has_failed):
            self._returning.append(unit)
            self.free += 1
            self.requests.reconsider()

    def at_rest(self, unit: Unit) -> None:
        if self._returning:
            self.withdraw(unit)
        if not unit.on_duty:
            self.overtime.add(-1.0)
            unit.set_state(OFF)
        elif unit.has_failed:
            unit.set_state(DOWN)
        else:
            unit.set_state(IDLE)
            self._idle.append(unit)
            self.free += 1
            self.requests.reconsider()
        if unit.has_failed and unit.failures is not None:
            unit.failures.start_repair()

    def withdraw(self, unit: Unit) -> None:
        """It is no longer free, if it was."""
        among = self._idle if unit.state == IDLE else self._returning
        if unit in among:
            among.remove(unit)
            self.free -= 1
            self.requests.reconsider()

    # Capacity.

    def staff(self, crew: Crew, target: float) -> None:
        self.run.current = self
        how_many(target)
        self.scheduled.add(target - crew.target)
        self.overtime.add(crew.target - target)
        self.most = max(self.most, self.scheduled.value)
        crew.target = target
        self.enlarge(crew, int(target))
        self._reconsider_preemption()
        # Those who have not yet gone stay on, before others come in.
        for unit in sorted(crew.units, key=_is_off):
            if crew.present < target and not unit.on_duty:
                self._call_in(unit)
        for unit in sorted(crew.units, key=_order_of_leaving):
            if crew.present > target and unit.on_duty and _is_released(unit):
                self.dismiss(unit)
                if not _is_occupied(unit):
                    self.at_rest(unit)

    def enlarge(self, crew: Crew, size: int) -> None:
        while len(crew.units) < size and self.make_unit is not None:
            crew.units.append(self.make_unit(crew))
            self.units.append(crew.units[-1])

    def dismiss(self, unit: Unit) -> None:
        """It goes off duty as soon as it is at rest."""
        self.withdraw(unit)
        unit.on_duty = False
        unit.crew.present -= 1
        self._reconsider_preemption()

    def _reconsider_preemption(self) -> None:
        """Units are not taken from a crew with a surplus, which may just have ended."""
        if self.recall is not None:
            self.requests.reconsider()

    def _call_in(self, unit: Unit) -> None:
        unit.on_duty = True
        unit.crew.present += 1
        if unit.state == OFF:
            self.overtime.add(1.0)
            self.at_rest(unit)

    # Statistics.

    def unit_changed(self, unit: Unit, was: int) -> None:
        if (was < IDLE) != (unit.state < IDLE):
            self.busy.add(unit.size if unit.state < IDLE else -unit.size)
        if unit.failures is not None:
            unit.failures.unit_changed()
        if self.run.watcher is not None:
            self.run.watcher.unit_changed(unit)

    def note_reserved(self) -> None:
        self._idle_but_reserved.set(min(self.reserved, self.idle_count()))

    def idle_count(self) -> float:
        return self.free - len(self._returning)

    def busy_count(self) -> float:
        return float(sum([unit.size for unit in self.units if unit.state < IDLE]))

    def reset(self) -> None:
        self._distance_before = self._settle()
        self.time_in_state = [0.0 for _ in range(STATES)]
        self.interruptions = self.breakdowns = 0
        for level in (self.scheduled, self.overtime, self._idle_but_reserved):
            level.reset()
        for unit in self.units:
            unit.busy_time = unit.time_on = 0.0

    def levels(self) -> dict[str, Level]:
        return {"busy": self.busy, "capacity": self.scheduled} if self.is_observed else {}

    def measures(self) -> Measures:
        distance = self._settle() - self._distance_before
        scheduled = self.scheduled.area()
        times = self.time_in_state
        busy_time = times[WORKING] + times[WRAPPING_UP] + times[RETURNING]
        reserved = self._idle_but_reserved.area()
        taken = busy_time + times[BLOCKED] + times[DOWN] + reserved
        measures = {"utilization": share(busy_time, scheduled)}
        for name, state in _SHARES.items():
            measures[name] = share(times[state], scheduled)
        measures["reserved"] = share(reserved, scheduled)
        measures["idle"] = share(max(0.0, scheduled + self.overtime.area() - taken), scheduled)
        measures["busy_time"] = busy_time
        measures["overtime"] = self.overtime.area()
        measures["capacity"] = self.scheduled.mean()
        measures["interruptions"] = float(self.interruptions)
        measures["breakdowns"] = float(self.breakdowns)
        if self.kind in (MOVING, PORTABLE):
            measures["distance"] = distance
        for unit in self.units if self.reports_each_unit else []:
            measures[f"unit_{unit.number}_utilization"] = share(unit.busy_time, unit.time_on)
        return measures

    def _settle(self) -> float:
        """Count the time and the trips that are under way, and give the distance of all units."""
        distance = 0.0
        for unit in self.units:
            unit.settle()
            if unit.trip is not None:
                unit.trip.credit_distance()
            distance += unit.distance
        return distance


def _is_off(unit: Unit) -> bool:
    return unit.state == OFF


def _is_released(unit: Unit) -> bool:
    return unit.owner is None and unit.state != BLOCKED


def _is_occupied(unit: Unit) -> bool:
    return unit.state != IDLE and unit.state != DOWN


def _order_of_leaving(unit: Unit) -> tuple[bool, int]:
    return _is_occupied(unit), -unit.number
