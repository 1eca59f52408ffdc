"""How near a run is to its end, and whether it will ever get there."""

import math
from collections.abc import Iterator

from netcore.engine.clock import UNSET
from netcore.wiring.assembly import Assembly

EVENTS_WITHOUT_HEADWAY = 3_000_000
EVENTS_PER_ENTITY = 1000
"""A run with no duration may take so many events, and so many more for each entity inside,
without coming nearer to its end."""


class Headway:
    """For a run with no duration. It ends by its `count`, or else by emptying."""

    def __init__(self, assembly: Assembly) -> None:
        self._assembly = assembly
        self._milestone = -1.0
        self._fewest_inside = 0.0
        self._events = 0

    def is_stalled(self, events: int) -> bool:
        """Call it after every so many events."""
        assembly, inside = self._assembly, self._assembly.run.inside.value
        if assembly.count is None:
            milestone = sum(source.measures()["count"] for source in assembly.sources)
            more_to_come = any(source.ticket != UNSET for source in assembly.sources)
        else:
            milestone, more_to_come = assembly.run.departures_left, False
        if more_to_come or milestone != self._milestone or inside < self._fewest_inside:
            self._milestone, self._fewest_inside, self._events = milestone, inside, 0
        self._events += events
        return self._events > EVENTS_WITHOUT_HEADWAY + EVENTS_PER_ENTITY * self._fewest_inside

    def diagnosis(self) -> str:
        if self._assembly.count is None:
            state = (
                f"The sources are spent, yet {self._events:,} events have not emptied it further"
            )
        else:
            state = f"It waits for its `count`, yet nobody has left in {self._events:,} events"
        return (
            f"the run seems endless. {state} ({self._assembly.run.inside.value:,.0f} inside). Look "
            "for a loop whose condition always holds, or give the run a `duration`"
        )


def share_done(assembly: Assembly) -> float:
    """A guess from 0 to 1, for a progress bar."""
    run = assembly.run
    by_time = run.clock.now / assembly.duration
    if assembly.count is not None:
        started = run.departures_left >= 0
        return max(by_time, 1 - run.departures_left / assembly.count if started else 0.0)
    if assembly.duration < math.inf:
        return by_time
    made = sum(kind.created for kind in assembly.context.types.values())
    gone = 1 - run.inside.value / made if made else 0.0
    return gone * min(_shares_made(assembly), default=1.0)


def _shares_made(assembly: Assembly) -> Iterator[float]:
    """Of each source that has more to make."""
    for source in assembly.sources:
        if source.ticket != UNSET:
            planned = min(source.limit, len(source.times) or math.inf)
            by_time = assembly.run.clock.now / source.until if source.until else 1.0
            yield min(max(source.measures()["count"] / planned, by_time), 1.0)
