"""A pool that is a plain amount, such as money or floor area."""

from __future__ import annotations

from netcore.engine.clock import INFINITY, Fault
from netcore.engine.network import Network, Ways
from netcore.engine.pools import Crew, Pool
from netcore.engine.requests import Requests
from netcore.engine.run import Entity
from netcore.engine.units import OFF, ORDINARY, Unit


class Amount(Pool):
    """Each grant is a single unit of the size asked for, so cost does not grow with the amount."""

    def __init__(self, name: str, network: Network, requests: Requests, ways: Ways) -> None:
        super().__init__(name, ORDINARY, network, requests)
        self._ways = ways
        self._in_use = 0.0
        self._grants = 0
        self._positions: dict[Unit, int] = {}  # in `units`, so that one goes in constant time

    def hand_to(self, entity: Entity, count: float, nearest: bool | None) -> None:
        self._grants += 1
        unit = Unit(self.crews[0], self._grants, self._ways, 0)
        unit.size = count
        self._positions[unit] = len(self.units)
        self.units.append(unit)
        self._use(count)
        self.give(unit, entity)

    def at_rest(self, unit: Unit) -> None:
        unit.set_state(OFF)
        position = self._positions.pop(unit)
        last = self.units.pop()
        if last is not unit:
            self.units[position] = last
            self._positions[last] = position
        # With nobody left it is exactly 0, whatever rounding has gathered.
        self._use(-unit.size if self.units else -self._in_use)
        self.requests.reconsider()

    def staff(self, crew: Crew, target: float) -> None:
        if not 0 <= target < INFINITY:
            raise Fault(f"the amount came out as {target:g}; it must be a number, 0 or more")
        self.scheduled.set(target)
        self.most = max(self.most, target)
        self._use(0.0)
        self.requests.reconsider()

    def _use(self, more: float) -> None:
        self._in_use += more
        self.free = max(0.0, self.scheduled.value - self._in_use)
        self.overtime.set(max(0.0, self._in_use - self.scheduled.value))

    def busy_count(self) -> float:
        return self._in_use
