"""One row of a Source's table."""

from collections.abc import Mapping
from typing import NamedTuple


class Arrival(NamedTuple):
    time: float
    """In the model's time unit."""
    entity: str | None
    """The entities' type, or None for the Source's own."""
    count: int  # type: ignore[assignment]  # hides tuple.count, which a row has no use for
    """How many come together; at least 1."""
    priority: float | None
    attributes: Mapping[str, float | str]
