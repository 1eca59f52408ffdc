"""What the steps of wiring one run share."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from netcore.engine.run import Block, EntityType, Part, Run
from netcore.layout.layout import Layout
from netcore.model import blocks
from netcore.model.arrivals import Arrival
from netcore.model.description import Description
from netcore.model.problems import Key, Problem
from netcore.names import matching, suggestion
from netcore.wiring.custom import CustomMetrics
from netcore.wiring.looks import entity_look


@dataclass(frozen=True)
class Scenario:
    """All that a run needs, and all that a worker is sent."""

    description: Description
    layouts: Mapping[str, Layout]
    """By network name."""
    tables: Mapping[str, Sequence[Arrival]] = field(default_factory=dict)
    """By the name of the Source."""


@dataclass(frozen=True)
class Replication:
    """Which random numbers a run gets, and what is kept of it besides its metrics."""

    seed: int
    number: int = 0
    mirrored: bool = False
    """Use 1 - u for each uniform number u: the second run of an antithetic pair."""
    keep: Literal["metrics", "survey", "events", "trace"] = "metrics"


@dataclass(frozen=True)
class Site:
    """Where a value stands in the model. `name` is stable under edits, and names its stream."""

    key: Key
    name: str

    def __truediv__(self, part: str | int) -> "Site":
        return Site((*self.key, part), f"{self.name}.{part}")

    def refuse(self, message: str, code: str = "invalid-model") -> "Refusal":
        return Refusal(Problem(self.key, message, code))


class Refusal(Exception):  # noqa: N818
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


class Context:
    def __init__(self, scenario: Scenario, replication: Replication) -> None:
        self.description = description = scenario.description
        self.layouts = scenario.layouts
        self.specs = dict(zip(description.block_names(), description.flow, strict=True))
        self.tables = scenario.tables
        self.types = _entity_types(self.specs, scenario.tables)
        self.run = Run(description.seconds_per_unit, list(self.types))
        self.parts: dict[str, Part] = {}
        """The blocks and pools that have metrics."""
        self.blocks: dict[str, Block] = {}
        self.custom = CustomMetrics(self.run.clock)
        self.problems: list[Problem] = []
        self.replication = replication
        self._streams: dict[str, np.random.Generator] = {}

    @contextmanager
    def noting_problems(self) -> Iterator[None]:
        """Go on after a refusal, so that the user hears of all the problems at once."""
        try:
            yield
        except Refusal as refusal:
            if all(known.message != refusal.problem.message for known in self.problems):
                self.problems.append(refusal.problem)

    def stream(self, name: str) -> np.random.Generator:
        """Depends only on the seed, the replication and the name."""
        if name not in self._streams:
            digest = int.from_bytes(hashlib.sha256(name.encode()).digest()[:16])
            key = (self.replication.number, digest)
            seeds = np.random.SeedSequence(self.replication.seed, spawn_key=key)
            self._streams[name] = np.random.default_rng(seeds)
        return self._streams[name]

    def uniforms(self, name: str, count: int) -> NDArray[np.float64]:
        """From 0 up to but not including 1, also when mirrored."""
        drawn = self.stream(name).random(count)
        return np.nextafter(1.0, 0.0) - drawn if self.replication.mirrored else drawn


def _entity_types(
    specs: Mapping[str, blocks.Block], tables: Mapping[str, Sequence[Arrival]]
) -> dict[str, EntityType]:
    looks: dict[str, str] = {}
    for name, spec in specs.items():
        if isinstance(spec, blocks.Source):
            of_rows = {row.entity or spec.entity: None for row in tables.get(name, ())}
            for kind in of_rows or [spec.entity]:
                looks[kind] = spec.look or looks.get(kind) or entity_look(kind)
        elif isinstance(spec, blocks.Batch | blocks.Split) and spec.entity is not None:
            looks.setdefault(spec.entity, entity_look(spec.entity))
    return {name: EntityType(name, index, looks[name]) for index, name in enumerate(looks)}


def named(name: str, known: Mapping[str, Any], what: str, site: Site) -> str:
    """The known name that the user means."""
    found = matching(name, known)
    if len(found) != 1:
        code = "unknown-" + what.split()[0]
        raise site.refuse(f"There is no {what} '{name}'. {suggestion(name, known)}", code)
    return found[0]
