"""How long to run a model, and how often."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from netcore.model.calendar import seconds_into_week
from netcore.model.spec import Formula, Name, Spec, at_key

AUTO = "auto"
_MANY_RUNS: Mapping[str, Any] = {"replications": 1, "antithetic": False, "precision": {}}
"""The keys that ask for more than one run, with the values at which they do not."""


class Margin(NamedTuple):
    """The widest half-width that will do."""

    size: float
    relative: bool

    @classmethod
    def read(cls, written: str | float) -> Self:
        text = str(written)
        with suppress(ValueError):
            if 0 < (size := float(text.removesuffix("%"))) < math.inf:
                return cls(size / 100, True) if text.endswith("%") else cls(size, False)
        raise ValueError(
            f"'{written}' is no precision. Give a share of the mean, such as 5%, or a half-width "
            "above 0 in the metric's own unit, such as 0.5."
        )

    def allowed(self, mean: float) -> float:
        return self.size * abs(mean) if self.relative else self.size

    def __str__(self) -> str:
        return f"{100 * self.size:g}%" if self.relative else f"{self.size:g}"


def _moment(text: str) -> str:
    seconds_into_week(text)
    return text


def _margin(written: str | float) -> str | float:
    Margin.read(written)
    return written


class RunSettings(Spec):
    """How long to run, and how often. [Statistics](statistics.md) explains the methods."""

    duration: Formula | None = None
    """When a run ends, warm-up included. By default when nothing is left to do."""
    count: Formula | None = None
    """A run also ends when this many entities have left after the warm-up, served or not."""
    warmup: Formula = 0
    """Statistics start afresh at this time. `auto` finds it from pilot runs."""
    replications: int = Field(default=1, ge=1, le=1_000_000)
    """How many runs. With `precision`, the fewest."""
    antithetic: bool = False
    """Make the runs in pairs, the second with the first's random numbers mirrored."""
    precision: dict[Name, Annotated[Formula, AfterValidator(_margin)]] = Field(default_factory=dict)
    """Add runs until these metrics' half-widths are this small: `{desk.wait_mean: 5%}`."""
    max_replications: int = Field(default=1000, ge=2, le=1_000_000)
    """Where `precision` gives up."""
    batches: int | None = Field(default=None, ge=2, le=1000)
    """Make one long run, and take the intervals from so many equal parts of it. 20 is usual."""
    seed: int = Field(default=1, ge=0)
    """The same seed gives the same results."""
    start: Annotated[str, AfterValidator(_moment)] = "00:00"
    """The time of day at time 0, with the weekday if it is not Monday: `Sat 08:30`."""

    @model_validator(mode="after")
    def _methods_that_go_together(self) -> Self:
        if self.batches is not None:
            if self.duration is None or self.count is not None:
                raise at_key("batches", "Batches need a run with a `duration`, and no `count`.")
            for key, single in _MANY_RUNS.items():
                if getattr(self, key) != single:
                    raise at_key(key, f"`batches` makes one long run, so leave out it or `{key}`.")
        if self.warmup == AUTO and self.duration is None and self.count is None:
            raise at_key(
                "warmup",
                "A run that ends by emptying has no steady state to warm up to. Give it a "
                "`duration` or a `count`, or leave out `warmup`.",
            )
        return self

    @property
    def start_seconds(self) -> float:
        """From the start of Monday."""
        return seconds_into_week(self.start)

    def changed(self, changes: Mapping[str, Any]) -> "RunSettings":
        """A checked copy. A method that is asked for displaces those that it cannot go with."""
        displaced: dict[str, Any] = {}
        if changes.get("batches") is not None:
            displaced |= _MANY_RUNS
        if any(str(changes.get(key, one)) != str(one) for key, one in _MANY_RUNS.items()):
            displaced["batches"] = None
        if "replications" in changes:
            displaced["precision"] = {}
        return RunSettings(**{**dict(self), **displaced, **changes})
