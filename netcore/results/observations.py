"""The mean, maximum and percentiles of any number of observations, in bounded memory."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

EXACT_UP_TO = 20_000
BIN_WIDTH = 0.002
"""Beyond EXACT_UP_TO observations, a percentile is right to this share of its value."""
SMALLEST = 1e-9
"""A time up to this is 0 but for rounding."""
_LARGEST = 1e12
_BINS = int(math.log(_LARGEST / SMALLEST) / BIN_WIDTH) + 1


class Observations:
    """Append values, none negative, to `recent`, and call `compact` now and then.

    The figures depend on the values alone, to the last digit, and not on when that is called.
    """

    def __init__(self) -> None:
        self.recent: list[float] = []
        self._bins: NDArray[np.float64] | None = None
        """Two rows: how many values fell in each bin, and their sum."""
        self._binned_max = 0.0

    @classmethod
    def merged(cls, parts: Iterable["Observations"]) -> "Observations":
        whole = cls()
        for part in parts:
            whole.absorb(part)
        return whole

    def absorb(self, other: "Observations") -> None:
        other.compact()
        self.recent += other.recent
        if other._bins is not None:
            self._add_bins(other._bins, other._binned_max)
        self.compact()

    def clear(self) -> None:
        self.recent.clear()
        self._bins = None
        self._binned_max = 0.0

    def compact(self) -> None:
        while len(self.recent) > EXACT_UP_TO:
            values = np.array(self.recent[:EXACT_UP_TO])
            self._add_bins(_binned(values), float(values.max()))
            del self.recent[:EXACT_UP_TO]

    def summary(self) -> dict[str, float]:
        """`count`, `mean`, `p95` and `max`; all but the first are NaN with no observations."""
        self.compact()
        values = np.array(self.recent)
        if self._bins is not None:
            counts, sums = self._bins + _binned(values)
            count = float(counts.sum())
            where = np.searchsorted(counts.cumsum(), 0.95 * count)
            mean, p95 = sums.sum() / count, sums[where] / counts[where]
            top = values.max(initial=self._binned_max)
        elif count := len(values):
            mean, p95, top = values.mean(), np.quantile(values, 0.95), values.max()
        else:
            mean = p95 = top = math.nan
        return {"count": float(count), "mean": float(mean), "p95": float(p95), "max": float(top)}

    def distribution(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Values in rising order, and how many observations each stands for."""
        values, counts = np.array(self.recent, dtype=float), np.ones(len(self.recent))
        if self._bins is not None:
            in_bin, sums = self._bins[:, self._bins[0] > 0]
            values, counts = np.append(values, sums / in_bin), np.append(counts, in_bin)
        order = values.argsort()
        return values[order], counts[order]

    def _add_bins(self, bins: NDArray[np.float64], top: float) -> None:
        self._bins = bins if self._bins is None else self._bins + bins
        self._binned_max = max(self._binned_max, top)


def _binned(values: NDArray[np.float64]) -> NDArray[np.float64]:
    scaled = np.log(np.clip(values, SMALLEST, _LARGEST) / SMALLEST) / BIN_WIDTH
    where = scaled.astype(np.intp)
    return np.array([np.bincount(where, weights, _BINS) for weights in (None, values)], dtype=float)
