"""The queue of requests for units.

Each block that seizes keeps its own line, and the lines are merged by priority and arrival.
Requests in one line ask for the same pools, so once one can claim nothing, nor can those behind it:
a decision costs no more with a long backlog than with a short one. Pools that are never asked for
together have separate queues, which changes nothing but the cost.
"""

from __future__ import annotations

from typing import Final

from netcore.engine.clock import DEFERRED, INFINITY, Decision, Fault
from netcore.engine.lines import Waiter, call_next, take_foremost
from netcore.engine.movers import visitor_of
from netcore.engine.network import Network
from netcore.engine.pools import Pool
from netcore.engine.run import Block, Entity, Run
from netcore.engine.stations import Station
from netcore.engine.tasks import NEVER
from netcore.engine.units import Unit
from netcore.engine.values import Value

SLACK: Final = 1 - 1e-12
"""An amount that is free but for rounding is free."""


class Need:
    """So much of one pool."""

    def __init__(self, pool: Pool, count: float) -> None:
        self.pool = pool
        self.count = count

    def claimable(self) -> float:
        return max(0.0, min(self.count, self.pool.free - self.pool.reserved))


class Option:
    """One set of units that would satisfy a request."""

    def __init__(self, needs: list[Need]) -> None:
        self.needs = needs

    def is_available(self) -> bool:
        for need in self.needs:  # noqa: SIM110 (a generator costs more than the test)
            if need.pool.free - need.pool.reserved < need.count * SLACK:
                return False
        return True

    def claimable(self) -> float:
        total = 0.0
        for need in self.needs:
            total += need.claimable()
        return total


class Seize(Station):
    def __init__(self, name: str, requests: Requests, options: list[Option]) -> None:
        super().__init__(requests.run, name)
        self.requests = requests
        self.options = options  # best first
        self.amounts: list[tuple[Pool, Value]] = []  # asked for besides, by each entity's measure
        self.network: Network | None = None  # where the entity must be
        self.reserves = True
        self.preempts = NEVER
        self.chooses_nearest: bool | None = None  # None leaves it to each pool
        requests.blocks.append(self)

    def enter(self, entity: Entity) -> Block | None:
        if self.network is not None and visitor_of(entity).ways.network is not self.network:
            raise Fault(f"its pools work in the network '{self.network.name}', not this one")
        option = self._at_once(entity)
        if option is None:
            if self.amounts:
                self.options_for(entity)  # measured on arrival, not whenever it is first looked at
            self.join(entity)
            return None
        if self.requests.is_preemptive:
            self.run.joined += 1
            self.grant(entity, option, self.priority_of(entity), self.run.joined)
        else:
            self.grant(entity, option, 0.0, 0)
        return self.start(entity, 0.0)

    def _at_once(self, entity: Entity) -> Option | None:
        """What it can have without going through the queue."""
        if self.requests.ticket == DEFERRED or self.held_up > self.queue.value:
            return None
        if self.requests.waiting and len(self.options) > 1:
            return None  # its priority may win it a better option
        return self.available(entity)

    def options_for(self, entity: Entity) -> list[Option]:
        if not self.amounts:
            return self.options
        options: list[Option] | None = entity.noted(self)
        if options is None:
            more = [Need(pool, _checked(amount.of(entity))) for pool, amount in self.amounts]
            options = [Option(option.needs + more) for option in self.options]
            entity.note(self, options)
        return options

    def available(self, entity: Entity) -> Option | None:
        for option in self.options_for(entity):
            if option.is_available():
                return option
        return None

    def could_start(self, entity: Entity) -> bool:
        if self.requests.ticket == DEFERRED:
            return False
        if self.available(entity) is not None:
            return True
        options = [] if self.preempts == NEVER else self.options_for(entity)
        return len([o for o in options if _victims(o, self.priority_of(entity)) is not None]) > 0

    def free_starts(self) -> float:
        if self.requests.ticket == DEFERRED:
            return 0.0
        most = 0.0
        for option in self.options:
            fits = [(n.pool.free - n.pool.reserved) // n.count for n in option.needs]
            most = max(most, min(fits) if fits else 1.0)
        return most

    def grant(self, entity: Entity, option: Option, priority: float, order: int) -> None:
        had = len(entity.units)
        for need in option.needs:
            need.pool.hand_to(entity, need.count, self.chooses_nearest)
        for position in range(had, len(entity.units)):
            unit = entity.units[position]
            unit.granted_by = self
            unit.priority = priority
            unit.order = order
        if self.amounts:
            entity.take_note(self)

    def reserve(self, entity: Entity) -> bool:
        """Claim what is free of the option that is nearest to complete. False if that is none."""
        if not self.reserves:
            return False
        options = self.options_for(entity)
        best = options[0]
        for option in options:
            if option is not best and option.claimable() > best.claimable():
                best = option
        if not best.claimable():
            return False
        for need in best.needs:
            need.pool.reserved += need.claimable()
        return True

    def preempt_for(self, waiter: Waiter) -> Option | None:
        """Free all that an option lacks, or nothing."""
        for option in self.options_for(waiter.entity):
            victims = _victims(option, waiter.priority)
            if victims is not None:
                for unit in victims:
                    assert unit.pool.recall is not None
                    unit.pool.recall.evict(unit, self.preempts)
                return option
        return None

    def put(self, waiter: Waiter) -> None:
        self.line.add(waiter)
        self.requests.waiting += 1
        if self.preempts != NEVER or self.amounts or self._is_any_free():
            self.requests.reconsider()

    def _is_any_free(self) -> bool:
        for option in self.options:
            for need in option.needs:
                if need.pool.free:
                    return True
        return False

    def remove(self, waiter: Waiter, why: str) -> None:
        self.requests.waiting -= 1
        super().remove(waiter, why)

    def serve(self) -> None:
        self.requests.fire()

    def turn_away(self, waiter: Waiter) -> None:
        self.requests.reconsider()
        super().turn_away(waiter)


class Requests(Decision):
    """Fires to go through the queue from the front, granting and reserving afresh."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run
        self.pools: list[Pool] = []
        self.blocks: list[Seize] = []
        self.waiting = 0
        self.is_preemptive = False
        self.is_watched = False  # as one of its blocks is

    def reconsider(self) -> None:
        if self.waiting or self.is_watched:
            self.run.clock.defer(self)

    def fire(self) -> None:
        for pool in self.pools:
            pool.reserved = 0.0
        granted = self._go_through()
        for pool in self.pools:
            pool.note_reserved()
        for waiter in granted:
            self.run.current = entity = waiter.entity
            self.run.send(entity, waiter.station.start(entity, self.run.clock.now - waiter.since))
        if self.is_watched:
            for block in self.blocks:
                block.offer_room()

    def _go_through(self) -> list[Waiter]:
        granted: list[Waiter] = []
        passed: list[Waiter] = []
        fronts: list[Waiter] = []
        for block in self.blocks:
            if block.queue.value:
                call_next(block.line, fronts)
        while fronts:
            waiter = take_foremost(fronts)
            station = waiter.station
            assert isinstance(station, Seize)
            self.run.current = waiter.entity
            option = station.available(waiter.entity)
            if option is None and station.preempts != NEVER:
                option = station.preempt_for(waiter)
            if option is not None:
                station.remove(waiter, "start")
                station.grant(waiter.entity, option, waiter.priority, waiter.order)
                granted.append(waiter)
            else:
                passed.append(waiter)
            if option is not None or station.reserve(waiter.entity):
                call_next(station.line, fronts)
        while passed:
            waiter = passed.pop()
            waiter.station.line.add(waiter)
        return granted


def _victims(option: Option, priority: float) -> list[Unit] | None:
    victims: list[Unit] = []
    for need in option.needs:
        missing = need.count * SLACK - need.claimable()
        if missing > 0:
            recall = need.pool.recall
            found = None if recall is None else recall.victims(round(missing), priority)
            if found is None:
                return None
            victims += found
    return victims


def _checked(amount: float) -> float:
    if not 0 <= amount < INFINITY:
        raise Fault(f"the amount came out as {amount:g}; it must be a number, 0 or more")
    return amount
