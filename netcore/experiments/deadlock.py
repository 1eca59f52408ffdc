"""Finds the waiting entities that can never go on, however the rest of the run goes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from netcore.engine.clock import INFINITY
from netcore.engine.group_queue import GroupQueue
from netcore.engine.grouping import FAMILY, Batch, Reunion
from netcore.engine.pools import Pool
from netcore.engine.preemption import Recall
from netcore.engine.queues import LOOK_AHEAD, Hold, Queue
from netcore.engine.requests import SLACK, Option, Seize
from netcore.engine.run import ON_DEPARTURE, Block, Entity, Passage
from netcore.engine.services import Servers
from netcore.engine.stations import SEAT, Seat, Station
from netcore.wiring.assembly import Assembly

LISTED = 8
"""How many kinds of waiting entity a report names."""

Stock = dict[Pool, float]


@dataclass(frozen=True, eq=False)
class _Waiting:
    entity: Entity
    station: Station
    rank: tuple[float, int]
    since: float | None
    """None for one that is blocked before the station."""
    queue: Queue | None = None
    """Where it is instead, until the station can start it."""

    @property
    def is_in_line(self) -> bool:
        return self.since is not None and self.queue is None

    @property
    def seat(self) -> Seat | None:
        seat: Seat | None = self.entity.noted(SEAT)
        return seat

    @property
    def held(self) -> Stock:
        held: Stock = defaultdict(float)
        for unit in [*self.entity.units, *(self.seat.units if self.seat else ())]:
            held[unit.pool] += unit.size
        return held

    @property
    def options(self) -> list[Option]:
        return self.station.options_for(self.entity) if isinstance(self.station, Seize) else []


def deadlock_report(assembly: Assembly, at_a_standstill: bool) -> str | None:
    """Who holds what and who waits for it. At a standstill, that is everyone who is inside."""
    if not (at_a_standstill or any(map(_keeps_holders, _stations(assembly)))):
        return None
    waiting = sorted(_everyone_waiting(assembly), key=lambda each: each.rank)
    suspects = [each for each in waiting if _could_be_stuck(each)]
    if not at_a_standstill:
        suspects = [each for each in suspects if not _may_lose_more(each)]
    stuck = _stuck(suspects, reserving=True)
    if not (stuck or (at_a_standstill and assembly.run.inside.value)):
        return None
    groups: dict[tuple[str, str, bool], list[_Waiting]] = {}
    for each in stuck or waiting:
        place = each.queue or each.station
        groups.setdefault((place.name, _holdings(each), each.since is None), []).append(each)
    lines = [_describe(group) for group in list(groups.values())[:LISTED]]
    return "\n".join([*lines, _advice(stuck, waiting)])


def _stations(assembly: Assembly) -> list[Station]:
    stations = [block for block in assembly.flow.blocks.values() if isinstance(block, Station)]
    queues = {block.requests: None for block in stations if isinstance(block, Seize)}
    return list(dict.fromkeys([*stations, *(b for queue in queues for b in queue.blocks)]))


def _keeps_holders(station: Station) -> bool:
    """A deadlock needs someone who waits while holding something. Most backlogs have nobody."""
    matters = station.held_up and isinstance(
        station, Seize | Servers | Queue | GroupQueue | Reunion
    )
    waiters = station.waiters() if matters else ()
    return bool(station.blocked) or any(waiter.entity.units for waiter in waiters)


def _everyone_waiting(assembly: Assembly) -> Iterator[_Waiting]:
    for station in _stations(assembly):
        fed = _fed_by(station) if isinstance(station, Queue) else None
        queue = station if fed and isinstance(station, Queue) else None
        for waiter in station.waiters() if station.held_up else ():
            rank = (-waiter.priority, waiter.order)
            yield _Waiting(waiter.entity, fed or station, rank, waiter.since, queue)
        yield from (_Waiting(entity, station, (0.0, 0), None) for entity in station.blocked)


def _fed_by(queue: Queue) -> Station | None:
    """The one block that all in the Queue wait for, if it is known what they will ask of it."""
    block = None if isinstance(queue, Hold) else queue.next
    for _ in range(LOOK_AHEAD):
        if isinstance(block, Passage | Queue) and not isinstance(block, Hold):
            block = block.next
    known = isinstance(block, Servers) or (isinstance(block, Seize) and not block.amounts)
    return block if known and isinstance(block, Station) else None


def _could_be_stuck(each: _Waiting) -> bool:
    """Not if it can time out, or if what it waits for is beyond this analysis or the model."""
    is_patient = each.since is None and each.seat is not None
    can_give_up = not is_patient and (each.queue or each.station).timeout is not None
    if isinstance(each.station, GroupQueue | Reunion):
        return each.is_in_line and not can_give_up
    if can_give_up or not isinstance(each.station, Seize | Servers):
        return False
    fits = (all(need.count * SLACK <= need.pool.most for need in o.needs) for o in each.options)
    return not each.options or any(fits)


def _may_lose_more(each: _Waiting) -> bool:
    """Interrupted work can be pre-empted again, which frees units that it seemed to keep."""
    return isinstance(each.station, Recall) and any(unit.pool.recall for unit in each.entity.units)


def _stuck(waiting: list[_Waiting], reserving: bool) -> list[_Waiting]:
    """Suppose that everyone who is not waiting gives everything back, until that helps nobody."""
    while True:
        left = _Leftovers(waiting, reserving)
        still = [each for each in waiting if not left.lets_go(each)]
        if len(still) == len(waiting):
            return still
        waiting = still


class _Leftovers:
    """All that the waiting do not hold."""

    def __init__(self, waiting: list[_Waiting], reserving: bool) -> None:
        self._reserving = reserving
        self._taken: Stock = defaultdict(float)
        holders = {each.entity: each for each in waiting}.values()  # one may await several units
        self._kept: Counter[Block] = Counter(each.seat.station for each in holders if each.seat)
        self._kept.update(each.entity.block for each in holders if isinstance(each.station, Recall))
        self._queues = Counter(each.station for each in waiting if each.is_in_line)
        self._families = {each.entity.noted(ON_DEPARTURE) for each in holders}
        for each in holders:
            for pool, count in each.held.items():
                self._taken[pool] += count

    def lets_go(self, each: _Waiting) -> bool:
        """Ask in the queue's order, since one that cannot go reserves."""
        station, is_blocked = each.station, each.since is None
        if isinstance(station, Reunion):
            return each.entity.noted(FAMILY) not in self._families
        if isinstance(station, GroupQueue):
            return any(self._admits(visit.gate) for visit in each.entity.noted(station).remaining)
        if is_blocked and self._queues[station]:
            return self._queues[station] < station.queue_capacity
        if (is_blocked and station.queue_capacity) or self._could_start(station, each.options):
            return True
        if self._reserving and each.is_in_line and isinstance(station, Seize) and station.reserves:
            claims = map(self._claims, each.options)
            for pool, count in max(claims, key=lambda claim: sum(claim.values())).items():
                self._taken[pool] += count
        return False

    def _could_start(self, station: Station, options: list[Option]) -> bool:
        if isinstance(station, Servers):
            return self._kept[station] < station.servers
        return any(
            all(self._claims(option)[need.pool] >= need.count * SLACK for need in option.needs)
            for option in options
        )

    def _admits(self, gate: Station | None) -> bool:
        """Could a group queue send anyone there? Yes, where that cannot be told."""
        if not isinstance(gate, Seize | Servers) or 0 < gate.queue_capacity < INFINITY:
            return True
        options = gate.options if isinstance(gate, Seize) else []
        too_big = any(need.count > need.pool.most for each in options for need in each.needs)
        return too_big or self._could_start(gate, options)

    def _claims(self, option: Option) -> Stock:
        free = {need.pool: need.pool.most - self._taken[need.pool] for need in option.needs}
        return {need.pool: max(0.0, min(need.count, free[need.pool])) for need in option.needs}


def _describe(group: list[_Waiting]) -> str:
    first = group[0]
    others = f" (and {len(group) - 1} more like it)" if len(group) > 1 else ""
    where = f"'{(first.queue or first.station).name}'"
    if first.since is None:
        what = f"is blocked, as {where} is full"
    else:
        wanted = (_listed({need.pool: need.count for need in o.needs}) for o in first.options[:3])
        what = f"has waited at {where} since {first.since:g}"
        what += f" for {' or '.join(wanted)}" if first.options else ""
    return f"  {first.entity.label()} holds {_holdings(first)} and {what}{others}"


def _holdings(each: _Waiting) -> str:
    has_server = each.seat is not None and not each.seat.units
    server = f"a server of '{each.seat.station.name}'" if each.seat and has_server else ""
    return " + ".join(filter(None, [server, _listed(each.held)])) or "nothing"


def _listed(stock: Stock) -> str:
    return " + ".join(
        p.name if count == 1 else f"{count:g} x {p.name}" for p, count in stock.items()
    )


def _advice(stuck: list[_Waiting], waiting: list[_Waiting]) -> str:
    if not stuck:
        if any(isinstance(each.station, Batch) for each in waiting):
            return "Give the Batch a `max_wait`, so that the last few go too."
        if waiting:
            return "Nothing more happens that could let them go. Mend that, or give a `duration`."
        return "Entities are still inside, in a SimPy process that waits for ever."
    reservers = {
        each.station.name
        for each in stuck
        if isinstance(each.station, Seize) and each.station.reserves
        if sum(need.count for need in each.options[0].needs) > 1
    }
    if reservers and len(_stuck(stuck, reserving=False)) < len(stuck):
        return (
            f"Requests waiting at {', '.join(map(repr, sorted(reservers)))} reserve units that "
            "the others need in order to finish. Add `reserve: false` there."
        )
    if any(each.since is None for each in stuck):
        return "These blocks fill and block each other in a circle. Give one of them more room."
    return "Raise a pool's capacity, or seize units in the same order everywhere."
