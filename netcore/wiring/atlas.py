"""The networks of a run: their nodes by name, and who may go where in them."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from netcore.engine.clock import Fault
from netcore.engine.destinations import Places
from netcore.engine.network import Network, Ways
from netcore.engine.run import Entity
from netcore.errors import InputError
from netcore.layout.routing import Rules
from netcore.model.pools import Access
from netcore.model.terms import as_name
from netcore.model.units import LENGTH
from netcore.names import matching, suggestion
from netcore.wiring.context import Refusal, Site, named
from netcore.wiring.quantities import Quantities
from netcore.wiring.views import adapted

WIDTH_SLACK = 1e-6
"""Metres. A mover exactly as wide as a door fits, whatever the rounding."""


class Atlas:
    def __init__(self, quantities: Quantities) -> None:
        self._quantities = quantities
        self._context = context = quantities.context
        self.networks = {
            name: Network(context.run, name, layout) for name, layout in context.layouts.items()
        }
        self._rules: dict[tuple[Network, str], Rules] = {}
        self._widths = {
            network: {n: s.width for n, s in enumerate(network.layout.segments) if s.width}
            for network in self.networks.values()
        }
        for number, access in enumerate(context.description.access):
            with context.noting_problems():
                self._apply(access, Site(("access", number), "access"))
        for network in self.networks.values():
            rules = (self._rules.get((network, name), Rules()) for name in context.types)
            network.ways_by_type = [network.ways(each) for each in rules]

    def network(self, name: str | None, site: Site) -> Network:
        self._require_plan(site)
        if name is not None:
            return self.networks[named(name, self.networks, "network", site / "network")]
        first, *others = self.networks.values()
        if others:
            raise site.refuse(f"Say which `network`: {', '.join(self.networks)}.")
        return first

    def nodes(self, patterns: Sequence[str], network: Network, site: Site) -> list[int]:
        try:
            return [node for pattern in patterns for node in network.layout.find(pattern)]
        except InputError as error:
            is_parameter = any(each in self._context.description.parameters for each in patterns)
            hint = " A parameter cannot name a place." * is_parameter
            raise site.refuse(f"{error}{hint}", "unknown-place") from None

    def ways(self, network: Network, who: str, width: str | float | None, site: Site) -> Ways:
        """Those open to a pool or an entity type."""
        rules = self._rules.get((network, who), Rules())
        if width is not None:
            needed = self._quantities.constant(width, site / "width", LENGTH) - WIDTH_SLACK
            narrow = (number for number, clear in self._widths[network].items() if clear < needed)
            rules |= Rules(closed_segments=frozenset(narrow))
        return network.ways(rules)

    def places(
        self,
        written: tuple[str, ...] | Callable[..., Any],
        site: Site,
        at_random: bool,
        network: Network | None = None,
    ) -> Places:
        """In the one network given, or else in each network that has them."""
        self._require_plan(site)
        places = Places(self._quantities.uniform(site) if at_random else None)
        if callable(written):
            places.look_up = _looking_up(adapted(written, self._context))
        elif len(written) == 1 and written[0].startswith("entity."):
            places.look_up = _looking_up(self._quantities.attribute(written[0], site))
        else:
            refusals = []
            for each in [network] if network else self.networks.values():
                try:
                    places.nodes[each] = self.nodes(written, each, site)
                except Refusal as refusal:
                    refusals.append(refusal)
            if not places.nodes:
                raise refusals[0]
        return places

    def _require_plan(self, site: Site) -> None:
        if not self.networks:
            raise site.refuse("This needs a plan. Add `plan: FILE` to the model.")

    def _apply(self, access: Access, site: Site) -> None:
        network = self.network(access.network, site)
        nodes = frozenset(self.nodes(access.nodes, network, site / "nodes"))
        doors = frozenset(
            number
            for door in access.doors
            for number in self._segments(door, network, site / "doors")
        )
        if access.width is not None:
            width = self._quantities.constant(access.width, site / "width", LENGTH)
            self._widths[network].update(dict.fromkeys(doors, width))
            return
        rules = Rules(dead_ends=nodes) if access.through is False else Rules(nodes, doors)
        for who in self._bound_by(access, site):
            self._rules[network, who] = self._rules.get((network, who), Rules()) | rules

    def _bound_by(self, access: Access, site: Site) -> list[str]:
        everyone = {**self._context.types, **self._context.description.resources}
        key = "open_to" if access.closed_to is None else "closed_to"
        listed = access.closed_to or access.open_to or ()
        names = [named(name, everyone, "pool or entity type", site / key) for name in listed]
        return names if key == "closed_to" else [who for who in everyone if who not in names]

    def _segments(self, door: tuple[str, ...], network: Network, site: Site) -> list[int]:
        segments = network.layout.segments
        if len(door) == 1:
            known = {segment.name for segment in segments if segment.name}
            wanted = set(matching(door[0], known))
            found = [number for number, segment in enumerate(segments) if segment.name in wanted]
            fault = (
                f"No door is named '{door[0]}'. {suggestion(door[0], known)} "
                "You can give a door by its nodes: `doors: [[Store, Hall]]`."
            )
        else:
            one, other = (
                {network.node_name(node) for node in self.nodes([end], network, site)}
                for end in door
            )
            found = [
                number
                for number, s in enumerate(segments)
                if (s.start in one and s.end in other) or (s.start in other and s.end in one)
            ]
            fault = f"No door or segment joins '{door[0]}' and '{door[1]}' directly."
        if not found:
            raise site.refuse(fault, "unknown-place")
        return found


def _looking_up(name_for: Callable[[Entity], Any]) -> Callable[[Entity, Network], list[int]]:
    @cache
    def nodes(name: object, network: Network) -> list[int]:
        try:
            return network.layout.find(as_name(name))
        except InputError as error:
            raise Fault(str(error)) from None

    return lambda entity, network: nodes(name_for(entity), network)
