"""Writes down who was where, for pictures. It only watches, so it cannot change results."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Final

from netcore.engine.movers import Mover, Visitor
from netcore.engine.network import Trip
from netcore.engine.run import Entity, Run
from netcore.engine.tallies import Level
from netcore.engine.units import OFF, ORDINARY, Unit
from netcore.engine.watchers import EventLog
from netcore.results import trace

KINDS: Final = ("static", "moving", "portable")
UNIT_STATES: Final = ("busy", "busy", "busy", "idle", "busy", "down", "off")
WAITING: Final = ("wait", "blocked", "interrupted")


class Recorder(EventLog):
    def __init__(self, run: Run, networks: list[str]) -> None:
        super().__init__(run, run.seconds_per_unit)
        self.actors: dict[str, list[trace.Actor]] = {name: [] for name in networks}
        self.records = 0
        self._gauges: list[trace.Gauge] = []

    def watch(self, level: Level, gauge: trace.Gauge) -> Level:
        level.gauge = gauge
        level.add(0.0)
        self._gauges.append(gauge)
        return level

    def gauges(self) -> list[trace.Gauge]:
        """With their times in seconds."""
        factor = self.run.seconds_per_unit
        return [replace(g, times=[time * factor for time in g.times]) for g in self._gauges]

    def happened(self, entity: Entity, what: str) -> None:
        super().happened(entity, what)
        if what == "leave":
            self.records += 1
        elif what != "enter" and entity.visitor is not None:
            self._set_state(entity.visitor, "waiting" if what in WAITING else "busy")

    def unit_added(self, unit: Unit) -> None:
        if unit.pool.kind == ORDINARY:
            return
        kind = KINDS[unit.pool.kind]
        actor = self._add(unit, unit.pool.name, kind, unit.pool.look, UNIT_STATES[OFF])
        home = unit.ways.network.layout.nodes[unit.home]
        actor.home = home.name
        if unit.spot is not None:
            actor.home_spot = (home.centre[0] + unit.spot[0], home.centre[1] + unit.spot[1])

    def unit_changed(self, unit: Unit) -> None:
        if unit.pool.kind != ORDINARY:
            self._set_state(unit, UNIT_STATES[unit.state])

    def entered(self, visitor: Visitor) -> None:
        kind = visitor.entity.type
        self._add(visitor, kind.name, "entity", kind.look, "busy")

    def left(self, visitor: Visitor) -> None:
        self._actor(visitor).steps.append(trace.Placed(self.now(), None))

    def shown_in(self, entity: Entity, node: str | None) -> None:
        if entity.visitor is not None:
            self._actor(entity.visitor).shapes.append((self.now(), node))

    def followed(self, unit: Unit, leader: Mover | None) -> None:
        self._actor(unit).leaders.append((self.now(), None if leader is None else leader.actor))

    def set_out(self, trip: Trip) -> None:
        network = trip.ways.network
        step = trace.Trip(
            self.now(),
            (trip.started + trip.duration) * self.run.seconds_per_unit,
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
                steps.append(trace.Trip(whole.start, self.now(), points, whole.from_node, None))

    def _set_state(self, mover: Mover, state: Any) -> None:
        states = self._actor(mover).states
        if states[-1][0] == self.now():
            states.pop()
        if not states or states[-1][1] != state:
            states.append((self.now(), state))

    def _add(self, mover: Mover, group: str, kind: Any, look: Any, state: Any) -> trace.Actor:
        network = mover.ways.network
        actor = trace.Actor(mover.label(), group, kind, look)
        actor.steps.append(trace.Placed(self.now(), network.node_name(mover.node)))
        actor.states.append((self.now(), state))
        mover.actor = len(self.actors[network.name])
        self.actors[network.name].append(actor)
        self.records += 1
        return actor

    def _actor(self, mover: Mover) -> trace.Actor:
        return self.actors[mover.ways.network.name][mover.actor]
