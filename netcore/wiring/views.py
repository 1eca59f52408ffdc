"""What users' functions see of a run. Plain Python, as compiled classes are too strict for them."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
import simpy

from netcore.engine.movers import IDLE, Mover, Unit
from netcore.engine.network import checked_speed
from netcore.engine.run import Entity
from netcore.names import suggestion
from netcore.wiring.context import Context


class RunView:
    """The run that an entity is in."""

    def __init__(self, context: Context) -> None:
        self._context = context

    @property
    def now(self) -> float:
        """In the model's time unit."""
        return self._context.run.clock.now

    @property
    def env(self) -> simpy.Environment:
        """The SimPy environment, for processes of your own."""
        env: simpy.Environment = self._context.run.clock.environment()
        return env

    def random(self, name: str) -> np.random.Generator:
        """A stream of its own for each name, which follows the seed and the replication."""
        return self._context.stream(f"user:{name}")


class _MoverView:
    def _mover(self) -> Mover | None:
        raise NotImplementedError

    @property
    def network(self) -> str | None:
        mover = self._mover()
        return None if mover is None else mover.ways.network.name

    @property
    def node(self) -> str | None:
        """The node that it is in; on a trip, the one where the trip began."""
        mover = self._mover()
        return None if mover is None else mover.ways.network.node_name(mover.node)

    @property
    def position(self) -> tuple[float, float] | None:
        """In metres, also in mid-trip."""
        if (mover := self._mover()) is None:
            return None
        stop = mover.stop if mover.trip is None else mover.trip.reached()
        return stop.point if stop else mover.ways.network.layout.nodes[mover.node].centre


class UnitView(_MoverView):
    """One unit of a pool. It takes attributes of your own, which last for the run."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self.pool = unit.pool.name
        self.number = unit.number
        self.home = unit.ways.network.node_name(unit.home)
        self.home_offset = unit.spot or (0.0, 0.0)

    def _mover(self) -> Mover:
        return self._unit

    @property
    def attached(self) -> bool:
        return self._unit.owner is not None and self._unit.leader is self._unit.owner

    @property
    def busy(self) -> bool:
        return self._unit.state != IDLE

    @property
    def speed(self) -> float | None:
        """Its stated speed in m/s. A change in mid-trip applies from the point reached."""
        return self._unit.speed or None

    @speed.setter
    def speed(self, speed: float) -> None:
        self._unit.change_speed(checked_speed(float(speed)))

    def __repr__(self) -> str:
        return f"<{self._unit.label()}>"


class EntityView(_MoverView):
    """One entity. Any attribute that you set can be read by expressions as `entity.NAME`."""

    _entity: Entity
    run: RunView

    def __init__(self, entity: Entity, run: RunView) -> None:
        self.__dict__.update(_entity=entity, run=run)

    def _mover(self) -> Mover | None:
        return self._entity.visitor

    @property
    def type(self) -> str:
        return self._entity.type.name

    @property
    def number(self) -> int:
        """From 1, within its type."""
        return self._entity.number

    @property
    def created(self) -> float:
        return self._entity.created

    @property
    def age(self) -> float:
        return self.run.now - self._entity.created

    @property
    def priority(self) -> float:
        """A change applies from the next queue that it joins."""
        return self._entity.priority

    @priority.setter
    def priority(self, priority: float) -> None:
        self._entity.priority = float(priority)

    @property
    def speed(self) -> float | None:
        """Its stated speed in m/s. A change in mid-trip applies from the point reached."""
        return self._entity.speed or None

    @speed.setter
    def speed(self, speed: float) -> None:
        self._entity.speed = checked_speed(float(speed))
        if self._entity.visitor is not None:
            self._entity.visitor.change_speed(self._entity.speed)

    @property
    def units(self) -> tuple[UnitView, ...]:
        """The network units that it holds, in the order seized."""
        visitor = self._entity.visitor
        return () if visitor is None else tuple(map(_unit_view, visitor.units))

    def unit(self, pool: str) -> UnitView | None:
        """Its first unit of this pool."""
        return next((unit for unit in self.units if unit.pool == pool), None)

    def __getattr__(self, name: str) -> Any:
        attributes = {} if name.startswith("_") else self._entity.attributes or {}
        if name not in attributes:
            raise AttributeError(f"it has no attribute '{name}'. {suggestion(name, attributes)}")
        return attributes[name]

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(type(self), name):
            super().__setattr__(name, value)
        else:
            self._entity.set_attribute(name, value)

    def __repr__(self) -> str:
        return f"<{self._entity.label()}>"


def view_of(entity: Entity, context: Context) -> EntityView:
    if not isinstance(entity.view, EntityView):
        entity.view = EntityView(entity, RunView(context))
    return entity.view


def adapted(function: Callable[..., Any], context: Context) -> Callable[[Entity | None], Any]:
    """The user's function, given the entity (or the run, if there is none) if it takes it."""
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return lambda _: function()
    except ValueError:
        pass  # some built-in functions have no signature
    run = RunView(context)
    return lambda entity: function(run if entity is None else view_of(entity, context))


def _unit_view(unit: Unit) -> UnitView:
    if not isinstance(unit.view, UnitView):
        unit.view = UnitView(unit)
    return unit.view
