"""A description together with its plans: the thing that users check, run and animate."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import (
    Field,
    PrivateAttr,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from floorflow.functions import functions_in, refuse_own_generators
from floorflow.plans import File, Mode, read_plan
from netcore.checks.preflight import flow_problems
from netcore.errors import InputError, RunError
from netcore.experiments.precision import unknown_metrics
from netcore.experiments.recording import record
from netcore.experiments.replications import replicate, with_warmup
from netcore.experiments.workers import Progress
from netcore.layout.findings import Finding, worst_first
from netcore.layout.layout import Layout
from netcore.model.arrivals import Arrival
from netcore.model.blocks import Source, Table
from netcore.model.description import Description
from netcore.model.problems import Key, Locator, ModelError, Problem, as_text
from netcore.model.settings import AUTO
from netcore.model.spec import FileName, Name, Names, Spec, at_key
from netcore.names import suggestion
from netcore.results.estimates import Results
from netcore.results.trace import Trace
from netcore.wiring.assembly import Assembly
from netcore.wiring.context import Context, Refusal, Replication, Scenario, Site
from netcore.wiring.quantities import Quantities

MAIN_NETWORK = "main"
Time = str | float
"""A number in the model's time unit, a quantity such as "10 min", or a time of day, "09:30"."""


class Plan(Spec):
    """A drawing or layout file, and how to read it."""

    file: FileName
    """In a model file, relative to that file."""
    scale: float | None = None
    """Metres per unit of the drawing."""
    units: str | None = None
    """The drawing's unit by name, such as `mm`, instead of `scale`."""
    mode: Mode = "auto"
    """Use the drawn network, or derive one from the walls and doors."""
    network_layers: Names = ()
    """The layers or groups that hold the drawn network."""


def _plan_or_layout(value: object, as_plan: ValidatorFunctionWrapHandler) -> object:
    if isinstance(value, Layout):
        return value
    return as_plan({"file": value} if isinstance(value, str | PathLike) else value)


_Plan = Annotated[Plan, WrapValidator(_plan_or_layout)]
"""A path or a Layout is taken too."""


class _Diagnosis(NamedTuple):
    valid: bool
    """Whether all names and values could be used. If so, the problems are those of the flow."""
    problems: list[Problem]


class Model(Description):
    """A process on one or more plans. It never changes: `with_values` gives a changed copy."""

    plan: _Plan | None = None
    """A path, or a mapping with `file` and import settings; in Python also a Layout."""
    networks: dict[Name, _Plan] = Field(default_factory=dict)
    """Several plans by name, instead of `plan`."""

    _locator: Locator = PrivateAttr(Locator())
    _folder: Path = PrivateAttr(Path())

    @model_validator(mode="after")
    def _one_way_to_give_plans(self) -> Self:
        if self.plan is not None and self.networks:
            raise at_key("networks", "Give one `plan` or several `networks`, not both.")
        return self

    @cached_property
    def layouts(self) -> Mapping[str, Layout]:
        """By network name; that of `plan` is "main". They are read on first use."""
        if self.plan is not None:
            return {MAIN_NETWORK: self._read(self.plan, ("plan",))}
        return {name: self._read(plan, ("networks", name)) for name, plan in self.networks.items()}

    def check(self) -> tuple[Finding, ...]:
        """All that is wrong with the plans and the model, worst first."""
        of_plans = [finding for layout in self.layouts.values() for finding in layout.findings]
        return worst_first([*self.own_findings(), *of_plans])

    def own_findings(self) -> list[Finding]:
        """Those about the model itself, without those of its plans."""
        return [self._locator.finding(problem) for problem in self._diagnosis.problems]

    def plan_warnings(self) -> list[str]:
        """What makes every distance and walking time doubtful."""
        return [warning for layout in self.layouts.values() for warning in scale_warnings(layout)]

    def validate_names(self) -> None:
        """Raise a ModelError for any unknown name or invalid value."""
        if not self._diagnosis.valid:
            raise ModelError(self.own_findings())

    def with_values(self, values: Mapping[str, object]) -> Self:
        """A copy with other parameters. Keys such as `run.duration` change the run's settings."""
        parameters = dict(self.parameters)
        settings: dict[str, object] = {}
        known = [*parameters, *(f"run.{key}" for key in dict(self.settings))]
        for name, value in values.items():
            if name not in known:
                raise InputError(f"The model has no parameter '{name}'. {suggestion(name, known)}")
            (parameters if name in parameters else settings)[name.removeprefix("run.")] = value  # type: ignore[assignment]
        checked = Description(flow=(), parameters=parameters, run=self.settings.changed(settings))
        copy = self.model_copy(
            update={"parameters": checked.parameters, "settings": checked.settings}
        )
        copy.__dict__.pop("_diagnosis", None)
        if checked.settings.start != self.settings.start:
            copy.__dict__.pop("_tables", None)
        return copy

    def run(
        self,
        replications: int | None = None,
        *,
        seed: int | None = None,
        workers: int | None = None,
        parameters: Mapping[str, object] | None = None,
        warmup: str | float | None = None,
        batches: int | None = None,
        antithetic: bool | None = None,
        precision: Mapping[str, str | float] | None = None,
        max_replications: int | None = None,
        details: bool = False,
        events: File | None = None,
        progress: Progress | None = None,
    ) -> Results:
        """Simulate. What is left out comes from the model's `run` settings.

        `details` adds series, histograms and traffic, and `events` is a CSV file for a log of
        every step. The figures depend on neither, nor on `workers`. By default long jobs use all
        cores, unless the model has Python functions, whose side effects would be lost there.
        """
        model = self._varied(
            parameters,
            replications=replications,
            seed=seed,
            warmup=warmup,
            batches=batches,
            antithetic=antithetic,
            precision=precision,
            max_replications=max_replications,
        )
        if workers is not None and workers < 1:
            raise InputError(f"workers must be 1 or more, not {workers}.")
        if workers is None and self._functions():
            workers = 1
        if workers != 1:
            refuse_own_generators(self._functions())
        log = None if events is None else Path(events)
        results = replicate(model._runnable(), workers, progress, details, log)
        return replace(results, warnings=(*model.plan_warnings(), *results.warnings))

    def trace(
        self, end: Time | None = None, *, seed: int | None = None, most_records: float = math.inf
    ) -> Trace:
        """Who was where in the first replication, up to `end`."""
        model = self._varied(None, seed=seed)
        until = math.inf if end is None else self.seconds(end, "end")
        return record(with_warmup(model._runnable()), model.settings.seed, until, most_records)

    def seconds(self, time: Time, what: str = "time") -> float:
        """A Time as seconds from the start of the run. A warm-up yet to be found counts as 0."""
        if time == AUTO == self.settings.warmup:
            return 0.0
        quantities = Quantities(Context(Scenario(self, {}), Replication(0)))
        try:
            return quantities.moment(time, Site((), what)) * self.seconds_per_unit
        except Refusal as refusal:
            raise InputError(f"{what}: {refusal}") from None

    @cached_property
    def _tables(self) -> Mapping[str, Sequence[Arrival]]:
        """By the name of the Source."""
        blocks = enumerate(zip(self.block_names(), self.flow, strict=True))
        return {
            name: self._read_table(block.table, ("flow", number, "table"))
            for number, (name, block) in blocks
            if isinstance(block, Source) and block.table is not None
        }

    @cached_property
    def _diagnosis(self) -> _Diagnosis:
        scenario = with_warmup(Scenario(self, self.layouts, self._tables))
        assembly = Assembly(scenario, Replication(self.settings.seed))
        invalid = assembly.problems
        if self.settings.precision and not invalid:
            known = assembly.metrics()
            invalid = list(unknown_metrics(self.settings.precision, known, bool(self._functions())))
        if invalid:
            return _Diagnosis(False, sorted(invalid, key=lambda p: self._locator.line(p.key) or 0))
        return _Diagnosis(True, flow_problems(assembly))

    def _functions(self) -> list[Callable[..., Any]]:
        return list(functions_in([self.on_start, *self.flow, *self.resources.values()]))

    def _runnable(self) -> Scenario:
        self.validate_names()
        stoppers = [finding for finding in self.own_findings() if finding.severity == "error"]
        for layout in self.layouts.values():
            if not layout.source.scale_known:
                stoppers += [each for each in layout.findings if each.code == "unknown-scale"]
        if stoppers:
            raise RunError(as_text(stoppers))
        fields = {name: getattr(self, name) for name in Description.model_fields}
        return Scenario(Description.model_construct(**fields), self.layouts, self._tables)

    def _varied(self, parameters: Mapping[str, object] | None, **settings: object) -> Self:
        values = {f"run.{key}": value for key, value in settings.items() if value is not None}
        if not (parameters or values):
            return self
        self.layouts, self._tables  # noqa: B018 (read once here, and shared by all copies)
        return self.with_values({**(parameters or {}), **values})

    def _read_table(self, table: Table, key: Key) -> Sequence[Arrival]:
        from floorflow.arrivals import read_arrivals

        try:
            return read_arrivals(
                self._folder / table.file.replace("\\", "/"),
                seconds_per_unit=self.seconds_per_unit,
                clock_start=self.settings.start_seconds,
                weekly=self.goes_by_weekday(),
                **table.model_dump(exclude={"file"}),
            )
        except InputError as error:
            raise InputError(f"{self._locator.where(key)}: {error}") from None

    def _read(self, plan: Plan | Layout, key: Key) -> Layout:
        if isinstance(plan, Layout):
            return plan
        try:
            return read_plan(
                self._folder / plan.file,
                scale=plan.scale,
                units=plan.units,
                mode=plan.mode,
                network_layers=plan.network_layers,
            )
        except InputError as error:
            raise InputError(f"{self._locator.where(key)}: {error}") from None


def scale_warnings(layout: Layout) -> list[str]:
    doubts = (finding for finding in layout.findings if finding.code == "doubtful-scale")
    plan = layout.source.file or "the plan"
    return [f"The scale of {plan} is doubtful. {as_text([doubt])}" for doubt in doubts]
