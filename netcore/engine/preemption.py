"""Taking units from work of lower priority, and giving that work another when one is free."""

from __future__ import annotations

from netcore.engine.clock import Action
from netcore.engine.lines import Waiter
from netcore.engine.network import Trip
from netcore.engine.pools import Pool
from netcore.engine.requests import Need, Option, Seize
from netcore.engine.run import Block, Entity
from netcore.engine.tasks import Task, task_of
from netcore.engine.units import MOVING, WORKING, Unit, disown


class Loss(Action):
    """What an entity lost. It fires when the replacement is with it."""

    def __init__(self, task: Task, lost: Unit) -> None:
        super().__init__()
        self.task = task
        self.granted_by = lost.granted_by
        self.node = lost.node
        self.was_attached = lost.leader is not None
        self.unit = lost

    def replace_with(self, unit: Unit) -> None:
        self.unit = unit
        unit.granted_by = self.granted_by
        if unit.pool.kind == MOVING and not unit.is_at(self.node):
            unit.on_arrival = self
            Trip(unit, self.node, 0.0)
        else:
            self.fire()

    def fire(self) -> None:
        self.unit.on_arrival = None
        if self.was_attached:
            self.unit.follow(self.task.entity.visitor)
        self.task.go_on()
        self.unit.became_interruptible()


class Recall(Seize):
    """A pool's line for those who lost a unit. They keep their place, and no limit applies."""

    def __init__(self, pool: Pool) -> None:
        super().__init__(pool.name, pool.requests, [Option([Need(pool, 1.0)])])
        self._pool = pool

    def victims(self, count: float, priority: float) -> list[Unit] | None:
        """So many units of lower priority: the lowest first, and of equals the latest to ask."""
        eligible = [unit for unit in self._pool.units if _can_be_taken(unit, priority)]
        return sorted(eligible, key=_rank)[: int(count)] if len(eligible) >= count else None

    def evict(self, unit: Unit, policy: int) -> None:
        task = task_of(unit.owner)
        assert task is not None
        entity = task.entity
        task.pause(policy)
        losses: list[Loss] = entity.noted(self) or []
        losses.append(Loss(task, unit))
        entity.note(self, losses)
        disown(entity, [unit])
        self._pool.interruptions += 1
        self._pool.at_rest(unit)
        self.held_up += 1
        self.queue.add(1.0)
        self.put(Waiter(self, entity, unit.priority, unit.order))

    def remove(self, waiter: Waiter, why: str) -> None:
        """Unseen by watchers: the entity never left its own block."""
        waiter.waiting = False
        self.held_up -= 1
        self.queue.add(-1.0)
        self.requests.waiting -= 1

    def start(self, entity: Entity, wait: float) -> Block | None:
        losses: list[Loss] = entity.noted(self)
        unit = next(unit for unit in entity.units if unit.granted_by is self)
        losses.pop(0).replace_with(unit)
        return None


def _can_be_taken(unit: Unit, priority: float) -> bool:
    if unit.state != WORKING or unit.priority >= priority or unit.trip is not None:
        return False
    is_surplus = unit.crew.present > unit.crew.target
    is_settled = not isinstance(unit.granted_by, Recall)
    return is_settled and not (is_surplus or unit.has_failed) and task_of(unit.owner) is not None


def _rank(unit: Unit) -> tuple[float, int]:
    return unit.priority, -unit.order
