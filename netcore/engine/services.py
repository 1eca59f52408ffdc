"""Stations that keep an entity for a time: on servers of their own, or on units of pools."""

from __future__ import annotations

from netcore.engine.clock import COMPLETION
from netcore.engine.pools import Pool
from netcore.engine.requests import Option, Requests, Seize
from netcore.engine.run import Block, Entity, Run
from netcore.engine.stations import Seat, Station
from netcore.engine.tallies import Level, Measures, Sums, share
from netcore.engine.tasks import Task
from netcore.engine.units import BLOCKED, disown, release, send_back
from netcore.engine.values import Value


class Work:
    """A station's service times: it draws them, sets the timer and keeps their sums."""

    def __init__(self, run: Run, time: Value, interruptible: bool) -> None:
        self.time = time
        self._clock = run.clock
        self._interruptible = interruptible
        self._spans = Sums(run.type_names)

    def begin(self, entity: Entity, time: Value) -> None:
        span = time.of(entity)
        self._clock.after(span, entity, COMPLETION)
        self._spans.by_type[entity.type.index] += span
        if self._interruptible and entity.units:
            Task(entity, time, span)

    def reset(self) -> None:
        self._spans.reset()

    def add_to(self, measures: Measures) -> None:
        for suffix, total in self._spans.by_suffix().items():
            measures[f"service_mean{suffix}"] = share(total, measures[f"count{suffix}"])


class Servers(Station):
    """A station with a fixed number of servers of its own."""

    def __init__(self, run: Run, name: str, servers: int, work: Work) -> None:
        super().__init__(run, name)
        self.servers = float(servers)
        self.work = work
        self.busy = Level(run.clock)
        self.kept = Level(run.clock)  # by entities that are blocked

    def reset(self) -> None:
        super().reset()
        self.work.reset()
        self.busy.reset()
        self.kept.reset()

    def levels(self) -> dict[str, Level]:
        return {"queue": self.waiting, "busy": self.busy}

    def measures(self) -> Measures:
        measures = super().measures()
        self.work.add_to(measures)
        measures["utilization"] = self.busy.mean() / self.servers
        measures["blocked"] = self.kept.mean() / self.servers
        measures["idle"] = max(0.0, 1 - measures["utilization"] - measures["blocked"])
        measures["capacity"] = self.servers
        return measures


class Service(Servers):
    """Identical servers that never rest or fail. It is kept apart from PoolService for speed."""

    def free_starts(self) -> float:
        return self.servers - self.busy.value - self.kept.value

    def could_start(self, entity: Entity) -> bool:
        return self.busy.value + self.kept.value < self.servers

    def begin(self, entity: Entity) -> Block | None:
        self.busy.add(1.0)
        self.work.begin(entity, self.work.time)
        return None

    def serve(self) -> None:
        while self.queue.value and self.busy.value + self.kept.value < self.servers:
            waiter = self.line.pop()
            assert waiter is not None
            self.admit(waiter)

    def resume(self, entity: Entity) -> Block | None:
        self.busy.add(-1.0)
        if self.may_be_blocked:
            self.kept.add(1.0)
            self.hand_on(entity, Seat(self, [], 0))
            return None
        if self.held_up or self.is_watched:
            self.clock.defer(self)
        return self.next

    def vacate(self, seat: Seat) -> None:
        self.kept.add(-1.0)
        self.clock.defer(self)


class PoolService(Seize):
    """Seizes units, keeps the entity for a time, and releases them."""

    def __init__(self, name: str, requests: Requests, options: list[Option], work: Work) -> None:
        super().__init__(name, requests, options)
        self.work = work
        self.own_pool: Pool | None = None  # if it was made for this block alone
        self.busy = Level(self.clock)

    def begin(self, entity: Entity) -> Block | None:
        self.busy.add(1.0)
        self.work.begin(entity, self.work.time)
        return None

    def resume(self, entity: Entity) -> Block | None:
        self.busy.add(-1.0)
        units = [unit for unit in entity.units if unit.granted_by is self]
        if not self.may_be_blocked:
            release(entity, units, 0.0, True)
            return self.next
        disown(entity, units)
        for unit in units:
            unit.set_state(BLOCKED)
        self.hand_on(entity, Seat(self, units, 0))
        return None

    def vacate(self, seat: Seat) -> None:
        send_back(seat.units, 0.0, True)

    def reset(self) -> None:
        super().reset()
        self.work.reset()
        self.busy.reset()
        if self.own_pool is not None:
            self.own_pool.reset()

    def levels(self) -> dict[str, Level]:
        own = {"busy": self.busy} if self.own_pool is None else self.own_pool.levels()
        return {"queue": self.waiting, **own}

    def measures(self) -> Measures:
        measures = super().measures()
        self.work.add_to(measures)
        if self.own_pool is not None:
            measures.update(self.own_pool.measures())
        else:
            measures["utilization"] = self._share_of_its_pools()
        return measures

    def _share_of_its_pools(self) -> float:
        """Its own work, over the scheduled time of the pool that it takes most of."""
        shares = [
            share(self.busy.area() * need.count, need.pool.scheduled.area())
            for need in self.options[0].needs
        ]
        return max(shares) if shares and len(self.options) == 1 else share(0.0, 0.0)
