"""Making one entity of several, and several of one."""

from __future__ import annotations

from collections import Counter
from typing import Final

from netcore.engine.clock import INFINITY, TIMEOUT, Action, Fault
from netcore.engine.lines import Line, Waiter
from netcore.engine.movers import place_like
from netcore.engine.run import ABSORBED, MEMBERS, ON_DEPARTURE, Block, Entity, EntityType, Run
from netcore.engine.sources import how_many
from netcore.engine.stations import Station
from netcore.engine.values import Value

FAMILY: Final = "family"


class Gathering(Station):
    """A station whose entities leave its line together."""

    def gather(self, waiters: list[Waiter]) -> list[Entity]:
        for waiter in waiters:
            self.remove(waiter, "start")
            self.start(waiter.entity, self.clock.now - waiter.since)
        return [waiter.entity for waiter in waiters]


class Deadline(Action):
    def __init__(self, batch: Batch) -> None:
        super().__init__()
        self._batch = batch

    def fire(self) -> None:
        self._batch.send_off()
        self._batch.clock.defer(self._batch)


class Batch(Gathering):
    def __init__(self, run: Run, name: str, kind: EntityType, size: int, permanent: bool) -> None:
        super().__init__(run, name)
        self.kind = kind
        self.size = size
        self.permanent = permanent
        self.max_wait = -1.0  # below 0 for none
        self._deadline = Deadline(self)

    def can_start(self, entity: Entity) -> bool:
        return True

    def free_starts(self) -> float:
        return float(self.size)

    def needs_no_place(self, entity: Entity) -> bool:
        return self.queue.value < self.size <= self.queue.value + len(self.blocked)

    def put(self, waiter: Waiter) -> None:
        self.line.add(waiter)
        self.clock.defer(self)

    def serve(self) -> None:
        while self.queue.value >= self.size:
            self.send_off()
        if self.max_wait >= 0 and self.queue.value and not self._deadline.ticket:
            oldest = min([waiter.since for waiter in self.line.waiters()])
            self.clock.at(max(self.clock.now, oldest + self.max_wait), self._deadline, TIMEOUT)

    def turn_away(self, waiter: Waiter) -> None:
        self._deadline.cancel()
        self.clock.defer(self)
        super().turn_away(waiter)

    def send_off(self) -> None:
        """A full batch, or as many as there are."""
        self._deadline.cancel()
        popped = [self.line.pop() for _ in range(min(self.size, int(self.queue.value)))]
        members = self.gather([waiter for waiter in popped if waiter is not None])
        run = self.run
        batch = run.new_entity(self.kind, self)
        batch.created = min([member.created for member in members])
        batch.priority = max([member.priority for member in members])
        batch.set_attribute("size", float(len(members)))
        place_like(batch, members[0])
        if self.permanent:
            batch.note(ABSORBED, {self.kind.index: -1.0})  # it is only its members
            for member in members:
                run.absorb(member, batch)
        else:
            for member in members:
                self._stow(member)
            batch.note(MEMBERS, members)
            run.inside.add(-1.0)  # its members count instead
        self.resume_soon(batch)

    def _stow(self, member: Entity) -> None:
        self.run.current = member
        if member.visitor is not None:
            member.visitor.leave()
        if self.run.watcher is not None:
            self.run.watcher.happened(member, "leave")


class Unbatch(Block):
    def enter(self, entity: Entity) -> Block | None:
        members: list[Entity] | None = entity.take_note(MEMBERS)
        if members is None:
            raise Fault("it is not a batch that can be opened; only a Batch with no `permanent` is")
        ride = entity.walked + (0.0 if entity.visitor is None else entity.visitor.distance)
        for member in members:
            member.walked += ride
            place_like(member, entity)
            self.resume_soon(member)
            if self.run.watcher is not None:
                self.run.watcher.happened(member, "enter")
        self.run.inside.add(1.0)  # the batch itself was never counted
        self.run.remove(entity)
        return None


class Family(Action):
    """An original's count of its copies that are still out. It fires for each that is back."""

    def __init__(self) -> None:
        super().__init__()
        self.out = 0
        self.waiter: Waiter | None = None
        self.station: Station | None = None  # where the original waits, or is blocked

    def fire(self) -> None:
        self.out -= 1
        if not self.out and self.station is not None:
            self.station.clock.defer(self.station)
            if self.waiter is not None:
                self.waiter.station.line.add(self.waiter)


class Split(Block):
    def __init__(self, run: Run, name: str, copies: Value, kind: EntityType | None) -> None:
        super().__init__(run, name)
        self.copies = copies
        self.kind = kind
        self.copies_to: Block | None = None

    def enter(self, entity: Entity) -> Block | None:
        family: Family = entity.noted(FAMILY) or Family()
        entity.note(FAMILY, family)
        for _ in range(how_many(self.copies.of(entity))):
            copy = self.run.new_entity(self.kind or entity.type, self)
            copy.priority = entity.priority
            copy.attributes = None if entity.attributes is None else dict(entity.attributes)
            copy.note(ON_DEPARTURE, family)
            family.out += 1
            place_like(copy, entity)
            self.resume_soon(copy)
        return self.next

    def resume(self, entity: Entity) -> Block | None:
        return self.copies_to


class Reunion(Station):
    """Keeps an original until each of its own copies has come here or has left the model."""

    def __init__(self, run: Run, name: str) -> None:
        super().__init__(run, name)
        self.copies_to: Block | None = None  # with none, they end here
        self._originals: dict[Waiter, None] = {}

    def enter(self, entity: Entity) -> Block | None:
        family: Family | None = entity.noted(FAMILY)
        if family is not None:
            if not family.out:
                return self.start(entity, 0.0)
            family.station = self
            self.join(entity)
            return None
        parents: Family | None = entity.take_note(ON_DEPARTURE)
        if parents is None:
            raise Fault("it has no copies and is no copy; put a Split before this, or give `types`")
        parents.fire()
        if self.copies_to is None:
            self.run.remove(entity)
        return self.copies_to

    def could_start(self, entity: Entity) -> bool:
        family: Family | None = entity.noted(FAMILY)
        return family is None or not family.out

    def can_start(self, entity: Entity) -> bool:
        return True

    def standing_room(self) -> float:
        return INFINITY

    def needs_no_place(self, entity: Entity) -> bool:
        return self.could_start(entity)

    def put(self, waiter: Waiter) -> None:
        """It goes in the line only when it is ready."""
        family: Family = waiter.entity.noted(FAMILY)
        family.waiter = waiter
        self._originals[waiter] = None
        if not family.out:
            self.line.add(waiter)

    def waiters(self) -> list[Waiter]:
        return list(self._originals)

    def remove(self, waiter: Waiter, why: str) -> None:
        del self._originals[waiter]
        super().remove(waiter, why)

    def serve(self) -> None:
        waiter = self.line.pop()
        while waiter is not None:
            self.admit(waiter)
            waiter = self.line.pop()

    def begin(self, entity: Entity) -> Block | None:
        entity.take_note(FAMILY)
        return self.next


class Assemble(Gathering):
    """Waits for an entity of each listed type. The first goes on, and the others end here."""

    def __init__(self, run: Run, name: str, kinds: list[EntityType]) -> None:
        super().__init__(run, name)
        self.kinds = kinds
        self._lines = {kind: Line() for kind in kinds}

    def can_start(self, entity: Entity) -> bool:
        return True

    def standing_room(self) -> float:
        return INFINITY

    def needs_no_place(self, entity: Entity) -> bool:
        """If the first few who are blocked are just what a set lacks."""
        waiting = [waiter.entity.type for waiter in self.waiters()]
        lacking = list((Counter(self.kinds) - Counter(waiting)).elements())
        next_in = [self.blocked[n].type for n in range(min(len(lacking), len(self.blocked)))]
        return len(lacking) > 0 and Counter(lacking) == Counter(next_in)

    def put(self, waiter: Waiter) -> None:
        if waiter.entity.type not in self._lines:
            raise Fault("its type is not among this block's `types`")
        self._lines[waiter.entity.type].add(waiter)
        self.clock.defer(self)

    def waiters(self) -> list[Waiter]:
        return [waiter for line in self._lines.values() for waiter in line.waiters()]

    def serve(self) -> None:
        while True:
            popped = [self._lines[kind].pop() for kind in self.kinds]
            waiters = [waiter for waiter in popped if waiter is not None]
            if len(waiters) < len(popped):
                for waiter in reversed(waiters):
                    self._lines[waiter.entity.type].add(waiter)
                return
            entities = self.gather(waiters)
            for part in entities[1:]:
                self.run.absorb(part, entities[0])
            self.resume_soon(entities[0])
