"""What the builders share."""

from collections.abc import Callable, Mapping
from functools import singledispatch
from typing import Any, TypeVar

from netcore.engine.run import Block
from netcore.engine.stations import Station
from netcore.engine.tallies import Tally
from netcore.model import blocks as specs
from netcore.model.spec import Written
from netcore.model.units import TIME
from netcore.wiring.atlas import Atlas
from netcore.wiring.context import Context, Site
from netcore.wiring.demands import Demands
from netcore.wiring.pools import Pools
from netcore.wiring.quantities import Quantities
from netcore.wiring.timetables import Timetables
from netcore.wiring.views import EntityView, as_hook

S = TypeVar("S", bound=Station)


class Kit:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.run = context.run
        self.quantities = Quantities(context)
        self.atlas = Atlas(self.quantities)
        self.timetables = Timetables(self.quantities)
        self.pools = Pools(self.quantities, self.atlas, self.timetables)
        self.demands = Demands(self.quantities, self.pools)
        parts = (*context.description.flow, *context.description.resources.values())
        self.can_interrupt = any(
            getattr(part, "breakdown", None) or getattr(part, "preempt", None) for part in parts
        )
        self.can_block = any(getattr(part, "when_full", None) == "block" for part in parts)

    def with_queue(self, station: S, spec: specs.Waiting, site: Site) -> S:
        quantities = self.quantities
        station.priority = quantities.optional(spec.priority, site / "priority")
        station.timeout = quantities.limit(spec.timeout, site / "timeout")
        if spec.queue_capacity is not None:
            places = quantities.whole(spec.queue_capacity, site / "queue_capacity")
            station.queue_capacity = float(places)
        if spec.when_full == "block":
            station.block_when_full()
        station.may_be_blocked = self.can_block
        station.on_start = spec.on_start and as_hook(spec.on_start, self.context)
        self.detail(station.waits, spec, site)
        return station

    def detail(self, tally: Tally, spec: specs.Timed, site: Site) -> None:
        target = -1.0
        if spec.target is not None:
            target = self.quantities.constant(spec.target, site / "target", TIME)
        tally.detail(target, self.quantities.grouping(spec.by, site / "by"))

    def attributes(
        self, written: Mapping[str, Written], site: Site
    ) -> list[tuple[str, Callable[[Any], object]]]:
        for name in written:
            if name == "run" or hasattr(EntityView, name):
                raise (site / name).refuse(f"Every entity has a '{name}'; choose another name.")
        return [(name, self.quantities.attribute(w, site / name)) for name, w in written.items()]


@singledispatch
def build(spec: specs.Block, site: Site, kit: Kit) -> Block:
    """Its name is the site's."""
    raise NotImplementedError(type(spec))
