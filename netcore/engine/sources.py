"""Where entities come from, and where they end."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from netcore.engine.clock import ARRIVAL, INFINITY, Fault
from netcore.engine.run import ABSORBED, MEMBERS, REFUSED, Block, Entity, EntityType, Run
from netcore.engine.tallies import Level, Measures, Sums, Tally, share
from netcore.engine.units import release
from netcore.engine.values import Value

ARRIVALS_IN_NO_TIME: Final = 100_000
"""An unlimited source with more gaps of 0 in a row than this would never let time pass."""
MOST_AT_ONCE: Final = 1_000_000


class Row:
    """What a table says of one arrival."""

    def __init__(self, kind: EntityType, count: int, values: dict[str, Any]) -> None:
        self.kind = kind
        self.count = count
        self.values = values
        self.priority: float | None = None


class Source(Block):
    """Fires at each arrival: after each `gap`, or else at each of `times`."""

    def __init__(self, run: Run, name: str, kind: EntityType, position: int) -> None:
        super().__init__(run, name)
        self.kind = kind
        self.kinds = [kind]  # all that it can make
        self.gap: Value | None = None
        self.times: list[float] = []
        self.rows: list[Row] = []  # for each of the times, or for none
        self.group: Value | None = None
        self.limit = INFINITY
        self.until = INFINITY
        self.priority: Value | None = None
        self.attributes: list[tuple[str, Callable[[Any], object]]] = []
        self._phase = ARRIVAL + position
        self._arrivals = 0
        self._made = 0.0
        self._counts = Sums(run.type_names)
        self._zero_gaps = 0

    def plan_next(self) -> None:
        if self._made >= self.limit:
            return
        if self.gap is None:
            if self._arrivals < len(self.times) and self.times[self._arrivals] <= self.until:
                self.clock.at(self.times[self._arrivals], self, self._phase)
            return
        self.run.current = self
        gap = self.gap.of(None)
        self._zero_gaps = 0 if gap else self._zero_gaps + 1
        if self._zero_gaps > ARRIVALS_IN_NO_TIME and self.limit == INFINITY:
            raise Fault("it makes entities without end in no time; give it a limit or a gap")
        if not (gap == INFINITY or self.clock.now + gap > self.until):
            self.clock.after(gap, self, self._phase)

    def fire(self) -> None:
        row = self.rows[self._arrivals] if self.rows else None
        self._arrivals += 1
        count = 1 if row is None else row.count
        if self.group is not None:
            self.run.current = self
            count *= how_many(self.group.of(None))
        for _ in range(count):
            if self._made < self.limit:
                self._made += 1
                self.run.send(self._make(row), self.next)
        self.plan_next()

    def inject(self, values: dict[str, Any]) -> Entity:
        """One more, whatever the limit. It moves on later in this instant."""
        current = self.run.current
        entity = self._make(Row(self.kind, 1, values))
        self.run.current = current
        self.clock.at(self.clock.now, entity, self._phase)
        return entity

    def _make(self, row: Row | None) -> Entity:
        run = self.run
        run.current = entity = run.new_entity(self.kind if row is None else row.kind, self)
        self._counts.by_type[entity.type.index] += 1
        if row is not None:
            entity.attributes = dict(row.values)
        for name, compute in self.attributes:
            if row is None or name not in row.values:
                entity.set_attribute(name, compute(entity))
        if row is not None and row.priority is not None:
            entity.priority = row.priority
        elif self.priority is not None:
            entity.priority = self.priority.of(entity)
        return entity

    def reset(self) -> None:
        self._counts.reset()

    def measures(self) -> Measures:
        counts = self._counts.by_suffix()
        suffixes = ["", *[f".{kind.name}" for kind in self.kinds]]
        return {f"count{suffix}": counts[suffix] for suffix in suffixes}


class Exit(Block):
    """A way out of the model. A batch that takes it ends, and its members leave one by one."""

    def __init__(self, run: Run, name: str) -> None:
        super().__init__(run, name)
        self.serves: bool | None = False  # with None, all but those who come from a refusal

    def enter(self, entity: Entity) -> Block | None:
        members: list[Entity] | None = entity.noted(MEMBERS)
        refused = entity.noted(REFUSED) is not None
        self.before_leaving(entity)
        if members is None:
            is_served = not refused if self.serves is None else self.serves
            outcome = self.run.served if is_served else self.run.unserved
            outcome.entities.by_type[entity.type.index] += 1
            absorbed: dict[int, float] | None = entity.noted(ABSORBED)
            if absorbed is not None:
                for kind, count in absorbed.items():
                    outcome.absorbed.by_type[kind] += count
            self.run.depart(entity)
            self.count(entity)
        else:
            self.run.inside.add(1.0)  # the batch itself was never counted
            self.run.remove(entity)
            for member in members:
                if refused:
                    member.note(REFUSED, True)
                self.resume_soon(member)
                if self.run.watcher is not None:
                    self.run.watcher.happened(member, "enter")
        return None

    def resume(self, entity: Entity) -> Block | None:
        return self

    def before_leaving(self, entity: Entity) -> None: ...

    def count(self, entity: Entity) -> None: ...


class Sink(Exit):
    def __init__(self, run: Run, name: str, measures_distance: bool) -> None:
        super().__init__(run, name)
        self.finished: Level | None = None  # only a recording needs it
        self.stays = run.new_tally()
        self._measures_distance = measures_distance
        self._walked = 0.0
        self._counted_from = 0.0

    def count(self, entity: Entity) -> None:
        self.stays.add(entity, self.clock.now - entity.created)
        self._walked += entity.walked
        if self.finished is not None:
            self.finished.add(1.0)

    def reset(self) -> None:
        self.stays.reset()
        self._walked = 0.0
        self._counted_from = self.clock.now

    def tallies(self) -> dict[str, Tally]:
        return {"time_in_system": self.stays}

    def measures(self) -> Measures:
        measures = self.stays.measures("time_in_system")
        measures["throughput"] = share(measures["count"], self.clock.now - self._counted_from)
        if self._measures_distance:
            measures["distance_mean"] = share(self._walked, measures["count"])
        return measures


class Discard(Exit):
    """Where unserved entities go when their block has no exit for them."""

    def before_leaving(self, entity: Entity) -> None:
        release(entity, list(entity.units), 0.0, True)


def how_many(number: float) -> int:
    if not (0 <= number <= MOST_AT_ONCE and number == int(number)):
        raise Fault(f"the count came out as {number:g}; it must be a whole number up to a million")
    return int(number)
