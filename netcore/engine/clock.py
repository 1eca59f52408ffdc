"""The event calendar: a SimPy environment's own heap, with cheaper entries than SimPy's events."""

from __future__ import annotations

import math
from collections.abc import Callable
from heapq import heapify, heappop, heappush
from typing import Any, Final

import simpy

# The order of events at one instant. Background events come first, then SimPy's, as 0 and 1.
COMPLETION: Final = 2
TIMEOUT: Final = 3
ARRIVAL: Final = 4  # and one more for each Source before it in the flow

UNSET: Final = 0
DEFERRED: Final = -1
INFINITY: Final = math.inf
QUIET_EVENTS: Final = 10_000
"""So many background events in a row, that set nothing going, will never set anything going."""
SWEEP_SLACK: Final = 500
"""Dead entries are swept out when a heap or line has doubled, and grown by this besides."""

# Final, so that compiled code need not look them up at each call.
_push: Final[Any] = heappush
_pop: Final[Any] = heappop


class Fault(Exception):  # noqa: N818
    """The model asked for something impossible. The run adds the block, entity and time."""


class Action:
    """Something that can be put on the calendar, once at a time."""

    __slots__ = ("ticket",)

    def __init__(self) -> None:
        self.ticket = UNSET

    def fire(self) -> None:
        raise NotImplementedError

    def cancel(self) -> None:
        """Its calendar entry stays, and is passed over because the ticket no longer matches."""
        self.ticket = UNSET


class Decision(Action):
    """An Action that can be deferred. Those that are form a chain, which is faster than a list."""

    def __init__(self) -> None:
        super().__init__()
        self.next_decision: Decision | None = None


class Clock:
    """Shifts and breakdowns are background events: they have their own heap, and keep a run going
    only while someone is inside who may be waiting for them."""

    def __init__(self, is_anyone_inside: Callable[[], bool]) -> None:
        self.now = 0.0
        self.stopped = False
        self.open_ended = False  # the run ends when nothing is left to do
        self.processes_bring_work = False  # as they do where a Source is fed by inject()
        self.longest_lull = 0.0  # that any schedule can have
        self.pollers: list[Decision] = []  # deferred after every event
        self._is_anyone_inside = is_anyone_inside
        self._env: Any = simpy.Environment(0.0)
        self._env_is_used = False
        self._calendar: list[tuple[Any, ...]] = self._env._queue
        self._background: list[tuple[Any, ...]] = []
        self._tickets = 0
        self._background_tickets = 0
        self._first_decision: Decision | None = None
        self._last_decision = Decision()
        self._attention = -INFINITY  # from this time on, the loop must take its slow path
        self._polled = False
        self._quiet_events = 0
        self._quiet_since = 0.0
        self._tickets_when_quiet = 0
        self._sweep_at = SWEEP_SLACK

    def environment(self) -> Any:
        """For users' own SimPy processes. Its time is kept in step only from the first call."""
        self._env_is_used = True
        self._env._now = self.now
        return self._env

    def after(self, delay: float, action: Action, phase: int) -> None:
        if not 0.0 <= delay < INFINITY:
            raise Fault(f"the time came out as {delay:g}; it must be a number, 0 or more")
        self.at(self.now + delay, action, phase)

    def at(self, time: float, action: Action, phase: int) -> None:
        action.ticket = ticket = self._tickets = self._tickets + 1
        _push(self._calendar, (time, phase, ticket, action))

    def in_background(self, time: float, action: Action) -> None:
        if not self.now <= time < INFINITY:
            raise Fault(f"a time came out as {time - self.now:g}; it must be a number, 0 or more")
        action.ticket = ticket = self._background_tickets = self._background_tickets + 1
        _push(self._background, (time, ticket, action))
        self._attention = min(self._attention, time)

    def poll(self, action: Decision) -> None:
        if action not in self.pollers:
            self.pollers.append(action)
            self._polled = True  # it has only just decided
            self._attention = -INFINITY

    def defer(self, decision: Decision) -> None:
        """Fire it once, after all of this instant's completions."""
        if decision.ticket != DEFERRED:
            decision.ticket = DEFERRED
            decision.next_decision = None
            if self._first_decision is None:
                self._first_decision = decision
            else:
                self._last_decision.next_decision = decision
            self._last_decision = decision

    def advance(self, until: float, events: int) -> bool:  # noqa: C901 (the one hot loop)
        """Handle so many events, up to and including `until`. True if more may be due by then."""
        self._sweep()
        calendar = self._calendar
        self._attention = -INFINITY
        for _ in range(events):
            if self.stopped:
                return False
            decision = self._first_decision
            if decision is not None and not self._is_completion_due():
                self._first_decision = decision.next_decision
                decision.ticket = UNSET
                decision.fire()
                continue
            time: float = calendar[0][0] if calendar else INFINITY
            if time >= self._attention:
                if self._poll() or self._fire_background(min(time, until)):
                    continue
                if time > until or not calendar:
                    return False
                self._plan_attention(until)
                self._polled = False
            event = calendar[0][3]
            if isinstance(event, Action):
                entry: tuple[Any, ...] = _pop(calendar)
                ticket: int = entry[2]
                if event.ticket == ticket:
                    event.ticket = UNSET
                    self.now = time
                    if self._env_is_used:
                        self._env._now = time
                    event.fire()
            elif not self._step_simpy(time):
                return False
        return True

    def skip_to(self, time: float) -> None:
        """Let time pass in which nothing is due."""
        self.now = time

    def is_spent(self) -> bool:
        """Is nothing left to happen that could move an entity or a unit?"""
        inside = self._is_anyone_inside()
        processes_matter = inside or self.processes_bring_work
        for entry in self._calendar:
            event = entry[3]
            if event.ticket == entry[2] if isinstance(event, Action) else processes_matter:
                return False
        if inside and self._background and not self._has_fallen_quiet():
            return False
        return self._first_decision is None

    def _sweep(self) -> None:
        """Cancelled entries that are due far off would pile up, each keeping its entity alive."""
        calendar, background = self._calendar, self._background
        if len(calendar) + len(background) > self._sweep_at:
            for heap in (calendar, background):
                heap[:] = [
                    e for e in heap if not isinstance(e[-1], Action) or e[-1].ticket == e[-2]
                ]
                heapify(heap)
            self._sweep_at = 2 * (len(calendar) + len(background)) + SWEEP_SLACK

    def _step_simpy(self, time: float) -> bool:
        if self.open_ended and time > self.now and self.is_spent():
            return False
        self.now = time
        self._env.step()
        return True

    def _poll(self) -> bool:
        """Once after each event, but only when the instant's completions are done."""
        if self._polled or not self.pollers or self._is_completion_due():
            return False
        self._polled = True
        for poller in self.pollers:
            self.defer(poller)
        return True

    def _plan_attention(self, until: float) -> None:
        self._attention = -INFINITY if self.pollers else until
        if self._background:
            self._attention = min(self._attention, self._background[0][0])

    def _fire_background(self, by: float) -> bool:
        """All that are due at the earliest instant, if that is by this time."""
        background = self._background
        if not background or background[0][0] > by:
            return False
        time: float = background[0][0]
        if self.open_ended and time > self.now and self.is_spent():
            return False
        if self._tickets != self._tickets_when_quiet:
            self._tickets_when_quiet, self._quiet_events = self._tickets, 0
            self._quiet_since = self.now
        self._quiet_events += 1
        self._polled = False
        for _ in range(len(background)):
            if background[0][0] > time:
                break
            entry: tuple[Any, ...] = _pop(background)
            action: Action = entry[2]
            if action.ticket == entry[1]:
                action.ticket = UNSET
                self.now = self._env._now = time
                action.fire()
        return True

    def _has_fallen_quiet(self) -> bool:
        quiet = self._tickets == self._tickets_when_quiet and self._quiet_events > QUIET_EVENTS
        return quiet and self.now - self._quiet_since > self.longest_lull

    def _is_completion_due(self) -> bool:
        if not self._calendar:
            return False
        time: float = self._calendar[0][0]
        return time == self.now and bool(self._calendar[0][1] <= COMPLETION)
