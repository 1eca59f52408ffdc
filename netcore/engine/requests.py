"""A network's one queue of requests for units.

Each NetworkSeize keeps its own line, and the lines are merged by priority and arrival. Requests in
one line all ask for the same, so once one can claim nothing, nor can those behind it: a decision
costs no more with a long backlog than with a short one.
"""

from __future__ import annotations

from netcore.engine.clock import DEFERRED, Action, Fault
from netcore.engine.lines import Station, Waiter
from netcore.engine.movers import Visitor
from netcore.engine.network import Network
from netcore.engine.pools import Pool
from netcore.engine.run import Block, Entity


class Need:
    """So many units of one pool."""

    def __init__(self, pool: Pool, count: int) -> None:
        self.pool = pool
        self.count = count

    def claimable(self) -> int:
        return min(self.count, self.pool.free - self.pool.reserved)


class Option:
    """One set of units that would satisfy a request. `pools` has an entry for each unit."""

    def __init__(self, pools: list[Pool]) -> None:
        self.pools = pools
        self.needs = [Need(pool, pools.count(pool)) for pool in dict.fromkeys(pools)]

    def is_available(self) -> bool:
        for need in self.needs:  # noqa: SIM110 (a generator costs more than the test)
            if need.pool.free - need.pool.reserved < need.count:
                return False
        return True

    def claimable(self) -> int:
        total = 0
        for need in self.needs:
            total += need.claimable()
        return total


class NetworkSeize(Station):
    def __init__(self, name: str, requests: Requests, options: list[Option]) -> None:
        super().__init__(requests.network.run, name)
        self.requests = requests
        self.options = options
        self.reserves = True
        self.chooses_nearest: bool | None = None  # None leaves it to each pool
        requests.blocks.append(self)

    def enter(self, entity: Entity) -> Block | None:
        requests = self.requests
        visitor = visitor_of(entity)
        if visitor.ways.network is not requests.network:
            raise Fault(f"its pools work in the network '{requests.network.name}', not this one")
        option = None if requests.ticket == DEFERRED else self.available()
        if option is not None:
            self.waits.values[entity.type.index].append(0.0)
            self.grant(visitor, option)
            return self.next
        self.join(entity)
        requests.waiting += 1
        if self._any_free():
            requests.reconsider()
        return None

    def available(self) -> Option | None:
        for option in self.options:
            if option.is_available():
                return option
        return None

    def grant(self, visitor: Visitor, option: Option) -> None:
        for pool in option.pools:
            pool.hand_to(visitor, self.chooses_nearest)

    def reserve(self) -> bool:
        """Claim what is free of the option that is nearest to complete. False if that is none."""
        if not self.reserves:
            return False
        best = self.options[0]
        for option in self.options:
            if option is not best and option.claimable() > best.claimable():
                best = option
        if not best.claimable():
            return False
        for need in best.needs:
            need.pool.reserved += need.claimable()
        return True

    def _any_free(self) -> bool:
        for option in self.options:
            for need in option.needs:
                if need.pool.free:
                    return True
        return False

    def serve(self) -> None:
        self.requests.fire()

    def turn_away(self, waiter: Waiter) -> None:
        self.requests.reconsider()
        self.requests.waiting -= 1
        super().turn_away(waiter)


class Requests(Action):
    """Fires to go through the queue from the front, granting and reserving afresh."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.pools: list[Pool] = []
        self.blocks: list[NetworkSeize] = []
        self.waiting = 0

    def reconsider(self) -> None:
        if self.waiting:
            self.network.run.clock.defer(self)

    def fire(self) -> None:
        for pool in self.pools:
            pool.reserved = 0
        granted = self._go_through()
        for pool in self.pools:
            pool.note_reserved()
        for entity in granted:
            entity.fire()

    def _go_through(self) -> list[Entity]:
        granted: list[Entity] = []
        passed: list[Waiter] = []
        fronts: list[Waiter] = []
        for block in self.blocks:
            if block.queue.value:
                _call_next(block, fronts)
        while fronts:
            waiter = _take_foremost(fronts)
            station = waiter.station
            assert isinstance(station, NetworkSeize)
            option = station.available()
            if option is not None:
                self.waiting -= 1
                granted.append(station.admit(waiter))
                station.grant(visitor_of(waiter.entity), option)
                _call_next(station, fronts)
            else:
                passed.append(waiter)
                if station.reserve():
                    _call_next(station, fronts)
        while passed:
            waiter = passed.pop()
            waiter.station.line.put_back(waiter)
        return granted


def visitor_of(entity: Entity) -> Visitor:
    if entity.visitor is None:
        raise Fault("it is not in a network; put a NetworkEnter before this")
    return entity.visitor


def _call_next(station: Station, fronts: list[Waiter]) -> None:
    waiter = station.line.pop()
    if waiter is not None:
        fronts.append(waiter)


def _take_foremost(fronts: list[Waiter]) -> Waiter:
    foremost = 0
    for position in range(1, len(fronts)):
        if fronts[position].is_ahead_of(fronts[foremost]):
            foremost = position
    return fronts.pop(foremost)
