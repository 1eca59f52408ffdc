"""Follows every way through a flow, keeping the set of places where each mover could be."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce, singledispatchmethod

from netcore.engine import blocks, destinations, network_blocks
from netcore.engine.lines import UNLIMITED, Station
from netcore.engine.movers import MOVING, PORTABLE, STATIC
from netcore.engine.network import Ways
from netcore.engine.pools import Pool
from netcore.engine.requests import NetworkSeize
from netcore.engine.run import Block
from netcore.layout.drawing import Point

MAX_SITUATIONS = 5000
"""A flow that allows more is followed only so far; the run itself reports the rest."""

Nodes = frozenset[int]
"""Empty if they are known only during the run."""


@dataclass(frozen=True)
class Held:
    pool: Pool
    nodes: Nodes
    attached: bool = False

    @property
    def ways(self) -> Ways:
        return self.pool.units[0].ways


@dataclass(frozen=True)
class Situation:
    """An entity as it comes to a block."""

    kind: int
    ways: Ways | None = None
    nodes: Nodes = frozenset()
    held: tuple[Held, ...] = ()
    certain: bool = True
    """False once it has taken a branch that depends on data, so may never really happen."""


class Mishap(Exception):  # noqa: N818
    def __init__(self, code: str, message: str, fix: str, point: Point | None = None) -> None:
        super().__init__(message)
        self.code, self.message, self.fix, self.point = code, message, fix, point


class Journeys:
    def __init__(self, sources: list[blocks.Source]) -> None:
        self.arrivals: dict[Block, list[Situation]] = {}
        self.mishaps: dict[Block, list[tuple[Situation, Mishap]]] = {}
        pending: list[tuple[Block | None, Situation]] = [
            (source, Situation(source.kind.index)) for source in sources
        ]
        seen: set[tuple[Block | None, Situation]] = set()
        while pending and len(seen) < MAX_SITUATIONS:
            block, situation = step = pending.pop(0)
            if block is not None and step not in seen:
                seen.add(step)
                self.arrivals.setdefault(block, []).append(situation)
                pending += self._steps_from(block, situation)
        self.complete = not pending

    def _steps_from(self, block: Block, now: Situation) -> list[tuple[Block | None, Situation]]:
        steps: list[tuple[Block | None, Situation]] = []
        if isinstance(block, blocks.SelectOutput):
            return list(_branches(block, now))
        if isinstance(block, Station) and (block.timeout or block.queue_capacity < UNLIMITED):
            steps.append((block.unserved, now))
        try:
            return steps + [(block.next, after) for after in self._after(block, now)]
        except Mishap as mishap:
            self.mishaps.setdefault(block, []).append((now, mishap))
            return steps

    @singledispatchmethod
    def _after(self, block: Block, now: Situation) -> list[Situation]:
        return [now]

    @_after.register
    def _sink(self, block: blocks.Sink, now: Situation) -> list[Situation]:
        _require_empty_hands(now)
        return []

    @_after.register
    def _enter(self, block: network_blocks.NetworkEnter, now: Situation) -> list[Situation]:
        if now.ways is not None:
            fix = "Put a NetworkExit before this."
            raise Mishap("invalid-flow", "The entity is already in a network.", fix)
        nodes = frozenset(block.places.nodes.get(block.network, ()))
        return [replace(now, ways=block.ways_by_type[now.kind], nodes=nodes)]

    @_after.register
    def _exit(self, block: network_blocks.NetworkExit, now: Situation) -> list[Situation]:
        _own_ways(now)
        _require_empty_hands(now)
        return [Situation(now.kind, certain=now.certain)]

    @_after.register
    def _seize(self, block: NetworkSeize, now: Situation) -> list[Situation]:
        if _own_ways(now).network is not block.requests.network:
            message = f"These pools work in the network '{block.requests.network.name}'."
            raise Mishap("invalid-flow", message, "The entity is in another one here.")
        grants = (now.held + tuple(Held(p, _homes(p)) for p in o.pools) for o in block.options)
        return [replace(now, held=held) for held in grants if _within_capacity(held)]

    @_after.register
    def _move_to(self, block: network_blocks.NetworkMoveTo, now: Situation) -> list[Situation]:
        attached = [unit.ways for unit in now.held if unit.attached]
        ways = reduce(Ways.shared_with, attached, _own_ways(now))
        nodes = _travel("The entity", ways, now.nodes, block.destination, now, None)
        held = tuple(replace(unit, nodes=nodes) if unit.attached else unit for unit in now.held)
        return [replace(now, nodes=nodes, held=held)]

    @_after.register
    def _send_to(self, block: network_blocks.NetworkSendTo, now: Situation) -> list[Situation]:
        held = list(now.held)
        chosen = _chosen(block.units, now)
        carrier = next((now.held[n] for n in chosen if now.held[n].pool.kind == MOVING), None)
        for number in chosen:
            unit = held[number]
            ways = unit.ways
            if unit.pool.kind == PORTABLE and carrier is not None:
                _require_routes(carrier.pool.name, carrier.ways, carrier.nodes, unit.nodes)
                ways = ways.shared_with(carrier.ways)
            nodes = _travel(unit.pool.name, ways, unit.nodes, block.destination, now, unit.pool)
            if unit.pool.kind == PORTABLE and carrier is None and nodes != unit.nodes:
                message = f"{unit.pool.name} is portable and cannot move alone."
                raise Mishap("invalid-flow", message, "Send a moving unit with it.")
            held[number] = Held(unit.pool, nodes, unit.attached and nodes == unit.nodes)
        return [replace(now, held=tuple(held))]

    @_after.register
    def _attach(self, block: network_blocks.NetworkAttach, now: Situation) -> list[Situation]:
        held = list(now.held)
        for number in _chosen(block.units, now):
            unit = held[number]
            if unit.nodes and now.nodes and unit.nodes.isdisjoint(now.nodes):
                message = f"{unit.pool.name} does not start in the entity's node."
                fix = "Bring it first, with a NetworkSendTo and `to_entity: true`."
                self.mishaps.setdefault(block, []).append((now, Mishap("apart", message, fix)))
            held[number] = Held(unit.pool, now.nodes, attached=True)
        return [replace(now, held=tuple(held))]

    @_after.register
    def _detach(self, block: network_blocks.NetworkDetach, now: Situation) -> list[Situation]:
        chosen = _chosen(block.units, now)
        held = (replace(u, attached=False) if n in chosen else u for n, u in enumerate(now.held))
        return [replace(now, held=tuple(held))]

    @_after.register
    def _release(self, block: network_blocks.NetworkRelease, now: Situation) -> list[Situation]:
        chosen = _chosen(block.units, now)
        for unit in (now.held[number] for number in chosen):
            if block.go_home and unit.pool.goes_home and unit.pool.kind == MOVING:
                _require_routes(unit.pool.name, unit.ways, unit.nodes, _homes(unit.pool))
        return [replace(now, held=tuple(u for n, u in enumerate(now.held) if n not in chosen))]


def _branches(
    block: blocks.SelectOutput, now: Situation
) -> Iterator[tuple[Block | None, Situation]]:
    for branch in block.branches:
        if not branch.value.is_fixed():
            yield branch.target, replace(now, certain=False)
        elif branch.value.constant:
            yield branch.target, now
    if block.uniform is None:
        yield block.next, replace(now, certain=False)


def _own_ways(now: Situation) -> Ways:
    if now.ways is None:
        fix = "Put a NetworkEnter before this."
        raise Mishap("invalid-flow", "The entity is not in a network here.", fix)
    return now.ways


def _require_empty_hands(now: Situation) -> None:
    if now.held:
        names = ", ".join(unit.pool.name for unit in now.held)
        message = f"The entity leaves while it holds {names}."
        raise Mishap("units-not-released", message, "Put a NetworkRelease before this.")


def _homes(pool: Pool) -> Nodes:
    return frozenset(unit.home for unit in pool.units)


def _within_capacity(held: tuple[Held, ...]) -> bool:
    pools = [unit.pool for unit in held]
    return all(pools.count(pool) <= len(pool.units) for pool in pools)


def _chosen(selection: destinations.Selection, now: Situation) -> list[int]:
    """Positions in `held` of the units that a block means."""
    _own_ways(now)
    units = list(enumerate(now.held))
    if not selection.entries:
        return [n for n, unit in units if selection.takes_static or unit.pool.kind != STATIC]
    units.sort(key=lambda pair: not selection.prefers(pair[1].attached))
    chosen: list[int] = []
    for pools in selection.entries:
        number = next((n for n, unit in units if unit.pool in pools and n not in chosen), None)
        if number is None:
            wanted = " or ".join(pool.name for pool in pools)
            message = f"The entity does not hold enough units of {wanted} here."
            raise Mishap("units-not-held", message, "Seize them before this.")
        chosen.append(number)
    return chosen


def _travel(
    who: str,
    ways: Ways,
    starts: Nodes,
    destination: destinations.Destination,
    now: Situation,
    pool: Pool | None,
) -> Nodes:
    """Where a move can end."""
    if isinstance(destination, destinations.Places):
        targets = _named_targets(destination, ways)
        if destination.uniform is None and len(targets) > 1 and starts:
            return frozenset(_nearest(who, ways, start, targets) for start in starts)
    elif isinstance(destination, destinations.HeldUnit):
        unit = now.held[_chosen(destination.selection, now)[0]]
        targets = _homes(unit.pool) if destination.home else unit.nodes
    elif isinstance(destination, destinations.OwnHome) and pool is not None:
        targets = _homes(pool)
    else:
        targets = now.nodes
    _require_routes(who, ways, starts, targets)
    return targets


def _named_targets(places: destinations.Places, ways: Ways) -> Nodes:
    if places.look_up is None and ways.network not in places.nodes:
        message = f"The place is not in the network '{ways.network.name}', where the entity is."
        raise Mishap("unknown-place", message, "Use NetworkExit and NetworkEnter to cross over.")
    return frozenset(places.nodes.get(ways.network, ()))


def _nearest(who: str, ways: Ways, start: int, targets: Nodes) -> int:
    nearest = min(sorted(targets), key=lambda target: ways.between(start, target))
    _require_routes(who, ways, frozenset({start}), frozenset({nearest}))
    return nearest


def _require_routes(who: str, ways: Ways, starts: Nodes, targets: Nodes) -> None:
    if starts == targets:  # such as a nurse sent to the patient's room from that same room
        return
    for target in sorted(targets):
        if cut_off := ways.router.cut_off(sorted(starts), target):
            network = ways.network
            raise Mishap(
                "unreachable-place",
                f"{who} cannot make this trip: {network.why_no_route(cut_off[0], target)}.",
                "Join them in the drawing, change the rules, or use another node.",
                network.layout.nodes[target].centre,
            )
