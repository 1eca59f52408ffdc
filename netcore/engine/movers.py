"""Whatever has a place in a network: an entity on a visit, or a unit of a pool."""

from __future__ import annotations

from typing import TYPE_CHECKING

from netcore.engine.clock import UNSET, Action, Fault
from netcore.engine.network import Trip, Ways
from netcore.engine.run import Entity
from netcore.layout.routing import Stop

if TYPE_CHECKING:
    from netcore.engine.units import Unit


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

    def speed_changed(self) -> None:
        trip = self.trip
        if trip is not None and not trip.fixed_speed:
            set_out_from = self.node
            trip.cut()
            trip.leader.halt(set_out_from, trip.leader.stop, 0.0)
            Trip(trip.leader, trip.target, 0.0)


class Visitor(Mover):
    """An entity's presence in one network."""

    __slots__ = ("awaited", "entity")

    def __init__(self, entity: Entity, ways: Ways, node: int) -> None:
        super().__init__(ways, node, entity.speed)
        self.entity = entity
        self.awaited = 0  # trips that must end before the entity goes on
        entity.visitor = self
        watcher = ways.network.run.watcher
        if watcher is not None:
            watcher.entered(self)

    def label(self) -> str:
        return self.entity.label()

    def arrived(self) -> None:
        self.awaited -= 1
        if not self.awaited:
            self.entity.fire()

    def leave(self) -> None:
        network = self.ways.network
        for unit in self.entity.units:
            if unit.ways.network is network:
                raise Fault(f"it leaves while it holds {unit.label()}; put a NetworkRelease first")
        self.entity.visitor = None
        self.entity.walked += self.distance
        if network.run.watcher is not None:
            network.run.watcher.left(self)


def visitor_of(entity: Entity) -> Visitor:
    if entity.visitor is None:
        raise Fault("it is not in a network; put a NetworkEnter before this")
    return entity.visitor


def place_like(entity: Entity, other: Entity) -> None:
    """In the same node as the other, if that one is in a network."""
    if other.visitor is not None:
        ways = other.visitor.ways.network.ways_by_type[entity.type.index]
        Visitor(entity, ways, other.visitor.node)
