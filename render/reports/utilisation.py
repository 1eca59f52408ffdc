"""Each resource's time as a bar."""

from typing import NamedTuple

from netcore.results.digits import number, with_margin
from netcore.results.summary.bottleneck import Bottleneck
from netcore.results.summary.figures import Figures, Measures

PARTS = {
    "working": "Working",
    "held": "Held while waiting for another",
    "returning": "Going home",
    "wrapping_up": "Wrapping up",
    "overtime": "Overtime",
    "changing": "Changing over",
    "blocked": "Blocked",
    "down": "Down",
    "reserved": "Reserved",
}
NOT_BUSY = ("changing", "blocked", "down", "reserved")
_BUSY = ("working", "held", "returning", "wrapping_up")


class Bar(NamedTuple):
    """Shares are percentages of scheduled time."""

    name: str
    capacity: str
    shares: dict[str, float]
    interval: tuple[float, float] | None
    text: str
    is_bottleneck: bool

    @property
    def length(self) -> float:
        """Overtime can take it past 100."""
        return sum(self.shares.values())


def bars(figures: Figures, bottleneck: Bottleneck | None) -> list[Bar]:
    """Busiest first."""
    held = {each.name: each.held for each in bottleneck.suspects} if bottleneck else {}
    culprits = bottleneck.names if bottleneck else ()
    return [
        _bar(figures, name, held.get(name, 0), name in culprits)
        for name in figures.resources()
        if figures.of(name)["utilization"].n
    ]


def _bar(figures: Figures, name: str, held: float, is_bottleneck: bool) -> Bar:
    measures = figures.of(name)
    use = measures["utilization"]
    counted_for = max(figures.of("system").mean("duration") - figures.results.warmup, 0)
    shares = _shares(measures, held, counted_for * measures.mean("capacity"))
    interval = None
    if margin := use.half_width:
        interval = (100 * max(use.mean - margin, 0), 100 * min(use.mean + margin, max(use.mean, 1)))
    capacity = number(measures.mean("capacity"), 3) if "capacity" in measures else ""
    return Bar(name, capacity, shares, interval, with_margin(use, 100), is_bottleneck)


def _shares(measures: Measures, held: float, scheduled: float) -> dict[str, float]:
    """The busy parts add up to the utilisation: overtime is taken out of each in proportion."""
    use = measures.mean("utilization")
    shares = {key: measures.mean(key) for key in PARTS}
    if "working" not in measures:  # a station is only ever working
        shares["working"] = use
    shares["held"] = min(held, shares["working"])
    shares["working"] -= shares["held"]
    shares["overtime"] = min(measures.mean("overtime") / scheduled, use) if scheduled else 0
    for key in _BUSY:
        shares[key] *= 1 - shares["overtime"] / use if use else 1
    return {key: 100 * share for key, share in shares.items() if share > 1e-9}
