"""Round numbers, and numbers as text with only the digits that they have earned."""

import math

from netcore.results.estimates import Estimate

NO_VALUE = "\N{EN DASH}"
MOST_DECIMALS = 6
NEGLIGIBLE = 1e-5
"""An interval under this share of its mean is rounding noise: every replication agreed."""


def number(value: float, significant: int = 4) -> str:
    """Without trailing zeros, and never rounded to the left of the point."""
    if math.isnan(value):
        return NO_VALUE
    text = f"{value:z,.{_decimals(value, significant)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def mean_and_margin(estimate: Estimate, factor: float = 1) -> tuple[str, str]:
    """Both to the same decimal place. The margin is empty where there is no interval."""
    mean, margin = estimate.mean * factor, (estimate.half_width or 0) * factor
    if not margin > max(abs(mean) * NEGLIGIBLE, 10**-MOST_DECIMALS):
        return number(mean), ""
    # Three digits of the mean, as far as that leaves the margin with one digit or two.
    decimals = min(max(_decimals(mean, 3), _decimals(margin, 1)), _decimals(margin, 2))
    return f"{mean:z,.{decimals}f}", f"{margin:,.{decimals}f}"


def with_margin(estimate: Estimate, factor: float = 1) -> str:
    """Such as `12.3 ± 0.4`."""
    return " ± ".join(filter(None, mean_and_margin(estimate, factor)))


def rounded(value: float) -> str:
    """For a sentence: `0.42`, `4.2`, `42` or `4,213`."""
    return number(value, 2)


def percent(share: float) -> str:
    """For a sentence. Only all is 100%, and only none is 0%."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1 - NEGLIGIBLE:
        return "over 99.9%"
    return f"{number(100 * share, 3 if 0.99 < share < 1 else 2)}%"


def round_up(size: float) -> float:
    """To 1, 2 or 5 times a power of ten. A rounding error does not push it to the next."""
    decade = 10.0 ** math.floor(math.log10(size))
    return next(n * decade for n in (1, 2, 5, 10) if n * decade >= size * (1 - 1e-9))


def _decimals(value: float, significant: int) -> int:
    if not value or not math.isfinite(value):
        return 0
    return min(max(significant - 1 - math.floor(math.log10(abs(value))), 0), MOST_DECIMALS)
