"""The blocks that need no plan, other than sources and shared queues."""

from collections.abc import Generator
from typing import Any

from netcore.engine import blocks, branching, grouping, queues, selections, services
from netcore.engine.requests import Need, Option, Seize
from netcore.engine.run import Block, Entity
from netcore.model import blocks as specs
from netcore.model.pools import ResourcePool
from netcore.model.units import SPEED, TIME
from netcore.wiring.builders.kit import Kit, build
from netcore.wiring.context import Site, named
from netcore.wiring.demands import ORDINARY
from netcore.wiring.views import adapted, steps_of, view_of


@build.register
def _delay(spec: specs.Delay, site: Site, kit: Kit) -> Block:
    time = kit.quantities.value(spec.time, site / "time", TIME)
    return blocks.Delay(kit.run, site.name, time, kit.can_interrupt)


@build.register
def _service(spec: specs.Service, site: Site, kit: Kit) -> Block:
    time = kit.quantities.value(spec.time, site / "time", TIME)
    work = services.Work(kit.run, time, kit.can_interrupt)
    servers = 1 if spec.servers is None else spec.servers
    if spec.resources or spec.amounts:
        request = kit.demands.request(spec.resources, spec.amounts, site, ORDINARY)
        block = services.PoolService(site.name, *request, work)
    elif isinstance(servers, str | int | float) and not (
        spec.breakdown or spec.preempt or spec.by_unit
    ):
        count = kit.quantities.whole(servers, site / "servers", least=1)
        return kit.with_queue(services.Service(kit.run, site.name, count, work), spec, site)
    else:
        pool = kit.pools.own_pool(site.name)
        own = ResourcePool(capacity=servers, breakdown=spec.breakdown, by_unit=spec.by_unit)
        kit.pools.fill(pool, own, site, size_key="servers")
        block = services.PoolService(site.name, pool.requests, [Option([Need(pool, 1.0)])], work)
        block.own_pool = pool
    kit.demands.equip(block, spec, site)
    return kit.with_queue(block, spec, site)


@build.register
def _seize(spec: specs.Seize, site: Site, kit: Kit) -> Block:
    block = Seize(site.name, *kit.demands.request(spec.resources, spec.amounts, site, ORDINARY))
    kit.demands.equip(block, spec, site)
    return kit.with_queue(block, spec, site)


@build.register
def _release(spec: specs.Release, site: Site, kit: Kit) -> Block:
    units = kit.demands.selection(spec.resources, site / "resources", selections.ANY, ORDINARY)
    block = selections.Release(kit.run, site.name, units, True)
    block.wrap_up = kit.quantities.optional(spec.wrap_up, site / "wrap_up", TIME)
    return block


@build.register
def _queue(spec: specs.Queue, site: Site, kit: Kit) -> Block:
    queue = queues.Queue(kit.run, site.name, spec.per_type, spec.overtaking)
    queue.newest_first = spec.order == "lifo"
    return kit.with_queue(queue, spec, site)


@build.register
def _hold(spec: specs.Hold, site: Site, kit: Kit) -> Block:
    hold = queues.Hold(kit.run, site.name, False, spec.overtaking)
    hold.is_open = not spec.closed
    if spec.until is not None:
        hold.condition = kit.quantities.condition(spec.until, site / "until")
    if spec.open is not None:
        kit.timetables.follow(kit.timetables.hours(spec.open, site / "open", 1.0), hold.set_open)
    return kit.with_queue(hold, spec, site)


@build.register
def _select_output(spec: specs.SelectOutput, site: Site, kit: Kit) -> Block:
    quantities = kit.quantities
    key, read = ("weights", quantities.weight)
    if spec.weights is None:
        key, read = ("conditions", quantities.condition)
    written = spec.weights or spec.conditions
    if not written:
        raise (site / key).refuse("Name at least one block to go to.")
    branches = [branching.Branch(name, read(w, site / key / name)) for name, w in written.items()]
    uniform = None if spec.weights is None else quantities.uniform(site)
    return branching.SelectOutput(kit.run, site.name, branches, uniform)


@build.register
def _assign(spec: specs.Assign, site: Site, kit: Kit) -> Block:
    attributes = kit.attributes(spec.attributes, site / "attributes")
    priority = kit.quantities.optional(spec.priority, site / "priority")
    speed = kit.quantities.optional(spec.speed, site / "speed", SPEED)

    def assign(entity: Entity) -> None:
        for name, compute in attributes:
            entity.set_attribute(name, compute(entity))
        if priority is not None:
            entity.priority = priority.of(entity)
        if speed is not None:
            view_of(entity, kit.context).speed = speed.of(entity)

    return blocks.Hook(kit.run, site.name, assign)


@build.register
def _batch(spec: specs.Batch, site: Site, kit: Kit) -> Block:
    size = kit.quantities.whole(spec.size, site / "size", least=1)
    batch = grouping.Batch(kit.run, site.name, kit.context.types[spec.entity], size, spec.permanent)
    if spec.max_wait is not None:
        batch.max_wait = kit.quantities.constant(spec.max_wait, site / "max_wait", TIME)
    return kit.with_queue(batch, spec, site)


@build.register
def _unbatch(spec: specs.Unbatch, site: Site, kit: Kit) -> Block:
    return grouping.Unbatch(kit.run, site.name)


@build.register
def _split(spec: specs.Split, site: Site, kit: Kit) -> Block:
    copies = kit.quantities.value(spec.copies, site / "copies")
    if isinstance(spec.copies, str | int | float) and copies.is_fixed():
        kit.quantities.whole(spec.copies, site / "copies")
    kind = None if spec.entity is None else kit.context.types[spec.entity]
    return grouping.Split(kit.run, site.name, copies, kind)


@build.register
def _combine(spec: specs.Combine, site: Site, kit: Kit) -> Block:
    if not spec.types:
        return kit.with_queue(grouping.Reunion(kit.run, site.name), spec, site)
    types = kit.context.types
    kinds = [types[named(name, types, "entity type", site / "types")] for name in spec.types]
    return kit.with_queue(grouping.Assemble(kit.run, site.name, kinds), spec, site)


@build.register
def _time_measure_start(spec: specs.TimeMeasureStart, site: Site, kit: Kit) -> Block:
    return blocks.TimeMeasureStart(kit.run, site.name)


@build.register
def _time_measure_end(spec: specs.TimeMeasureEnd, site: Site, kit: Kit) -> Block:
    starts = {n: s for n, s in kit.context.specs.items() if isinstance(s, specs.TimeMeasureStart)}
    if spec.start is not None:
        start: str | None = named(
            spec.start, starts, "block of the type TimeMeasureStart", site / "start"
        )
    else:
        start = next((name for name in reversed(starts) if name in kit.context.blocks), None)
    block = blocks.TimeMeasureEnd(kit.run, site.name, start)
    kit.detail(block.times, spec, site)
    return block


@build.register
def _process(spec: specs.Process, site: Site, kit: Kit) -> Block:
    call = adapted(spec.function, kit.context)

    def process(entity: Entity) -> Generator[Any, Any, None]:
        kit.run.current = entity
        yield from steps_of(call(entity), entity, kit.context)
        block.resume_soon(entity)

    block = blocks.Process(kit.run, site.name, process)
    return block
