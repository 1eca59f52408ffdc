"""The blocks that have no queue and need no network."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from netcore.engine.clock import COMPLETION, Fault
from netcore.engine.run import Block, Entity, Passage, Run
from netcore.engine.tallies import Measures, Tally
from netcore.engine.tasks import Task
from netcore.engine.values import Value


class Delay(Block):
    def __init__(self, run: Run, name: str, time: Value, interruptible: bool) -> None:
        super().__init__(run, name)
        self.time = time
        self.interruptible = interruptible

    def enter(self, entity: Entity) -> Block | None:
        span = self.time.of(entity)
        self.clock.after(span, entity, COMPLETION)
        if self.interruptible and entity.units:
            Task(entity, self.time, span)
        return None


class Hook(Passage):
    """Calls a function on the way through. Put in the flow only where a model has one."""

    def __init__(self, run: Run, name: str, call: Callable[[Entity], object]) -> None:
        super().__init__(run, name)
        self._call = call

    def enter(self, entity: Entity) -> Block | None:
        self._call(entity)
        return self.next


class Meter(Passage):
    """Counts the entities on one link, for a survey."""

    def __init__(self, run: Run, name: str) -> None:
        super().__init__(run, name)
        self.count = 0

    def enter(self, entity: Entity) -> Block | None:
        self.count += 1
        return self.next


class Process(Block):
    """Keeps the entity until a SimPy process of the user's has ended."""

    def __init__(self, run: Run, name: str, process_for: Callable[[Entity], Any]) -> None:
        super().__init__(run, name)
        self._process_for = process_for

    def enter(self, entity: Entity) -> Block | None:
        self.clock.environment().process(self._process_for(entity))
        return None


class TimeMeasureStart(Passage):
    def enter(self, entity: Entity) -> Block | None:
        entity.note((self.name,), self.clock.now)  # in a tuple, to keep clear of our own keys
        return self.next


class TimeMeasureEnd(Passage):
    """From the start of this name, or with none from the entity's arrival."""

    def __init__(self, run: Run, name: str, start: str | None) -> None:
        super().__init__(run, name)
        self.start = start
        self.times = run.new_tally()

    def enter(self, entity: Entity) -> Block | None:
        since: float | None = entity.created if self.start is None else entity.noted((self.start,))
        if since is None:
            raise Fault(f"it never passed '{self.start}', so there is no time to measure")
        self.times.add(entity, self.clock.now - since)
        return self.next

    def reset(self) -> None:
        self.times.reset()

    def tallies(self) -> dict[str, Tally]:
        return {"time": self.times}

    def measures(self) -> Measures:
        return self.times.measures("time")
