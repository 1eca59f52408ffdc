"""Whole frames: the header with its clock, the scene, the panel and the scale bar."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
from PIL import Image

from netcore.results.clock import DAY, clock_text
from netcore.results.trace import Trace

from .. import colours, lettering
from ..plan.view import Box, centred
from ..sheet import MODE, Pixels, Sheet, figures_width, text_size
from . import panel
from .panel import Line, Panel
from .scene import Scene
from .sprites import Shown, Sprite

HEADER, FOOTER = 3.3, 1.9
"""In heights of text."""
PANEL_SHARES = (0.6, 0.36)
"""The most that the panel takes of the picture's width, or of its height."""
BESIDE_IS_BETTER = 1.08
"""The panel reads best as a column, so it moves below only for a clearly larger plan."""
BEST_DEPTH = 4
"""Lines in a panel below the plan, where the plan leaves the choice."""


@dataclass(frozen=True)
class _Arrangement:
    plan: Box
    scale: float
    panel: Box
    columns: list[list[Line | None]]
    shown: float
    """The share of the panel's lines that it has room for."""

    @property
    def merit(self) -> float:
        return self.scale * (0.1 + self.shown)


class Frames:
    """The pictures of a scene from `window[0]` to `window[1]`."""

    def __init__(
        self,
        trace: Trace,
        scene: Scene,
        window: tuple[float, float],
        size: tuple[int, int],
        speed_up: float | None = None,
    ) -> None:
        self._clock_start, self._window, self._size = trace.clock_start, window, size
        self._em = em = text_size(size)
        self._header = round(HEADER * em)
        self._groups = scene.groups
        day = trace.clock_start % DAY
        self._weekday = trace.clock_start >= DAY or day + max(trace.end, window[1]) > DAY
        tints = {group.name: group.colour for group in scene.groups}
        sections: list[Sequence[Line]] = [*scene.legend]
        sections.append(panel.readings(trace.gauges, tints, window))
        chosen = _arrange((0, self._header, *size), scene, sections, em)

        self._stage = stage = scene.staged(_size_of(chosen.plan), em)
        self._corner = x, y = centred(stage.size, chosen.plan)
        self._blank, self._sheet = Sheet(size), Sheet(size)
        self._panel = None
        if chosen.columns:
            self._panel = Panel(self._blank, chosen.panel, chosen.columns, round(0.9 * em))
        self._draw_header(scene.title, speed_up)
        if stage.pixels_per_metre:
            below = (min(x + em, chosen.plan[2] / 2), y + stage.size[1] + FOOTER * em / 2.5)
            self._blank.scale_bar(
                below, stage.pixels_per_metre, chosen.plan[2] / 7, round(0.8 * em)
            )

    def at(self, time: float) -> Sheet:
        """The frame for this time, which the next call draws over."""
        sheet = self._sheet
        sheet.pixels[:] = self._blank.pixels
        sheet.image.paste(self._stage.picture(time), self._corner)
        em, width = self._em, self._size[0]
        end = (width - em, self._header / 2)
        sheet.write_figures(self._clock(time), end, round(1.45 * em), colours.INK, bold=True)
        if span := self._window[1] - self._window[0]:
            self._draw_rule(sheet, width * (time - self._window[0]) / span, colours.ACCENT)
        if self._panel:
            self._panel.update(sheet, time)
        return sheet

    def samples(self) -> list[Pixels]:
        """Pictures that between them hold the colours of every frame."""
        cell = round(3 * self._em)
        states = get_args(Shown)
        figures = Image.new(
            MODE, (cell * len(states), cell * (len(self._groups) or 1)), colours.ROOM
        )
        for row, group in enumerate(self._groups):
            for column, state in enumerate(states):
                sprite = Sprite(group.look, group.colour, state, 2 * self._em)
                sprite.stamp(figures, (column + 0.5) * cell, (row + 0.5) * cell)
        return [
            np.array(figures),
            self.at(self._window[1]).pixels.copy(),
            *map(np.array, self._stage.backdrops()),
        ]

    def _clock(self, time: float) -> str:
        return clock_text(self._clock_start + time, self._weekday)

    def _draw_header(self, title: str, speed_up: float | None) -> None:
        em, sheet, y = self._em, self._blank, self._header / 2
        self._draw_rule(sheet, self._size[0], colours.RULE)
        right = self._size[0] - 2 * em
        clocks = map(self._clock, np.linspace(*self._window, 50))
        right -= max(figures_width(clock, round(1.45 * em), bold=True) for clock in clocks)
        if speed_up and right > 16 * em:
            pace = f"{speed_up:,.0f}" if speed_up >= 10 else f"{speed_up:.2g}"
            text = "real time" if pace == "1" else f"{pace}\N{MULTIPLICATION SIGN} real time"
            right -= lettering.width(text, em)
            sheet.write(text, (right, y + 0.15 * em), em, colours.SOFT_INK, math.inf)
        sheet.write(title, (em, y), round(1.35 * em), colours.INK, right - 3 * em, bold=True)

    def _draw_rule(self, sheet: Sheet, right: float, colour: str) -> None:
        sheet.fill(0, self._header - max(2, round(self._em / 6)), right, self._header, colour)


def _size_of(box: Box) -> tuple[int, int]:
    return (box[2] - box[0], max(box[3] - box[1], 1))


def _arrange(
    body: Box, scene: Scene, sections: Sequence[Sequence[Line]], em: float
) -> _Arrangement:
    """The panel beside the plan or below it, whichever shows most of both."""
    left, top, right, bottom = body
    small = round(0.9 * em)
    pitch, gutter = panel.column_width(sections, small), panel.GUTTER * small

    def arranged(rows: int, columns: int, beside: bool) -> _Arrangement:
        kept = panel.trimmed(sections, rows, columns) if rows > 0 and columns > 0 else []
        lines = panel.flow(kept, rows)
        if beside:
            edge = right - (round(len(lines) * pitch + gutter) if lines else 0)
            plan, box = (left, top, edge, bottom), (edge, top, right, bottom)
        else:
            edge = bottom - (round((max(map(len, lines)) * panel.ROW + 1) * small) if lines else 0)
            plan, box = (left, top, right, edge), (left, edge, right, bottom)
        plan = (plan[0], plan[1], plan[2], plan[3] - round(FOOTER * em))
        scale = scene.scale_in(_size_of(plan), em)
        shown = sum(not isinstance(line, panel.Note) for section in kept for line in section)
        return _Arrangement(plan, scale, box, lines, shown / (sum(map(len, sections)) or 1))

    tall = int((bottom - top - small) / (panel.TIGHTEST_ROW * small))
    deepest = int((PANEL_SHARES[1] * (bottom - top) - small) / (panel.ROW * small))
    across = range(1, int(PANEL_SHARES[0] * right / pitch) + 1)
    depths = sorted(range(1, deepest + 1), key=lambda rows: abs(rows - BEST_DEPTH))
    options = [(arranged(tall, n, beside=True), BESIDE_IS_BETTER) for n in across or [0]]
    options += [(arranged(n, int((right - gutter) / pitch), beside=False), 1) for n in depths]
    return max(options, key=lambda pair: pair[0].merit * pair[1])[0]
