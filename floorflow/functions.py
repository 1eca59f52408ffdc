"""The Python functions in a model, and whether they can be sent to other processes."""

import inspect
import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from netcore.errors import InputError
from netcore.model.spec import Spec

_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)


def functions_in(value: Any) -> Iterator[Callable[..., Any]]:
    if isinstance(value, Spec):
        value = dict(value)
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from functions_in(each)
    elif callable(value):
        yield value


def refuse_own_generators(functions: list[Callable[..., Any]]) -> None:
    """Each worker would get a copy in the same state, and so repeat the others' replications."""
    for function in functions:
        used = [getattr(function, "__self__", None)]
        if inspect.isfunction(function):
            names = inspect.getclosurevars(function)
            used += [*names.nonlocals.values(), *names.globals.values()]
            used += function.__defaults__ or ()
        if any(isinstance(each, _GENERATORS) for each in used):
            raise InputError(
                f"The function {getattr(function, '__name__', function)} has a random generator "
                "of its own, which every worker would replay. Draw from entity.run.random('name') "
                "instead, or use one worker."
            )
