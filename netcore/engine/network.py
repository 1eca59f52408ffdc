"""Movement on one layout. A trip is a single event, however long its route."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from netcore.engine.clock import COMPLETION, INFINITY, UNSET, Action, Fault
from netcore.engine.run import Run
from netcore.layout.layout import Layout
from netcore.layout.routing import Route, Router, Rules, Stop

if TYPE_CHECKING:
    from netcore.engine.movers import Mover

WALKING_SPEED: Final = 1.3
"""Metres per second, for whoever has no stated speed."""
CACHED_DISTANCES: Final = 1_000_000


class Ways:
    """The routes open to movers that are under the same rules."""

    def __init__(self, network: Network, rules: Rules) -> None:
        self.network = network
        self.router: Router = network.layout.router(rules)
        self._node_count = len(network.layout.nodes)
        self._distances: dict[int, float] = {}
        self._shared: dict[Ways, Ways] = {}

    def between(self, start: int, target: int) -> float:
        key = start * self._node_count + target
        distance = self._distances.get(key)
        if distance is None:
            if len(self._distances) > CACHED_DISTANCES:
                self._distances.clear()
            distance = self._distances[key] = self.router.distance(start, target)
        return distance

    def distance(self, mover: Mover, target: int) -> float:
        """From wherever the mover is now."""
        stop = mover.stop if mover.trip is None else mover.trip.reached()
        if stop is None:
            return self.between(mover.node, target)
        return self.router.distance(stop, target)

    def shared_with(self, other: Ways) -> Ways:
        """What is open to both."""
        if other is self:
            return self
        if other not in self._shared:
            self._shared[other] = self.network.ways(self.router.rules | other.router.rules)
        return self._shared[other]


class Network:
    def __init__(self, run: Run, name: str, layout: Layout) -> None:
        self.run = run
        self.name = name
        self.layout = layout
        self.ways_by_type: list[Ways] = []  # for entities that come onto it by no NetworkEnter
        self._ways: dict[Rules, Ways] = {}

    def ways(self, rules: Rules) -> Ways:
        if rules not in self._ways:
            self._ways[rules] = Ways(self, rules)
        return self._ways[rules]

    def node_name(self, node: int) -> str:
        return self.layout.nodes[node].name

    def why_no_route(self, start: int, target: int) -> str:
        ends = f"from '{self.node_name(start)}' to '{self.node_name(target)}'"
        router = self.layout.router()
        if router.distance(start, target) < INFINITY:
            return f"every route {ends} is closed by `access` rules or too narrow"
        if router.distance(target, start) < INFINITY:
            return f"there is no route {ends}, as one-way segments lead only the other way"
        return f"there is no route {ends}, as they are on separate islands"


class Trip(Action):
    """A mover and its followers on their way. It starts when it is made."""

    __slots__ = (
        "_credited",
        "duration",
        "fixed_speed",
        "leader",
        "length",
        "origin",
        "started",
        "target",
        "ways",
    )

    def __init__(self, leader: Mover, target: int, fixed_speed: float) -> None:
        if leader.followers:
            ways, speed = leader.ways_of_group(), leader.speed_of_group()
            for follower in leader.followers:
                follower.trip = self
        else:
            ways, speed = leader.ways, leader.speed
        origin = leader.stop
        if origin is None:
            length = ways.between(leader.node, target)
        else:
            length = ways.router.distance(origin, target)
        if length == INFINITY:
            raise Fault(f"{leader.label()}: {ways.network.why_no_route(leader.node, target)}")
        run = ways.network.run
        self.ticket = UNSET
        self.leader = leader
        self.ways = ways
        self.origin: Stop | None = origin
        self.target = target
        self.fixed_speed = fixed_speed
        self.length = length
        self.started = run.clock.now
        self.duration = length / (fixed_speed or speed or WALKING_SPEED) / run.seconds_per_unit
        self._credited = 0.0
        leader.trip = self
        run.clock.at(self.started + self.duration, self, COMPLETION)
        if run.watcher is not None:
            run.watcher.set_out(self)

    def fire(self) -> None:
        rest = self.length - self._credited
        self.leader.halt(self.target, None, rest)
        self.leader.arrived()

    def members(self) -> list[Mover]:
        return [self.leader, *self.leader.followers]

    def route(self) -> Route:
        start = self.leader.node if self.origin is None else self.origin
        return self.ways.router.route(start, self.target)

    def covered(self) -> float:
        elapsed = self.ways.network.run.clock.now - self.started
        return self.length * elapsed / self.duration if self.duration else 0.0

    def reached(self) -> Stop | None:
        """Where the group is now; None if still at the centre of the node that it started from."""
        covered = self.covered()
        return self.ways.router.stop_on(self.route(), covered) if covered else self.origin

    def credit_distance(self) -> None:
        """Count the metres so far, for statistics that are read in mid-trip."""
        covered = self.covered()
        for member in self.members():
            member.distance += covered - self._credited
        self._credited = covered

    def cut(self) -> None:
        """Stop the group where it is."""
        self.cancel()
        watcher = self.ways.network.run.watcher
        if watcher is not None:
            watcher.cut(self)
        stop = self.reached()
        node = self.leader.node if stop is None else stop.node
        self.leader.halt(node, stop, self.covered() - self._credited)


def checked_speed(speed: float) -> float:
    if not 0.0 < speed < INFINITY:
        raise Fault(f"the speed came out as {speed:g}; it must be more than 0")
    return speed
