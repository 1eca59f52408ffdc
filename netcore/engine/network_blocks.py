"""The blocks that place and move entities and the units that they hold."""

from __future__ import annotations

from netcore.engine.clock import Fault
from netcore.engine.destinations import Destination, OwnHome, Places
from netcore.engine.movers import Visitor, visitor_of
from netcore.engine.network import Network, Trip, Ways, checked_speed
from netcore.engine.run import Block, Entity, Run
from netcore.engine.selections import NOWHERE, Selection
from netcore.engine.units import MOVING, PORTABLE, Unit, carrier_for
from netcore.engine.values import Value


class NetworkEnter(Block):
    def __init__(self, name: str, network: Network, places: Places, ways: list[Ways]) -> None:
        super().__init__(network.run, name)
        self.network = network
        self.places = places
        self.ways_by_type = ways
        self.speed: Value | None = None

    def enter(self, entity: Entity) -> Block | None:
        if entity.visitor is not None:
            raise Fault("it is already in a network; put a NetworkExit before this")
        if self.speed is not None:
            entity.speed = checked_speed(self.speed.of(entity))
        node = self.places.any_of(self.places.candidates(entity, self.network))
        Visitor(entity, self.ways_by_type[entity.type.index], node)
        return self.next


class NetworkExit(Block):
    def enter(self, entity: Entity) -> Block | None:
        visitor_of(entity).leave()
        return self.next


class Move(Block):
    """A block that starts trips, and keeps the entity until the last one ends."""

    def __init__(self, run: Run, name: str, destination: Destination) -> None:
        super().__init__(run, name)
        self.destination = destination
        self.speed: Value | None = None

    def start_trips(self, visitor: Visitor, speed: float) -> None:
        raise NotImplementedError

    def enter(self, entity: Entity) -> Block | None:
        visitor = visitor_of(entity)
        speed = 0.0 if self.speed is None else checked_speed(self.speed.of(entity))
        self.start_trips(visitor, speed)
        return None if visitor.awaited else self.next


class NetworkMoveTo(Move):
    def start_trips(self, visitor: Visitor, speed: float) -> None:
        target = self.destination.node(visitor, visitor)
        if target != visitor.node:
            visitor.awaited += 1
            Trip(visitor, target, speed)


class NetworkSendTo(Move):
    def __init__(self, run: Run, name: str, destination: Destination, units: Selection) -> None:
        super().__init__(run, name, destination)
        self.units = units
        self._to_own_homes = isinstance(destination, OwnHome)

    def start_trips(self, visitor: Visitor, speed: float) -> None:
        units = self.units.of(visitor.entity, NOWHERE)
        if not units:
            raise Fault("it holds no unit that can be sent; seize one before this")
        target = self.destination.node(visitor, _traveller(units))
        if self._to_own_homes:
            target = NOWHERE
        elif _is_any_at(units, target):
            units = self.units.of(visitor.entity, target)  # another of its pool may be meant
        self._plan_loads(units, target)
        for unit in units:
            if unit.pool.kind == MOVING and unit.trip is None:
                unit.send(visitor, unit.home if target == NOWHERE else target, speed)

    def _plan_loads(self, units: list[Unit], target: int) -> None:
        loads: list[Unit] = []
        for unit in units:
            if unit.pool.kind == PORTABLE and unit.node != (
                unit.home if target == NOWHERE else target
            ):
                unit.follow(None)
                loads.append(unit)
        if loads:
            carrier = carrier_for(loads, units)
            if carrier is None:
                raise Fault(f"{loads[0].label()} cannot move alone; send a moving unit with it")
            carrier.plan_delivery(loads, [u.home if target == NOWHERE else target for u in loads])


def _traveller(units: list[Unit]) -> Unit:
    """Whom "nearest" is measured from: a load if there is one, since it is fetched first."""
    for unit in units:
        if unit.pool.kind == PORTABLE:
            return unit
    return units[0]


def _is_any_at(units: list[Unit], node: int) -> bool:
    for unit in units:  # noqa: SIM110 (a generator costs more than the test)
        if unit.node == node:
            return True
    return False


class NetworkAttach(Block):
    def __init__(self, run: Run, name: str, units: Selection) -> None:
        super().__init__(run, name)
        self.units = units

    def enter(self, entity: Entity) -> Block | None:
        visitor = visitor_of(entity)
        units = self.units.of(entity, visitor.node)
        for unit in units:
            if unit.node != visitor.node or (unit.stop is not None and not unit.stop.in_node):
                raise Fault(self._too_far(unit, visitor))
            # One that was stopped on its way across this node joins the entity at the centre.
            unit.send(visitor, visitor.node, 0.0)
        if visitor.awaited:
            return None
        for unit in units:
            unit.follow(visitor)
        return self.next

    def resume(self, entity: Entity) -> Block | None:
        return self.enter(entity)

    def _too_far(self, unit: Unit, visitor: Visitor) -> str:
        network = visitor.ways.network
        where = "in" if unit.stop is None or unit.stop.in_node else "on the way to"
        return (
            f"{unit.label()} is {where} '{network.node_name(unit.node)}', not with the entity in "
            f"'{network.node_name(visitor.node)}'; bring them together with a NetworkSendTo first"
        )


class NetworkDetach(Block):
    def __init__(self, run: Run, name: str, units: Selection) -> None:
        super().__init__(run, name)
        self.units = units

    def enter(self, entity: Entity) -> Block | None:
        for unit in self.units.of(entity, visitor_of(entity).node):
            unit.follow(None)
        return self.next
