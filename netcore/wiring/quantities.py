"""Turns the expressions and functions in a description into the engine's values."""

import math
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from netcore.engine.clock import Fault
from netcore.engine.run import Entity
from netcore.engine.values import Computed, Drawn, Value
from netcore.model import blocks
from netcore.model.expressions import compile_expression
from netcore.model.syntax import ExpressionError
from netcore.model.terms import Term, Varies, fixed
from netcore.model.units import BARE, SPEED, TIME, Dimension
from netcore.names import suggestion
from netcore.wiring.context import Context, Site
from netcore.wiring.views import adapted, view_of

Written = str | float | Callable[..., Any]

BATCH = 1024
ENTITY_FIELDS = {
    "type": BARE,
    "number": BARE,
    "created": TIME,
    "age": TIME,
    "priority": BARE,
    "speed": SPEED,
    "node": BARE,
    "network": BARE,
}
_QUEUE_FIELDS: Mapping[str, Callable[[Any], int]] = {"queue": lambda block: block.queue.value}
_SERVICE_FIELDS: Mapping[str, Callable[[Any], int]] = {
    **_QUEUE_FIELDS,
    "busy": lambda block: block.busy.value,
    "idle": lambda block: block.servers - block.busy.value,
}
_POOL_FIELDS: Mapping[str, Callable[[Any], int]] = {
    "busy": lambda pool: len(pool.units) - pool.idle_count(),
    "idle": lambda pool: pool.idle_count(),
}


class Quantities:
    def __init__(self, context: Context) -> None:
        self.context = context

    def value(
        self, written: Written, site: Site, dimension: Dimension = BARE, *, per_entity: bool = True
    ) -> Value:
        if callable(written):
            return _as_numbers(adapted(written, self.context), site)
        term = self._term(written, site, dimension, per_entity)
        if term.varies == Varies.NEVER:
            return Value(_checked(term, site, dimension))
        if term.varies == Varies.AT_RANDOM:
            return Drawn(term.draws())
        return _as_numbers(term.evaluate, site)

    def optional(
        self, written: Written | None, site: Site, dimension: Dimension = BARE
    ) -> Value | None:
        return None if written is None else self.value(written, site, dimension)

    def constant(self, written: str | float, site: Site, dimension: Dimension = BARE) -> float:
        term = self._term(written, site, dimension, per_entity=False)
        if term.varies != Varies.NEVER:
            raise site.refuse(f"It must be fixed before the run, but '{written}' varies.")
        return _checked(term, site, dimension)

    def whole(self, written: str | float, site: Site, least: int = 0, most: int = 10**15) -> int:
        number = self.constant(written, site)
        if not (least <= number <= most and math.isclose(number, round(number))):
            bounds = f"{least} or more" if number < most else f"at most {most:,}"
            raise site.refuse(f"It must be a whole number, {bounds}, not {number:g}.")
        return round(number)

    def attribute(self, written: Written, site: Site) -> Callable[[Entity], Any]:
        """A number or a text. Words that are no expression, such as `Ward A`, are a text."""
        if callable(written):
            return adapted(written, self.context)
        if isinstance(written, str) and self._is_plain_text(written):
            return fixed(written).evaluate
        return self._term(written, site, None, per_entity=True).one_at_a_time()

    def uniforms(self, site: Site) -> Term:
        return _Scope(self, site, per_entity=False).uniforms()

    @cached_property
    def attribute_names(self) -> set[str] | None:
        """None if hooks may set others."""
        flow = self.context.description.flow
        if any(block.on_enter or block.on_exit for block in flow):
            return None
        return {name for source in self.context.sources for name in source.attributes}

    def _is_plain_text(self, written: str) -> bool:
        words = re.findall(r"\w+", written)
        if not re.fullmatch(r"\w[\w '#&-]*", written) or re.fullmatch(r"now|true|false", written):
            return False
        if any(word in self.context.description.parameters for word in words):
            return False
        return not re.fullmatch(r"[1-9]\d*( ?[a-z]+ ?\d*)*", written) or not self._compiles(written)

    def _compiles(self, written: str) -> bool:
        try:
            compile_expression(written, _Scope(self, Site((), ""), per_entity=False), None)
        except ExpressionError:
            return False
        return True

    def _term(
        self, written: str | float, site: Site, dimension: Dimension | None, per_entity: bool
    ) -> Term:
        try:
            return compile_expression(written, _Scope(self, site, per_entity), dimension)
        except ExpressionError as error:
            raise site.refuse(str(error), "invalid-expression") from None


class _Scope:
    """The names that the expression at one site can use."""

    def __init__(self, quantities: Quantities, site: Site, per_entity: bool) -> None:
        self._quantities = quantities
        self._context = context = quantities.context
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
        if owner == "entity":
            return self._entity_field(name)
        fields = self._fields_of(owner)
        if name not in fields:
            raise ExpressionError(f"'{owner}' has no figure '{name}'. {suggestion(name, fields)}")
        read, parts = fields[name], self._context.parts
        return Term(lambda _: float(read(parts[owner])), Varies.FREELY)

    def _fields_of(self, owner: str) -> Mapping[str, Callable[[Any], int]]:
        owners = dict.fromkeys(self._context.description.resources, _POOL_FIELDS)
        for name, spec in self._context.specs.items():
            if isinstance(spec, blocks.Waiting):
                owners[name] = _SERVICE_FIELDS if spec.type == "Service" else _QUEUE_FIELDS
        if owner not in owners:
            known = suggestion(owner, ["entity", *owners])
            raise ExpressionError(f"'{owner}' is not a pool or a block with a queue. {known}")
        return owners[owner]

    def _entity_field(self, name: str) -> Term:
        if not self._per_entity:
            raise ExpressionError("There is no entity here, so `entity` cannot be used.")
        context = self._context
        if name in ENTITY_FIELDS:
            # Only these few fixed names ever reach getattr.
            return Term(
                lambda entity: _plain(getattr(view_of(entity, context), name)),
                Varies.FREELY,
                ENTITY_FIELDS[name],
            )
        known = self._quantities.attribute_names
        if known is not None and name not in known:
            advice = suggestion(name, [*known, *ENTITY_FIELDS], listed=20)
            raise ExpressionError(f"No Source gives entities the attribute '{name}'. {advice}")
        return Term(lambda entity: _attribute(entity, name), Varies.FREELY)


def _attribute(entity: Entity, name: str) -> object:
    if entity.attributes is None or name not in entity.attributes:
        raise Fault(f"it has no attribute '{name}'; add that to its Source's attributes")
    return _plain(entity.attributes[name])


def _plain(value: object) -> object:
    """Expressions work on floats: an integer could repeat a text, or grow without bound."""
    return float(value) if isinstance(value, int | np.integer) else value


def _as_numbers(compute: Callable[[Any], Any], site: Site) -> Computed:
    def number(entity: Entity | None) -> float:
        result = compute(entity)
        try:
            return float(result)
        except (TypeError, ValueError):
            raise Fault(f"`{site.key[-1]}` came out as {result!r}, not a number") from None

    return Computed(number)


def _checked(term: Term, site: Site, dimension: Dimension) -> float:
    value = term.evaluate(None)
    if not isinstance(value, int | float) or math.isnan(value):
        raise site.refuse(f"A number is needed here, not {value}.")
    if dimension == SPEED and not 0 < value < math.inf:
        raise site.refuse(f"A speed must be more than 0, not {value:g}.")
    if dimension != BARE and not 0 <= value < math.inf:
        raise site.refuse(f"It must be {dimension.describe()} of 0 or more, not {value:g}.")
    return float(value)
