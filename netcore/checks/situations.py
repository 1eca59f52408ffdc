"""What can be known before a run about an entity, its units and their trips."""

from dataclasses import dataclass

from netcore.engine import destinations
from netcore.engine.network import Ways
from netcore.engine.pools import Pool
from netcore.engine.selections import Selection
from netcore.layout.drawing import Point

Nodes = frozenset[int]
"""Empty if they are known only during the run."""


class Mishap(Exception):  # noqa: N818
    """It is not `sure` if the run may well choose its way round it."""

    def __init__(
        self, code: str, message: str, fix: str, point: Point | None = None, *, sure: bool = True
    ) -> None:
        super().__init__(message)
        self.code, self.message, self.fix, self.point, self.sure = code, message, fix, point, sure


@dataclass(frozen=True)
class Held:
    pool: Pool
    nodes: Nodes
    attached: bool = False
    is_blind: bool = True
    """Any unit of the pool may be the one, as it is not chosen by distance."""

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
    opaque: bool = False
    """Too little is known to judge it; it is followed only to see which blocks are reached."""
    is_copy: bool = False
    member_kind: int | None = None
    """For a batch."""

    def as_another(self, kind: int) -> "Situation":
        """A new entity in the same place."""
        ways = self.ways and self.ways.network.ways_by_type[kind]
        return Situation(kind, ways, self.nodes, (), self.certain, self.opaque, is_copy=True)

    def own_ways(self) -> Ways:
        if self.ways is None:
            fix = "Put a NetworkEnter before this."
            raise Mishap("invalid-flow", "The entity is not in a network here.", fix)
        return self.ways

    def chosen(self, selection: Selection) -> list[int]:
        """Positions in `held` of the units that a block means."""
        units = list(enumerate(self.held))
        if not selection.entries:
            return [number for number, unit in units if unit.pool.kind in selection.kinds]
        units.sort(key=lambda pair: -selection.fit(pair[1].attached, pair[1].nodes == self.nodes))
        chosen: list[int] = []
        for pools in selection.entries:
            number = next((n for n, unit in units if unit.pool in pools and n not in chosen), None)
            if number is None:
                wanted = " or ".join(pool.name for pool in pools)
                message = f"The entity does not hold enough units of {wanted} here."
                raise Mishap("units-not-held", message, "Seize them before this.")
            chosen.append(number)
        return chosen


def homes_of(pool: Pool) -> Nodes:
    return frozenset(unit.home for unit in pool.units)


def travel(
    unit: Held | None, ways: Ways, destination: destinations.Destination, now: Situation
) -> Nodes:
    """Where a move of this unit, or with None of the entity, can end."""
    who, starts = ("The entity", now.nodes) if unit is None else (unit.pool.name, unit.nodes)
    blind = unit is None or unit.is_blind
    if isinstance(destination, destinations.Places):
        targets = _named_targets(destination, ways)
        if destination.uniform is None and len(targets) > 1 and starts:
            return frozenset(_nearest(who, ways, start, targets, blind) for start in starts)
    elif isinstance(destination, destinations.HeldUnit):
        other = now.held[now.chosen(destination.selection)[0]]
        targets = homes_of(other.pool) if destination.home else other.nodes
        blind = blind and other.is_blind
    elif isinstance(destination, destinations.OwnHome) and unit is not None:
        targets = homes_of(unit.pool)
    else:
        targets = now.nodes
    require_routes(who, ways, starts, targets, blind)
    return targets


def require_routes(who: str, ways: Ways, starts: Nodes, targets: Nodes, blind: bool) -> None:
    if starts == targets:  # such as a nurse sent to the patient's room from that same room
        return
    cut_off = {target: ways.router.cut_off(sorted(starts), target) for target in sorted(targets)}
    for target in (target for target, lost in cut_off.items() if lost):
        network = ways.network
        raise Mishap(
            "unreachable-place",
            f"{who} cannot make this trip: {network.why_no_route(cut_off[target][0], target)}.",
            "Join them in the drawing, change the rules, or use another node.",
            network.layout.nodes[target].centre,
            sure=blind or all(len(lost) == len(starts) for lost in cut_off.values()),
        )


def _named_targets(places: destinations.Places, ways: Ways) -> Nodes:
    if places.look_up is None and ways.network not in places.nodes:
        message = f"The place is not in the network '{ways.network.name}', where the entity is."
        raise Mishap("unknown-place", message, "Use NetworkExit and NetworkEnter to cross over.")
    return frozenset(places.nodes.get(ways.network, ()))


def _nearest(who: str, ways: Ways, start: int, targets: Nodes, blind: bool) -> int:
    nearest = min(sorted(targets), key=lambda target: ways.between(start, target))
    require_routes(who, ways, frozenset({start}), frozenset({nearest}), blind)
    return nearest
