"""Group queues and changeover stations."""

from netcore.engine import changeover, group_queue
from netcore.engine.run import Block
from netcore.engine.services import Work
from netcore.engine.values import ByType, Value
from netcore.model import blocks as specs
from netcore.model.units import TIME
from netcore.wiring.builders.kit import Kit, build
from netcore.wiring.context import Site, named
from netcore.wiring.timetables import Timetable

_POLICIES = {
    "first": group_queue.FIRST,
    "shortest_queue": group_queue.SHORTEST_QUEUE,
    "random": group_queue.RANDOM,
}


@build.register
def _group_queue(spec: specs.GroupQueue, site: Site, kit: Kit) -> Block:
    context, quantities = kit.context, kit.quantities
    rows = _visit_rows(spec, site / "visits", kit)
    wanted = {name: None for name in context.specs if any(name in row for row in rows.values())}
    listed = [named(name, wanted, "station to visit", site / "stations") for name in spec.stations]
    of_types = [rows.get(name, rows.get("default")) for name in context.types]
    visits = [
        group_queue.Visit(
            name,
            ByType([None if row is None else row.get(name, Value(0.0)) for row in of_types]),
            quantities.uniform(site / "visits" / name),
        )
        for name in dict.fromkeys([*listed, *wanted])
    ]
    block = group_queue.GroupQueue(kit.run, site.name, visits, quantities.uniform(site / "choose"))
    block.policy = _POLICIES[spec.choose]
    return kit.with_queue(block, spec, site)


def _visit_rows(spec: specs.GroupQueue, site: Site, kit: Kit) -> dict[str, dict[str, Value]]:
    """By entity type and by station."""
    context = kit.context
    rows: dict[str, dict[str, Value]] = {}
    for kind, written_row in spec.visits.items():
        row = rows[named(kind, {**context.types, "default": None}, "entity type", site / kind)] = {}
        for station, written in written_row.items():
            at = site / kind / station
            chance = kit.quantities.value(written, at)
            if chance.is_fixed() and not 0 <= chance.constant <= 1:
                raise at.refuse(f"A probability is from 0 to 1, not {written}.")
            row[named(station, context.specs, "block", at)] = chance
    return rows


@build.register
def _changeover_station(spec: specs.ChangeoverStation, site: Site, kit: Kit) -> Block:
    slot = kit.quantities.constant(spec.slot, site / "slot", TIME)
    if not slot:
        raise (site / "slot").refuse("A slot must be longer than 0.")
    slots = (
        None if spec.slots is None else kit.quantities.whole(spec.slots, site / "slots", least=1)
    )
    work = Work(kit.run, Value(0.0), False)
    station = changeover.ChangeoverStation(kit.run, site.name, len(spec.servers), work)
    for name, server in spec.servers.items():
        at = site / "servers" / name
        if server.schedule and slots not in (None, len(server.schedule)):
            found = len(server.schedule)
            raise (at / "schedule").refuse(f"It has {found} entries, but there are {slots} slots.")
        station.members.append(_server(station, name, server, slot, at, kit))
    return kit.with_queue(station, spec, site)


def _server(
    station: changeover.ChangeoverStation,
    name: str,
    spec: specs.ChangeoverServer,
    slot: float,
    site: Site,
    kit: Kit,
) -> changeover.Server:
    types, quantities = kit.context.types, kit.quantities

    def index(kind: str, at: Site) -> int:
        return types[named(kind, types, "entity type", at)].index

    schedule = [index(kind, site / "schedule") for kind in spec.schedule]
    initial = schedule[0] if spec.initial is None else index(spec.initial, site / "initial")
    time = quantities.value(spec.time, site / "time", TIME)
    server = changeover.Server(station, name, time, initial)
    server.places = float(quantities.whole(spec.queue_capacity, site / "queue_capacity"))
    for old, row in spec.changeover.items():
        for new, written in row.items():
            at = site / "changeover" / old / new
            value = quantities.value(written, at, TIME, per_entity=False)
            server.changeovers[index(old, at), index(new, at)] = value
    _require_times(server, [initial, *schedule], list(types), site)
    changes = {number * slot: float(kind) for number, kind in enumerate(schedule or [initial])}
    kit.timetables.follow(Timetable.of(changes), server.aim_at)
    return server


def _require_times(
    server: changeover.Server, kinds: list[int], names: list[str], site: Site
) -> None:
    """A slot can be skipped, so any type may follow any that comes before it."""
    earlier: set[int] = set()
    for new in kinds:
        for old in (old for old in earlier - {new} if (old, new) not in server.changeovers):
            message = f"Give the time to change from {names[old]} to {names[new]}."
            raise (site / "changeover").refuse(message)
        earlier.add(new)
    if isinstance(server.time, ByType):
        for kind in (kind for kind in kinds if server.time.values[kind] is None):
            raise (site / "time").refuse(f"Give the time for {names[kind]}.")
