"""The units that expressions know, and the kinds of quantity that parameters take."""

from dataclasses import dataclass
from typing import NamedTuple


class Dimension(NamedTuple):
    """Powers of length and of time."""

    length: float = 0
    time: float = 0

    def times(self, other: "Dimension", power: float = 1) -> "Dimension":
        return Dimension(self.length + other.length * power, self.time + other.time * power)

    def describe(self) -> str:
        return _DESCRIPTIONS.get(self, f"in m^{self.length:g} s^{self.time:g}")


BARE = Dimension()
LENGTH = Dimension(length=1)
TIME = Dimension(time=1)
RATE = Dimension(time=-1)
SPEED = Dimension(length=1, time=-1)

_DESCRIPTIONS = {
    BARE: "a plain number",
    LENGTH: "a length",
    TIME: "a time",
    RATE: "a rate",
    SPEED: "a speed",
}


@dataclass(frozen=True)
class Unit:
    size: float
    """In metres and seconds."""
    dimension: Dimension

    def value(self, seconds_per_unit: float) -> float:
        """In metres and a time unit of so many seconds."""
        return float(self.size / seconds_per_unit**self.dimension.time)


_SPELLINGS = {
    "ms": Unit(0.001, TIME),
    "s sec secs second seconds": Unit(1, TIME),
    "min mins minute minutes": Unit(60, TIME),
    "h hr hrs hour hours": Unit(3600, TIME),
    "d day days": Unit(86_400, TIME),
    "week weeks": Unit(604_800, TIME),
    "mm": Unit(0.001, LENGTH),
    "cm": Unit(0.01, LENGTH),
    "m": Unit(1, LENGTH),
    "km": Unit(1000, LENGTH),
    "ft": Unit(0.3048, LENGTH),
    "mph": Unit(0.44704, SPEED),
}
UNITS = {name: unit for names, unit in _SPELLINGS.items() for name in names.split()}
TIME_UNITS = {
    name: names.split()[0]
    for names, unit in _SPELLINGS.items()
    if unit.dimension == TIME
    for name in names.split()
}
"""Each spelling of a time unit, with its short form."""
