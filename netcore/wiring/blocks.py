"""Builds the engine's block for each kind of block in a description."""

from functools import singledispatchmethod

from netcore.engine import blocks, destinations, network_blocks, requests
from netcore.engine.lines import Station
from netcore.engine.run import Block
from netcore.engine.values import Drawn
from netcore.model import blocks as specs
from netcore.model.distributions import exponential
from netcore.model.terms import apply
from netcore.model.units import RATE, SPEED, TIME
from netcore.wiring.atlas import Atlas
from netcore.wiring.context import Site
from netcore.wiring.pools import Pools
from netcore.wiring.quantities import ENTITY_FIELDS, Quantities
from netcore.wiring.views import EntityView


class BlockBuilder:
    def __init__(self, quantities: Quantities, atlas: Atlas, pools: Pools) -> None:
        self._quantities = quantities
        self._atlas = atlas
        self._pools = pools
        self._context = quantities.context
        self._run = quantities.context.run

    @singledispatchmethod
    def build(self, spec: specs.Block, site: Site) -> Block:
        """The block, not yet linked to others. Its name is the site's."""
        raise NotImplementedError(type(spec))

    @build.register
    def _source(self, spec: specs.Source, site: Site) -> Block:
        quantities = self._quantities
        source = blocks.Source(self._run, site.name, self._context.types[spec.entity])
        if spec.interarrival is not None:
            at = site / "interarrival"
            source.gap = quantities.value(spec.interarrival, at, TIME, per_entity=False)
        elif spec.rate is not None and (
            rate := quantities.constant(spec.rate, site / "rate", RATE)
        ):
            uniforms = quantities.uniforms(site / "rate")
            source.gap = Drawn(apply(exponential(rate=rate), [uniforms], on_batches=True).draws())
        times = enumerate(spec.at or ())
        source.times = sorted(quantities.constant(t, site / "at" / n, TIME) for n, t in times)
        if spec.limit is not None:
            source.limit = quantities.whole(spec.limit, site / "limit")
        if spec.until is not None:
            source.until = quantities.constant(spec.until, site / "until", TIME)
        source.priority = quantities.optional(spec.priority, site / "priority")
        for name, written in spec.attributes.items():
            at = site / "attributes" / name
            if name in ENTITY_FIELDS or name == "run" or hasattr(EntityView, name):
                raise at.refuse(f"Every entity already has a '{name}'; choose another name.")
            source.attributes.append((name, quantities.attribute(written, at)))
        return source

    @build.register
    def _sink(self, spec: specs.Sink, site: Site) -> Block:
        return blocks.Sink(self._run, site.name, bool(self._atlas.networks))

    @build.register
    def _delay(self, spec: specs.Delay, site: Site) -> Block:
        time = self._quantities.value(spec.time, site / "time", TIME)
        return blocks.Delay(self._run, site.name, time)

    @build.register
    def _service(self, spec: specs.Service, site: Site) -> Block:
        servers = self._quantities.whole(spec.servers, site / "servers", least=1)
        time = self._quantities.value(spec.time, site / "time", TIME)
        return self._with_queue(blocks.Service(self._run, site.name, servers, time), spec, site)

    @build.register
    def _select_output(self, spec: specs.SelectOutput, site: Site) -> Block:
        key = "conditions" if spec.weights is None else "weights"
        branches = [
            blocks.Branch(name, self._quantities.value(written, site / key / name))
            for name, written in (spec.weights or spec.conditions or {}).items()
        ]
        if not branches:
            raise (site / key).refuse("Name at least one block to go to.")
        uniform = None if spec.weights is None else Drawn(self._quantities.uniforms(site).draws())
        return blocks.SelectOutput(self._run, site.name, branches, uniform)

    @build.register
    def _enter(self, spec: specs.NetworkEnter, site: Site) -> Block:
        network = self._atlas.network(spec.network, site)
        places = self._atlas.places(spec.node, site / "node", True, network)
        ways = [self._atlas.ways(network, who, spec.width, site) for who in self._context.types]
        block = network_blocks.NetworkEnter(site.name, network, places, ways)
        block.speed = self._quantities.optional(spec.speed, site / "speed", SPEED)
        return block

    @build.register
    def _exit(self, spec: specs.NetworkExit, site: Site) -> Block:
        return network_blocks.NetworkExit(self._run, site.name)

    @build.register
    def _move_to(self, spec: specs.NetworkMoveTo, site: Site) -> Block:
        block = network_blocks.NetworkMoveTo(self._run, site.name, self._destination(spec, site))
        block.speed = self._quantities.optional(spec.speed, site / "speed", SPEED)
        return block

    @build.register
    def _send_to(self, spec: specs.NetworkSendTo, site: Site) -> Block:
        units = self._pools.selection(spec.resources, site / "resources", destinations.LOOSE, False)
        destination = self._destination(spec, site)
        block = network_blocks.NetworkSendTo(self._run, site.name, destination, units)
        block.speed = self._quantities.optional(spec.speed, site / "speed", SPEED)
        return block

    @build.register
    def _seize(self, spec: specs.NetworkSeize, site: Site) -> Block:
        options = self._pools.options(spec.resources, site / "resources")
        block = requests.NetworkSeize(site.name, options[0].pools[0].requests, options)
        block.reserves = spec.reserve
        block.chooses_nearest = None if spec.choose is None else spec.choose == "nearest"
        return self._with_queue(block, spec, site)

    @build.register
    def _release(self, spec: specs.NetworkRelease, site: Site) -> Block:
        units = self._pools.selection(spec.resources, site / "resources", destinations.LOOSE, True)
        block = network_blocks.NetworkRelease(self._run, site.name, units, spec.go_home)
        block.wrap_up = self._quantities.optional(spec.wrap_up, site / "wrap_up", TIME)
        return block

    @build.register
    def _attach(self, spec: specs.NetworkAttach, site: Site) -> Block:
        units = self._pools.selection(spec.resources, site / "resources", destinations.LOOSE, False)
        return network_blocks.NetworkAttach(self._run, site.name, units)

    @build.register
    def _detach(self, spec: specs.NetworkDetach, site: Site) -> Block:
        at = site / "resources"
        units = self._pools.selection(spec.resources, at, destinations.ATTACHED, True)
        return network_blocks.NetworkDetach(self._run, site.name, units)

    def _with_queue(self, station: Station, spec: specs.Waiting, site: Site) -> Station:
        quantities = self._quantities
        station.priority = quantities.optional(spec.priority, site / "priority")
        station.timeout = quantities.optional(spec.timeout, site / "timeout", TIME)
        if spec.queue_capacity is not None:
            station.queue_capacity = quantities.whole(spec.queue_capacity, site / "queue_capacity")
        return station

    def _destination(
        self, spec: specs.NetworkMoveTo | specs.NetworkSendTo, site: Site
    ) -> destinations.Destination:
        if spec.to is not None:
            return self._atlas.places(spec.to, site / "to", spec.choose == "random")
        if pools := spec.to_resource or spec.to_home:
            at = site / ("to_resource" if spec.to_resource else "to_home")
            unit = self._pools.selection((pools,), at, destinations.ANY, True)
            return destinations.HeldUnit(unit, home=not spec.to_resource)
        return destinations.Destination() if spec.to_home is None else destinations.OwnHome()
