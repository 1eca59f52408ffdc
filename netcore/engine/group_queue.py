"""One queue for entities that must each visit some stations, in any order."""

from __future__ import annotations

from typing import Final

from netcore.engine.clock import INFINITY, Fault
from netcore.engine.lines import Line, Waiter, take_foremost
from netcore.engine.run import Block, Entity, Run
from netcore.engine.stations import Station
from netcore.engine.values import Value

FIRST: Final = 0
SHORTEST_QUEUE: Final = 1
RANDOM: Final = 2


class Visit:
    """A station of the group. Its line holds all those who still need it."""

    def __init__(self, name: str, probability: Value, uniform: Value) -> None:
        self.name = name
        self.probability = probability
        self.uniform = uniform
        self.entrance: Block | None = None
        self.gate: Station | None = None  # the first block there that has a queue
        self.on_the_way = 0  # sent, but not yet at the gate
        self.line = Line()

    def is_needed_by(self, entity: Entity) -> bool:
        probability = self.probability.of(entity)
        if not 0 <= probability <= 1:
            raise Fault(
                f"the probability for '{self.name}' came out as {probability:g}, not 0 to 1"
            )
        return self.uniform.of(None) < probability

    def backlog(self) -> float:
        """Those waiting or coming, less those that it could start."""
        gate = self.gate
        return -INFINITY if gate is None else gate.held_up + self.on_the_way - gate.free_starts()

    def has_room(self) -> bool:
        gate = self.gate
        if gate is None:
            return True
        limited = 0 < gate.queue_capacity < INFINITY
        return self.backlog() < (gate.queue_capacity if limited else gate.standing_room())


class Tour:
    def __init__(self, remaining: list[Visit]) -> None:
        self.remaining = remaining
        self.heading_for: Visit | None = None


class GroupQueue(Station):
    def __init__(self, run: Run, name: str, visits: list[Visit], uniform: Value) -> None:
        super().__init__(run, name)
        self.visits = visits
        self.policy = FIRST
        self._uniform = uniform

    def enter(self, entity: Entity) -> Block | None:
        tour: Tour | None = entity.noted(self)
        if tour is None:
            tour = Tour([visit for visit in self.visits if visit.is_needed_by(entity)])
            entity.note(self, tour)
        if not tour.remaining:
            entity.take_note(self)
            return self.next
        self.join(entity)
        return None

    def reached_gate(self, entity: Entity) -> None:
        tour: Tour | None = entity.noted(self)
        if tour is not None and tour.heading_for is not None:
            tour.heading_for.on_the_way -= 1
            tour.heading_for = None
            if self.held_up:
                self.clock.defer(self)  # it may pass straight through, and so make room

    def standing_room(self) -> float:
        return 1.0

    def could_start(self, entity: Entity) -> bool:
        tour: Tour | None = entity.noted(self)
        wanted = self.visits if tour is None else tour.remaining
        return len([visit for visit in wanted if visit.has_room()]) > 0

    def put(self, waiter: Waiter) -> None:
        tour: Tour = waiter.entity.noted(self)
        for visit in tour.remaining:
            visit.line.add(waiter)
        self.clock.defer(self)

    def waiters(self) -> list[Waiter]:
        return list({w: None for visit in self.visits for w in visit.line.waiters()})

    def serve(self) -> None:
        for _ in range(int(self.queue.value)):
            fronts: list[Waiter] = []
            for visit in self.visits:
                # Looking also drops those who have gone elsewhere, so no line grows stale.
                waiter = visit.line.first()
                if waiter is not None and visit.has_room():
                    fronts.append(waiter)
            if not fronts:
                return
            self.admit(take_foremost(fronts))

    def begin(self, entity: Entity) -> Block | None:
        tour: Tour = entity.noted(self)
        visit = self._choose([visit for visit in tour.remaining if visit.has_room()])
        tour.remaining.remove(visit)
        if visit.gate is not None:
            tour.heading_for = visit
            visit.on_the_way += 1
        return visit.entrance

    def _choose(self, visits: list[Visit]) -> Visit:
        if self.policy == RANDOM:
            return visits[int(self._uniform.of(None) * len(visits))]
        best = visits[0]
        if self.policy == SHORTEST_QUEUE:
            for visit in visits:
                if visit.backlog() < best.backlog():
                    best = visit
        return best
