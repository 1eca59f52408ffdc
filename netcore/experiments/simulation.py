"""Takes one assembled run from its start to its end."""

import gc
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from netcore.engine.clock import Fault
from netcore.engine.run import Entity, Part
from netcore.errors import RunError
from netcore.experiments.deadlock import deadlock_report
from netcore.experiments.ending import Headway
from netcore.experiments.levels import LevelSampler
from netcore.wiring.assembly import Assembly

EVENTS_PER_TURN = 4096
"""The engine hands control back this often, for Ctrl-C, progress and housekeeping."""
EVENTS_IN_NO_TIME = 500_000
"""More than this at one instant, beyond 100 for each entity inside, is an endless loop."""
FIRST_BACKLOG_CHECK = 1000.0
SHORT_TURNS = 8
"""Samplers cut turns short. So many of those are due the housekeeping of a whole one."""
OBJECTS_PER_COLLECTION = 50_000
"""At Python's usual 700, the garbage collector spends longer on a long backlog than the engine."""


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], OBJECTS_PER_COLLECTION))  # 0 is off
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class Simulation:
    """`watch` is called at each turn, and ends the run early by returning True."""

    def __init__(
        self,
        assembly: Assembly,
        watch: Callable[[], bool | None] | None = None,
        samplers: Sequence[LevelSampler] = (),
    ) -> None:
        self._assembly = assembly
        self._run = assembly.run
        self._clock = assembly.run.clock
        self._watch = watch
        self._samplers = samplers
        self._headway: Headway | None = None
        self._next_backlog_check = FIRST_BACKLOG_CHECK
        self._short_turns = 0

    @_collecting_seldom()
    def finish(
        self,
        until: float = math.inf,
        cuts: Sequence[float] = (),
        before_cut: Callable[[], None] = lambda: None,
    ) -> None:
        """Run to the model's own end, or to `until` if that is sooner.

        The statistics start afresh after the warm-up, and again at each of `cuts`.
        """
        assembly = self._assembly
        end = min(until, assembly.duration)
        try:
            assembly.start()
            if 0 < assembly.warmup <= end:
                self._warm_up()
            if assembly.count is not None and assembly.warmup <= end:
                self._run.departures_left = assembly.count
            for cut in cuts:
                self._advance(math.nextafter(cut, 0))
                self._clock.skip_to(cut)
                before_cut()
                self._assembly.reset()
            if end == math.inf:
                self._headway = Headway(assembly)
            self._advance(end)
        except RunError:
            raise
        except Fault as fault:
            raise RunError(f"{self._context()}: {str(fault).rstrip('.')}.") from None
        except Exception as error:
            raise RunError(f"{self._context()}: {type(error).__name__}: {error}") from error
        if not (self._clock.stopped or self._has_petered_out()):
            self._clock.skip_to(end)
        self._refuse_deadlock()

    def _warm_up(self) -> None:
        warmup = self._assembly.warmup
        self._advance(math.nextafter(warmup, 0))
        if self._clock.stopped:
            return
        if self._has_petered_out():
            self._refuse_deadlock()
            raise RunError(
                f"The run ended at {self._time()}, before the end of its warm-up ({warmup:g}). "
                "Shorten `warmup`, or let more entities arrive."
            )
        self._clock.skip_to(warmup)
        self._assembly.reset()

    def _has_petered_out(self) -> bool:
        return self._assembly.duration == math.inf and self._clock.is_spent()

    def _advance(self, until: float) -> None:
        """A sampler only reads: the clock is not moved to its times."""
        while self._samplers:
            sampler = min(self._samplers, key=lambda each: each.due)
            if sampler.due >= until:
                break
            self._take_turns(sampler.due)
            if self._clock.stopped or self._has_petered_out():
                return
            sampler.take()
        self._take_turns(until)

    def _take_turns(self, until: float) -> None:
        run, clock = self._run, self._clock
        instant, events_at_instant = clock.now, 0
        while clock.advance(until, EVENTS_PER_TURN):
            events_at_instant = events_at_instant + EVENTS_PER_TURN if clock.now == instant else 0
            instant = clock.now
            if events_at_instant > EVENTS_IN_NO_TIME + 100 * run.inside.value + self._arrived():
                run.step_limit = 0  # so the next entity to move reports itself
            if self._headway is not None and self._headway.is_stalled(EVENTS_PER_TURN):
                raise Fault(self._headway.diagnosis())
            self._keep_house()
        self._short_turns += 1
        if self._short_turns % SHORT_TURNS == 0:
            self._keep_house()

    def _keep_house(self) -> None:
        for tally in self._run.tallies:
            tally.compact()
        if self._run.inside.value > self._next_backlog_check:
            self._next_backlog_check = 4 * self._run.inside.value
            self._refuse_deadlock()
        if self._watch is not None and self._watch():
            self._clock.stopped = True

    def _arrived(self) -> int:
        """A crowd that passes straight through at one instant is no loop."""
        return 10 * sum(kind.created for kind in self._assembly.context.types.values())

    def _refuse_deadlock(self) -> None:
        if self._run.inside.value:
            at_a_standstill = not self._clock.stopped and self._has_petered_out()
            if report := deadlock_report(self._assembly, at_a_standstill):
                raise RunError(f"Deadlock, found at {self._time()}:\n{report}")

    def _context(self) -> str:
        current = self._run.current
        if isinstance(current, Entity):
            return f"In '{current.block.name}', {current.label()}, at {self._time()}"
        if isinstance(current, Part):
            return f"In '{current.name}', at {self._time()}"
        return f"At {self._time()}"

    def _time(self) -> str:
        return f"time {self._clock.now:g} {self._assembly.context.description.time_unit}"
