"""A chart's frame, and its marks in that frame. Lengths are pixels from the top left corner."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from netcore.layout.drawing import Point

from .scales import Tick

HALF, FULL = 540, 1110
"""The widths of a chart in one of two columns, and across the page."""
LETTER = 8
"""A generous width for a letter, in print too."""
LINE = 17


class Mark(NamedTuple):
    style: str
    path: str


class Label(NamedTuple):
    style: str
    x: float
    y: float
    text: str
    anchor: str = "middle"


@dataclass
class Chart:
    title: str
    note: str
    width: int
    end: float
    top: float
    """The greatest values across and up. Both axes start at 0."""
    headroom: int = 12
    marks: list[Mark] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    height: int = 200
    left: int = 52

    @property
    def is_wide(self) -> bool:
        return self.width == FULL

    @property
    def right(self) -> int:
        return self.width - 26

    @property
    def bottom(self) -> int:
        return self.height - 42

    def x(self, value: float) -> float:
        return round(self.left + (self.right - self.left) * value / self.end, 1)

    def y(self, value: float) -> float:
        share = min(max(value / self.top, 0), 1)
        return round(self.bottom - (self.bottom - self.headroom) * share, 1)

    def draw(self, style: str, lines: Iterable[Sequence[Point]]) -> None:
        """Lines or outlines, in the axes' values."""
        path = "".join("M" + " ".join(self._spots(line)) for line in lines if line)
        if path:
            self.marks.append(Mark(style, path))

    def draw_boxes(self, style: str, boxes: Iterable[tuple[float, float, float]]) -> None:
        """Each is its left, its right and its height."""
        self.draw(style, ([(a, 0), (a, top), (b, top), (b, 0)] for a, b, top in boxes if top > 0))

    def rule(self, across: Sequence[Tick], up: Sequence[Tick], name: str) -> None:
        """The grid and the axes, with the name of the level one."""
        self.draw("grid", ([(0, at), (self.end, at)] for at, _ in up if at))
        ticks = "".join(f"M{self.x(at):g},{self.bottom}v4" for at, _ in across)
        self.marks.append(Mark("axis", f"M{self.left},{self.bottom}H{self.right}{ticks}"))
        self.labels += [Label("", self.left - 7, self.y(at) + 4, text, "end") for at, text in up]
        self.labels += [Label("", self.x(at), self.bottom + 19, text) for at, text in across]
        self.labels.append(Label("", (self.left + self.right) / 2, self.height - 5, name))

    def flag(self, flags: Iterable[tuple[float, str, str]]) -> None:
        """Upright lines with a value, a style and a text. Each text has a row of its own."""
        for row, (at, style, text) in enumerate(sorted(flags)):
            x, y = self.x(min(at, self.end)), LINE * row + 13
            if at <= self.end:
                self.marks.append(Mark(f"flag {style}", f"M{x:g},{y - 10}V{self.bottom}"))
            else:
                text += " \N{RIGHTWARDS ARROW}"
            fits = x + LETTER * len(text) < self.width
            side, anchor = (5, "start") if fits else (-5, "end")
            self.labels.append(Label(f"flag {style}", x + side, y, text, anchor))

    def _spots(self, line: Sequence[Point]) -> list[str]:
        """Without the points in the middle of a level run."""
        spots = [(self.x(x), self.y(y)) for x, y in line]
        return [
            f"{x:g},{y:g}"
            for n, (x, y) in enumerate(spots)
            if not (0 < n < len(spots) - 1 and spots[n - 1][1] == y == spots[n + 1][1])
        ]
