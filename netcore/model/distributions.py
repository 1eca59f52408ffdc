"""Distributions, each as its quantile function, so that one uniform number gives one variate.

Each takes its parameters, refuses bad ones with a ValueError, and returns a function that works on
an array of uniform numbers or on a single one.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import special

Quantile = Callable[[Any], Any]


def constant(value: float) -> Quantile:
    return lambda u: u * 0 + value


def uniform(min: float, max: float) -> Quantile:
    _require(min <= max, f"min ({min:g}) must not be more than max ({max:g})")
    return lambda u: min + (max - min) * u


def exponential(*, mean: float | None = None, rate: float | None = None) -> Quantile:
    if mean is not None and rate is None:
        scale = _positive(mean=mean)
    elif rate is not None and mean is None:
        scale = 1 / _positive(rate=rate)
    else:
        raise ValueError("give either mean= or rate=")
    return lambda u: np.log1p(-u) * -scale


def normal(mean: float, sd: float) -> Quantile:
    """Cut at zero: only the part of the distribution above zero is drawn from."""
    _require(sd >= 0, f"sd must be 0 or more, not {sd:g}")
    if not sd:
        return constant(max(mean, 0.0))
    above_zero = float(special.ndtr(mean / sd))
    _require(above_zero > 1e-9, f"with mean {mean:g} and sd {sd:g} nothing lies above zero")
    return lambda u: np.maximum(mean - sd * special.ndtri((1 - u) * above_zero), 0.0)


def lognormal(*, mean: float, sd: float) -> Quantile:
    """The mean and standard deviation are those of the value, not of its logarithm."""
    _require(sd >= 0, f"sd must be 0 or more, not {sd:g}")
    variance = math.log1p((sd / _positive(mean=mean)) ** 2)
    return lambda u: mean * np.exp(math.sqrt(variance) * special.ndtri(u) - variance / 2)


def triangular(min: float, mode: float, max: float) -> Quantile:
    given = f"{min:g}, {mode:g}, {max:g}"
    _require(min <= mode <= max, f"the order is min, mode, max, so {given} must not go down")
    span = max - min
    return lambda u: np.where(
        u * span < mode - min,
        min + np.sqrt(u * span * (mode - min)),
        max - np.sqrt((1 - u) * span * (max - mode)),
    )


def gamma(*, shape: float, scale: float) -> Quantile:
    _positive(shape=shape, scale=scale)
    return lambda u: scale * special.gammaincinv(shape, u)


def erlang(*, k: float, mean: float) -> Quantile:
    """The sum of k exponential phases; `mean` is that of the sum."""
    _require(k >= 1 and k == int(k), f"k must be a whole number, 1 or more, not {k:g}")
    return gamma(shape=k, scale=_positive(mean=mean) / k)


def weibull(*, shape: float, scale: float) -> Quantile:
    _positive(shape=shape, scale=scale)
    return lambda u: scale * (-np.log1p(-u)) ** (1 / shape)


def discrete(
    values: Sequence[Any] | Mapping[Any, float], weights: Sequence[float] | None = None
) -> Quantile:
    """Numbers or texts with relative weights, which are equal if left out."""
    if isinstance(values, Mapping):
        _require(weights is None, "give the weights once")
        return discrete(list(values), list(values.values()))
    _require(isinstance(values, list) and len(values) > 0, "give the values as [1, 2, 3]")
    shares = np.ones(len(values)) if weights is None else np.array(weights, dtype=float)
    _require(shares.shape == (len(values),), "give one weight for each value")
    _require(shares.min() >= 0 and shares.sum() > 0, "weights must be 0 or more, and not all 0")
    has_text = any(isinstance(value, str) for value in values)
    choices = np.array(values, dtype=object if has_text else float)
    bounds = shares.cumsum()[:-1] / shares.sum()
    return lambda u: choices[np.searchsorted(bounds, u, side="right")]


def empirical(values: Sequence[float]) -> Quantile:
    """One of the observed values, each as likely as the next."""
    _require(isinstance(values, list), "give the observations as [1.2, 3.4, 5.6]")
    return discrete(sorted(values))


def chance(p: float) -> Quantile:
    """True with this probability."""
    _require(0 <= p <= 1, f"the probability must be from 0 to 1, not {p:g}")
    return lambda u: (u < p) * 1.0


DISTRIBUTIONS: Mapping[str, Callable[..., Quantile]] = {
    each.__name__: each
    for each in (
        chance,
        constant,
        discrete,
        empirical,
        erlang,
        exponential,
        gamma,
        lognormal,
        normal,
        triangular,
        uniform,
        weibull,
    )
}
USAGE = {
    "chance": "chance(0.3)",
    "constant": "constant(5)",
    "discrete": "discrete({1: 0.5, 2: 0.3, 5: 0.2})",
    "empirical": "empirical([1.2, 3.4, 5.6])",
    "erlang": "erlang(k=3, mean=6)",
    "exponential": "exponential(mean=5) or exponential(rate=0.2)",
    "gamma": "gamma(shape=2, scale=3)",
    "lognormal": "lognormal(mean=2, sd=1)",
    "normal": "normal(mean=10, sd=2)",
    "triangular": "triangular(min, mode, max)",
    "uniform": "uniform(min, max)",
    "weibull": "weibull(shape=1.5, scale=10)",
}
UNITLESS_PARAMETERS = frozenset({"k", "p", "shape", "weights"})


def _require(holds: bool | np.bool_, rule: str) -> None:
    if not holds:
        raise ValueError(rule)


def _positive(**named: float) -> float:
    for name, value in named.items():
        _require(0 < value < math.inf, f"{name} must be more than 0, not {value:g}")
    return value
