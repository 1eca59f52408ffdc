"""The flowchart with the entities on it: it is drawn once, and figures are stamped on a copy."""

import math
from bisect import bisect_right
from functools import cache
from itertools import takewhile

from PIL import Image

from netcore.results.playback.halts import Halt, halts_of
from netcore.results.trace import Trace

from .. import colours
from ..flowchart.diagram import Diagram, Room, Tile
from ..flowchart.drawing import LANE, draw_flowchart
from ..flowchart.layout import lay_out
from ..flowchart.tiles import PADDING, TITLE, folded
from ..plan import blank_axes, picture_of
from ..sheet import Sheet
from .crowd import FLOOR, PITCH, Crowd, rows_of, spot
from .panel import Key, Reading, readings, state_key
from .scene import Group
from .sprites import Shown, Sprite

TRAVEL = 0.9
"""Seconds of video that a figure takes over a long way."""
MOST_MOVING = 40
"""Figures on their way at once, on average. In a faster video they hurry, to keep to this."""
ROW_LIMITS = (3, 8)
"""The shortest lane, and the longest lane or floor, in figures."""
FIGURE = 16
COUNT = 13
"""The heights of a figure and of a live number."""
ZOOMS = (1.1, 1.9)
"""Titles over ordinary text: the flow is wrapped to reach the first, and enlarged to the second."""
RIM = 0.7
"""Around the diagram, in heights of text."""


class FlowScene:
    """A trace from `window[0]` to `window[1]`. With no speed-up, nobody is between blocks."""

    def __init__(self, trace: Trace, window: tuple[float, float], speed_up: float) -> None:
        self.title, self._chart = trace.title, trace.flowchart
        places = {box.name: run[0].name for run in folded(self._chart, ()) for box in run}
        halts = halts_of(takewhile(lambda event: event.time <= window[1], trace.events), places)
        fresh = len(halts) - bisect_right(halts, window[0], key=lambda halt: halt.start)
        self.travel = min(TRAVEL * speed_up, MOST_MOVING * (window[1] - window[0]) / (fresh or 1))
        self.halts = [halt for halt in halts if halt.end > window[0] - self.travel]
        self.rows = rows_of(self.halts, ROW_LIMITS[1])
        gauges = readings(trace.gauges, {}, window)
        types = {box.name: box.type for box in self._chart.boxes}
        self.stations = {
            reading.gauge.of: reading
            for reading in gauges
            if reading.gauge.kind == "busy" and reading.gauge.of in places.values()
            if not types[reading.gauge.of].endswith("Seize")  # a pool of the same name
        }
        queues = {reading.gauge.of for reading in gauges if reading.gauge.kind == "queue"}
        self._rooms = {name: self._room(name, name in queues) for name in places.values()}
        self._diagram = cache(self._lay_out)

        palette = colours.figure_colours()
        names = dict.fromkeys(event.type for event in trace.events)
        self.groups = [Group(n, trace.looks.get(n, "person"), next(palette)) for n in names]
        states = {_state(halt, moving) for halt in self.halts for moving in (False, speed_up > 0)}
        self.legend = [
            [Key(group.name, group.look, group.colour) for group in self.groups],
            [state_key(state, self.groups[0].look) for state in sorted(states - {"busy"})[::-1]],
        ]

    def scale_in(self, room: tuple[int, int], em: float) -> float:
        sides = zip(room, self._diagram(room, em).size, strict=True)
        return min(ZOOMS[1] * em / TITLE, *(max(px - 2 * RIM * em, 1) / side for px, side in sides))

    def staged(self, room: tuple[int, int], em: float) -> "FlowStage":
        return FlowStage(self, self._diagram(room, em), self.scale_in(room, em))

    def seats(self, name: str) -> int:
        """How many figures the tile's floor holds."""
        row, station = self.rows.get((name, False)), self.stations.get(name)
        servers = math.ceil(station.greatest_limit or 0) if station else 0
        return max(row.shown if row else 0, min(servers, ROW_LIMITS[1]))

    def _room(self, name: str, queues: bool) -> Room:
        waiting, inside = self.rows.get((name, True)), self.rows.get((name, False))
        figures = max(ROW_LIMITS[0], waiting.shown if waiting else 0) if waiting or queues else 0
        width = self.seats(name) * PITCH
        if station := self.stations.get(name):
            width += round(station.room(COUNT)) + PADDING
        elif inside and inside.peak > inside.shown:
            width += COUNT * len(f"{inside.peak:,}")
        return Room(figures and figures * PITCH + 6, FLOOR if width else 0, width + 2 * PADDING)

    def _lay_out(self, room: tuple[int, int], em: float) -> Diagram:
        zoom = ZOOMS[0] * em / TITLE
        return lay_out(self._chart, (room[0] / zoom, room[1] / zoom), rooms=self._rooms)


class FlowStage:
    pixels_per_metre: float | None = None

    def __init__(self, scene: FlowScene, diagram: Diagram, zoom: float) -> None:
        self._scene, self._zoom, self._tiles = scene, zoom, diagram.tiles
        self._crowd = Crowd(diagram, scene.halts, scene.rows, scene.travel)
        width, height = (max(1, round(side * zoom)) for side in diagram.size)
        axes = blank_axes((width, height))
        draw_flowchart(axes, diagram)
        # Figures on the lowest arrows, and those who are lost, reach below the diagram.
        self.size = (width, height + round(FIGURE * zoom))
        self._blank, self._sheet = Sheet(self.size), Sheet(self.size)
        self._blank.image.paste(picture_of(axes))
        self._groups = {group.name: group for group in scene.groups}
        self._sprite = cache(self._draw_sprite)

    def picture(self, time: float) -> Image.Image:
        """Valid until the next call."""
        self._sheet.pixels[:] = self._blank.pixels
        for tile in self._tiles:
            self._write_counts(tile, time)
        for halt, (x, y), moving in self._crowd.at(time):
            state = _state(halt, moving)
            self._sprite(halt.type, state).stamp(self._sheet.image, x * self._zoom, y * self._zoom)
        return self._sheet.image

    def backdrops(self) -> list[Image.Image]:
        return [self._blank.image]

    def _write_counts(self, tile: Tile, time: float) -> None:
        corner = (tile.bounds[2] - PADDING, spot(tile, False, 0)[1])
        above_lane = (tile.left - 5, tile.centre[1] - LANE / 2 - 0.7 * COUNT)
        if station := self._scene.stations.get(tile.name):
            self._write(station.text(time), corner)
            self._draw_seats(tile, station, time)
        for waiting, end in [(True, above_lane), (False, corner)][: 1 if station else 2]:
            row = self._scene.rows.get((tile.name, waiting))
            if row and row.peak > row.shown and (count := row.count(time)) > row.shown:
                self._write(f"{count:,}", end)

    def _draw_seats(self, tile: Tile, station: Reading, time: float) -> None:
        """A mark under the place of each server that there is now."""
        for seat in range(min(math.ceil(station.limit(time) or 0), ROW_LIMITS[1])):
            x, y = spot(tile, False, seat)
            mark = (x - FIGURE / 2, y + 0.56 * FIGURE, x + FIGURE / 2, y + 0.56 * FIGURE + 2)
            left, top, right, bottom = (side * self._zoom for side in mark)
            self._sheet.fill(left, top, right, bottom, colours.OUTLINE)

    def _write(self, text: str, end: tuple[float, float]) -> None:
        at, size = (end[0] * self._zoom, end[1] * self._zoom), max(round(COUNT * self._zoom), 4)
        self._sheet.write_figures(text, at, size, colours.INK, bold=True)

    def _draw_sprite(self, entity_type: str, state: Shown) -> Sprite:
        group = self._groups[entity_type]
        return Sprite(group.look, group.colour, state, max(FIGURE * self._zoom, 3))


def _state(halt: Halt, moving: bool) -> Shown:
    if moving:
        return "unserved" if halt.unserved else "busy"
    return "waiting" if halt.manner in ("waiting", "blocked") else "busy"
