"""How long to run a model, and how often."""

from typing import Annotated

from pydantic import AfterValidator, Field

from netcore.model.calendar import seconds_into_week
from netcore.model.spec import Formula, Spec


def _moment(text: str) -> str:
    seconds_into_week(text)
    return text


class RunSettings(Spec):
    """How long to run, and how often."""

    duration: Formula | None = None
    """When a run ends, warm-up included. By default when nothing is left to do."""
    count: Formula | None = None
    """A run also ends when this many entities have left after the warm-up, served or not."""
    warmup: Formula = 0
    """Statistics start afresh at this time."""
    replications: int = Field(default=1, ge=1, le=1_000_000)
    """How many independent runs."""
    seed: int = Field(default=1, ge=0)
    """The same seed gives the same results."""
    start: Annotated[str, AfterValidator(_moment)] = "00:00"
    """The time of day at time 0, with the weekday if it is not Monday: `Sat 08:30`."""

    @property
    def start_seconds(self) -> float:
        """From the start of Monday."""
        return seconds_into_week(self.start)
