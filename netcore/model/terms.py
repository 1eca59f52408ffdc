"""A compiled piece of an expression, and the ways to combine pieces."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from netcore.model.syntax import ExpressionError
from netcore.model.units import BARE, Dimension
from netcore.names import folded

_folded = lru_cache(maxsize=4096)(folded)

Evaluate = Callable[[Any], Any]
"""Takes the entity, or None."""


class Varies(IntEnum):
    NEVER = 0
    AT_RANDOM = 1
    """Only with its own random numbers, so that `evaluate` gives a whole batch at once."""
    FREELY = 2


@dataclass(frozen=True)
class Term:
    evaluate: Evaluate
    varies: Varies
    dimension: Dimension = BARE
    is_text: bool = False
    choices: tuple[str, ...] = ()
    """The only texts that it can be, where they are known."""

    def draws(self) -> Iterator[Any]:
        """The values of a random term, one by one."""
        return chain.from_iterable(iter(self._batch, None))

    def one_at_a_time(self) -> Evaluate:
        if self.varies != Varies.AT_RANDOM:
            return self.evaluate
        draws = self.draws()
        return lambda _: next(draws)

    def _batch(self) -> Any:
        # A division by zero gives inf or NaN, which the block that draws it refuses.
        with np.errstate(all="ignore"):
            return self.evaluate(None).tolist()


def fixed(value: object, dimension: Dimension = BARE) -> Term:
    return Term(lambda _: value, Varies.NEVER, dimension, isinstance(value, str))


def apply(
    function: Callable[..., Any],
    operands: Sequence[Term],
    dimension: Dimension = BARE,
    *,
    on_batches: bool = False,
) -> Term:
    """The function of the operands, worked out now if they are all constant."""
    varies = max((operand.varies for operand in operands), default=Varies.NEVER)
    if varies == Varies.NEVER:
        try:
            return fixed(function(*(operand.evaluate(None) for operand in operands)), dimension)
        except (ArithmeticError, TypeError, ValueError) as error:
            raise ExpressionError(f"It cannot be worked out: {error}.") from None
    if varies == Varies.AT_RANDOM and on_batches:
        parts = [operand.evaluate for operand in operands]
    else:
        parts, varies = [operand.one_at_a_time() for operand in operands], Varies.FREELY
    if len(parts) == 2:
        left, right = parts
        return Term(lambda entity: function(left(entity), right(entity)), varies, dimension)
    return Term(lambda entity: function(*[part(entity) for part in parts]), varies, dimension)


def common_dimension(terms: Sequence[Term]) -> Dimension:
    """Of terms that are added or compared. A bare number takes the others' dimension."""
    stated = sorted({term.dimension for term in terms} - {BARE})
    if len(stated) > 1:
        raise ExpressionError(f"It mixes {stated[0].describe()} and {stated[1].describe()}.")
    return stated[0] if stated else BARE


def remainder(number: float, divisor: float) -> float:
    """Never Python's text formatting, whatever an attribute holds."""
    return float(number) % float(divisor)


def rounded(number: float) -> float:
    return float(math.floor(number + 0.5))


def same(one: object, other: object) -> bool:
    """Texts are compared like names, and the number 101 is the name '101'."""
    if one == other:
        return True
    if isinstance(one, str) or isinstance(other, str):
        return _folded(as_name(one)) == _folded(as_name(other))
    return False


def as_name(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)
