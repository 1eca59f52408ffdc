"""Compiles an expression into closures. Only the syntax that has a method here means anything."""

import ast
import inspect
import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import singledispatchmethod
from typing import Any, Protocol

from netcore.model.distributions import DISTRIBUTIONS, UNITLESS_PARAMETERS, USAGE
from netcore.model.syntax import UNIT_PREFIX, ExpressionError, parse
from netcore.model.terms import (
    Term,
    Varies,
    apply,
    as_name,
    common_dimension,
    fixed,
    remainder,
    rounded,
    same,
)
from netcore.model.units import BARE, SPEED, TIME, UNITS, Dimension
from netcore.names import suggestion

MAX_DEPTH = 100
MAX_TERMS = 100_000
"""With parameters written out."""

_CONSTANTS = {"true": 1.0, "false": 0.0, "pi": math.pi, "inf": math.inf}
_FUNCTIONS: Mapping[str, Callable[..., float]] = {
    "abs": abs,
    "min": min,
    "max": max,
    "round": rounded,
    "floor": lambda x: float(math.floor(x)),
    "ceil": lambda x: float(math.ceil(x)),
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log": math.log,
    "sin": math.sin,
    "cos": math.cos,
}
_KEEP_DIMENSION = frozenset({"abs", "min", "max", "round", "floor", "ceil"})
_COMPARISONS: Mapping[type[ast.cmpop], Callable[[Any, Any], bool]] = {
    ast.Eq: same,
    ast.NotEq: lambda one, other: not same(one, other),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: any(same(item, each) for each in items),
    ast.NotIn: lambda item, items: not any(same(item, each) for each in items),
}


class Scope(Protocol):
    """What the names in an expression stand for."""

    @property
    def parameters(self) -> Mapping[str, object]: ...

    @property
    def seconds_per_unit(self) -> float: ...

    def now(self) -> Term: ...

    def field(self, owner: str, name: str) -> Term:
        """The value of `owner.name`, in metres, m/s or the model's time unit."""

    def uniforms(self) -> Term:
        """A new stream of uniform random numbers."""


def compile_expression(source: str | float, scope: Scope, wanted: Dimension | None) -> Term:
    """Times come out in the model's unit, speeds in m/s. `wanted` None takes any dimension."""
    if wanted is None:
        term = _Compiler(scope, scope.seconds_per_unit).source(source)
        return _Compiler(scope, 1.0).source(source) if term.dimension == SPEED else term
    term = _Compiler(scope, 1.0 if wanted == SPEED else scope.seconds_per_unit).source(source)
    if term.is_text:
        raise ExpressionError(f"'{source}' is a text, but {wanted.describe()} is needed here.")
    if wanted != BARE and term.dimension not in (BARE, wanted):
        hint = " Minutes are written min; m is metres." if wanted == TIME else ""
        raise ExpressionError(
            f"'{source}' is {term.dimension.describe()}, but {wanted.describe()} is needed here."
            + hint * (term.dimension.length == 1)
        )
    return term


class _Compiler:
    def __init__(self, scope: Scope, seconds_per_unit: float) -> None:
        self._scope = scope
        self._seconds_per_unit = seconds_per_unit
        self._open_parameters: list[str] = []
        self._depth = 0
        self._terms = 0

    def source(self, source: object) -> Term:
        if isinstance(source, int | float):
            return apply(float, [fixed(source)])
        return self._term(parse(str(source)))

    def _term(self, node: ast.expr) -> Term:
        self._terms += 1
        self._depth += 1
        if self._depth > MAX_DEPTH or self._terms > MAX_TERMS:
            limits = f"{MAX_TERMS:,} terms, nested {MAX_DEPTH} deep"
            raise ExpressionError(f"An expression may have at most {limits}.")
        term = self._compile(node)
        self._depth -= 1
        return term

    def _number(self, node: ast.expr) -> Term:
        term = self._term(node)
        if term.is_text or isinstance(node, ast.List | ast.Dict):
            raise ExpressionError(f"{ast.unparse(node)} is not a number.")
        return term

    @singledispatchmethod
    def _compile(self, node: ast.expr) -> Term:
        if isinstance(node, ast.Tuple):
            raise ExpressionError("Write decimals with a point, and lists in [square brackets].")
        text = ast.unparse(node).replace(UNIT_PREFIX, "")
        raise ExpressionError(f"'{text[:80]}' is not allowed in an expression.")

    @_compile.register
    def _constant(self, node: ast.Constant) -> Term:
        if isinstance(node.value, str):
            return fixed(node.value)
        if isinstance(node.value, int | float):
            return self.source(node.value)
        raise ExpressionError(f"{node.value!r} is not a number or a text.")

    @_compile.register
    def _name(self, node: ast.Name) -> Term:
        name = node.id
        if name in self._scope.parameters:
            return self._parameter(name)
        if unit := UNITS.get(name.removeprefix(UNIT_PREFIX)):
            return fixed(unit.value(self._seconds_per_unit), unit.dimension)
        if name in _CONSTANTS:
            return fixed(_CONSTANTS[name])
        if name == "now":
            return self._converted(self._scope.now())
        if name in USAGE:
            raise ExpressionError(f"Write it as {USAGE[name]}.")
        known = suggestion(name, [*self._scope.parameters, "now", "min", "s", "h"])
        raise ExpressionError(f"'{name}' is not a parameter or a unit. {known}")

    def _parameter(self, name: str) -> Term:
        """Written out at each use, so that a distribution has a stream for each."""
        if name in self._open_parameters:
            raise ExpressionError(f"The parameter '{name}' is defined by way of itself.")
        self._open_parameters.append(name)
        term = self.source(self._scope.parameters[name])
        self._open_parameters.pop()
        return term

    @_compile.register
    def _field(self, node: ast.Attribute) -> Term:
        if not isinstance(node.value, ast.Name) or node.attr.startswith("_"):
            raise ExpressionError(f"'{ast.unparse(node)[:80]}' is not allowed in an expression.")
        return self._converted(self._scope.field(node.value.id, node.attr))

    def _converted(self, term: Term) -> Term:
        own_seconds = 1.0 if term.dimension == SPEED else self._scope.seconds_per_unit
        factor = (own_seconds / self._seconds_per_unit) ** term.dimension.time
        return term if factor == 1 else apply(operator.mul, [term, fixed(factor)], term.dimension)

    @_compile.register
    def _arithmetic(self, node: ast.BinOp) -> Term:
        self._refuse_ambiguous_unit(node)
        operands = left, right = self._number(node.left), self._number(node.right)
        match node.op:
            case ast.Add() | ast.Sub():
                function = operator.add if isinstance(node.op, ast.Add) else operator.sub
                return apply(function, operands, common_dimension(operands), on_batches=True)
            case ast.Mult():
                dimension = left.dimension.times(right.dimension)
                return apply(operator.mul, operands, dimension, on_batches=True)
            case ast.Div():
                dimension = left.dimension.times(right.dimension, -1)
                return apply(operator.truediv, operands, dimension, on_batches=True)
            case ast.FloorDiv():
                return apply(operator.floordiv, operands, left.dimension.times(right.dimension, -1))
            case ast.Mod():
                return apply(remainder, operands, common_dimension(operands))
            case ast.Pow():
                power = right.evaluate(None) if right.varies == Varies.NEVER else 1
                return apply(math.pow, operands, BARE.times(left.dimension, power))
        raise ExpressionError("The operators are + - * / // % and ** for a power.")

    def _refuse_ambiguous_unit(self, node: ast.BinOp) -> None:
        name = node.right.id if isinstance(node.right, ast.Name) else ""
        scales = isinstance(node.op, ast.Mult | ast.Div)
        if scales and name in UNITS and name in self._scope.parameters:
            raise ExpressionError(f"'{name}' is both a unit and a parameter; rename the parameter.")

    @_compile.register
    def _unary(self, node: ast.UnaryOp) -> Term:
        operand = self._number(node.operand)
        match node.op:
            case ast.USub():
                return apply(operator.neg, [operand], operand.dimension, on_batches=True)
            case ast.UAdd():
                return operand
        return apply(operator.not_, [operand])

    @_compile.register
    def _comparison(self, node: ast.Compare) -> Term:
        if not all(type(op) in _COMPARISONS for op in node.ops):
            raise ExpressionError("Compare with == or !=, not with 'is'.")
        tests = [_COMPARISONS[type(op)] for op in node.ops]
        operands = [self._term(each) for each in (node.left, *node.comparators)]
        common_dimension(operands)
        _refuse_impossible_texts(operands)
        if len(tests) == 1:
            return apply(tests[0], operands)
        return apply(lambda *v: all(map(operator.call, tests, v, v[1:])), operands)

    @_compile.register
    def _logic(self, node: ast.BoolOp) -> Term:
        combine = all if isinstance(node.op, ast.And) else any
        terms = [self._term(each) for each in node.values]
        parts = [term.one_at_a_time() for term in terms]
        return _lazy(lambda entity: combine(part(entity) for part in parts), terms, BARE)

    @_compile.register
    def _choice(self, node: ast.IfExp) -> Term:
        terms = [self._term(each) for each in (node.test, node.body, node.orelse)]
        test, yes, no = (term.one_at_a_time() for term in terms)
        term = _lazy(lambda e: yes(e) if test(e) else no(e), terms, common_dimension(terms[1:]))
        return replace(term, is_text=terms[1].is_text or terms[2].is_text)

    @_compile.register
    def _list(self, node: ast.List) -> Term:
        items = [self._term(each) for each in node.elts]
        term = apply(lambda *values: list(values), items, common_dimension(items))
        return replace(term, is_text=any(item.is_text for item in items))

    @_compile.register
    def _table(self, node: ast.Dict) -> Term:
        keys = self._list(ast.List([key for key in node.keys if key is not None]))
        values = self._list(ast.List(node.values))
        term = apply(lambda k, v: dict(zip(k, v, strict=True)), [keys, values], keys.dimension)
        return replace(term, is_text=keys.is_text)

    @_compile.register
    def _look_up(self, node: ast.Subscript) -> Term:
        """`{1: 20, 2: 35}[entity.triage]`. Only the value that is found is worked out."""
        table = node.value
        if isinstance(table, ast.Name) and table.id in self._scope.parameters:
            table = parse(str(self._scope.parameters[table.id]))
        if not isinstance(table, ast.Dict) or None in table.keys:
            raise ExpressionError("Look values up in a table, as in {1: 20, 2: 35}[entity.grade].")
        terms = [
            self._term(each) for each in (node.slice, *table.values, *filter(None, table.keys))
        ]
        wanted, *parts = (term.one_at_a_time() for term in terms)
        values, keys = parts[: len(table.keys)], parts[len(table.keys) :]

        def look_up(entity: Any) -> Any:
            sought = wanted(entity)
            for key, value in zip(keys, values, strict=True):
                if same(key(entity), sought):
                    return value(entity)
            raise ExpressionError(f"The table has no value for {as_name(sought)}.")

        found = terms[1 : len(values) + 1]
        term = _lazy(look_up, terms, common_dimension(found))
        return replace(term, is_text=any(each.is_text for each in found))

    @_compile.register
    def _call(self, node: ast.Call) -> Term:
        name = ast.unparse(node.func)[:80]
        if name in DISTRIBUTIONS:
            return self._distribution(name, node)
        if name not in _FUNCTIONS:
            known = suggestion(name, [*DISTRIBUTIONS, *_FUNCTIONS], listed=30)
            raise ExpressionError(f"There is no function '{name}'. {known}")
        if node.keywords or not node.args:
            raise ExpressionError(f"Write it as {name}(x), with no keyword.")
        operands = [self._number(each) for each in node.args]
        dimension = common_dimension(operands) if name in _KEEP_DIMENSION else BARE
        return apply(_FUNCTIONS[name], operands, dimension)

    def _distribution(self, name: str, node: ast.Call) -> Term:
        make = DISTRIBUTIONS[name]
        keywords = {str(each.arg): each.value for each in node.keywords}
        try:
            given = inspect.signature(make).bind(*node.args, **keywords).arguments
        except TypeError:
            raise ExpressionError(f"Write it as {USAGE[name]}.") from None
        terms = {key: self._term(value) for key, value in given.items()}
        _refuse_half_given_units(given, terms)

        def quantile_of(*values: object) -> Any:
            try:
                return make(**dict(zip(terms, values, strict=True)))
            except (TypeError, ValueError) as error:
                raise ValueError(f"in {name}(), {error}") from None

        quantile = apply(quantile_of, list(terms.values()))
        draw = operator.call if quantile.varies == Varies.NEVER else _draw_one
        operands = [quantile, self._scope.uniforms()]
        term = apply(draw, operands, _dimension_of(terms), on_batches=True)
        return replace(term, is_text=any(each.is_text for each in terms.values()))


def _lazy(evaluate: Callable[[Any], Any], terms: list[Term], dimension: Dimension) -> Term:
    """A term that evaluates only the operands that it needs."""
    if all(term.varies == Varies.NEVER for term in terms):
        return fixed(evaluate(None), dimension)
    return Term(evaluate, Varies.FREELY, dimension)


def _draw_one(quantile: Callable[[float], Any], uniform: float) -> float | str:
    value = quantile(uniform)
    return value if isinstance(value, str) else float(value)


def _refuse_impossible_texts(operands: list[Term]) -> None:
    choices = [choice for term in operands for choice in term.choices]
    for term in operands if choices else ():
        value = term.evaluate(None) if term.varies == Varies.NEVER else []
        for text in value if isinstance(value, list) else [value]:
            if not any(same(text, choice) for choice in choices):
                advice = suggestion(as_name(text), choices)
                raise ExpressionError(f"There is no entity type '{as_name(text)}'. {advice}")


def _refuse_half_given_units(given: Mapping[str, ast.expr], terms: Mapping[str, Term]) -> None:
    """`uniform(5, 10 min)` is meant in minutes throughout, but would be read otherwise."""
    for key, node in given.items() if _dimension_of(terms) != BARE else ():
        if key not in UNITLESS_PARAMETERS and isinstance(node, ast.Constant) and node.value:
            raise ExpressionError(
                f"Only some of its numbers have a unit, and {node.value!r} has none. Give each "
                "its own, or one to all, as in uniform(5, 10) * min."
            )


def _dimension_of(arguments: Mapping[str, Term]) -> Dimension:
    """That of a distribution's values."""
    if "rate" in arguments:
        return BARE.times(arguments["rate"].dimension, -1)
    return common_dimension([t for key, t in arguments.items() if key not in UNITLESS_PARAMETERS])
