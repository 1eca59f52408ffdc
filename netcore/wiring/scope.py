"""What the names in a model's expressions stand for during a run."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from netcore.engine.clock import Fault
from netcore.engine.run import Entity
from netcore.model import blocks
from netcore.model.syntax import ExpressionError
from netcore.model.terms import Term, Varies, as_name
from netcore.model.units import BARE, SPEED, TIME, Dimension
from netcore.names import suggestion
from netcore.results.clock import DAY
from netcore.wiring.context import Context, Site
from netcore.wiring.views import unit_view

BATCH = 1024
Reader = Callable[[Any], Any]

ENTITY_FIELDS: Mapping[str, tuple[Reader, Dimension]] = {
    "type": (lambda entity: entity.type.name, BARE),
    "number": (lambda entity: float(entity.number), BARE),
    "created": (lambda entity: entity.created, TIME),
    "age": (lambda entity: entity.block.clock.now - entity.created, TIME),
    "priority": (lambda entity: entity.priority, BARE),
    "speed": (lambda entity: entity.speed or None, SPEED),
    "node": (lambda e: e.visitor and e.visitor.ways.network.node_name(e.visitor.node), BARE),
    "network": (lambda entity: entity.visitor and entity.visitor.ways.network.name, BARE),
}
_QUEUE_FIELDS: Mapping[str, Reader] = {"queue": lambda block: block.queue.value}
_SERVICE_FIELDS: Mapping[str, Reader] = {
    **_QUEUE_FIELDS,
    "busy": lambda block: block.busy.value,
    "idle": lambda block: block.free_starts(),
}
_POOL_FIELDS: Mapping[str, Reader] = {
    "busy": lambda pool: pool.busy_count(),
    "idle": lambda pool: pool.idle_count(),
    "capacity": lambda pool: pool.scheduled.value,
}


class Names:
    """The same for every expression of a run."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def field(self, owner: str, name: str, per_entity: bool) -> Term:
        pool = self.context.description.resources.get(owner)
        of_unit = pool is not None and name in pool.attributes
        if (owner == "entity" or of_unit) and not per_entity:
            raise ExpressionError(f"There is no entity here, so {owner}.{name} cannot be used.")
        if owner == "entity":
            return self._entity_field(name)
        if of_unit:
            return Term(lambda entity: _of_unit(entity, owner, name), Varies.FREELY)
        fields = self._fields_of(owner)
        if name not in fields:
            known = suggestion(name, [*fields, *(pool.attributes if pool else ())])
            raise ExpressionError(f"'{owner}' has no figure '{name}'. {known}")
        read, parts = fields[name], self.context.parts
        return Term(lambda _: float(read(parts[owner])), Varies.FREELY)

    def grouping(self, names: tuple[str, ...]) -> Callable[[Entity, float], list[str]]:
        """The groups that an entity's time belongs to, as the suffixes of metrics."""
        readers = {name: self._entity_field(name).evaluate for name in names if name != "hour"}
        run, start = self.context.run, self.context.description.settings.start_seconds

        def groups(entity: Entity, time: float) -> list[str]:
            found = [f"{name}={as_name(read(entity))}" for name, read in readers.items()]
            if "hour" in names:
                began = round(start + (run.clock.now - time) * run.seconds_per_unit, 6)
                found.append(f"hour={int(began % DAY // 3600):02}")
            return found

        return groups

    def _fields_of(self, owner: str) -> Mapping[str, Reader]:
        owners = dict.fromkeys(self.context.description.resources, _POOL_FIELDS)
        for name, spec in self.context.specs.items():
            if isinstance(spec, blocks.Waiting):
                serves = isinstance(spec, blocks.Service | blocks.ChangeoverStation)
                owners[name] = _SERVICE_FIELDS if serves else _QUEUE_FIELDS
        if owner not in owners:
            known = suggestion(owner, ["entity", *owners])
            raise ExpressionError(f"'{owner}' is not a pool or a block with a queue. {known}")
        return owners[owner]

    def _entity_field(self, name: str) -> Term:
        known = self._attribute_names
        if name in ENTITY_FIELDS:
            if known is not None and f"{name}_" in known:
                raise ExpressionError(
                    f"entity.{name} is the entity's own {name}, and the table's column is "
                    f"entity.{name}_. Write that, or rename the column."
                )
            read, dimension = ENTITY_FIELDS[name]
            choices = tuple(self.context.types) if name == "type" else ()
            return Term(read, Varies.FREELY, dimension, choices=choices)
        if known is not None and name not in known:
            advice = suggestion(name, [*known, *ENTITY_FIELDS], listed=20)
            raise ExpressionError(f"No block gives entities the attribute '{name}'. {advice}")
        return Term(lambda entity: _attribute(entity, name), Varies.FREELY)

    @cached_property
    def _attribute_names(self) -> set[str] | None:
        """None if Python code may set others."""
        description = self.context.description
        hooks = ("on_enter", "on_exit", "on_start", "on_unserved", "function")
        parts = (description, *description.flow)
        if any(getattr(part, hook, None) for part in parts for hook in hooks):
            return None
        names = {name for spec in description.flow for name in getattr(spec, "attributes", ())}
        names.update(*(row.attributes for rows in self.context.tables.values() for row in rows))
        return names | {"size" for spec in description.flow if isinstance(spec, blocks.Batch)}


class Scope:
    """The names that the expression at one site can use."""

    def __init__(self, names: Names, site: Site, per_entity: bool) -> None:
        self._names = names
        self._context = context = names.context
        self._site = site
        self._per_entity = per_entity
        self._streams = 0
        self.parameters = context.description.parameters
        self.seconds_per_unit = context.run.seconds_per_unit

    def now(self) -> Term:
        clock = self._context.run.clock
        return Term(lambda _: clock.now, Varies.FREELY, TIME)

    def uniforms(self) -> Term:
        self._streams += 1
        context, name = self._context, f"{self._site.name}#{self._streams}"
        return Term(lambda _: context.uniforms(name, BATCH), Varies.AT_RANDOM)

    def field(self, owner: str, name: str) -> Term:
        return self._names.field(owner, name, self._per_entity)


def _attribute(entity: Entity, name: str) -> object:
    if entity.attributes is None or name not in entity.attributes:
        raise Fault(f"it has no attribute '{name}'; give a value in its Source's `attributes`")
    return _plain(entity.attributes[name])


def _of_unit(entity: Entity, pool: str, name: str) -> object:
    for unit in entity.units:
        if unit.pool.name == pool:
            return _plain(vars(unit_view(unit))[name])
    raise Fault(f"it holds no {pool}, so there is no {pool}.{name}")


def _plain(value: object) -> object:
    """Expressions work on floats: an integer could repeat a text, or grow without bound."""
    return float(value) if isinstance(value, int | np.integer) else value
