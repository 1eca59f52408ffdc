"""Tells stations which queues are waiting for room in them."""

from collections.abc import Iterable, Iterator, Mapping

from netcore.engine.branching import SelectOutput
from netcore.engine.group_queue import GroupQueue
from netcore.engine.queues import Hold, Queue
from netcore.engine.requests import Seize
from netcore.engine.run import Block, Passage
from netcore.engine.stations import Station
from netcore.model import blocks as specs
from netcore.names import matching
from netcore.wiring.context import Context
from netcore.wiring.junctions import Junctions


def find_gates(
    groups: Iterable[GroupQueue],
    context: Context,
    followers: Mapping[str, str | None],
    junctions: Junctions,
) -> None:
    """A station's gate is the first block with a queue on the way from its entrance."""
    for group in groups:
        for visit in group.visits:
            for name in _straight_on(visit.name, context, followers):
                block = context.blocks.get(name)
                if isinstance(block, Station):
                    if block is not group and name in junctions.entrances:
                        visit.gate = block
                        _watch(block, group)
                        junctions.call_first(name, group.reached_gate)
                    break


def connect_queues(blocks: Iterable[Block]) -> None:
    for block in blocks:
        if isinstance(block, Queue) and not isinstance(block, Hold):
            for station in stations_after(block):
                _watch(station, block)
    for block in blocks:
        if isinstance(block, Seize) and block.is_watched:
            block.requests.is_watched = True
        if isinstance(block, Hold) and block.upstream:
            block.clock.defer(block)  # so that it tests its condition for those who wait upstream


def stations_after(queue: Queue) -> list[Station]:
    """Those that it can see, through the blocks that take no time."""
    seen: dict[Block, None] = {}
    pending = [queue.next]
    while pending:
        block = pending.pop()
        if block is not None and block not in seen:
            seen[block] = None
            if isinstance(block, SelectOutput):
                pending += [branch.target for branch in block.branches]
            if isinstance(block, SelectOutput | Passage):
                pending.append(block.next)
    return [block for block in seen if isinstance(block, Station) and block is not queue]


def _watch(station: Station, queue: Station) -> None:
    station.upstream.append(queue)
    station.is_watched = True


def _straight_on(name: str, context: Context, followers: Mapping[str, str | None]) -> Iterator[str]:
    """The blocks from this one on, up to a branch."""
    for _ in context.specs:
        yield name
        spec = context.specs[name]
        following = spec.next or followers[name]
        if isinstance(spec, specs.SelectOutput | specs.Sink) or not isinstance(following, str):
            return
        if not (found := matching(following, context.specs)):
            return
        name = found[0]
