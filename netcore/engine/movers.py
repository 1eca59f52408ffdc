"""Whatever has a place in a network: an entity on a visit, or a unit of a pool."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from netcore.engine.clock import COMPLETION, UNSET, Action, Fault
from netcore.engine.network import Trip, Ways
from netcore.engine.run import Entity
from netcore.layout.routing import Stop

if TYPE_CHECKING:
    from netcore.engine.pools import Pool

STATIC: Final = 0
MOVING: Final = 1
PORTABLE: Final = 2

IDLE: Final = 0
WORKING: Final = 1
WRAPPING_UP: Final = 2
RETURNING: Final = 3


class Mover(Action):
    """It is at the centre of `node`, unless it is on a `trip` or was left at a `stop`."""

    __slots__ = ("actor", "distance", "followers", "node", "speed", "stop", "trip", "ways")

    def __init__(self, ways: Ways, node: int, speed: float) -> None:
        self.ticket = UNSET
        self.ways = ways
        self.node = node
        self.stop: Stop | None = None
        self.trip: Trip | None = None
        self.speed = speed  # m/s; 0 if none is stated
        self.followers: list[Unit] = []  # attached to it, or carried by it
        self.distance = 0.0
        self.actor = 0  # its index in the recording

    def label(self) -> str:
        raise NotImplementedError

    def speed_in_group(self) -> float:
        return self.speed

    def speed_of_group(self) -> float:
        """The slowest that it or a follower states, or 0."""
        slowest = self.speed_in_group()
        for follower in self.followers:
            speed = follower.speed_in_group()
            if speed and (speed < slowest or not slowest):
                slowest = speed
        return slowest

    def ways_of_group(self) -> Ways:
        ways = self.ways
        for follower in self.followers:
            if follower.ways is not ways:
                ways = ways.shared_with(follower.ways)
        return ways

    def halt(self, node: int, stop: Stop | None, walked: float) -> None:
        self.node = node
        self.stop = stop
        self.trip = None
        self.distance += walked
        for follower in self.followers:
            follower.halt(node, stop, walked)

    def arrived(self) -> None:
        """A trip that it led is over."""
        raise NotImplementedError

    def is_at(self, node: int) -> bool:
        return self.node == node and self.stop is None

    def change_speed(self, speed: float) -> None:
        self.speed = speed
        trip = self.trip
        if trip is not None and not trip.fixed_speed:
            trip.cut()
            Trip(trip.leader, trip.target, 0.0)


class Visitor(Mover):
    """An entity's presence in one network."""

    __slots__ = ("awaited", "entity", "units")

    def __init__(self, entity: Entity, ways: Ways, node: int) -> None:
        super().__init__(ways, node, entity.speed)
        self.entity = entity
        self.units: list[Unit] = []
        self.awaited = 0  # trips that must end before the entity goes on

    def label(self) -> str:
        return self.entity.label()

    def arrived(self) -> None:
        self.awaited -= 1
        if not self.awaited:
            self.entity.fire()

    def release(self, units: list[Unit], wrap_up: float, go_home: bool) -> None:
        any_load = False
        for unit in units:
            unit.owner = None
            unit.follow(None)
            unit.homeward = go_home and unit.pool.goes_home
            any_load = any_load or unit.pool.kind == PORTABLE
        self.units = [unit for unit in self.units if unit.owner is self]
        if any_load:
            _plan_return_of_loads(units)
        for unit in units:
            if wrap_up:
                unit.set_state(WRAPPING_UP)
                unit.pool.clock.after(wrap_up, unit, COMPLETION)
            else:
                unit.fire()

    def leave(self) -> None:
        if self.units:
            held = ", ".join([unit.label() for unit in self.units])
            raise Fault(f"it leaves while it holds {held}; put a NetworkRelease before this")
        self.entity.visitor = None
        self.entity.walked += self.distance
        recorder = self.ways.network.run.recorder
        if recorder is not None:
            recorder.left(self)


class Call:
    """A place that a unit goes to, and the portable unit that it picks up or puts down there."""

    __slots__ = ("load", "node")

    def __init__(self, node: int, load: Unit | None) -> None:
        self.node = node
        self.load = load


class Unit(Mover):
    """Firing it means that its work is done: it goes home, or stays, and is free again."""

    def __init__(self, pool: Pool, number: int, ways: Ways, home: int) -> None:
        super().__init__(ways, home, 0.0)
        self.pool = pool
        self.number = number
        self.home = home
        self.spot: tuple[float, float] | None = None  # offset from the centre of its home
        self.loaded_speed = 0.0
        self.owner: Visitor | None = None
        self.leader: Mover | None = None  # whom it is attached to, or carried by
        self.state = IDLE
        self.state_since = 0.0
        self.homeward = False
        self.awaits_carrier = False
        self.view: object = None
        self._calls: list[Call] = []
        self._errand_speed = 0.0

    def label(self) -> str:
        return f"{self.pool.name} {self.number}"

    def speed_in_group(self) -> float:
        return self.loaded_speed or self.speed

    def is_home(self) -> bool:
        return self.is_at(self.home)

    def set_state(self, state: int) -> None:
        pool = self.pool
        now = pool.clock.now
        pool.time_in_state[self.state] += now - self.state_since
        if pool.run.recorder is not None and (state == IDLE) != (self.state == IDLE):
            pool.run.recorder.unit_state(self, state != IDLE)
        self.state = state
        self.state_since = now

    def follow(self, leader: Mover | None) -> None:
        if leader is not self.leader:
            if self.leader is not None:
                self.leader.followers.remove(self)
            if leader is not None:
                leader.followers.append(self)
            self.leader = leader
            if self.pool.run.recorder is not None:
                self.pool.run.recorder.followed(self, leader)

    def plan_delivery(self, loads: list[Unit], targets: list[int]) -> None:
        """Fetch each load from where it is, then take each to its target."""
        for load in loads:
            load.awaits_carrier = True
            self._calls.append(Call(load.node, load))
        for load, target in zip(loads, targets, strict=True):
            self._calls.append(Call(target, load))

    def send(self, owner: Visitor, target: int, speed: float) -> None:
        """Make any planned delivery and go to the target, while the owner waits."""
        if self._calls:
            self.follow(None)
            self._calls.append(Call(target, None))
            self._errand_speed = speed
            if self._set_out():
                owner.awaited += 1
        elif not self.is_at(target):
            self.follow(None)
            Trip(self, target, speed)
            owner.awaited += 1

    def fire(self) -> None:
        if self.awaits_carrier:
            self.set_state(RETURNING)
            return
        self._errand_speed = 0.0
        if self._calls and self._set_out():
            self.set_state(RETURNING)
        elif self.homeward and self.pool.kind == MOVING and not self.is_home():
            self.set_state(RETURNING)
            Trip(self, self.home, 0.0)
            self.pool.on_way_home(self)
        else:
            self.pool.at_rest(self)

    def arrived(self) -> None:
        self.pool.run.current = self if self.owner is None else self.owner.entity
        if self.owner is None:
            self.fire()
        elif not (self._calls and self._set_out()):
            self.owner.arrived()

    def _set_out(self) -> bool:
        """Make the calls that are here, and start for the next. False if none is left."""
        while self._calls:
            call = self._calls[0]
            if not self.is_at(call.node):
                Trip(self, call.node, self._errand_speed)
                return True
            self._calls.pop(0)
            if call.load is not None:
                self._handle(call.load)
        return False

    def _handle(self, load: Unit) -> None:
        if load.leader is not self:
            load.follow(self)
            return
        load.follow(None)
        load.awaits_carrier = False
        # One that is still wrapping up comes to rest when its own timer ends.
        if load.state == RETURNING:
            load.pool.at_rest(load)


def lead_of(units: list[Unit]) -> Unit:
    """The first that can move by itself, if any can."""
    for unit in units:
        if unit.pool.kind == MOVING:
            return unit
    return units[0]


def _plan_return_of_loads(released: list[Unit]) -> None:
    carrier = lead_of(released)
    if carrier.pool.kind == MOVING:
        loads = [u for u in released if u.homeward and u.pool.kind == PORTABLE and not u.is_home()]
        carrier.plan_delivery(loads, [load.home for load in loads])
