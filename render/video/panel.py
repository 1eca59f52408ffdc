"""The legend and the live figures, set in columns beside or below the plan."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from netcore.results.trace import Gauge, Look

from .. import colours, lettering
from ..colours import Rgb
from ..plan.view import Box
from ..sheet import Sheet, figures_width
from .sprites import Shown, Sprite

ROW = 1.85
TIGHTEST_ROW = 1.45
GUTTER = 1.1
COLUMN_LIMITS = (9.0, 17.0)
"""All in heights of text."""
SHORT_QUEUE = 5
"""A shorter queue does not fill its bar, even at its longest."""
_STATE_NAMES = {"down": "out of order"}


@dataclass(frozen=True)
class Key:
    """A line of the legend. With no state, it shows the tint of a busy room."""

    label: str
    look: Look
    colour: Rgb
    state: Shown | None = "busy"


@dataclass(frozen=True)
class Reading:
    """A line with a live figure."""

    gauge: Gauge
    colour: Rgb
    peak: float
    """The greatest value in the window."""
    capacity: Gauge | None = None
    """The limit, where that changes."""

    @property
    def label(self) -> str:
        return self.gauge.label

    @property
    def has_bar(self) -> bool:
        if self.gauge.kind == "busy":
            return bool(self.greatest_limit or self.peak)
        return self.gauge.kind == "queue" and self.peak > 0

    @property
    def greatest_limit(self) -> float | None:
        return max(self.capacity.values, default=0) if self.capacity else self.gauge.limit

    def limit(self, time: float) -> float | None:
        return _value(self.capacity, time) if self.capacity else self.gauge.limit

    def share(self, time: float) -> float:
        """How much of the bar is filled."""
        value = _value(self.gauge, time)
        full = max(self.peak, SHORT_QUEUE) if self.gauge.kind == "queue" else self.limit(time)
        return value and value / max(self.peak if full is None else full, value)

    def text(self, time: float) -> str:
        return _out_of(_value(self.gauge, time), self.limit(time))

    def room(self, em: float) -> float:
        """Pixels that the figure can take."""
        whole = all(value == round(value) for value in self.gauge.values[:100])
        widest = _out_of(math.floor(self.peak) + (0 if whole else 0.5), self.greatest_limit)
        return figures_width(widest, em, True)


def _value(gauge: Gauge, time: float) -> float:
    count = bisect_right(gauge.times, time)
    return gauge.values[count - 1] if count else 0


def _out_of(value: float, limit: float | None) -> str:
    numbers = (number for number in (value, limit) if number is not None)
    return "/".join(f"{n:,.0f}" if n == round(n) else f"{n:,.1f}" for n in numbers)


@dataclass(frozen=True)
class Note:
    label: str


Line = Key | Reading | Note


def state_key(state: Shown, look: Look) -> Key:
    return Key(_STATE_NAMES.get(state, state), look, colours.rgb(colours.SOFT_INK), state)


def readings(
    gauges: Sequence[Gauge], groups: Mapping[str, Rgb], window: tuple[float, float]
) -> list[Reading]:
    """Totals, then units at work, then queues, the longest first."""
    kinds = ("inside", "finished", "busy", "queue")
    by_label = {f"{name} busy": colour for name, colour in groups.items()}
    capacities = {gauge.of: gauge for gauge in gauges if gauge.kind == "capacity"}
    lines = []
    for gauge in (gauge for gauge in gauges if gauge.kind in kinds):
        first, last = (bisect_right(gauge.times, time) for time in window)
        usual = colours.WAITING if gauge.kind == "queue" else colours.SOFT_INK
        peak = max(gauge.values[max(first - 1, 0) : last], default=0)
        capacity = capacities.get(gauge.of) if gauge.kind == "busy" else None
        lines.append(Reading(gauge, by_label.get(gauge.label, colours.rgb(usual)), peak, capacity))
    lines.sort(key=lambda r: (kinds.index(r.gauge.kind), -r.peak * (r.gauge.kind == "queue")))
    return lines


def column_width(sections: Sequence[Sequence[Line]], em: float) -> float:
    """The width, gutter included, that shows every label in full, within limits."""
    widths = [
        lettering.width(lettering.printable(_heading(line)), em)
        + (line.room(em) + em if isinstance(line, Reading) else 2.2 * em)
        for section in sections
        for line in section
    ]
    least, greatest = (limit * em for limit in COLUMN_LIMITS)
    return min(max([least, *widths]), greatest) + GUTTER * em


def flow(sections: Sequence[Sequence[Line]], rows: int) -> list[list[Line | None]]:
    """The lines in columns of this many rows, with a blank between sections."""
    columns: list[list[Line | None]] = []
    for section in filter(None, sections):
        if columns and len(columns[-1]) + 1 + min(len(section), 3) <= rows:
            columns[-1].append(None)
        else:
            columns.append([])
        for line in section:
            if len(columns[-1]) == rows:
                columns.append([])
            columns[-1].append(line)
    return columns


def trimmed(sections: Sequence[Sequence[Line]], rows: int, columns: int) -> list[list[Line]]:
    """The sections, with lines left out until they fit. Figures give way before the legend."""
    shown = [min(len(section), rows * columns) for section in sections]
    while True:
        cut = [
            [
                *section[:count],
                *([Note(f"and {len(section) - count} more")] if 0 < count < len(section) else []),
            ]
            for section, count in zip(sections, shown, strict=True)
        ]
        if len(flow(cut, rows)) <= columns:
            return cut
        weights = [
            count * (2 if count and isinstance(section[0], Reading) else 1)
            for section, count in zip(sections, shown, strict=True)
        ]
        shown[weights.index(max(weights))] -= 1


def _heading(line: Line) -> str:
    """The label with a capital, unless its first word has its own way with them."""
    plain = line.label.partition(" ")[0].islower() and not isinstance(line, Note)
    return line.label[0].upper() + line.label[1:] if plain else line.label


class Panel:
    """Draws what never changes on `sheet` at once, and the figures on each frame."""

    def __init__(
        self, sheet: Sheet, box: Box, columns: Sequence[Sequence[Line | None]], em: float
    ) -> None:
        self._em = em
        self._live: list[tuple[Reading, float, float, float]] = []
        sheet.fill(*box, colours.PANEL)
        gutter = GUTTER * em
        pitch = min((box[2] - box[0] - gutter) / len(columns), (COLUMN_LIMITS[1] + GUTTER) * em)
        row = min(ROW * em, (box[3] - box[1] - em) / max(map(len, columns)))
        for across, column in enumerate(columns):
            left = box[0] + gutter + across * pitch
            for down, line in enumerate(column):
                if line:
                    y = round(box[1] + em / 2 + (down + 0.5) * row)
                    self._draw_line(sheet, line, left, left + pitch - gutter, y)

    def update(self, sheet: Sheet, time: float) -> None:
        for reading, left, right, y in self._live:
            sheet.write_figures(reading.text(time), (right, y), self._em, colours.INK, bold=True)
            if reading.has_bar and (share := reading.share(time)):
                self._draw_bar(sheet, left, left + (right - left) * share, y, reading.colour)

    def _draw_line(self, sheet: Sheet, line: Line, left: float, right: float, y: float) -> None:
        em, ink = self._em, colours.INK
        if isinstance(line, Reading):
            y -= round(0.1 * em)
            self._live.append((line, left, right, y))
            if line.has_bar:
                self._draw_bar(sheet, left, right, y, colours.RULE)
            right -= line.room(em) + em / 2
        elif isinstance(line, Key):
            self._draw_sample(sheet, line, left + 0.7 * em, y)
            left += 1.9 * em
        else:
            ink = colours.SOFT_INK
        sheet.write(_heading(line), (left, y), em, ink, room=right - left)

    def _draw_sample(self, sheet: Sheet, key: Key, x: float, y: float) -> None:
        half = 0.55 * self._em
        if key.state:
            height = (1.05 if key.state == "waiting" else 1.2) * self._em
            Sprite(key.look, key.colour, key.state, height).stamp(sheet.image, x, y)
        else:
            for inset, strength in ((0, 0.6), (1, colours.TINT)):
                reach = half - inset
                paint = colours.paler(key.colour, strength)
                sheet.fill(x - reach, y - reach, x + reach, y + reach, paint)

    def _draw_bar(
        self, sheet: Sheet, left: float, right: float, y: float, colour: Rgb | str
    ) -> None:
        top = round(y + 0.68 * self._em)
        sheet.fill(left, top, right, top + max(1, round(self._em / 6.5)), colour)
