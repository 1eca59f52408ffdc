"""Resolves the lists of pools that blocks give, and builds the blocks that seize."""

import math
from collections import Counter
from collections.abc import Mapping
from itertools import product

from netcore.engine import units
from netcore.engine.amounts import Amount
from netcore.engine.pools import Pool
from netcore.engine.preemption import Recall
from netcore.engine.requests import Need, Option, Requests, Seize
from netcore.engine.selections import Selection
from netcore.model import blocks
from netcore.model.spec import Written
from netcore.wiring.context import Refusal, Site, named
from netcore.wiring.pools import POLICIES, Pools
from netcore.wiring.quantities import Quantities

MAX_OPTIONS = 1024
"""Ways to satisfy one request from its alternatives."""
ORDINARY = [units.ORDINARY]
MOBILE = [units.MOVING, units.PORTABLE]
PLACED = [units.STATIC, *MOBILE]

Entries = tuple[tuple[str, ...], ...]


class Demands:
    def __init__(self, quantities: Quantities, pools: Pools) -> None:
        self._quantities = quantities
        self._context = quantities.context
        self._pools = pools

    def request(
        self, entries: Entries, amounts: Mapping[str, Written], site: Site, kinds: list[int]
    ) -> tuple[Requests, list[Option]]:
        """The queue that a request joins, and each way to satisfy it, best first."""
        at = site / "resources"
        choices = self._resolve(entries, at, kinds)
        pools = [pool for each in choices for pool in each]
        if amount := next((pool for pool in pools if isinstance(pool, Amount)), None):
            raise at.refuse(f"'{amount.name}' is an amount; write amounts: {{{amount.name}: 5}}.")
        if len({pool.network for pool in pools}) > 1:
            raise at.refuse("These pools are in different networks; seize from one at a time.")
        if math.prod(map(len, choices)) > MAX_OPTIONS:
            raise at.refuse(f"The alternatives allow over {MAX_OPTIONS} combinations; give fewer.")
        pools += [self._amount(name, site / "amounts") for name in amounts]
        counts = map(Counter, product(*choices))
        needs = ([Need(pool, float(count)) for pool, count in each.items()] for each in counts)
        return pools[0].requests, list(map(Option, needs))

    def equip(self, block: Seize, spec: blocks.Seizing, site: Site) -> None:
        block.reserves = spec.reserve
        for name, written in getattr(spec, "amounts", {}).items():
            at = site / "amounts" / name
            how_much = self._quantities.value(written, at, otherwise=0.0)
            for kind in self._context.types.values():
                own = how_much.for_type(kind.index)
                if own.is_fixed() and own.constant < 0:
                    raise at.refuse(f"An amount must be 0 or more, not {own.constant:g}.")
            block.amounts.append((self._amount(name, site / "amounts"), how_much))
        if spec.preempt is None:
            return
        pools = {need.pool: None for option in block.options for need in option.needs}
        takeable = [pool for pool in pools if pool.kind in (units.ORDINARY, units.MOVING)]
        if not takeable:
            raise (site / "preempt").refuse("Only ordinary and moving units can be pre-empted.")
        block.preempts = POLICIES[spec.preempt]
        block.requests.is_preemptive = True
        for pool in takeable:
            pool.recall = pool.recall or Recall(pool)

    def selection(
        self, entries: Entries, site: Site, preferred: int, kinds: list[int]
    ) -> Selection:
        return Selection(self._resolve(entries, site, kinds), preferred, kinds)

    def _amount(self, name: str, site: Site) -> Pool:
        ((pool,),) = self._resolve(((name,),), site / name, ORDINARY)
        if not isinstance(pool, Amount):
            raise (site / name).refuse(f"'{name}' has units; list it under `resources`.")
        return pool

    def _resolve(self, entries: Entries, site: Site, kinds: list[int]) -> list[list[Pool]]:
        declared, built = self._context.description.resources, self._pools.by_name
        names = [[named(name, declared, "pool", site) for name in entry] for entry in entries]
        if any(name not in built for entry in names for name in entry):
            raise Refusal(self._context.problems[0])  # that pool's own problem is already noted
        choices = [[built[name] for name in entry] for entry in names]
        for pool in (pool for pools in choices for pool in pools if pool.kind not in kinds):
            raise site.refuse(_why_not(pool, kinds))
        return choices


def _why_not(pool: Pool, kinds: list[int]) -> str:
    if kinds == ORDINARY:
        return f"'{pool.name}' is a network pool; use NetworkSeize and NetworkRelease for it."
    if pool.kind == units.ORDINARY:
        return f"'{pool.name}' has no place; use Seize and Release, or give it a kind and a home."
    return (
        f"'{pool.name}' is static and cannot move. To go to it, use a NetworkMoveTo "
        f"with `to_resource: {pool.name}`."
    )
