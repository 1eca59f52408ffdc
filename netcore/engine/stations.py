"""What all blocks with a queue share: joining, giving up, being refused and being blocked."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from netcore.engine.clock import INFINITY, TIMEOUT, UNSET, Decision
from netcore.engine.lines import Line, Waiter
from netcore.engine.run import Block, Entity, Run
from netcore.engine.tallies import Level, Measures, Sums, Tally, share
from netcore.engine.values import Value

if TYPE_CHECKING:
    from netcore.engine.units import Unit

SEAT: Final = "seat"


class Seat:
    """The server that an entity has finished with, but keeps until the next block has room."""

    def __init__(self, station: Station, units: list[Unit], server: int) -> None:
        self.station = station
        self.units = units
        self.server = server
        self.is_kept = False


class Station(Block):
    """A block where entities may wait. It fires to decide who starts, after all completions."""

    def __init__(self, run: Run, name: str) -> None:
        super().__init__(run, name)
        self.priority: Value | None = None
        self.timeout: Value | None = None
        self.queue_capacity = INFINITY
        self.blocks_upstream = False  # when full, instead of refusing
        self.may_be_blocked = False  # by a block that it leads to
        self.newest_first = False
        self.unserved: Block | None = None
        self.on_start: Callable[[Entity], object] | None = None
        self.upstream: list[Decision] = []  # queues that decide anew when there is room here
        self.is_watched = False  # by those, or by blocked entities
        self.line = Line()
        self.queue = Level(run.clock)
        self.blocked: deque[Entity] = deque()
        self.held_up = 0  # how many are in the queue or blocked before it
        self.waits = run.new_tally()
        self._lost = Sums(run.type_names)
        self._overflow: list[Waiter] = []

    # What each kind of station decides for itself.

    def could_start(self, entity: Entity) -> bool:
        """If nobody were waiting."""
        return False

    def serve(self) -> None:
        """Start everyone in the line who can start."""
        raise NotImplementedError

    def begin(self, entity: Entity) -> Block | None:
        """The entity's wait is over."""
        return self.next

    def put(self, waiter: Waiter) -> None:
        self.line.add(waiter)

    def waiters(self) -> list[Waiter]:
        return self.line.waiters()

    def free_starts(self) -> float:
        """How many more it could start now, if nobody were waiting."""
        return 0.0

    def standing_room(self) -> float:
        """How many a group queue may send to wait here, where `queue_capacity` gives no number."""
        return 0.0

    def places_taken(self) -> float:
        """Of those that `queue_capacity` limits."""
        return self.queue.value

    def takes_a_place(self, waiter: Waiter) -> bool:
        return waiter.waiting

    def needs_no_place(self, entity: Entity) -> bool:
        """Would a blocked entity go on at once, though the queue is full?"""
        return not self.places_taken() and self.could_start(entity)

    def vacate(self, seat: Seat) -> None:
        raise NotImplementedError

    # The way through.

    def can_start(self, entity: Entity) -> bool:
        return not self.held_up and self.could_start(entity)

    def enter(self, entity: Entity) -> Block | None:
        if not self.held_up and self.could_start(entity):
            return self.start(entity, 0.0)
        self.join(entity)
        return None

    def start(self, entity: Entity, wait: float) -> Block | None:
        self.waits.add(entity, wait)
        if self.on_start is not None:
            self.on_start(entity)
        return self.begin(entity)

    def join(self, entity: Entity) -> None:
        self.held_up += 1
        if self.blocks_upstream and (self.blocked or self.places_taken() >= self.queue_capacity):
            self._block(entity)
            return
        waiter = self._line_up(entity)
        if self.queue.value > self.queue_capacity and not self.blocks_upstream:
            self._overflow.append(waiter)
            self.clock.defer(self)

    def fire(self) -> None:
        self.serve()
        # A newcomer is refused only now, as a place may have come free in the same instant.
        while self._overflow:
            waiter = self._overflow.pop()
            if self.takes_a_place(waiter) and self.places_taken() > self.queue_capacity:
                self.turn_away(waiter)
        if self.is_watched:
            self.offer_room()

    def admit(self, waiter: Waiter) -> None:
        """Take it out of the line, start it, and move it on if that takes no time."""
        self.remove(waiter, "start")
        self.run.send(waiter.entity, self.start(waiter.entity, self.clock.now - waiter.since))

    def turn_away(self, waiter: Waiter) -> None:
        self.remove(waiter, "unserved")
        self._lost.by_type[waiter.entity.type.index] += 1
        if self.is_watched:
            self.clock.defer(self)
        self.run.send(waiter.entity, self.unserved)

    def remove(self, waiter: Waiter, why: str) -> None:
        waiter.waiting = False
        waiter.ticket = UNSET
        self.held_up -= 1
        self.queue.add(-1.0)
        run = self.run
        run.current = waiter.entity
        if run.watcher is not None:
            run.watcher.happened(waiter.entity, why)

    def priority_of(self, entity: Entity) -> float:
        return entity.priority if self.priority is None else self.priority.of(entity)

    def _line_up(self, entity: Entity) -> Waiter:
        run = self.run
        run.joined += 1
        order = -run.joined if self.newest_first else run.joined
        waiter = Waiter(self, entity, self.priority_of(entity), order)
        self.queue.add(1.0)
        self.put(waiter)
        if self.timeout is not None:
            patience = self.timeout.of(entity)
            if patience != INFINITY:
                self.clock.after(patience, waiter, TIMEOUT)
        if run.watcher is not None:
            run.watcher.happened(entity, "wait")
        return waiter

    # Blocking.

    def hand_on(self, entity: Entity, seat: Seat) -> None:
        """Send a finished entity on, and free its server unless it is blocked."""
        entity.note(SEAT, seat)
        self.run.send(entity, self.next)
        if not seat.is_kept:
            entity.take_note(SEAT)
            self.vacate(seat)

    def offer_room(self) -> None:
        while self.blocked and self._has_room_for(self.blocked[0]):
            self.run.current = entity = self.blocked.popleft()
            self._line_up(entity)
            self.clock.defer(self)
            seat: Seat | None = entity.take_note(SEAT)
            if seat is not None:
                seat.station.vacate(seat)
        for queue in self.upstream:
            self.clock.defer(queue)

    def _has_room_for(self, entity: Entity) -> bool:
        taken = self.places_taken()
        return taken < self.queue_capacity or self.needs_no_place(entity)

    def _block(self, entity: Entity) -> None:
        self.blocked.append(entity)
        self.clock.defer(self)
        seat: Seat | None = entity.noted(SEAT)
        if seat is not None:
            seat.is_kept = True
        if self.run.watcher is not None:
            self.run.watcher.happened(entity, "blocked")

    # Statistics.

    def reset(self) -> None:
        self.queue.reset()
        self.waits.reset()
        self._lost.reset()

    def levels(self) -> dict[str, Level]:
        return {"queue": self.queue}

    def tallies(self) -> dict[str, Tally]:
        return {"wait": self.waits}

    def measures(self) -> Measures:
        measures = self.waits.measures("wait")
        measures["queue_mean"] = self.queue.mean()
        measures["queue_max"] = self.queue.peak()
        measures["waiting_at_end"] = float(self.held_up)
        for suffix, lost in self._lost.by_suffix().items():
            measures[f"lost{suffix}"] = lost
            measures[f"lost_share{suffix}"] = share(lost, lost + measures[f"count{suffix}"])
        return measures
