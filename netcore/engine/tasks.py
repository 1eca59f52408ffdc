"""A timed step that a breakdown or a pre-emption can interrupt."""

from __future__ import annotations

from typing import Final

from netcore.engine.clock import COMPLETION
from netcore.engine.run import Entity
from netcore.engine.values import Value

# What becomes of interrupted work. With two interruptions at once, the greater holds.
NEVER: Final = 0
RESUME: Final = 1
RESTART: Final = 2
RESAMPLE: Final = 3

TASK: Final = "task"


class Task:
    """Made just after the entity's timer is set, and only in models that can interrupt."""

    def __init__(self, entity: Entity, time: Value, span: float) -> None:
        self.entity = entity
        self._time = time
        self._span = span
        self._due = entity.block.clock.now + span
        self._ticket = entity.ticket
        self._remaining = span
        self._pauses = 0
        self._policy = NEVER
        entity.note(TASK, self)
        for unit in list(entity.units):
            unit.became_interruptible()

    def is_under_way(self) -> bool:
        running = self.entity.ticket == self._ticket and self._due > self.entity.block.clock.now
        return running or self._pauses > 0

    def pause(self, policy: int) -> None:
        run = self.entity.block.run
        if not self._pauses:
            self._remaining = self._due - run.clock.now
            self.entity.cancel()
            if run.watcher is not None:
                run.watcher.happened(self.entity, "interrupted")
        self._pauses += 1
        self._policy = max(self._policy, policy)

    def go_on(self) -> None:
        self._pauses -= 1
        if self._pauses:
            return
        entity = self.entity
        run = entity.block.run
        run.current = entity
        if self._policy == RESAMPLE:
            self._span = self._time.of(entity)
        left = self._remaining if self._policy == RESUME else self._span
        self._policy = NEVER
        run.clock.after(left, entity, COMPLETION)
        self._due = run.clock.now + left
        self._ticket = entity.ticket
        if run.watcher is not None:
            run.watcher.happened(entity, "start")


def task_of(entity: Entity | None) -> Task | None:
    """What it is doing, if that can be interrupted."""
    task: Task | None = None if entity is None else entity.noted(TASK)
    return task if task is not None and task.is_under_way() else None
