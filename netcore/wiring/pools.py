"""Builds the pools, and resolves the lists of them that blocks give."""

import math
from itertools import product

from netcore.engine import movers
from netcore.engine.clock import Fault
from netcore.engine.destinations import Selection
from netcore.engine.network import checked_speed
from netcore.engine.pools import Pool
from netcore.engine.requests import Option, Requests
from netcore.model.pools import NetworkResourcePool
from netcore.model.units import SPEED
from netcore.wiring.atlas import Atlas
from netcore.wiring.context import Refusal, Site, named
from netcore.wiring.looks import pool_look
from netcore.wiring.quantities import Quantities, Written

MAX_UNITS = 1_000_000
MAX_OPTIONS = 1024
"""Ways to satisfy one request from its alternatives."""
_KINDS = {"static": movers.STATIC, "moving": movers.MOVING, "portable": movers.PORTABLE}

Entries = tuple[tuple[str, ...], ...]


class Pools:
    def __init__(self, quantities: Quantities, atlas: Atlas) -> None:
        self._quantities = quantities
        self._atlas = atlas
        self._context = context = quantities.context
        self.requests = {network: Requests(network) for network in atlas.networks.values()}
        self.by_name: dict[str, Pool] = {}
        for name, spec in context.description.resources.items():
            with context.noting_problems():
                self._build(name, spec, Site(("resources", name), name))

    def options(self, entries: Entries, site: Site) -> list[Option]:
        """Each way to satisfy a request, best first."""
        choices = self._resolve(entries, site)
        if len({pool.network for pools in choices for pool in pools}) > 1:
            raise site.refuse("These pools are in different networks; seize from one at a time.")
        if math.prod(map(len, choices)) > MAX_OPTIONS:
            raise site.refuse(
                f"The alternatives allow over {MAX_OPTIONS} combinations; give fewer."
            )
        return [Option(list(pools)) for pools in product(*choices)]

    def selection(
        self, entries: Entries, site: Site, preferred: int, takes_static: bool
    ) -> Selection:
        choices = self._resolve(entries, site)
        static = [pool.name for pools in choices for pool in pools if pool.kind == movers.STATIC]
        if static and not takes_static:
            raise site.refuse(
                f"'{static[0]}' is static and cannot move. To go to it, use a NetworkMoveTo "
                f"with `to_resource: {static[0]}`."
            )
        return Selection(choices, preferred, takes_static)

    def _resolve(self, entries: Entries, site: Site) -> list[list[Pool]]:
        declared = self._context.description.resources
        names = [[named(name, declared, "pool", site) for name in entry] for entry in entries]
        if any(name not in self.by_name for entry in names for name in entry):
            raise Refusal(self._context.problems[0])  # that pool's own problem is already noted
        return [[self.by_name[name] for name in entry] for entry in names]

    def _build(self, name: str, spec: NetworkResourcePool, site: Site) -> None:
        network = self._atlas.network(spec.network, site)
        pool = Pool(name, _KINDS[spec.kind], network, self.requests[network])
        self.by_name[name] = self._context.parts[name] = pool
        pool.look = spec.look or pool_look(name, spec.kind)
        pool.goes_home = spec.on_release == "home"
        pool.finishes_return = spec.finish_return
        pool.chooses_nearest = spec.choose == "nearest"
        homes = self._atlas.nodes(spec.home, network, site / "home")
        capacity = len(homes)
        if spec.capacity is not None:
            capacity = self._quantities.whole(spec.capacity, site / "capacity", most=MAX_UNITS)
        ways = self._atlas.ways(network, name, spec.width, site)
        speeds = self._speeds(spec.speed, site / "speed", capacity)
        loaded_speeds = self._speeds(spec.loaded_speed, site / "loaded_speed", capacity)
        for index in range(capacity):
            unit = movers.Unit(pool, index + 1, ways, homes[index % len(homes)])
            unit.speed, unit.loaded_speed = speeds[index], loaded_speeds[index]
            unit.spot = spec.spots[index] if index < len(spec.spots) else None
            pool.add(unit)

    def _speeds(self, written: Written | None, site: Site, units: int) -> list[float]:
        if written is None:
            return [0.0] * units
        speed = self._quantities.value(written, site, SPEED, per_entity=False)
        try:
            return [checked_speed(speed.of(None)) for _ in range(units)]
        except Fault as fault:
            raise site.refuse(f"For one unit {fault}.") from None
