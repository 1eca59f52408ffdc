"""An experiment on one scenario: the runs that its settings ask for, gathered into Results."""

import math
from collections.abc import Iterator
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path

from netcore.experiments import batches, detailing, stability, warmup
from netcore.experiments.assumptions import assumptions
from netcore.experiments.event_log import EventLog, event_log
from netcore.experiments.outcome import Job, Outcome
from netcore.experiments.precision import FEWEST_SAMPLES, Goal
from netcore.experiments.workers import Progress, Workers
from netcore.layout.findings import counted
from netcore.model.settings import AUTO
from netcore.results.comparison import merged
from netcore.results.digits import number
from netcore.results.estimates import Part, Results, Sample
from netcore.results.measures import Metrics
from netcore.wiring.assembly import Assembly
from netcore.wiring.context import Replication, Scenario


def replicate(
    scenario: Scenario,
    workers: int | None = None,
    progress: Progress | None = None,
    details: bool = False,
    events: Path | None = None,
) -> Results:
    """The results do not depend on any of the other arguments."""
    with nullcontext() if events is None else event_log(events) as log:
        return _Experiment(scenario, Workers(workers, progress), details, log).results()


def with_warmup(scenario: Scenario, time: float = 0.0) -> Scenario:
    """Put a time in the place of `auto`, which cannot be wired."""
    description = scenario.description
    if description.settings.warmup != AUTO:
        return scenario
    settings = description.settings.model_copy(update={"warmup": time})
    return replace(scenario, description=description.model_copy(update={"settings": settings}))


class _Experiment:
    def __init__(
        self, scenario: Scenario, workers: Workers, details: bool, log: EventLog | None
    ) -> None:
        self._scenario = scenario
        self._settings = settings = scenario.description.settings
        self._workers = workers
        self._log = log
        self._detailer = detailing.Detailer() if details else None
        self._growth = stability.Growth()
        self._goals = [Goal(metric, margin) for metric, margin in settings.precision.items()]
        self._runs_per_sample = 2 if settings.antithetic else 1
        self._fewest = self._most = math.ceil(settings.replications / self._runs_per_sample)
        if self._goals:
            self._most = max(self._fewest, settings.max_replications // self._runs_per_sample)
            self._fewest = min(max(self._fewest, FEWEST_SAMPLES), self._most)
        self._samples: list[Metrics] = []
        self._without_interval: frozenset[str] = frozenset()
        self._method: list[str] = []
        self._warnings: list[str] = []

    def results(self) -> Results:
        settings = self._settings
        self._workers.total = self._fewest * self._runs_per_sample
        if settings.warmup == AUTO:
            self._find_warmup()
        if settings.batches:
            self._run_batches(settings.batches)
        else:
            self._run_replications()
        self._workers.total = self._workers.done
        self._workers.report()
        assembly = Assembly(self._scenario, Replication(settings.seed))
        description = self._scenario.description
        unstable = self._growth.warnings()
        return Results(
            description.title,
            description.time_unit,
            settings.seed,
            self._samples,
            self._parts(assembly),
            tuple(assumptions(assembly)),
            warnings=(*unstable.values(), *self._warnings),
            unstable=tuple(unstable),
            method=" ".join(self._method),
            sample=self._kind_of_sample(),
            details=self._detailer.details(settings.start_seconds) if self._detailer else None,
            warmup=assembly.warmup,
            without_interval=self._without_interval,
            waits_for=assembly.waits_for(),
            flowchart=assembly.flowchart(),
            unserved_sinks=frozenset(assembly.flow.unserved_sinks()),
        )

    def _kind_of_sample(self) -> Sample:
        if self._settings.batches:
            return "batch"
        return "pair" if self._settings.antithetic else "replication"

    def _parts(self, assembly: Assembly) -> dict[str, Part]:
        """Users' own metrics are known only from the runs."""
        kinds = assembly.kinds_of_parts()
        names = (metric.partition(".")[0] for sample in self._samples for metric in sample)
        return kinds | {name: "custom" for name in names if name not in kinds}

    def _find_warmup(self) -> None:
        """One long run is costly, and tells enough."""
        count = 1 if self._settings.batches else warmup.PILOTS
        steps = warmup.STEPS * (1 if self._settings.count is None else 2)
        jobs = (
            Job(
                Replication(self._settings.seed, warmup.FIRST_PILOT + pilot),
                f"Pilot run {pilot + 1}, to find the warm-up",
                backlog_steps=steps,
            )
            for pilot in range(count)
        )
        self._workers.total += count
        pilots = self._workers.outcomes(with_warmup(self._scenario), jobs)
        histories = [pilot.backlogs for pilot in pilots if pilot.backlogs]
        found = warmup.find_warmup(histories, self._scenario.description.time_unit)
        self._scenario = with_warmup(self._scenario, found.time)
        (self._method if found.settled else self._warnings).append(found.finding)
        if found.time and self._scenario.description.follows_a_schedule():
            self._warnings.append(
                "Arrivals or capacities follow a schedule, so the automatic warm-up may have left "
                "out a real peak. Give `warmup` as a whole number of days or weeks, or as 0."
            )

    def _run_batches(self, asked: int) -> None:
        job = replace(self._job(0), batches=asked, slices=batches.steps_for(asked), times=True)
        outcome = self._take_batches(job)
        self._note(0, outcome)
        assert outcome.slices is not None
        count, too_slow = batches.independence(self._samples, outcome.slices)
        if count < asked:  # percentiles cannot be merged, so make the same run with longer batches
            self._workers.total += 1
            self._take_batches(Job(job.replication, batches=count, times=True))
        span = outcome.slices.end - outcome.slices.times[0]
        length = f"{number(span / count)} {self._scenario.description.time_unit}"
        merging = f" (merged from {asked}, which were correlated)" if count < asked else ""
        self._method.insert(
            0,
            f"Each figure is of one long run, with a 95% confidence interval from the means of "
            f"{count} batches of {length}{merging}. Maxima and states at the end have no interval.",
        )
        if too_slow:
            self._warnings.append(
                f"The run is too short for independent batches: {too_slow} changes too "
                "slowly. The intervals are probably too narrow. Lengthen the run; if the load "
                "follows a daily or weekly cycle, make each batch a whole number of cycles."
            )

    def _take_batches(self, job: Job) -> Outcome:
        [outcome] = self._workers.outcomes(self._scenario, iter([job]))
        found = batches.whole_run_samples(outcome.batches, outcome.times)
        self._samples, self._without_interval = found
        return outcome

    def _run_replications(self) -> None:
        """Samples are judged in their own order, so more workers cannot change where it stops."""
        pilots = self._workers.done
        jobs = map(self._job, range(self._most * self._runs_per_sample))
        with closing(self._workers.outcomes(self._scenario, jobs)) as outcomes:
            for sample in self._samples_of(outcomes):
                self._samples.append(sample)
                for goal in self._goals:
                    goal.add(sample)
                needed = self._samples_needed()
                if needed <= len(self._samples) < self._most:
                    break
                self._workers.total = pilots + needed * self._runs_per_sample
        self._method.insert(0, self._how_replicated())
        runs = len(self._samples) * self._runs_per_sample
        self._warnings += [goal.failure(runs) for goal in self._goals if goal.shortfall() > 1]

    def _samples_of(self, outcomes: Iterator[Outcome]) -> Iterator[Metrics]:
        pair: list[Metrics] = []
        for run, outcome in enumerate(outcomes):
            self._note(run, outcome)
            pair += outcome.batches
            if len(pair) == self._runs_per_sample:
                yield merged(pair, 1)[0] if len(pair) > 1 else pair[0]
                pair = []

    def _samples_needed(self) -> int:
        have = len(self._samples)
        if have < self._fewest or not self._goals:
            return self._fewest
        return math.ceil(min(have * max(goal.shortfall() for goal in self._goals), self._most))

    def _job(self, run: int) -> Job:
        settings, details = self._settings, self._detailer is not None
        number, mirrored = divmod(run, self._runs_per_sample)
        backlog_steps = stability.STEPS * (1 if settings.count is None else 2)
        # A run that goes on until it is empty has cleared its queues.
        empties = settings.duration is None and settings.count is None
        in_series = details and run < detailing.RUNS_IN_SERIES
        return Job(
            Replication(settings.seed, number, bool(mirrored)),
            f"Replication {run + 1}" if run else "",
            backlog_steps=0 if empties else backlog_steps,
            series_steps=detailing.SERIES_STEPS if in_series else 0,
            times=details,
            survey=details,
            log=(run, self._log.part(run)) if self._log else None,
        )

    def _note(self, run: int, outcome: Outcome) -> None:
        if outcome.backlogs:
            self._growth.add(outcome.backlogs)
        if self._detailer:
            self._detailer.add(outcome)
        if self._log:
            self._log.append(run)

    def _how_replicated(self) -> str:
        count = len(self._samples)
        samples = counted(count, "antithetic pair" if self._settings.antithetic else "replication")
        if count == 1:
            return f"The figures are of {samples}, and so have no confidence intervals."
        how = f"Each figure is the mean of {samples}, with its 95% confidence interval."
        met = [f"{g.metric} to within {g.margin}" for g in self._goals if g.shortfall() <= 1]
        return f"{how} That many gave {' and '.join(met)}." if met else how
