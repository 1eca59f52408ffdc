"""What a run tells of itself, to a recording, a survey or an event log. Watchers only watch."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from netcore.engine.run import Entity, Run
from netcore.results.flowchart import Event

if TYPE_CHECKING:
    from netcore.engine.movers import Mover, Visitor
    from netcore.engine.network import Trip
    from netcore.engine.units import Unit


class Watcher:
    def __init__(self, run: Run) -> None:
        self.run = run

    def happened(self, entity: Entity, what: str) -> None:
        """One of the kinds of Event, at the entity's block."""

    def unit_added(self, unit: Unit) -> None: ...

    def unit_changed(self, unit: Unit) -> None:
        """Its state did."""

    def entered(self, visitor: Visitor) -> None: ...

    def left(self, visitor: Visitor) -> None: ...

    def shown_in(self, entity: Entity, node: str | None) -> None: ...

    def followed(self, unit: Unit, leader: Mover | None) -> None: ...

    def set_out(self, trip: Trip) -> None: ...

    def cut(self, trip: Trip) -> None: ...


class EventLog(Watcher):
    def __init__(self, run: Run, time_factor: float) -> None:
        super().__init__(run)
        self.events: list[Event] = []
        self._time_factor = time_factor

    def now(self) -> float:
        return self.run.clock.now * self._time_factor

    def happened(self, entity: Entity, what: str) -> None:
        kind: Any = what
        event = Event(self.now(), entity.type.name, entity.number, entity.block.name, kind)
        self.events.append(event)
