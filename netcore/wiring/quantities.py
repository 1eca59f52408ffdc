"""Turns the expressions and functions in a description into the engine's values."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

from netcore.engine.clock import Fault
from netcore.engine.run import Entity
from netcore.engine.values import ByType, Computed, Drawn, Value
from netcore.model.calendar import is_clock_time, moments
from netcore.model.expressions import compile_expression
from netcore.model.spec import Single, Written
from netcore.model.syntax import ExpressionError
from netcore.model.terms import Term, Varies, fixed
from netcore.model.units import BARE, SPEED, TIME, Dimension
from netcore.wiring.context import Context, Site, named
from netcore.wiring.scope import Names, Scope
from netcore.wiring.views import adapted

_NEVER = Value(math.inf)


class Quantities:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._names = Names(context)

    def value(
        self,
        written: Written,
        site: Site,
        dimension: Dimension = BARE,
        *,
        per_entity: bool = True,
        otherwise: float | None = None,
    ) -> Value:
        """`otherwise` is for entity types that a value by type leaves out."""
        if isinstance(written, Mapping):
            if not per_entity:
                raise site.refuse("There is no entity here, so it cannot differ by entity type.")
            by_type = self._by_type(written, site, lambda w, at: self.value(w, at, dimension))
            default = None if otherwise is None else Value(otherwise)
            return ByType([value or default for value in by_type])
        if callable(written):
            return _as_numbers(adapted(written, self.context), site)
        term = self._term(written, site, dimension, per_entity)
        if term.varies == Varies.NEVER:
            return Value(_checked(term, site, dimension))
        if term.varies == Varies.AT_RANDOM:
            return Drawn(term.draws())
        return _as_numbers(term.evaluate, site)

    def limit(self, written: Written | None, site: Site) -> Value | None:
        """A time that may be `inf`, for none."""
        if isinstance(written, Mapping):
            return ByType(self._by_type(written, site, lambda w, at: self.limit(w, at) or _NEVER))
        if isinstance(written, str | float):
            term = self._term(written, site, TIME, per_entity=True)
            if term.varies == Varies.NEVER and term.evaluate(None) == math.inf:
                return None
        return self.optional(written, site, TIME)

    def condition(self, written: Written, site: Site) -> Value:
        value = self.value(written, site, otherwise=0.0)
        if value.is_fixed() and value.constant not in (0, 1):
            raise site.refuse(
                f"A condition is true or false, and {written} would always be true. For a share "
                "of the entities, write chance(0.3), or use `weights`."
            )
        return value

    def weight(self, written: Written, site: Site) -> Value:
        value = self.value(written, site, otherwise=0.0)
        if value.is_fixed() and not 0 <= value.constant < math.inf:
            raise site.refuse(f"A weight must be 0 or more, not {value.constant:g}.")
        return value

    def moment(self, written: str | float, site: Site) -> float:
        """A time from the start of the run; or a time of day, the first time that it comes."""
        if not (isinstance(written, str) and is_clock_time(written)):
            return self.constant(written, site, TIME)
        try:
            times, period = moments(written)
        except ValueError as error:
            raise site.refuse(str(error)) from None
        start = self.context.description.settings.start_seconds
        return min((time - start) % period for time in times) / self.context.run.seconds_per_unit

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

    def attribute(
        self, written: Written, site: Site, *, per_entity: bool = True
    ) -> Callable[[Any], Any]:
        """A number or a text. Words that are no expression, such as `Ward A`, are a text."""
        if isinstance(written, Mapping):
            by_type = self._by_type(written, site, self.attribute)
            return lambda entity: (by_type[entity.type.index] or _no_value)(entity)
        if callable(written):
            return adapted(written, self.context)
        if isinstance(written, str) and self._is_plain_text(written):
            return fixed(written).evaluate
        return self._term(written, site, None, per_entity).one_at_a_time()

    def uniforms(self, site: Site) -> Term:
        return Scope(self._names, site, per_entity=False).uniforms()

    def uniform(self, site: Site) -> Value:
        return Drawn(self.uniforms(site).draws())

    def grouping(
        self, names: tuple[str, ...], site: Site
    ) -> Callable[[Entity, float], list[str]] | None:
        try:
            return self._names.grouping(names) if names else None
        except ExpressionError as error:
            raise site.refuse(str(error)) from None

    def _by_type(
        self, written: Mapping[str, Single], site: Site, build: Callable[[Single, Site], Any]
    ) -> list[Any]:
        """In the order of the types, with None where there is neither a value nor a default."""
        known = {**self.context.types, "default": None}
        built = {
            named(name, known, "entity type", site / name): build(each, site / name)
            for name, each in written.items()
        }
        return [built.get(name, built.get("default")) for name in self.context.types]

    def _is_plain_text(self, written: str) -> bool:
        words = re.findall(r"\w+", written)
        if not re.fullmatch(r"\w[\w '#&-]*", written) or re.fullmatch(r"now|true|false", written):
            return False
        if any(word in self.context.description.parameters for word in words):
            return False
        return not re.fullmatch(r"[1-9]\d*( ?[a-z]+ ?\d*)*", written) or not self._compiles(written)

    def _compiles(self, written: str) -> bool:
        try:
            compile_expression(written, Scope(self._names, Site((), ""), per_entity=False), None)
        except ExpressionError:
            return False
        return True

    def _term(
        self, written: str | float, site: Site, dimension: Dimension | None, per_entity: bool
    ) -> Term:
        try:
            return compile_expression(written, Scope(self._names, site, per_entity), dimension)
        except ExpressionError as error:
            raise site.refuse(str(error), "invalid-expression") from None


def _no_value(entity: Entity) -> None:
    raise Fault("its type has no value here; add the type, or a `default`")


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
