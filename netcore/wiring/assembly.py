"""Everything for one run, built and ready to start."""

import math

from netcore.engine.blocks import TimeMeasureEnd
from netcore.engine.branching import SelectOutput
from netcore.engine.pools import Pool
from netcore.engine.recorder import Recorder
from netcore.engine.requests import Seize
from netcore.engine.run import Run
from netcore.engine.services import PoolService, Servers
from netcore.engine.sources import Sink, Source
from netcore.engine.stations import Station
from netcore.engine.surveyor import Surveyor
from netcore.engine.tallies import share
from netcore.engine.watchers import EventLog, Watcher
from netcore.model.problems import Problem
from netcore.model.units import TIME
from netcore.results.estimates import Part
from netcore.results.flowchart import Event, Flowchart
from netcore.results.survey import Survey
from netcore.wiring.builders import Kit
from netcore.wiring.context import Context, Replication, Scenario, Site
from netcore.wiring.flow import Flow
from netcore.wiring.outline import flowchart_of, survey_of
from netcore.wiring.quantities import Quantities
from netcore.wiring.views import as_hook

_KINDS: tuple[tuple[type, Part], ...] = (
    (Source, "source"),
    (Sink, "sink"),
    (Servers, "service"),
    (PoolService, "service"),
    (Station, "queue"),
    (SelectOutput, "branch"),
    (TimeMeasureEnd, "timer"),
    (Pool, "pool"),
)


class Assembly:
    """It can be run only if it has no `problems`."""

    def __init__(self, scenario: Scenario, replication: Replication) -> None:
        self.context = context = Context(scenario, replication)
        self.run = context.run
        self.run.watcher = _watcher(self.run, replication, list(scenario.layouts))
        kit = Kit(context)
        self.pools = kit.pools
        self.flow = Flow(kit)
        self.sources = [block for block in self.flow.blocks.values() if isinstance(block, Source)]
        self.duration = math.inf
        self.warmup = 0.0
        self.count: int | None = None
        with context.noting_problems():
            self._read_settings(kit.quantities, Site(("run",), "run"))
            self._require_an_end()
        self.run.clock.open_ended = self.duration == math.inf

    @property
    def problems(self) -> list[Problem]:
        return self.context.problems

    @property
    def events(self) -> list[Event]:
        assert isinstance(self.run.watcher, EventLog)
        return self.run.watcher.events

    def start(self) -> None:
        if (on_start := self.context.description.on_start) is not None:
            as_hook(on_start, self.context)(None)
        for source in self.sources:
            source.plan_next()

    def reset(self) -> None:
        """Forget all statistics so far."""
        self.run.inside.reset()
        self.run.served.reset()
        self.run.unserved.reset()
        self.context.custom.reset()
        for part in self.context.parts.values():
            part.reset()
        if isinstance(self.run.watcher, Surveyor):
            self.run.watcher.reset()
            for meters in self.flow.junctions.meters.values():
                for meter in meters:
                    meter.count = 0

    def metrics(self) -> dict[str, float]:
        metrics = {
            f"{name}.{measure}": value
            for name, part in self.context.parts.items()
            for measure, value in part.measures().items()
        }
        metrics |= self.context.custom.metrics()
        metrics |= self._served_and_unserved()
        metrics["system.inside"] = self.run.inside.value
        metrics["system.inside_mean"] = self.run.inside.mean()
        metrics["system.duration"] = self.run.clock.now
        return metrics

    def kinds_of_parts(self) -> dict[str, Part]:
        kinds = {
            name: next(kind for of, kind in _KINDS if isinstance(part, of))
            for name, part in self.context.parts.items()
        }
        return {**kinds, "system": "system"}

    def waits_for(self) -> dict[str, tuple[str, ...]]:
        """By block, the pools of the model that its queue waits for."""
        waits = {}
        for name, block in self.flow.blocks.items():
            if isinstance(block, Seize):
                pools = [need.pool for option in block.options for need in option.needs]
                pools += [pool for pool, _ in block.amounts]
                if names := [pool.name for pool in pools if pool.name in self.pools.by_name]:
                    waits[name] = tuple(dict.fromkeys(names))
        return waits

    def flowchart(self) -> Flowchart:
        return flowchart_of(self.flow, self.context)

    def survey(self) -> Survey:
        assert isinstance(self.run.watcher, Surveyor)
        return survey_of(self.flow, self.run.watcher, list(self.context.layouts))

    def _served_and_unserved(self) -> dict[str, float]:
        outcomes = {"served": self.run.served, "unserved": self.run.unserved}
        counts = {word: outcome.entities.by_suffix() for word, outcome in outcomes.items()}
        absorbed = {word: outcome.absorbed.by_suffix() for word, outcome in outcomes.items()}
        figures = {}
        for suffix in counts["served"]:
            with_parts = {word: counts[word][suffix] + absorbed[word][suffix] for word in outcomes}
            for word, count in with_parts.items():
                figures[f"system.{word}{suffix}"] = counts[word][suffix]
                figures[f"system.{word}_share{suffix}"] = share(count, sum(with_parts.values()))
        return figures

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
        if not any(spec.type == "Source" for spec in self.context.description.flow):
            raise Site(("flow",), "").refuse("The flow has no Source; start it with one.")
        if self.duration < math.inf or self.count is not None:
            return
        for source in self.sources:
            if source.gap is not None and min(source.limit, source.until) == math.inf:
                raise self.flow.sites[source.name].refuse(
                    "This Source never stops. Give it a `limit` or `until`, or give the run a "
                    "length, as in `run: {duration: 8 h}`."
                )


def _watcher(run: Run, replication: Replication, networks: list[str]) -> Watcher | None:
    match replication.keep:
        case "trace":
            return Recorder(run, networks)
        case "survey":
            return Surveyor(run)
        case "events":
            return EventLog(run, 1.0)
    return None
