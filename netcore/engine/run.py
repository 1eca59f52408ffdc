"""One run: entities, the blocks that they pass through, and the loop that moves them on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from netcore.engine.clock import UNSET, Action, Clock, Fault
from netcore.engine.tallies import Level, Measures, Tally

if TYPE_CHECKING:
    from netcore.engine.movers import Visitor
    from netcore.engine.recorder import Recorder

STEPS_IN_NO_TIME: Final = 100_000
"""An entity that passes more blocks than this without stopping is in an endless loop."""


class EntityType:
    def __init__(self, name: str, index: int, look: str) -> None:
        self.name = name
        self.index = index
        self.look = look
        self.created = 0


class Entity(Action):
    """Firing it tells its block that whatever it waited for is over."""

    __slots__ = (
        "attributes",
        "block",
        "created",
        "number",
        "priority",
        "speed",
        "type",
        "view",
        "visitor",
        "walked",
    )

    def __init__(self, kind: EntityType, source: Block, now: float) -> None:
        self.ticket = UNSET
        self.type = kind
        self.number = kind.created = kind.created + 1
        self.created = now
        self.block = source
        self.priority = 0.0
        self.speed = 0.0  # m/s; 0 if none is stated
        self.walked = 0.0  # metres, in networks that it has left
        self.attributes: dict[str, Any] | None = None
        self.visitor: Visitor | None = None
        self.view: object = None

    def fire(self) -> None:
        block = self.block
        run = block.run
        run.current = self
        run.send(self, block.resume(self))

    def label(self) -> str:
        return f"{self.type.name} {self.number}"

    def set_attribute(self, name: str, value: object) -> None:
        if self.attributes is None:
            self.attributes = {}
        self.attributes[name] = value


class Part(Action):
    """Whatever has a name and metrics: a block or a pool."""

    def __init__(self, run: Run, name: str) -> None:
        super().__init__()
        self.run = run
        self.clock = run.clock
        self.name = name

    def reset(self) -> None:
        """Forget the statistics so far, at the end of the warm-up."""

    def measures(self) -> Measures:
        return {}

    def levels(self) -> dict[str, Level]:
        """What can be followed over time: `queue`, `busy` and `capacity`, where it has them."""
        return {}

    def tallies(self) -> dict[str, Tally]:
        """The times that it observes, by measure: `wait`, `time_in_system` or `time`."""
        return {}


class Block(Part):
    """Blocks never call each other: they return the next block, or None to keep the entity."""

    def __init__(self, run: Run, name: str) -> None:
        super().__init__(run, name)
        self.next: Block | None = None

    def enter(self, entity: Entity) -> Block | None:
        raise NotImplementedError

    def resume(self, entity: Entity) -> Block | None:
        return self.next


class Run:
    """The state that all the parts of one run share."""

    def __init__(self, seconds_per_unit: float, type_names: list[str]) -> None:
        self.clock = Clock()
        self.seconds_per_unit = seconds_per_unit
        self.type_names = type_names
        self.recorder: Recorder | None = None
        self.inside = Level(self.clock)
        self.tallies: list[Tally] = []
        self.departures_left = -1  # the run stops when this reaches 0
        self.joined = 0  # numbers the places in all lines, in order of arrival
        self.step_limit = STEPS_IN_NO_TIME
        self.current: Action | None = None  # the entity or source that an error is about

    def new_tally(self) -> Tally:
        self.tallies.append(Tally(self.type_names))
        return self.tallies[-1]

    def send(self, entity: Entity, block: Block | None) -> None:
        """Take the entity from block to block until one keeps it."""
        self.current = entity
        steps = 0
        while block is not None:
            entity.block = block
            steps += 1
            if steps > self.step_limit:
                raise Fault("it is in an endless loop that takes no time; give the loop a Delay")
            block = block.enter(entity)

    def depart(self, entity: Entity) -> None:
        if entity.visitor is not None:
            entity.visitor.leave()
        self.inside.add(-1)
        if self.departures_left > 0:
            self.departures_left -= 1
            self.clock.stopped = self.departures_left == 0
