"""The blocks that need no network."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from netcore.engine.clock import ARRIVAL, COMPLETION, INFINITY, Fault
from netcore.engine.lines import UNLIMITED, Station
from netcore.engine.run import Block, Entity, EntityType, Run
from netcore.engine.tallies import Level, Measures, Tally, share
from netcore.engine.values import Value

ARRIVALS_IN_NO_TIME: Final = 100_000
"""An unlimited source with more gaps of 0 in a row than this would never let time pass."""


class Source(Block):
    """Fires at each arrival: after each `gap`, or else at each of `times`."""

    def __init__(self, run: Run, name: str, kind: EntityType) -> None:
        super().__init__(run, name)
        self.kind = kind
        self.gap: Value | None = None
        self.times: list[float] = []
        self.limit = UNLIMITED
        self.until = INFINITY
        self.priority: Value | None = None
        self.attributes: list[tuple[str, Callable[[Any], object]]] = []
        self._made = 0
        self._made_in_warmup = 0
        self._zero_gaps = 0

    def plan_next(self) -> None:
        if self._made >= self.limit:
            return
        if self.gap is None:
            if self._made < len(self.times) and self.times[self._made] <= self.until:
                self.clock.at(self.times[self._made], self, ARRIVAL)
            return
        self.run.current = self
        gap = self.gap.of(None)
        self._zero_gaps = 0 if gap else self._zero_gaps + 1
        if self._zero_gaps > ARRIVALS_IN_NO_TIME and self.limit == UNLIMITED:
            raise Fault("it makes entities without end in no time; give it a limit or a gap")
        if not (gap == INFINITY or self.clock.now + gap > self.until):
            self.clock.after(gap, self, ARRIVAL)

    def fire(self) -> None:
        run = self.run
        self._made += 1
        self.plan_next()
        run.current = entity = Entity(self.kind, self, self.clock.now)
        run.inside.add(1)
        for name, compute in self.attributes:
            entity.set_attribute(name, compute(entity))
        if self.priority is not None:
            entity.priority = self.priority.of(entity)
        run.send(entity, self.next)

    def reset(self) -> None:
        self._made_in_warmup = self._made

    def measures(self) -> Measures:
        count = float(self._made - self._made_in_warmup)
        return {"count": count, f"count.{self.kind.name}": count}


class Sink(Block):
    def __init__(self, run: Run, name: str, measures_distance: bool) -> None:
        super().__init__(run, name)
        self.finished: Level | None = None  # only a recording needs it
        self._stays = run.new_tally()
        self._measures_distance = measures_distance
        self._walked = 0.0

    def enter(self, entity: Entity) -> Block | None:
        self.run.depart(entity)
        self._stays.values[entity.type.index].append(self.clock.now - entity.created)
        self._walked += entity.walked
        if self.finished is not None:
            self.finished.add(1)
        return None

    def reset(self) -> None:
        self._stays.reset()
        self._walked = 0.0

    def tallies(self) -> dict[str, Tally]:
        return {"time_in_system": self._stays}

    def measures(self) -> Measures:
        measures = self._stays.measures("time_in_system")
        if self._measures_distance:
            measures["distance_mean"] = share(self._walked, measures["count"])
        return measures


class Discard(Block):
    """Where unserved entities go when their block has no exit for them."""

    def enter(self, entity: Entity) -> Block | None:
        if entity.visitor is not None:
            entity.visitor.release(list(entity.visitor.units), 0.0, True)
        self.run.depart(entity)
        return None


class Delay(Block):
    def __init__(self, run: Run, name: str, time: Value) -> None:
        super().__init__(run, name)
        self.time = time

    def enter(self, entity: Entity) -> Block | None:
        self.clock.after(self.time.of(entity), entity, COMPLETION)
        return None


class Service(Station):
    """Identical servers behind one line."""

    def __init__(self, run: Run, name: str, servers: int, time: Value) -> None:
        super().__init__(run, name)
        self.servers = servers
        self.time = time
        self.busy = Level(run.clock)

    def enter(self, entity: Entity) -> Block | None:
        if self.busy.value < self.servers and not self.queue.value:
            self.waits.values[entity.type.index].append(0.0)
            self._start(entity)
        else:
            self.join(entity)
        return None

    def resume(self, entity: Entity) -> Block | None:
        self.busy.add(-1)
        if self.queue.value:
            self.clock.defer(self)
        return self.next

    def serve(self) -> None:
        while self.busy.value < self.servers:
            waiter = self.line.pop()
            if waiter is None:
                return
            self._start(self.admit(waiter))

    def _start(self, entity: Entity) -> None:
        self.busy.add(1)
        self.clock.after(self.time.of(entity), entity, COMPLETION)

    def reset(self) -> None:
        super().reset()
        self.busy.reset()

    def measures(self) -> Measures:
        measures = super().measures()
        measures["utilization"] = share(self.busy.mean(), float(self.servers))
        measures["capacity"] = float(self.servers)
        return measures


class Branch:
    def __init__(self, name: str, value: Value) -> None:
        self.name = name
        self.value = value
        self.target: Block | None = None
        self.taken = 0


class SelectOutput(Block):
    """With `uniform`, branch values are relative weights; without, they are conditions."""

    def __init__(self, run: Run, name: str, branches: list[Branch], uniform: Value | None) -> None:
        super().__init__(run, name)
        self.branches = branches
        self.uniform = uniform
        self._count = 0

    def enter(self, entity: Entity) -> Block | None:
        self._count += 1
        if self.uniform is not None:
            return self._by_weight(entity, self.uniform.of(entity))
        for branch in self.branches:
            if branch.value.of(entity):
                branch.taken += 1
                return branch.target
        if self.next is None:
            raise Fault("none of the conditions holds; add `next` for that case")
        return self.next

    def _by_weight(self, entity: Entity, uniform: float) -> Block | None:
        weights = [branch.value.of(entity) for branch in self.branches]
        total = 0.0
        for weight in weights:
            if not 0.0 <= weight < INFINITY:
                raise Fault(f"a weight came out as {weight:g}; it must be a number, 0 or more")
            total += weight
        reached = 0.0
        for branch, weight in zip(self.branches, weights, strict=True):
            reached += weight
            if uniform * total < reached:
                branch.taken += 1
                return branch.target
        raise Fault("all the weights are 0, so there is no way on")

    def reset(self) -> None:
        self._count = 0
        for branch in self.branches:
            branch.taken = 0

    def measures(self) -> Measures:
        measures = {"count": float(self._count)}
        for branch in self.branches:
            measures[f"to_{branch.name}"] = float(branch.taken)
        return measures


class Hook(Block):
    """Calls a function on the way through. Put in the flow only where a model has one."""

    def __init__(self, run: Run, name: str, call: Callable[[Entity], object]) -> None:
        super().__init__(run, name)
        self._call = call

    def enter(self, entity: Entity) -> Block | None:
        self._call(entity)
        return self.next
