"""The defaults and simplifications that a model's figures rest on, in words."""

from collections.abc import Iterator

from netcore.engine.network import WALKING_SPEED
from netcore.engine.network_blocks import NetworkEnter
from netcore.engine.pools import Pool
from netcore.engine.units import MOVING
from netcore.wiring.assembly import Assembly


def assumptions(assembly: Assembly) -> Iterator[str]:
    unit = assembly.context.description.time_unit
    if assembly.warmup:
        yield f"The first {assembly.warmup:g} {unit} are a warm-up, and are left out."
    else:
        yield "The model starts empty, and the figures include that start."
    yield "Waits and times in system count only those who have finished them."
    if assembly.context.layouts:
        yield "Movers take the shortest route, at a constant speed, and do not hinder each other."
    pools = list(assembly.pools.by_name.values())
    unstated = [p.name for p in pools if p.kind == MOVING and not all(u.speed for u in p.units)]
    blocks = assembly.flow.blocks.values()
    if any(isinstance(block, NetworkEnter) and block.speed is None for block in blocks):
        unstated.append("entities")
    if unstated:
        yield f"With no stated speed, {_listed(unstated)} walk alone at {WALKING_SPEED} m/s."
    specs = assembly.context.description
    if any(p.hours or p.shifts or isinstance(p.capacity, dict) for p in specs.resources.values()):
        yield "A unit whose hours end finishes the work in hand first, as overtime."
    yield from map(_policy, (pool for pool in pools if pool.kind == MOVING))


def _policy(pool: Pool) -> str:
    chosen = "nearest unit" if pool.chooses_nearest else "unit idle longest"
    if not pool.goes_home:
        after = "stays where it is"
    elif pool.finishes_return:
        after = "goes all the way home before it is free"
    else:
        after = "goes home, and can be called on the way"
    return f"{pool.name}: by default the {chosen} is chosen. When released it {after}."


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
