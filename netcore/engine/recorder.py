"""Writes down who was where, for pictures. It only watches, so it cannot change results."""

from __future__ import annotations

from typing import Any, Final

from netcore.engine.movers import Mover, Unit, Visitor
from netcore.engine.network import Trip
from netcore.engine.run import Entity, Run
from netcore.engine.tallies import Level
from netcore.results import trace

KINDS: Final = ("static", "moving", "portable")


class Recorder:
    def __init__(self, run: Run, networks: list[str]) -> None:
        self.actors: dict[str, list[trace.Actor]] = {name: [] for name in networks}
        self.records = 0
        self._run = run
        self._gauges: list[trace.Gauge] = []

    def watch(self, level: Level, gauge: trace.Gauge) -> Level:
        level.gauge = gauge
        self._gauges.append(gauge)
        return level

    def gauges(self) -> list[trace.Gauge]:
        """With their times in seconds."""
        factor = self._run.seconds_per_unit
        return [
            trace.Gauge(g.label, g.kind, g.limit, [time * factor for time in g.times], g.values)
            for g in self._gauges
        ]

    def add_unit(self, unit: Unit) -> None:
        actor = self._add(unit, unit.pool.name, KINDS[unit.pool.kind], unit.pool.look, "idle")
        home = unit.ways.network.layout.nodes[unit.home]
        actor.home = home.name
        if unit.spot is not None:
            actor.home_spot = (home.centre[0] + unit.spot[0], home.centre[1] + unit.spot[1])

    def entered(self, visitor: Visitor) -> None:
        kind = visitor.entity.type
        self._add(visitor, kind.name, "entity", kind.look, "busy")

    def left(self, visitor: Visitor) -> None:
        self._actor(visitor).steps.append(trace.Placed(self._now(), None))

    def entity_state(self, entity: Entity, state: Any) -> None:
        if entity.visitor is not None:
            self._actor(entity.visitor).states.append((self._now(), state))

    def shown_in(self, entity: Entity, node: str | None) -> None:
        if entity.visitor is not None:
            self._actor(entity.visitor).shapes.append((self._now(), node))

    def unit_state(self, unit: Unit, busy: bool) -> None:
        self._actor(unit).states.append((self._now(), "busy" if busy else "idle"))
        if unit.pool.busy is not None:
            unit.pool.busy.add(1 if busy else -1)

    def followed(self, unit: Unit, leader: Mover | None) -> None:
        self._actor(unit).leaders.append((self._now(), None if leader is None else leader.actor))

    def set_out(self, trip: Trip) -> None:
        network = trip.ways.network
        step = trace.Trip(
            self._now(),
            (trip.started + trip.duration) * self._run.seconds_per_unit,
            trip.route().line,
            network.node_name(trip.leader.node) if trip.origin is None else None,
            network.node_name(trip.target),
        )
        for member in trip.members():
            self._actor(member).steps.append(step)
        self.records += 1

    def cut(self, trip: Trip) -> None:
        covered = trip.covered()
        for member in trip.members():
            steps = self._actor(member).steps
            whole = steps.pop()
            if covered and isinstance(whole, trace.Trip):
                points = trip.route().line_up_to(covered)
                steps.append(trace.Trip(whole.start, self._now(), points, whole.from_node, None))

    def _add(self, mover: Mover, group: str, kind: Any, look: Any, state: Any) -> trace.Actor:
        network = mover.ways.network
        actor = trace.Actor(mover.label(), group, kind, look)
        actor.steps.append(trace.Placed(self._now(), network.node_name(mover.node)))
        actor.states.append((self._now(), state))
        mover.actor = len(self.actors[network.name])
        self.actors[network.name].append(actor)
        self.records += 1
        return actor

    def _actor(self, mover: Mover) -> trace.Actor:
        return self.actors[mover.ways.network.name][mover.actor]

    def _now(self) -> float:
        return self._run.clock.now * self._run.seconds_per_unit
