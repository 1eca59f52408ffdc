"""One unit of a pool: its errands, and what it does when it is released."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from netcore.engine.clock import COMPLETION, INFINITY, Action
from netcore.engine.movers import Mover, Visitor
from netcore.engine.network import Trip, Ways
from netcore.engine.run import Block, Entity

if TYPE_CHECKING:
    from netcore.engine.failures import Failures
    from netcore.engine.pools import Crew, Pool

# Kinds of pool. Ordinary units are like static ones, in a network of a single point.
STATIC: Final = 0
MOVING: Final = 1
PORTABLE: Final = 2
ORDINARY: Final = 3

# States. The first three are the busy ones.
WORKING: Final = 0
WRAPPING_UP: Final = 1
RETURNING: Final = 2
IDLE: Final = 3
BLOCKED: Final = 4
DOWN: Final = 5
OFF: Final = 6
STATES: Final = 7


class Call:
    """A place that a unit goes to, and the portable unit that it picks up or puts down there."""

    __slots__ = ("load", "node")

    def __init__(self, node: int, load: Unit | None) -> None:
        self.node = node
        self.load = load


class Unit(Mover):
    """Firing it means that its work is done: it goes home, or stays, and is free again."""

    def __init__(self, crew: Crew, number: int, ways: Ways, home: int) -> None:
        super().__init__(ways, home, 0.0)
        self.pool: Pool = crew.pool
        self.crew = crew
        self.number = number
        self.size = 1.0  # how much of the pool it is; only a share of an amount differs
        self.home = home
        self.spot: tuple[float, float] | None = None  # offset from the centre of its home
        self.loaded_speed = 0.0
        self.owner: Entity | None = None
        self.granted_by: Block | None = None
        self.priority = 0.0  # of that request, and its place in the queue, for pre-emption
        self.order = 0
        self.leader: Mover | None = None  # whom it is attached to, or carried by
        self.state = OFF
        self.state_since = self.pool.clock.now
        self.busy_time = 0.0
        self.time_on = 0.0
        self.on_duty = False
        self.failures: Failures | None = None
        self.has_failed = False
        self.homeward = False
        self.awaits_carrier = False
        self.on_arrival: Action | None = None  # fires instead of the owner's going on
        self.view: object = None
        self._calls: list[Call] = []
        self._errand_speed = 0.0

    def label(self) -> str:
        return f"{self.pool.name} {self.number}"

    def speed_in_group(self) -> float:
        return self.loaded_speed or self.speed

    def is_home(self) -> bool:
        return self.is_at(self.home)

    def settle(self) -> None:
        """Count the time in its present state up to now."""
        pool = self.pool
        spell = (pool.clock.now - self.state_since) * self.size
        self.state_since = pool.clock.now
        if spell:
            pool.time_in_state[self.state] += spell
            if self.state < IDLE:
                self.busy_time += spell
            if self.state != OFF:
                self.time_on += spell

    def set_state(self, state: int) -> None:
        self.settle()
        was = self.state
        self.state = state
        if self.pool.is_observed:
            self.pool.unit_changed(self, was)

    def became_interruptible(self) -> None:
        if self.failures is not None and self.has_failed:
            self.failures.break_down()
        if self.pool.recall is not None:
            self.pool.requests.reconsider()

    def follow(self, leader: Mover | None) -> None:
        if leader is not self.leader:
            if self.leader is not None:
                self.leader.followers.remove(self)
            if leader is not None:
                leader.followers.append(self)
            self.leader = leader
            if self.pool.run.watcher is not None:
                self.pool.run.watcher.followed(self, leader)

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
        owner = self.owner
        self.pool.run.current = owner or self.pool
        if owner is None:
            self.fire()
        elif self.on_arrival is not None:
            self.on_arrival.fire()
        elif owner.visitor is not None and not (self._calls and self._set_out()):
            owner.visitor.arrived()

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


def release(entity: Entity, units: list[Unit], wrap_up: float, go_home: bool) -> None:
    disown(entity, units)
    send_back(units, wrap_up, go_home)


def disown(entity: Entity, units: list[Unit]) -> None:
    for unit in units:
        unit.owner = None
        if unit.leader is not None:
            unit.follow(None)
    entity.units = [unit for unit in entity.units if unit.owner is entity]


def send_back(units: list[Unit], wrap_up: float, go_home: bool) -> None:
    any_load = False
    for unit in units:
        pool = unit.pool
        unit.homeward = go_home and pool.goes_home
        any_load = any_load or pool.kind == PORTABLE
        if unit.crew.present > unit.crew.target:
            pool.dismiss(unit)
    if any_load:
        loads = [u for u in units if u.homeward and u.pool.kind == PORTABLE and not u.is_home()]
        carrier = carrier_for(loads, units)
        if carrier is not None:
            carrier.plan_delivery(loads, [load.home for load in loads])
    for unit in units:
        if wrap_up:
            unit.set_state(WRAPPING_UP)
            unit.pool.clock.after(wrap_up, unit, COMPLETION)
        else:
            unit.fire()


def carrier_for(loads: list[Unit], units: list[Unit]) -> Unit | None:
    """The moving unit that is nearest to the first load."""
    nearest: Unit | None = None
    least = INFINITY
    for unit in units if loads else []:
        if unit.pool.kind == MOVING:
            distance = unit.ways.distance(unit, loads[0].node)
            if nearest is None or distance < least:
                nearest, least = unit, distance
    return nearest
