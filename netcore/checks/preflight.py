"""All the problems of a model that can be known without running it."""

import math
from collections.abc import Iterator

from netcore.checks.journeys import Journeys
from netcore.checks.slips import likely_slips
from netcore.engine.grouping import Batch
from netcore.engine.requests import Seize
from netcore.engine.sources import Exit
from netcore.layout.findings import Severity
from netcore.model.problems import Problem
from netcore.wiring.assembly import Assembly


def flow_problems(assembly: Assembly) -> list[Problem]:
    """Of a model that was wired without a problem."""
    journeys = Journeys(assembly.sources)
    problems = [
        *_mishaps(assembly, journeys),
        *_requests_beyond_capacity(assembly),
        *_reservation_risks(assembly, journeys),
        *_batches_that_cannot_fill(assembly, journeys),
    ]
    if journeys.complete and not problems:
        problems += [*_unused_blocks(assembly, journeys), *_no_way_out(assembly, journeys)]
    return [*problems, *likely_slips(assembly)]


def _mishaps(assembly: Assembly, journeys: Journeys) -> Iterator[Problem]:
    for block, mishaps in journeys.mishaps.items():
        situation, mishap = max(mishaps, key=lambda pair: pair[0].certain)
        always = journeys.complete and len(mishaps) == len(journeys.arrivals[block])
        sure = (situation.certain or always) and mishap.sure
        severity: Severity = "error" if sure else "warning"
        key = assembly.flow.sites[block.name].key
        yield Problem(key, mishap.message, mishap.code, severity, mishap.fix, mishap.point)


def _seizes(assembly: Assembly) -> list[Seize]:
    return [block for block in assembly.flow.blocks.values() if isinstance(block, Seize)]


def _requests_beyond_capacity(assembly: Assembly) -> Iterator[Problem]:
    for block in _seizes(assembly):
        short = [
            next((need for need in option.needs if need.count > need.pool.most), None)
            for option in block.options
        ]
        if all(short) and (need := short[0]):
            yield Problem(
                (*assembly.flow.sites[block.name].key, "resources"),
                f"It asks for {need.count:g} of {need.pool.name}, which has {need.pool.most:g}.",
                "never-served",
                "warning",
                "Raise the pool's capacity, or ask for fewer.",
            )


def _reservation_risks(assembly: Assembly, journeys: Journeys) -> Iterator[Problem]:
    """Requests that, while they wait for one pool, reserve what its holders need to finish."""
    needs_while_holding = [
        (block, unit.pool, wanted)
        for block in _seizes(assembly)
        for situation in journeys.arrivals.get(block, ())
        for unit in situation.held
        for option in block.options
        for wanted in (need.pool for need in option.needs)
    ]
    for block in _seizes(assembly):
        for later, held, wanted in needs_while_holding if block.reserves else ():
            asked = ({need.pool for need in option.needs} for option in block.options)
            together = any({held, wanted} <= pools for pools in asked)
            if together and held is not wanted and not _always_overtakes(later, block):
                yield Problem(
                    (*assembly.flow.sites[block.name].key, "resources"),
                    f"Requests that wait here for {held.name} reserve {wanted.name}, which those "
                    f"who hold {held.name} need at '{later.name}'. That can deadlock.",
                    "reservation-deadlock",
                    "warning",
                    f"Add `reserve: false` here, or seize {held.name} first on its own.",
                )
                break


def _batches_that_cannot_fill(assembly: Assembly, journeys: Journeys) -> Iterator[Problem]:
    """Each member brings a unit along, and there are fewer units than a batch has members."""
    for block, situations in journeys.arrivals.items() if journeys.complete else ():
        if not isinstance(block, Batch) or block.max_wait >= 0 or block.timeout is not None:
            continue
        held = [{unit.pool for unit in each.held if not each.opaque} for each in situations]
        for pool in (p for p in set.intersection(*held) if p.units and p.most < block.size):
            yield Problem(
                (*assembly.flow.sites[block.name].key, "size"),
                f"A batch of {block.size} can never fill, as each member holds a unit of "
                f"{pool.name}, which has {pool.most:g}.",
                "never-served",
                "warning",
                "Release it before the Batch, raise its capacity, or give a `max_wait`.",
            )


def _always_overtakes(block: Seize, other: Seize) -> bool:
    ours, theirs = block.priority, other.priority
    if ours is None or not ours.is_fixed() or (theirs is not None and not theirs.is_fixed()):
        return False
    return ours.constant > (0.0 if theirs is None else theirs.constant)


def _unused_blocks(assembly: Assembly, journeys: Journeys) -> Iterator[Problem]:
    written = assembly.context.specs
    unused = [name for name in written if assembly.flow.blocks[name] not in journeys.arrivals]
    if unused:
        yield Problem(
            assembly.flow.sites[unused[0]].key,
            f"No entity can reach {', '.join(repr(name) for name in unused)}.",
            "unused-block",
            "warning",
            "Lead there with `next` or a SelectOutput, if that is not meant.",
        )


def _no_way_out(assembly: Assembly, journeys: Journeys) -> Iterator[Problem]:
    if assembly.duration == math.inf and not any(isinstance(b, Exit) for b in journeys.arrivals):
        yield Problem(
            ("flow",),
            "No entity can reach a Sink, so the run would never end.",
            "invalid-flow",
            fix="Lead to a Sink, or give the run a length, as in `run: {duration: 8 h}`.",
        )
