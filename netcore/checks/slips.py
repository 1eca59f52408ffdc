"""Things that run, but are seldom what the author meant."""

import math
from collections.abc import Iterator

from netcore.engine.group_queue import GroupQueue
from netcore.engine.queues import Hold, Queue
from netcore.engine.sources import Sink
from netcore.engine.stations import Station
from netcore.model import blocks
from netcore.model.calendar import is_clock_time, names_a_day
from netcore.model.problems import Problem
from netcore.results.clock import DAY
from netcore.wiring.assembly import Assembly
from netcore.wiring.lookahead import stations_after


def likely_slips(assembly: Assembly) -> Iterator[Problem]:
    for name, block in assembly.flow.blocks.items():
        if isinstance(block, GroupQueue):
            yield from _stations_that_do_not_return(assembly, block)
            for gate in (visit.gate for visit in block.visits if visit.gate is not None):
                if gate.queue_capacity in (0, math.inf):
                    yield from _keys_without_effect(assembly, gate, name, "preempt")
        elif isinstance(block, Queue) and not isinstance(block, Hold):
            yield from _queue_and_its_stations(assembly, block)
    yield from _one_day_of_many(assembly)
    yield from _unused_pools(assembly)


def _queue_and_its_stations(assembly: Assembly, queue: Queue) -> Iterator[Problem]:
    stations = stations_after(queue)
    if not stations:
        yield Problem(
            assembly.flow.sites[queue.name].key,
            "Nobody ever waits in this Queue, as the block after it takes everyone at once.",
            "idle-queue",
            "warning",
            "Put it just before a Service, a Seize or a Hold.",
        )
    for station in stations:
        yield from _keys_without_effect(assembly, station, queue.name)


def _keys_without_effect(
    assembly: Assembly, station: Station, feeder: str, *more: str
) -> Iterator[Problem]:
    """On a station that nobody waits at, since all who come have waited in the feeder."""
    spec = assembly.context.specs[station.name]
    entrances = {link.start for link in assembly.flow.junctions.meters if link.end == station.name}
    gathers = isinstance(spec, blocks.Batch | blocks.Combine | blocks.GroupQueue)
    if gathers or len(entrances) > 1:
        return
    keys = ("timeout", *more) if getattr(spec, "preempt", None) else ("timeout", "priority")
    for key in (key for key in keys if getattr(spec, key, None) is not None):
        fix = (
            f"Move it to '{feeder}'." if key != "preempt" else "Let the urgent come straight here."
        )
        yield Problem(
            (*assembly.flow.sites[station.name].key, key),
            f"It has no effect, as entities wait in '{feeder}' until they can start here.",
            "no-effect",
            "warning",
            fix,
        )


def _stations_that_do_not_return(assembly: Assembly, group: GroupQueue) -> Iterator[Problem]:
    """A branch to a Sink may be meant, but a station must have some way back."""
    stations = {visit.name for visit in group.visits}
    links = [link for link in assembly.flow.junctions.meters if link.kind in ("next", "branch")]
    for station in sorted(stations):
        reached, ends = {station}, set[str]()
        while more := {link.end for link in links if link.start in reached} - reached - ends:
            ends |= more & {group.name, *stations}
            reached |= more - ends
        sinks = [name for name in reached if isinstance(assembly.flow.blocks.get(name), Sink)]
        if group.name not in ends and (ends or sinks):
            yield Problem(
                assembly.flow.sites[station].key,
                f"After this station entities go on to '{min(ends or sinks)}' and not back to "
                f"'{group.name}', so visits are missed or made twice.",
                "no-return",
                "error",
                f"End its steps with `next: {group.name}`.",
            )


def _one_day_of_many(assembly: Assembly) -> Iterator[Problem]:
    day = DAY / assembly.run.seconds_per_unit
    for source in assembly.sources:
        until = str(getattr(assembly.context.specs[source.name], "until", ""))
        daily = is_clock_time(until) and not names_a_day(until)
        if daily and source.until + day < assembly.duration < math.inf:
            yield Problem(
                (*assembly.flow.sites[source.name].key, "until"),
                f"Arrivals stop for good at the first {until}, but the run goes on for days.",
                "no-effect",
                "warning",
                f"For opening hours, schedule the rate: {{08:00: 5 / h, {until}: 0}}.",
            )


def _unused_pools(assembly: Assembly) -> Iterator[Problem]:
    used = {pool for pools in assembly.waits_for().values() for pool in pools}
    for name in (name for name in assembly.pools.by_name if name not in used):
        message = f"No block asks for the pool '{name}'."
        yield Problem(
            ("resources", name), message, "unused-pool", "info", "Seize it, or remove it."
        )
