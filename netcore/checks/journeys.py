"""Follows every way through a flow, keeping the set of places where each mover could be."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce, singledispatch

from netcore.checks.situations import Held, Mishap, Situation, homes_of, require_routes, travel
from netcore.engine import branching, grouping, network_blocks, selections, sources
from netcore.engine.blocks import Delay
from netcore.engine.clock import INFINITY
from netcore.engine.group_queue import GroupQueue
from netcore.engine.network import Ways
from netcore.engine.requests import Option, Seize
from netcore.engine.run import Block
from netcore.engine.services import PoolService, Service
from netcore.engine.stations import Station
from netcore.engine.units import MOVING, ORDINARY, PORTABLE
from netcore.engine.values import ByType

MAX_SITUATIONS = 5000
"""A flow that allows more is followed only so far; the run itself reports the rest."""

MOST_GRANTS = 4
"""Of one amount, to follow in one entity's hands."""

Step = tuple[Block | None, Situation]


class Journeys:
    def __init__(self, starts: list[sources.Source]) -> None:
        self.arrivals: dict[Block, list[Situation]] = {}
        self.mishaps: dict[Block, list[tuple[Situation, Mishap]]] = {}
        pending: deque[Step] = deque(
            (source, Situation(kind.index)) for source in starts for kind in source.kinds
        )
        seen: set[Step] = set()
        while pending and len(seen) < MAX_SITUATIONS:
            block, situation = step = pending.popleft()
            if block is not None and step not in seen:
                seen.add(step)
                self.arrivals.setdefault(block, []).append(situation)
                pending += _side_ways(block, situation)
                pending += ((block.next, after) for after in self._through(block, situation))
        self.complete = not pending

    def _through(self, block: Block, now: Situation) -> list[Situation]:
        try:
            if now.opaque:
                return [now]
            _require_values(block, now)
            return _after(block, now)
        except Mishap as mishap:
            self.mishaps.setdefault(block, []).append((now, mishap))
            return [] if mishap.sure else [replace(now, opaque=True)]


def _side_ways(block: Block, now: Situation) -> Iterator[Step]:
    """All but the way by `next`."""
    unsure = replace(now, certain=False)
    if isinstance(block, Station) and (block.timeout or block.queue_capacity < INFINITY):
        yield block.unserved, now
    if isinstance(block, branching.SelectOutput):
        for branch in block.branches:
            value = branch.value.for_type(now.kind)
            if not value.is_fixed() or value.constant:
                yield branch.target, now if value.is_fixed() else unsure
            if block.uniform is None and value.is_fixed() and value.constant:
                return
    elif isinstance(block, branching.Onward):
        yield from ((way, unsure) for _, way in block.returns)
    elif isinstance(block, GroupQueue):
        yield from ((visit.entrance, unsure) for visit in block.visits)
    elif isinstance(block, grouping.Split):
        yield block.copies_to, now.as_another(now.kind if block.kind is None else block.kind.index)
    elif isinstance(block, grouping.Reunion) and now.is_copy:
        yield block.copies_to, replace(now, is_copy=False)


@singledispatch
def _after(block: Block, now: Situation) -> list[Situation]:
    """How the entity can be when it goes on by `next`."""
    return [now]


@_after.register
def _select(block: branching.SelectOutput, now: Situation) -> list[Situation]:
    values = [branch.value.for_type(now.kind) for branch in block.branches]
    if any(value.is_fixed() and value.constant for value in values):
        return []
    return [replace(now, certain=now.certain and all(value.is_fixed() for value in values))]


@_after.register
def _onward(block: branching.Onward, now: Situation) -> list[Situation]:
    return [replace(now, certain=now.certain and not block.returns)]


@_after.register
def _batch(block: grouping.Batch, now: Situation) -> list[Situation]:
    if now.held or now.member_kind is not None:
        return [replace(now, opaque=True)]
    return [replace(now.as_another(block.kind.index), member_kind=now.kind, is_copy=False)]


@_after.register
def _unbatch(block: grouping.Unbatch, now: Situation) -> list[Situation]:
    if now.member_kind is None:
        raise Mishap("invalid-flow", "The entity is not a batch here.", "Put a Batch before this.")
    _require_empty_hands(now)
    return [replace(now.as_another(now.member_kind), is_copy=False)]


@_after.register
def _reunion(block: grouping.Reunion, now: Situation) -> list[Situation]:
    """A copy may have copies of its own, so it is followed too, but not judged."""
    return [replace(now, opaque=True) if now.is_copy else now]


@_after.register
def _assemble(block: grouping.Assemble, now: Situation) -> list[Situation]:
    if now.kind == block.kinds[0].index:
        return [now]
    _require_empty_hands(now)
    return []


@_after.register
def _sink(block: sources.Sink, now: Situation) -> list[Situation]:
    _require_empty_hands(now)
    return []


@_after.register
def _enter(block: network_blocks.NetworkEnter, now: Situation) -> list[Situation]:
    if now.ways is not None:
        fix = "Put a NetworkExit before this."
        raise Mishap("invalid-flow", "The entity is already in a network.", fix)
    nodes = frozenset(block.places.nodes.get(block.network, ()))
    return [replace(now, ways=block.ways_by_type[now.kind], nodes=nodes)]


@_after.register
def _exit(block: network_blocks.NetworkExit, now: Situation) -> list[Situation]:
    now.own_ways()
    _require_empty_hands(replace(now, held=tuple(u for u in now.held if u.pool.kind != ORDINARY)))
    return [replace(now, ways=None, nodes=frozenset())]


@_after.register
def _seize(block: Seize, now: Situation) -> list[Situation]:
    if block.network is not None and now.own_ways().network is not block.network:
        message = f"These pools work in the network '{block.network.name}'."
        raise Mishap("invalid-flow", message, "The entity is in another one here.")
    if isinstance(block, PoolService):
        return [now]
    grants = (now.held + tuple(_granted(block, option)) for option in block.options)
    return [replace(now, held=held) for held in grants if _is_possible(held)]


@_after.register
def _move_to(block: network_blocks.NetworkMoveTo, now: Situation) -> list[Situation]:
    attached = [unit.ways for unit in now.held if unit.attached]
    ways = reduce(Ways.shared_with, attached, now.own_ways())
    nodes = travel(None, ways, block.destination, now)
    held = tuple(replace(unit, nodes=nodes) if unit.attached else unit for unit in now.held)
    return [replace(now, nodes=nodes, held=held)]


@_after.register
def _send_to(block: network_blocks.NetworkSendTo, now: Situation) -> list[Situation]:
    now.own_ways()
    held = list(now.held)
    chosen = now.chosen(block.units)
    carrier = next((held[number] for number in chosen if held[number].pool.kind == MOVING), None)
    for number in chosen:
        unit = held[number]
        ways = _fetched(unit, carrier) if carrier and unit.pool.kind == PORTABLE else unit.ways
        nodes = travel(unit, ways, block.destination, now)
        if unit.pool.kind == PORTABLE and carrier is None and nodes != unit.nodes:
            message = f"{unit.pool.name} is portable and cannot move alone."
            raise Mishap("invalid-flow", message, "Send a moving unit with it.")
        held[number] = replace(unit, nodes=nodes, attached=unit.attached and nodes == unit.nodes)
    return [replace(now, held=tuple(held))]


@_after.register
def _attach(block: network_blocks.NetworkAttach, now: Situation) -> list[Situation]:
    now.own_ways()
    held = list(now.held)
    for number in now.chosen(block.units):
        unit = held[number]
        if unit.nodes and now.nodes and unit.nodes.isdisjoint(now.nodes):
            message = f"{unit.pool.name} does not start in the entity's node."
            fix = "Bring it first, with a NetworkSendTo and `to_entity: true`."
            raise Mishap("apart", message, fix, sure=False)  # it may have been left there
        held[number] = replace(unit, nodes=now.nodes, attached=True)
    return [replace(now, held=tuple(held))]


@_after.register
def _detach(block: network_blocks.NetworkDetach, now: Situation) -> list[Situation]:
    now.own_ways()
    chosen = now.chosen(block.units)
    held = (replace(u, attached=False) if n in chosen else u for n, u in enumerate(now.held))
    return [replace(now, held=tuple(held))]


@_after.register
def _release(block: selections.Release, now: Situation) -> list[Situation]:
    if block.needs_network:
        now.own_ways()
    chosen = now.chosen(block.units)
    units = [now.held[number] for number in chosen]
    carrier = next((unit for unit in units if unit.pool.kind == MOVING), None)
    for unit in units if carrier and block.go_home else ():
        if carrier and unit.pool.goes_home and unit.pool.kind in (MOVING, PORTABLE):
            ways = _fetched(unit, carrier) if unit.pool.kind == PORTABLE else unit.ways
            require_routes(unit.pool.name, ways, unit.nodes, homes_of(unit.pool), unit.is_blind)
    return [replace(now, held=tuple(u for n, u in enumerate(now.held) if n not in chosen))]


def _require_values(block: Block, now: Situation) -> None:
    """Those given by entity type must cover each type that comes."""
    values = {}
    if isinstance(block, Delay):
        values["time"] = block.time
    elif isinstance(block, Service | PoolService):
        values["time"] = block.work.time
    elif isinstance(block, GroupQueue) and block.visits:
        values["visits"] = block.visits[0].probability
    for key, value in values.items():
        if isinstance(value.for_type(now.kind), ByType):
            message = f"`{key}` has nothing for the entity type '{block.run.type_names[now.kind]}'."
            raise Mishap("invalid-flow", message, "Add that type, or a `default`.")


def _fetched(load: Held, carrier: Held) -> Ways:
    """The ways open to the two together."""
    require_routes(carrier.pool.name, carrier.ways, carrier.nodes, load.nodes, carrier.is_blind)
    return load.ways.shared_with(carrier.ways)


def _granted(block: Seize, option: Option) -> Iterator[Held]:
    for need in option.needs:
        nearest = (
            need.pool.chooses_nearest if block.chooses_nearest is None else block.chooses_nearest
        )
        yield from [Held(need.pool, homes_of(need.pool), is_blind=not nearest)] * int(need.count)
    yield from (Held(pool, frozenset()) for pool, _ in block.amounts)


def _is_possible(held: tuple[Held, ...]) -> bool:
    """This also ends loops that seize again and again."""
    counts = Counter(unit.pool for unit in held)
    return all(
        count <= (MOST_GRANTS if pool.kind == ORDINARY and not pool.units else len(pool.units))
        for pool, count in counts.items()
    )


def _require_empty_hands(now: Situation) -> None:
    if now.held:
        names = ", ".join(unit.pool.name for unit in now.held)
        release = "Release" if now.held[0].pool.kind == ORDINARY else "NetworkRelease"
        message = f"The entity leaves while it holds {names}."
        raise Mishap("units-not-released", message, f"Put a {release} before this.")
