"""One run as a piece of work: what is asked of it, and the plain data that it hands back."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from netcore.errors import RunError
from netcore.experiments.ending import share_done
from netcore.experiments.event_log import drain
from netcore.experiments.levels import History, LevelSampler, all_levels, backlogs
from netcore.experiments.simulation import Simulation
from netcore.results.measures import Metrics
from netcore.results.observations import Observations
from netcore.results.survey import Survey
from netcore.wiring.assembly import Assembly
from netcore.wiring.context import Replication, Scenario


@dataclass(frozen=True)
class Job:
    replication: Replication
    label: str = ""
    """Goes before an error's message, such as "Replication 3"."""
    batches: int = 1
    backlog_steps: int = 0
    slices: int = 0
    series_steps: int = 0
    """The steps of the Outcome's `backlogs`, `slices` and `series`; 0 if one is not wanted."""
    times: bool = False
    survey: bool = False
    log: tuple[int, Path] | None = None
    """The run's number, and the file for its events."""


@dataclass
class Outcome:
    batches: list[Metrics] = field(default_factory=list)
    surveys: list[Survey] = field(default_factory=list)
    """One for each batch."""
    times: dict[str, Observations] = field(default_factory=dict)
    backlogs: History | None = None
    slices: History | None = None
    """The backlogs again, after the warm-up."""
    series: History | None = None
    emptied: bool = False


def perform(scenario: Scenario, job: Job, report: Callable[[float], None] | None = None) -> Outcome:
    """`report` is given the share that is done."""
    if job.log and job.survey:  # a run keeps one or the other
        perform(scenario, Job(job.replication, job.label, log=job.log))
        job = replace(job, log=None)
    try:
        return _Performance(scenario, job, report).finish()
    except RunError as error:
        if job.label:
            error.args = (f"{job.label}: {error}",)
        raise


class _Performance:
    def __init__(
        self, scenario: Scenario, job: Job, report: Callable[[float], None] | None
    ) -> None:
        replication = job.replication
        if job.log or job.survey:
            replication = replace(replication, keep="events" if job.log else "survey")
        self._job = job
        self._report = report
        self._outcome = Outcome()
        self._assembly = assembly = Assembly(scenario, replication)
        wanted = (
            (backlogs, job.backlog_steps, 0.0),
            (backlogs, job.slices, assembly.warmup),
            (all_levels, job.series_steps, 0.0),
        )
        self._samplers = [
            LevelSampler(assembly, levels(assembly), steps, start) if steps else None
            for levels, steps, start in wanted
        ]
        self._simulation = Simulation(assembly, self._watch, [s for s in self._samplers if s])

    def finish(self) -> Outcome:
        assembly, outcome, batches = self._assembly, self._outcome, self._job.batches
        length = (assembly.duration - assembly.warmup) / batches
        cuts = [assembly.warmup + length * number for number in range(1, batches)]
        self._simulation.finish(cuts=cuts, before_cut=self._close_batch)
        self._close_batch()
        self._watch()
        histories = (sampler.history() if sampler else None for sampler in self._samplers)
        outcome.backlogs, outcome.slices, outcome.series = histories
        outcome.emptied = not (assembly.run.clock.stopped or assembly.run.inside.value)
        return outcome

    def _watch(self) -> None:
        if self._job.log:
            drain(self._assembly.events, *self._job.log)
        if self._report:
            self._report(share_done(self._assembly))

    def _close_batch(self) -> None:
        outcome = self._outcome
        outcome.batches.append(self._assembly.metrics())
        if self._job.survey:
            outcome.surveys.append(self._assembly.survey())
        for name, part in self._assembly.context.parts.items() if self._job.times else ():
            for measure, tally in part.tallies().items():
                pooled = outcome.times.setdefault(f"{name}.{measure}", Observations())
                pooled.absorb(tally.observations())
