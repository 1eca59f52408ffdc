"""The event calendar: a SimPy environment's own heap, with cheaper entries than SimPy's events."""

from __future__ import annotations

import math
from heapq import heappop, heappush
from typing import Any, Final

import simpy

# The order of events at one instant. SimPy's own come first, as priorities 0 and 1.
COMPLETION: Final = 2
TIMEOUT: Final = 3
ARRIVAL: Final = 4

UNSET: Final = 0
DEFERRED: Final = -1
INFINITY: Final = math.inf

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


class Clock:
    def __init__(self) -> None:
        self.now = 0.0
        self.stopped = False
        self._env: Any = simpy.Environment(0.0)
        self._env_is_used = False
        self._calendar: list[tuple[Any, ...]] = self._env._queue
        self._tickets = 0
        self._decisions: list[Action] = []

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

    def defer(self, decision: Action) -> None:
        """Fire it once, after all of this instant's completions."""
        if decision.ticket != DEFERRED:
            decision.ticket = DEFERRED
            self._decisions.append(decision)

    def advance(self, until: float, events: int) -> bool:
        """Handle so many events, up to and including `until`. True if more are due by then."""
        calendar = self._calendar
        decisions = self._decisions
        for _ in range(events):
            if self.stopped:
                return False
            if decisions and not self._is_completion_due():
                decision = decisions.pop(0)
                decision.ticket = UNSET
                decision.fire()
                continue
            if not calendar:
                return False
            time: float = calendar[0][0]
            if time > until:
                return False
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
            else:
                self.now = time
                self._env.step()
        return True

    def skip_to(self, time: float) -> None:
        """Let time pass in which nothing is due."""
        self.now = time

    def is_spent(self) -> bool:
        """Is nothing at all left to happen?"""
        for entry in self._calendar:
            if not isinstance(entry[3], Action) or entry[3].ticket == entry[2]:
                return False
        return not self._decisions

    def _is_completion_due(self) -> bool:
        if not self._calendar:
            return False
        time: float = self._calendar[0][0]
        return time == self.now and bool(self._calendar[0][1] <= COMPLETION)
