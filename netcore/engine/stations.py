"""What all blocks with a queue share: joining, giving up, being refused and being blocked."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from netcore.engine.clock import INFINITY, TIMEOUT, UNSET, Action, Decision, Fault
from netcore.engine.lines import Line, Waiter
from netcore.engine.run import REFUSED, Block, Entity, Run
from netcore.engine.tallies import Level, Measures, Sums, Tally, share
from netcore.engine.values import Value

if TYPE_CHECKING:
    from netcore.engine.units import Unit

SEAT: Final = "seat"
DOORSTEP: Final = "doorstep"


class Seat:
    """The server that an entity has finished with, but keeps until the next block has room."""

    def __init__(self, station: Station, units: list[Unit], server: int) -> None:
        self.station = station
        self.units = units
        self.server = server
        self.is_kept = False


class Doorstep(Action):
    """A blocked entity that keeps no server is waiting for this station and for nothing else, so
    its wait and its patience run from now. It fires when the patience is over."""

    def __init__(self, station: Station, entity: Entity) -> None:
        super().__init__()
        self._station = station
        self._entity = entity
        self.since = station.clock.now
        self.deadline = station.deadline_for(entity)
        if self.deadline < INFINITY:
            station.clock.at(self.deadline, self, TIMEOUT)

    def fire(self) -> None:
        self._station.give_up_outside(self._entity)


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
        self.waiting = self.queue  # the queue, and with blocking also those on the doorstep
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

    def block_when_full(self) -> None:
        self.blocks_upstream = self.is_watched = True
        self.waiting = Level(self.clock)

    def can_start(self, entity: Entity) -> bool:
        return not self.held_up and self.could_start(entity)

    def enter(self, entity: Entity) -> Block | None:
        if not self.held_up and self.could_start(entity):
            return self.start(entity, 0.0)
        self.join(entity)
        return None

    def start(self, entity: Entity, wait: float) -> Block | None:
        self.waits.add(entity, wait)
        if entity.notes is not None:
            entity.take_note(REFUSED)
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
        self._lose(waiter.entity)

    def give_up_outside(self, entity: Entity) -> None:
        self.blocked.remove(entity)
        self.held_up -= 1
        self.waiting.add(-1.0)
        entity.take_note(DOORSTEP)
        if self.run.watcher is not None:
            self.run.watcher.happened(entity, "unserved")
        self._lose(entity)

    def _lose(self, entity: Entity) -> None:
        self._lost.by_type[entity.type.index] += 1
        entity.take_note(self)
        entity.note(REFUSED, True)
        if self.is_watched:
            self.clock.defer(self)
        self.run.send(entity, self.unserved)

    def remove(self, waiter: Waiter, why: str) -> None:
        waiter.waiting = False
        waiter.ticket = UNSET
        self.held_up -= 1
        self.queue.add(-1.0)
        if self.blocks_upstream:
            self.waiting.add(-1.0)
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
        if self.blocks_upstream or self.timeout is not None:
            self._start_waiting(waiter)
        self.put(waiter)
        if run.watcher is not None:
            run.watcher.happened(entity, "wait")
        return waiter

    def _start_waiting(self, waiter: Waiter) -> None:
        doorstep: Doorstep | None = waiter.entity.take_note(DOORSTEP)
        if doorstep is not None:
            doorstep.cancel()
            waiter.since = doorstep.since
        elif self.blocks_upstream:
            self.waiting.add(1.0)
        deadline = self.deadline_for(waiter.entity) if doorstep is None else doorstep.deadline
        if deadline < INFINITY:
            self.clock.at(deadline, waiter, TIMEOUT)

    def deadline_for(self, entity: Entity) -> float:
        patience = INFINITY if self.timeout is None else self.timeout.of(entity)
        if not patience >= 0:
            raise Fault(f"the timeout came out as {patience:g}; it must be a number, 0 or more")
        return self.clock.now + patience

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
        else:
            entity.note(DOORSTEP, Doorstep(self, entity))
            self.waiting.add(1.0)
        if self.run.watcher is not None:
            self.run.watcher.happened(entity, "blocked")

    # Statistics.

    def reset(self) -> None:
        self.waiting.reset()
        self.waits.reset()
        self._lost.reset()

    def levels(self) -> dict[str, Level]:
        return {"queue": self.waiting}

    def tallies(self) -> dict[str, Tally]:
        return {"wait": self.waits}

    def measures(self) -> Measures:
        measures = self.waits.measures("wait")
        measures["queue_mean"] = self.waiting.mean()
        measures["queue_max"] = self.waiting.peak()
        measures["waiting_at_end"] = self.waiting.value
        for suffix, lost in self._lost.by_suffix().items():
            measures[f"lost{suffix}"] = lost
            measures[f"lost_share{suffix}"] = share(lost, lost + measures[f"count{suffix}"])
        return measures
