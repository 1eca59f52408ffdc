"""Finds the waiting entities that can never be served, however the rest of the run goes."""

from collections import Counter
from dataclasses import dataclass

from netcore.engine.lines import Waiter
from netcore.engine.pools import Pool
from netcore.engine.requests import NetworkSeize, Option, Requests

LISTED = 8
"""How many kinds of waiting entity a report names."""


@dataclass(frozen=True)
class _Request:
    waiter: Waiter
    block: NetworkSeize
    held: Counter[Pool]


def deadlock_report(requests: Requests) -> str | None:
    """Who holds what and who waits for it, if some wait for ever."""
    stuck = _stuck(_waiting(requests), requests.pools, reserving=True)
    if not stuck:
        return None
    groups: dict[tuple[str, str], list[_Request]] = {}
    for request in stuck:
        groups.setdefault((request.block.name, _units(request.held)), []).append(request)
    lines = [_describe(group) for group in list(groups.values())[:LISTED]]
    could_go_on = len(_stuck(stuck, requests.pools, reserving=False)) < len(stuck)
    reservers = sorted({r.block.name for r in stuck if r.block.reserves and _asks_several(r.block)})
    if could_go_on and reservers:
        advice = (
            f"Requests waiting at {', '.join(map(repr, reservers))} reserve units that the others "
            "need in order to finish. Add `reserve: false` there."
        )
    else:
        advice = "Raise a pool's capacity, or seize units in the same order everywhere."
    return "\n".join([*lines, advice])


def _waiting(requests: Requests) -> list[_Request]:
    """In the queue's order. Those who will time out are not stuck."""
    found = [
        _Request(waiter, block, Counter(unit.pool for unit in waiter.entity.visitor.units))
        for block in requests.blocks
        if block.timeout is None
        for waiter in block.line.waiters()
        if waiter.entity.visitor is not None
    ]
    return sorted(found, key=lambda request: (-request.waiter.priority, request.waiter.order))


def _stuck(waiting: list[_Request], pools: list[Pool], reserving: bool) -> list[_Request]:
    """Suppose that everyone who is not waiting gives everything back, until that helps nobody."""
    while True:
        free = Counter({pool: len(pool.units) for pool in pools})
        for request in waiting:
            free.subtract(request.held)
        left = []
        for request in waiting:
            best = max((_claims(option, free) for option in request.block.options), key=_progress)
            if not _progress(best)[0]:
                left.append(request)
                if reserving and request.block.reserves:
                    free.subtract(best[1])
        if len(left) == len(waiting):
            return left
        waiting = left


def _claims(option: Option, free: Counter[Pool]) -> tuple[Option, Counter[Pool]]:
    return option, Counter({need.pool: min(need.count, free[need.pool]) for need in option.needs})


def _progress(claims: tuple[Option, Counter[Pool]]) -> tuple[bool, int]:
    """Is the option complete, and how many units does it have?"""
    option, units = claims
    return units.total() == len(option.pools), units.total()


def _asks_several(block: NetworkSeize) -> bool:
    return len(block.options[0].pools) > 1


def _describe(group: list[_Request]) -> str:
    first = group[0]
    wanted = " or ".join(_units(Counter(option.pools)) for option in first.block.options[:3])
    others = f" (and {len(group) - 1} more like it)" if len(group) > 1 else ""
    return (
        f"  {first.waiter.entity.label()} holds {_units(first.held)} and has waited at "
        f"'{first.block.name}' since {first.waiter.since:g} for {wanted}{others}"
    )


def _units(counts: Counter[Pool]) -> str:
    names = (
        pool.name if count == 1 else f"{count} x {pool.name}" for pool, count in counts.items()
    )
    return " + ".join(names) or "nothing"
