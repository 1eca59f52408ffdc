"""Blocks that keep entities until something else is ready for them."""

from __future__ import annotations

from typing import Final

from netcore.engine.lines import Line, Waiter, call_next, take_foremost
from netcore.engine.run import Entity, Run
from netcore.engine.stations import Station
from netcore.engine.values import Value

LOOK_AHEAD: Final = 1000
"""Blocks to look through. More can only be a loop, which the run reports when it is entered."""


class Queue(Station):
    """Keeps entities until the next block that takes time can start them."""

    def __init__(self, run: Run, name: str, per_type: bool, overtaking: bool) -> None:
        super().__init__(run, name)
        self._overtaking = overtaking
        self._lines = [Line() if per_type else self.line for _ in run.type_names]
        self._distinct_lines = self._lines if per_type else [self.line]

    def could_start(self, entity: Entity) -> bool:
        block = self.next
        for _ in range(LOOK_AHEAD):
            following = None if block is None else block.look_ahead(entity)
            if following is None:
                break
            block = following
        return block is None or block is self or block.can_start(entity)

    def standing_room(self) -> float:
        return 1.0

    def put(self, waiter: Waiter) -> None:
        self._lines[waiter.entity.type.index].add(waiter)
        self.clock.defer(self)

    def waiters(self) -> list[Waiter]:
        return [waiter for line in self._distinct_lines for waiter in line.waiters()]

    def serve(self) -> None:
        fronts: list[Waiter] = []
        passed: list[Waiter] = []
        for line in self._distinct_lines:
            call_next(line, fronts)
        # Those who come round again meanwhile wait for the next decision.
        for _ in range(int(self.queue.value)):
            if not fronts:
                break
            waiter = take_foremost(fronts)
            self.run.current = waiter.entity
            can_go = self.could_start(waiter.entity)
            if can_go:
                self.admit(waiter)
            else:
                passed.append(waiter)
            if can_go or self._overtaking:
                call_next(self._lines[waiter.entity.type.index], fronts)
        for waiter in reversed(passed + fronts):
            self._lines[waiter.entity.type.index].add(waiter)


class Hold(Queue):
    """Keeps entities while it is closed, or until its condition holds for them."""

    def __init__(self, run: Run, name: str, per_type: bool, overtaking: bool) -> None:
        super().__init__(run, name, per_type, overtaking)
        self.is_open = True
        self.condition: Value | None = None

    def set_open(self, is_open: float) -> None:
        self.is_open = is_open > 0
        self.clock.defer(self)

    def could_start(self, entity: Entity) -> bool:
        return self.is_open and (self.condition is None or self.condition.of(entity) != 0)

    def serve(self) -> None:
        super().serve()
        if self.condition is not None and (self.held_up or self.upstream):
            self.clock.poll(self)
        elif self in self.clock.pollers:
            self.clock.pollers.remove(self)
