"""The blocks that place and move entities and units on a plan."""

from netcore.engine import destinations, network_blocks, selections
from netcore.engine.requests import Seize
from netcore.engine.run import Block
from netcore.model import blocks as specs
from netcore.model.units import SPEED, TIME
from netcore.wiring.builders.kit import Kit, build
from netcore.wiring.context import Site
from netcore.wiring.demands import MOBILE, PLACED


@build.register
def _enter(spec: specs.NetworkEnter, site: Site, kit: Kit) -> Block:
    network = kit.atlas.network(spec.network, site)
    places = kit.atlas.places(spec.node, site / "node", True, network)
    ways = [kit.atlas.ways(network, who, spec.width, site) for who in kit.context.types]
    block = network_blocks.NetworkEnter(site.name, network, places, ways)
    block.speed = kit.quantities.optional(spec.speed, site / "speed", SPEED)
    return block


@build.register
def _exit(spec: specs.NetworkExit, site: Site, kit: Kit) -> Block:
    return network_blocks.NetworkExit(kit.run, site.name)


@build.register
def _move_to(spec: specs.NetworkMoveTo, site: Site, kit: Kit) -> Block:
    block = network_blocks.NetworkMoveTo(kit.run, site.name, _destination(spec, site, kit))
    block.speed = kit.quantities.optional(spec.speed, site / "speed", SPEED)
    return block


@build.register
def _send_to(spec: specs.NetworkSendTo, site: Site, kit: Kit) -> Block:
    preferred = selections.LOOSE_AND_ELSEWHERE
    units = kit.demands.selection(spec.resources, site / "resources", preferred, MOBILE)
    block = network_blocks.NetworkSendTo(kit.run, site.name, _destination(spec, site, kit), units)
    block.speed = kit.quantities.optional(spec.speed, site / "speed", SPEED)
    return block


@build.register
def _seize(spec: specs.NetworkSeize, site: Site, kit: Kit) -> Block:
    block = Seize(site.name, *kit.demands.request(spec.resources, {}, site, PLACED))
    block.network = block.options[0].needs[0].pool.network
    block.chooses_nearest = None if spec.choose is None else spec.choose == "nearest"
    kit.demands.equip(block, spec, site)
    return kit.with_queue(block, spec, site)


@build.register
def _release(spec: specs.NetworkRelease, site: Site, kit: Kit) -> Block:
    units = kit.demands.selection(spec.resources, site / "resources", selections.LOOSE, PLACED)
    block = selections.Release(kit.run, site.name, units, spec.go_home)
    block.wrap_up = kit.quantities.optional(spec.wrap_up, site / "wrap_up", TIME)
    return block


@build.register
def _attach(spec: specs.NetworkAttach, site: Site, kit: Kit) -> Block:
    preferred = selections.LOOSE_AND_THERE
    units = kit.demands.selection(spec.resources, site / "resources", preferred, MOBILE)
    return network_blocks.NetworkAttach(kit.run, site.name, units)


@build.register
def _detach(spec: specs.NetworkDetach, site: Site, kit: Kit) -> Block:
    units = kit.demands.selection(spec.resources, site / "resources", selections.ATTACHED, PLACED)
    return network_blocks.NetworkDetach(kit.run, site.name, units)


def _destination(
    spec: specs.NetworkMoveTo | specs.NetworkSendTo, site: Site, kit: Kit
) -> destinations.Destination:
    if spec.to is not None:
        return kit.atlas.places(spec.to, site / "to", spec.choose == "random")
    if pools := spec.to_resource or spec.to_home:
        at = site / ("to_resource" if spec.to_resource else "to_home")
        unit = kit.demands.selection((pools,), at, selections.ANY, PLACED)
        return destinations.HeldUnit(unit, home=not spec.to_resource)
    return destinations.Destination() if spec.to_home is None else destinations.OwnHome()
