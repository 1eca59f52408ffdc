"""What users' functions see of a run. Plain Python, as compiled classes are too strict for them."""

import inspect
import math
from collections.abc import Callable, Generator
from typing import Any

import numpy as np
import simpy

from netcore.engine.clock import Fault
from netcore.engine.movers import Mover
from netcore.engine.network import checked_speed
from netcore.engine.pools import Pool
from netcore.engine.queues import Hold
from netcore.engine.run import MEMBERS, Block, Entity
from netcore.engine.sources import Source
from netcore.engine.units import IDLE, OFF, ORDINARY, Unit
from netcore.names import suggestion
from netcore.wiring.context import Context

_VIEW = "view"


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

    @property
    def inside(self) -> int:
        """How many entities are in the model."""
        return round(self._context.run.inside.value)

    def random(self, name: str) -> np.random.Generator:
        """A stream of its own for each name, which follows the seed and the replication."""
        return self._context.stream(f"user:{name}")

    def block(self, name: str) -> "BlockView":
        if name not in self._context.blocks:
            raise Fault(f"there is no block '{name}'. {suggestion(name, self._context.blocks)}")
        return BlockView(self._context.blocks[name], self._context)

    def pool(self, name: str) -> "PoolView":
        pools = {n: part for n, part in self._context.parts.items() if isinstance(part, Pool)}
        if name not in pools:
            raise Fault(f"there is no pool '{name}'. {suggestion(name, pools)}")
        return PoolView(pools[name])

    def observe(self, name: str, value: float) -> None:
        """Gives the metrics NAME.count, .total, .mean, .p95 and .max."""
        self._context.custom.observe(self._own(name), float(value))

    def count(self, name: str, more: float = 1) -> None:
        """Gives the metric NAME.count."""
        self._context.custom.count(self._own(name), float(more))

    def level(self, name: str, value: float) -> None:
        """Sets a quantity, 0 at first. Gives NAME.mean, weighted by time, and NAME.max."""
        self._context.custom.level(self._own(name), float(value))

    def _own(self, name: str) -> str:
        if name in self._context.parts or name == "system" or "." in name:
            raise Fault(f"'{name}' cannot name a metric of your own: it is taken, or holds a dot")
        return name


class BlockView:
    def __init__(self, block: Block, context: Context) -> None:
        self._block = block
        self._context = context

    @property
    def queue(self) -> int:
        """How many wait in it."""
        return self._level("queue")

    @property
    def busy(self) -> int:
        """How many of its servers are at work."""
        return self._level("busy")

    def inject(self, count: int = 1, **attributes: object) -> list["EntityView"]:
        """For a Source: make entities now. They move on later in this instant."""
        if not isinstance(self._block, Source):
            raise Fault(f"'{self._block.name}' is not a Source, so it cannot inject")
        return [view_of(self._block.inject(attributes), self._context) for _ in range(count)]

    def open(self) -> None:
        self._hold().set_open(1.0)

    def close(self) -> None:
        self._hold().set_open(0.0)

    def _hold(self) -> Hold:
        if not isinstance(self._block, Hold):
            raise Fault(f"'{self._block.name}' is not a Hold, so it cannot open or close")
        return self._block

    def _level(self, name: str) -> int:
        level = getattr(self._block, name, None)
        return 0 if level is None else round(level.value)


class PoolView:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        pool.most = math.inf  # its capacity may now rise, so nobody is sure to wait for ever

    @property
    def capacity(self) -> float:
        return self._pool.scheduled.value

    @property
    def busy(self) -> float:
        return self._pool.busy_count()

    @property
    def idle(self) -> float:
        return self._pool.idle_count()

    @property
    def units(self) -> tuple["UnitView", ...]:
        """Those on duty, or still finishing their work."""
        return tuple(unit_view(unit) for unit in self._pool.units if unit.state != OFF)

    def set_capacity(self, capacity: float) -> None:
        """It holds until the pool's schedule next changes. Surplus units go when released."""
        if len(self._pool.crews) > 1:
            raise Fault(f"'{self._pool.name}' works in shifts, which set its capacity")
        self._pool.crews[0].staff(float(capacity))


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

    _unit: Unit

    @property
    def pool(self) -> str:
        return self._unit.pool.name

    @property
    def number(self) -> int:
        return self._unit.number

    @property
    def amount(self) -> float:
        """How much of an amount it stands for; 1 for a unit."""
        return self._unit.size

    @property
    def home(self) -> str | None:
        unit = self._unit
        return None if self._mover() is None else unit.ways.network.node_name(unit.home)

    @property
    def home_offset(self) -> tuple[float, float]:
        return self._unit.spot or (0.0, 0.0)

    def _mover(self) -> Mover | None:
        return None if self._unit.pool.kind == ORDINARY else self._unit

    @property
    def attached(self) -> bool:
        owner, leader = self._unit.owner, self._unit.leader
        return owner is not None and leader is not None and leader is owner.visitor

    @property
    def busy(self) -> bool:
        return self._unit.state < IDLE

    @property
    def speed(self) -> float | None:
        """Its stated speed in m/s. A change in mid-trip applies from the point reached."""
        return self._unit.speed or None

    @speed.setter
    def speed(self, speed: float) -> None:
        self._unit.speed = checked_speed(float(speed))
        self._unit.speed_changed()

    @property
    def loaded_speed(self) -> float | None:
        """What it states instead while it escorts or carries."""
        return self._unit.loaded_speed or None

    @loaded_speed.setter
    def loaded_speed(self, speed: float) -> None:
        self._unit.loaded_speed = checked_speed(float(speed))
        self._unit.speed_changed()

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
        entity = self._entity
        entity.speed = checked_speed(float(speed))
        if entity.visitor is not None:
            entity.visitor.speed = entity.speed
            entity.visitor.speed_changed()

    @property
    def units(self) -> tuple[UnitView, ...]:
        """The units that it holds, in the order seized."""
        return tuple(map(unit_view, self._entity.units))

    @property
    def members(self) -> tuple["EntityView", ...]:
        """Those in it, if it is a batch."""
        members = self._entity.noted(MEMBERS) or ()
        return tuple(view_of(member, self.run._context) for member in members)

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
    view: EntityView | None = entity.noted(_VIEW)
    if view is None:
        entity.note(_VIEW, view := EntityView(entity, RunView(context)))
    return view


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


def as_hook(function: Callable[..., Any], context: Context) -> Callable[[Entity | None], None]:
    """A hook that is a generator runs as a SimPy process, beside the entity."""
    call = adapted(function, context)

    def hook(entity: Entity | None) -> None:
        result = call(entity)
        if inspect.isgenerator(result):
            context.run.clock.environment().process(steps_of(result, entity, context))

    return hook


def steps_of(result: Any, entity: Entity | None, context: Context) -> Generator[Any, Any, None]:
    """Waits for what a user's function gave, and says whom an error in it is about."""
    try:
        if inspect.isgenerator(result):
            yield from result
        elif isinstance(result, simpy.Event):
            yield result
    except Exception:
        context.run.current = entity
        raise


def unit_view(unit: Unit, kind: type[UnitView] = UnitView) -> UnitView:
    if not isinstance(unit.view, UnitView):
        view = unit.view = kind.__new__(kind)
        view._unit = unit  # before __init__, so that a subclass's own can use it
        kind.__init__(view)
    assert isinstance(unit.view, UnitView)
    return unit.view
