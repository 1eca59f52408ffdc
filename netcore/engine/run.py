"""One run: entities, the blocks that they pass through, and the loop that moves them on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from netcore.engine.clock import COMPLETION, UNSET, Action, Clock, Decision, Fault
from netcore.engine.tallies import Level, Measures, Sums, Tally

if TYPE_CHECKING:
    from netcore.engine.movers import Visitor
    from netcore.engine.units import Unit
    from netcore.engine.watchers import Watcher

STEPS_IN_NO_TIME: Final = 100_000
"""An entity that passes more blocks than this without stopping is in an endless loop."""

# Keys of an entity's notes. Blocks also keep notes of their own, under themselves.
MEMBERS: Final = "members"  # the entities in a batch
ABSORBED: Final = "absorbed"  # by type, how many more than itself it stands for
REFUSED: Final = "refused"  # it left a queue unserved, and has started nowhere since
ON_DEPARTURE: Final = "on departure"  # an Action to fire when it leaves the model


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
        "notes",
        "number",
        "priority",
        "speed",
        "type",
        "units",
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
        self.units: list[Unit] = []
        self.attributes: dict[str, Any] | None = None
        self.notes: dict[object, Any] | None = None  # what rarer features keep about it
        self.visitor: Visitor | None = None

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

    def note(self, key: object, value: object) -> None:
        if self.notes is None:
            self.notes = {}
        self.notes[key] = value

    def noted(self, key: object) -> Any:
        return None if self.notes is None else self.notes.get(key)

    def take_note(self, key: object) -> Any:
        return None if self.notes is None else self.notes.pop(key, None)


class Part(Decision):
    """Whatever has a name and metrics: a block or a pool."""

    def __init__(self, run: Run, name: str) -> None:
        super().__init__()
        self.run = run
        self.clock = run.clock
        self.name = name

    def reset(self) -> None:
        """Forget the statistics so far, at the end of a warm-up or a batch."""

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

    def resume_soon(self, entity: Entity) -> None:
        """In this instant, but not within the move of another entity."""
        entity.block = self
        self.clock.at(self.clock.now, entity, COMPLETION)

    def can_start(self, entity: Entity) -> bool:
        """Would the entity be taken up at once, with no wait?"""
        return True

    def look_ahead(self, entity: Entity) -> Block | None:
        """Where it would go from here in no time, if this block only passes entities on."""
        return None


class Passage(Block):
    """A block that takes no time, and that a Queue looks through."""

    def look_ahead(self, entity: Entity) -> Block | None:
        return self.next


class Outcome:
    """Those who left in one way, and those who had become part of them."""

    def __init__(self, type_names: list[str]) -> None:
        self.entities = Sums(type_names)
        self.absorbed = Sums(type_names)

    def reset(self) -> None:
        self.entities.reset()
        self.absorbed.reset()


class Run:
    """The state that all the parts of one run share."""

    def __init__(self, seconds_per_unit: float, type_names: list[str]) -> None:
        self.clock = Clock(self.is_anyone_inside)
        self.seconds_per_unit = seconds_per_unit
        self.type_names = type_names
        self.watcher: Watcher | None = None
        self.inside = Level(self.clock)
        self.served = Outcome(type_names)
        self.unserved = Outcome(type_names)
        self.tallies: list[Tally] = []
        self.departures_left = -1  # the run stops when this reaches 0
        self.joined = 0  # numbers the places in all lines, in order of arrival
        self.step_limit = STEPS_IN_NO_TIME
        self.current: Action | None = None  # the entity or part that an error is about

    def is_anyone_inside(self) -> bool:
        return self.inside.value > 0

    def new_tally(self) -> Tally:
        self.tallies.append(Tally(self.type_names))
        return self.tallies[-1]

    def new_entity(self, kind: EntityType, maker: Block) -> Entity:
        entity = Entity(kind, maker, self.clock.now)
        self.inside.add(1.0)
        if self.watcher is not None:
            self.watcher.happened(entity, "enter")
        return entity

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

    def remove(self, entity: Entity) -> None:
        """It is no more, as when it becomes part of another."""
        if entity.units:
            held = ", ".join([unit.label() for unit in entity.units])
            raise Fault(f"{entity.label()} leaves while it holds {held}; release that before this")
        if entity.visitor is not None:
            entity.visitor.leave()
        self.inside.add(-1.0)
        if self.watcher is not None:
            self.watcher.happened(entity, "leave")
        if entity.notes is not None:
            action: Action | None = entity.take_note(ON_DEPARTURE)
            entity.notes = None
            if action is not None:
                action.fire()

    def absorb(self, part: Entity, whole: Entity) -> None:
        """The part is no more, but the shares served and unserved will count it with the whole."""
        stands_for: dict[int, float] = whole.noted(ABSORBED) or {}
        own: dict[int, float] = part.noted(ABSORBED) or {}
        for kind, count in [*own.items(), (part.type.index, 1.0)]:
            stands_for[kind] = stands_for.get(kind, 0.0) + count
        whole.note(ABSORBED, stands_for)
        self.current = part
        self.remove(part)

    def depart(self, entity: Entity) -> None:
        """It leaves the model, served or not."""
        self.remove(entity)
        if self.departures_left > 0:
            self.departures_left -= 1
            self.clock.stopped = self.departures_left == 0
