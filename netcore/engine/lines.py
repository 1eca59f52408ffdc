"""Waiting: a line in order of priority, and the blocks that have one."""

from __future__ import annotations

from collections import deque
from heapq import heappop, heappush
from typing import Final

from netcore.engine.clock import TIMEOUT, UNSET, Action
from netcore.engine.run import Block, Entity, Run
from netcore.engine.tallies import Level, Measures, Tally
from netcore.engine.values import Value

UNLIMITED: Final = 1 << 60


class Waiter(Action):
    """An entity's place in a line. It fires when the entity's patience runs out."""

    __slots__ = ("entity", "order", "priority", "since", "station", "waiting")

    def __init__(self, station: Station, entity: Entity, priority: float, order: int) -> None:
        self.ticket = UNSET
        self.station = station
        self.entity = entity
        self.priority = priority
        self.order = order
        self.since = station.clock.now
        self.waiting = True

    def fire(self) -> None:
        self.station.turn_away(self)

    def is_ahead_of(self, other: Waiter) -> bool:
        if self.priority == other.priority:
            return self.order < other.order
        return self.priority > other.priority


class Line:
    """Higher priority first, then first come. Those who have left are dropped at the front.

    Whoever belongs at the back goes in a deque, so only overtaking pays for a heap.
    """

    def __init__(self) -> None:
        self._in_order: deque[Waiter] = deque()
        self._overtaking: list[tuple[float, int, Waiter]] = []

    def add(self, waiter: Waiter) -> None:
        if self._in_order and waiter.priority > self._in_order[-1].priority:
            heappush(self._overtaking, (-waiter.priority, waiter.order, waiter))
        else:
            self._in_order.append(waiter)

    def pop(self) -> Waiter | None:
        while True:
            if self._overtaking and not (
                self._in_order and self._in_order[0].is_ahead_of(self._overtaking[0][2])
            ):
                waiter = heappop(self._overtaking)[2]
            elif self._in_order:
                waiter = self._in_order.popleft()
            else:
                return None
            if waiter.waiting:
                return waiter

    def put_back(self, waiter: Waiter) -> None:
        """Undo the latest `pop` that has not been undone."""
        self._in_order.appendleft(waiter)

    def waiters(self) -> list[Waiter]:
        everyone = [*self._in_order, *[entry[2] for entry in self._overtaking]]
        return [waiter for waiter in everyone if waiter.waiting]


class Station(Block):
    """A block where entities may wait. It fires to decide who starts, after all completions."""

    def __init__(self, run: Run, name: str) -> None:
        super().__init__(run, name)
        self.priority: Value | None = None
        self.timeout: Value | None = None
        self.queue_capacity = UNLIMITED
        self.unserved: Block | None = None
        self.line = Line()
        self.queue = Level(run.clock)
        self.waits = run.new_tally()
        self._lost = [0 for _ in run.type_names]
        self._overflow: list[Waiter] = []

    def serve(self) -> None:
        """Start everyone in the line who can start."""
        raise NotImplementedError

    def fire(self) -> None:
        self.serve()
        # A newcomer is refused only now, as a place may have come free in the same instant.
        while self._overflow:
            waiter = self._overflow.pop()
            if waiter.waiting and self.queue.value > self.queue_capacity:
                self.turn_away(waiter)

    def join(self, entity: Entity) -> None:
        priority = entity.priority if self.priority is None else self.priority.of(entity)
        run = self.run
        run.joined += 1
        waiter = Waiter(self, entity, priority, run.joined)
        self.line.add(waiter)
        self.queue.add(1)
        if self.queue.value > self.queue_capacity:
            self._overflow.append(waiter)
            self.clock.defer(self)
        if self.timeout is not None:
            self.clock.after(self.timeout.of(entity), waiter, TIMEOUT)
        if run.recorder is not None:
            run.recorder.entity_state(entity, "waiting")

    def admit(self, waiter: Waiter) -> Entity:
        """Its wait is over."""
        entity = self._remove(waiter)
        self.waits.values[entity.type.index].append(self.clock.now - waiter.since)
        return entity

    def turn_away(self, waiter: Waiter) -> None:
        entity = self._remove(waiter)
        self._lost[entity.type.index] += 1
        self.run.send(entity, self.unserved)

    def _remove(self, waiter: Waiter) -> Entity:
        waiter.waiting = False
        waiter.ticket = UNSET
        self.queue.add(-1)
        run = self.run
        run.current = entity = waiter.entity
        if run.recorder is not None:
            run.recorder.entity_state(entity, "busy")
        return entity

    def reset(self) -> None:
        self.queue.reset()
        self.waits.reset()
        self._lost = [0 for _ in self._lost]

    def levels(self) -> dict[str, Level]:
        return {"queue": self.queue}

    def tallies(self) -> dict[str, Tally]:
        return {"wait": self.waits}

    def measures(self) -> Measures:
        measures = self.waits.measures("wait")
        measures["queue_mean"] = self.queue.mean()
        measures["queue_max"] = self.queue.peak()
        measures["waiting_at_end"] = float(self.queue.value)
        measures["lost"] = float(sum(self._lost))
        for type_name, lost in zip(self.run.type_names, self._lost, strict=True):
            measures[f"lost.{type_name}"] = float(lost)
        return measures
