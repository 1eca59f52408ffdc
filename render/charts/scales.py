"""Round numbers and clock times along an axis."""

import math
from typing import NamedTuple

from netcore.results.clock import DAY, HOUR, WEEK, clock_text
from netcore.results.digits import number, round_up

FEWEST_TICKS = 6
"""The steps that the narrowest chart has room for. They decide what kind of time axis a run
gets, so that all of its charts have the same kind."""
_CLOCK_STEPS = (
    60,
    300,
    600,
    900,
    1800,
    *(n * HOUR for n in (1, 2, 3, 6, 12, 24, 48, 72, 168, 336)),
)
_SLACK = 1e-9


class Tick(NamedTuple):
    at: float
    text: str


class Clock(NamedTuple):
    """How to read the model's times."""

    unit: str
    seconds_per_unit: float
    start: float | None = None
    """Time 0 as seconds from the start of Monday, if the time of day matters."""


def round_ticks(end: float, most: int, suffix: str = "") -> list[Tick]:
    """From 0, and none past the end."""
    step = round_up(end / most)
    values = (n * step for n in range(math.floor(end / step + _SLACK) + 1))
    return [Tick(value, _short(value, end) + suffix) for value in values]


def round_top(greatest: float, most: int) -> float:
    """The first tick at or above the greatest value."""
    if not greatest > 0:
        return 1.0
    step = round_up(greatest / most)
    return math.ceil(greatest / step - _SLACK) * step


def time_ticks(end: float, most: int, clock: Clock) -> tuple[list[Tick], str]:
    """The ticks from 0 to the end, and the axis's name."""
    seconds = end * clock.seconds_per_unit
    if clock.start is None or not 2 * _CLOCK_STEPS[0] <= seconds <= FEWEST_TICKS * _CLOCK_STEPS[-1]:
        return round_ticks(end, most), f"Time ({clock.unit})"
    step = _clock_step(seconds, max(most, FEWEST_TICKS))
    if _clock_step(seconds, FEWEST_TICKS) >= DAY:
        step = max(step, DAY)
    start = clock.start
    with_days = start + seconds > DAY
    moments = range(math.ceil(start / step) * step, math.floor(start + seconds) + 1, step)
    ticks = [
        Tick((at - start) / clock.seconds_per_unit, _moment(at, step, with_days, int(start // DAY)))
        for at in moments
    ]
    return ticks, "Day of the run" if step >= DAY else "Time of day"


def _clock_step(seconds: float, most: int) -> int:
    return next(step for step in _CLOCK_STEPS if step * most >= seconds)


def _moment(seconds: int, step: int, with_days: bool, first_day: int) -> str:
    text = clock_text(seconds % WEEK, with_days).removesuffix(":00")
    if step >= DAY:  # the weekday alone would not say which week
        return f"{text.removesuffix(' 00:00')} {seconds // DAY - first_day + 1}"
    return text


def _short(value: float, end: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if end >= 10 * size and value:
            return number(value / size) + suffix
    return number(value)
