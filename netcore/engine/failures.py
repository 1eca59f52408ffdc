"""One unit's breakdowns and repairs."""

from __future__ import annotations

from netcore.engine.clock import UNSET, Action
from netcore.engine.tasks import NEVER, Task, task_of
from netcore.engine.units import DOWN, IDLE, OFF, WORKING, Unit
from netcore.engine.values import Value


class Failures(Action):
    """Fires when the unit fails, and again when it is repaired.

    A unit that fails during something that cannot be interrupted breaks down when that is over.
    """

    def __init__(self, unit: Unit, up: Value, repair: Value, policy: int, by_use: bool) -> None:
        super().__init__()
        self._unit = unit
        self._clock = unit.pool.clock
        self._up = up
        self._repair = repair
        self._policy = policy
        self._by_use = by_use  # only time at work brings a failure nearer
        self._life = 0.0  # left until the next failure
        self._ageing_since = 0.0
        self._is_in_repair = False
        self._paused: Task | None = None
        self._renew()

    def fire(self) -> None:
        self._unit.pool.run.current = self._unit.pool
        if self._is_in_repair:
            self._end_repair()
        else:
            self._unit.has_failed = True
            self._unit.pool.withdraw(self._unit)
            self.break_down()

    def break_down(self) -> None:
        """Now, if what the unit is doing allows it."""
        unit = self._unit
        task = None if self._policy == NEVER or unit.trip is not None else task_of(unit.owner)
        if unit.state == IDLE:
            unit.pool.at_rest(unit)
        elif unit.state == OFF:
            self.start_repair()
        elif unit.state == WORKING and task is not None:
            self._paused = task
            task.pause(self._policy)
            unit.pool.interruptions += 1
            unit.set_state(DOWN)
            self.start_repair()

    def start_repair(self) -> None:
        if not self._is_in_repair:
            self._is_in_repair = True
            self._unit.pool.breakdowns += 1
            self._clock.in_background(self._clock.now + self._repair.of(None), self)

    def unit_changed(self) -> None:
        if not self._by_use or self._unit.has_failed:
            return
        is_ageing = self.ticket != UNSET
        if self._unit.state == WORKING and not is_ageing:
            self._age()
        elif self._unit.state != WORKING and is_ageing:
            self.cancel()
            self._life = max(0.0, self._life - (self._clock.now - self._ageing_since))

    def _end_repair(self) -> None:
        unit, task = self._unit, self._paused
        self._is_in_repair = unit.has_failed = False
        self._paused = None
        self._renew()
        if task is not None:
            unit.set_state(WORKING)
            task.go_on()
            unit.became_interruptible()
        elif unit.state == DOWN:
            unit.pool.at_rest(unit)

    def _renew(self) -> None:
        self._life = self._up.of(None)
        if not self._by_use:
            self._age()

    def _age(self) -> None:
        self._ageing_since = self._clock.now
        self._clock.in_background(self._clock.now + self._life, self)
