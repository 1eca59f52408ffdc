"""The mean, maximum and percentiles of any number of observations, in bounded memory."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

EXACT_UP_TO = 20_000
BIN_WIDTH = 0.002
"""Beyond EXACT_UP_TO observations, a percentile is right to this share of its value."""
_SMALLEST, _LARGEST = 1e-9, 1e12
_BINS = int(math.log(_LARGEST / _SMALLEST) / BIN_WIDTH) + 1


class Observations:
    """Append values, none negative, to `recent`, and call `compact` now and then."""

    def __init__(self) -> None:
        self.recent: list[float] = []
        self._bins: NDArray[np.float64] | None = None
        """Two rows: how many values fell in each bin, and their sum."""
        self._binned_max = 0.0

    @classmethod
    def merged(cls, parts: Iterable["Observations"]) -> "Observations":
        whole = cls()
        for part in parts:
            whole.recent += part.recent
            if part._bins is not None:
                whole._add_bins(part._bins, part._binned_max)
        return whole

    def clear(self) -> None:
        self.recent.clear()
        self._bins = None
        self._binned_max = 0.0

    def compact(self, keep: int = EXACT_UP_TO) -> None:
        if len(self.recent) > keep:
            values = np.array(self.recent)
            scaled = np.log(np.clip(values, _SMALLEST, _LARGEST) / _SMALLEST) / BIN_WIDTH
            where = scaled.astype(np.intp)
            bins = [np.bincount(where, weights, _BINS) for weights in (None, values)]
            self._add_bins(np.array(bins, dtype=float), float(values.max()))
            self.recent.clear()

    def summary(self) -> dict[str, float]:
        """`count`, `mean`, `p95` and `max`; all but the first are NaN with no observations."""
        if self._bins is not None:
            self.compact(keep=0)
            counts, sums = self._bins
            count = float(counts.sum())
            where = np.searchsorted(counts.cumsum(), 0.95 * count)
            mean, p95, top = sums.sum() / count, sums[where] / counts[where], self._binned_max
        elif count := len(self.recent):
            values = np.array(self.recent)
            mean, p95, top = values.mean(), np.quantile(values, 0.95), values.max()
        else:
            mean = p95 = top = math.nan
        return {"count": float(count), "mean": float(mean), "p95": float(p95), "max": float(top)}

    def _add_bins(self, bins: NDArray[np.float64], top: float) -> None:
        self._bins = bins if self._bins is None else self._bins + bins
        self._binned_max = max(self._binned_max, top)
