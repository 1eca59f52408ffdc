"""Everything for one run, built and ready to start."""

import math

from netcore.engine import blocks
from netcore.engine.lines import UNLIMITED
from netcore.engine.pools import Pool
from netcore.engine.recorder import Recorder
from netcore.engine.requests import NetworkSeize
from netcore.model.problems import Problem
from netcore.model.units import TIME
from netcore.results.estimates import Part
from netcore.wiring.atlas import Atlas
from netcore.wiring.blocks import BlockBuilder
from netcore.wiring.context import Context, Replication, Scenario, Site
from netcore.wiring.flow import Flow
from netcore.wiring.pools import Pools
from netcore.wiring.quantities import Quantities

_KINDS: dict[type, Part] = {
    blocks.Source: "source",
    blocks.Sink: "sink",
    blocks.Service: "service",
    blocks.SelectOutput: "branch",
    NetworkSeize: "queue",
    Pool: "pool",
}


class Assembly:
    """It can be run only if it has no `problems`."""

    def __init__(self, scenario: Scenario, replication: Replication) -> None:
        self.context = context = Context(scenario, replication)
        self.run = context.run
        if replication.keep == "trace":
            self.run.recorder = Recorder(self.run, list(scenario.layouts))
        quantities = Quantities(context)
        atlas = Atlas(quantities)
        self.pools = Pools(quantities, atlas)
        self.flow = Flow(context, BlockBuilder(quantities, atlas, self.pools), atlas)
        self.sources = [b for b in self.flow.blocks.values() if isinstance(b, blocks.Source)]
        self.duration = math.inf
        self.warmup = 0.0
        self.count: int | None = None
        with context.noting_problems():
            self._read_settings(quantities, Site(("run",), "run"))
            self._require_an_end()

    @property
    def problems(self) -> list[Problem]:
        return self.context.problems

    def kinds_of_parts(self) -> dict[str, Part]:
        kinds = {name: _KINDS[type(part)] for name, part in self.context.parts.items()}
        return {**kinds, "system": "system"}

    def _read_settings(self, quantities: Quantities, site: Site) -> None:
        settings = self.context.description.settings
        self.warmup = quantities.constant(settings.warmup, site / "warmup", TIME)
        if settings.count is not None:
            self.count = quantities.whole(settings.count, site / "count", least=1)
        if settings.duration is not None:
            self.duration = quantities.constant(settings.duration, site / "duration", TIME)
        if self.duration <= self.warmup:
            raise (site / "duration").refuse(
                f"The duration ({self.duration:g}) includes the warm-up ({self.warmup:g}), "
                "so it must be longer."
            )

    def _require_an_end(self) -> None:
        if not self.context.sources:
            raise Site(("flow",), "").refuse("The flow has no Source; start it with one.")
        if self.duration < math.inf or self.count is not None:
            return
        for source in self.sources:
            if source.gap is not None and source.limit == UNLIMITED and source.until == math.inf:
                raise self.flow.sites[source.name].refuse(
                    "This Source never stops. Give it a `limit` or `until`, or give the run a "
                    "length, as in `run: {duration: 8 h}`."
                )
