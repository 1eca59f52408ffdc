"""The plan with the actors on it: the plan is drawn once, and figures are stamped on a copy."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from PIL import Image
from shapely import affinity

from netcore.layout.layout import Layout
from netcore.layout.network import Node
from netcore.results.playback.sampler import Sampler, whole_rooms
from netcore.results.trace import Actor, Look, State, Trace

from .. import colours
from ..plan import Region, blank_axes, draw_plan, picture_of, plan_bounds
from ..plan.view import View
from ..sheet import MODE
from .panel import Key, state_key
from .scene import Group
from .sprites import Sprite, mask_of

FIGURE_HEIGHT = 0.95
"""Metres. Larger than life seen from above, so that figures can be told apart."""
FIGURE_SHARE = 0.2
"""Of the side of a typical node. In a plan of large nodes, figures grow to this."""
FIGURE_LIMITS = (1.0, 1.9)
"""The least and greatest height of a figure, in heights of ordinary text."""


class PlanScene:
    """One network of a trace, from `window[0]` to `window[1]`."""

    def __init__(
        self, trace: Trace, network: str, window: tuple[float, float], region: Region | None
    ) -> None:
        self._trace, self._network, self._window = trace, network, window
        layout, actors = trace.layouts[network], trace.actors.get(network, [])
        self._region = region or plan_bounds(layout)
        self.title = f"{trace.title} · {network}" if len(trace.layouts) > 1 else trace.title
        self.groups = groups_of(actors)
        tinted = {actors[index].group for index in whole_rooms(actors, layout)}
        self.legend = _legend(self.groups, actors, tinted)

    def scale_in(self, room: tuple[int, int], em: float) -> float:
        return View.fitted(self._region, room).pixels_per_metre

    def staged(self, room: tuple[int, int], em: float) -> "PlanStage":
        view = View.fitted(self._region, room)
        return PlanStage(self._trace, self._network, self._window, view, self.groups, em)


def _legend(groups: Sequence[Group], actors: Sequence[Actor], tinted: set[str]) -> list[list[Key]]:
    """A section for the groups, and one for the states that this run can show."""
    keys = [
        Key(f"{g.name} in use", g.look, g.colour, None)
        if g.name in tinted and g.look == "room"
        else Key(g.name, g.look, g.colour)
        for g in groups
    ]
    states: list[Key] = []
    units = (
        a for a in actors if a.kind != "entity" and not (a.look == "room" and a.group in tinted)
    )
    if unit := next(units, None):
        states += [state_key("busy", unit.look), state_key("idle", unit.look)]
    for state in ("waiting", "down"):
        if actor := next((a for a in actors if any(s == state for _, s in a.states)), None):
            states.append(state_key(state, actor.look))
    return [keys, states]


def groups_of(actors: Iterable[Actor]) -> list[Group]:
    """Entities, then units, then rooms. Colours do not depend on the window."""
    order = {(a.group, a.look): (a.look == "room", a.kind != "entity") for a in actors}
    palettes = (colours.figure_colours(), colours.room_colours())
    return [
        Group(name, look, next(palettes[look == "room"]))
        for name, look in sorted(order, key=order.__getitem__)
    ]


def _figure_height(layout: Layout, view: View, em: float) -> float:
    areas = [node.shape.area for node in layout.nodes if node.kind == "room"]
    metres = max(FIGURE_HEIGHT, FIGURE_SHARE * np.median(areas or 0) ** 0.5)
    least, greatest = (limit * em for limit in FIGURE_LIMITS)
    return float(np.clip(metres * view.pixels_per_metre, least, greatest))


class PlanStage:
    def __init__(
        self,
        trace: Trace,
        network: str,
        window: tuple[float, float],
        view: View,
        groups: Sequence[Group],
        em: float,
    ) -> None:
        axes = blank_axes(view.size)
        names = draw_plan(axes, trace.layouts[network], region=view.region, name_size=0.92 * em)
        self._plan = picture_of(axes).convert(MODE)
        self._view, self.size = view, view.size
        self.pixels_per_metre: float | None = view.pixels_per_metre
        self._height = _figure_height(trace.layouts[network], view, em)
        self.sampler = Sampler(
            trace,
            network,
            *window,
            spacing=1.05 * self._height / view.pixels_per_metre,
            keep_clear=[name.box for name in names],
        )
        self._colours = {(group.name, group.look): group.colour for group in groups}
        self._sprite = cache(self._draw_sprite)
        self._tints = {
            index: self._tint(self.sampler.actors[index], node)
            for index, node in self.sampler.whole_rooms.items()
        }
        self._busy: list[int] = []
        self._tinted, self._image = self._plan.copy(), self._plan.copy()

    def picture(self, time: float) -> Image.Image:
        """Valid until the next call."""
        poses, actors = self.sampler.at(time), self.sampler.actors
        busy = [p.actor for p in poses if p.actor in self._tints and p.state == "busy"]
        self._image.paste(self._backdrop(busy))
        # Fixed things first, and then from the back to the front.
        poses.sort(key=lambda pose: (actors[pose.actor].kind != "static", -pose.y))
        for index, x, y, state in poses:
            if index not in self._tints or state == "down":
                sprite = self._sprite(actors[index].group, actors[index].look, state)
                sprite.stamp(self._image, *self._view.pixel(x, y))
        return self._image

    def backdrops(self) -> list[Image.Image]:
        return [self._backdrop(busy).copy() for busy in ([], list(self._tints))]

    def _backdrop(self, busy: list[int]) -> Image.Image:
        """The plan with these room units busy. Valid until the next call."""
        if busy != self._busy:
            self._busy = busy
            self._tinted.paste(self._plan)
            for index in busy:
                self._tinted.paste(*self._tints[index])
        return self._tinted

    def _draw_sprite(self, group: str, look: Look, state: State) -> Sprite:
        return Sprite(look, self._colours[group, look], state, self._height)

    def _tint(self, actor: Actor, node: Node) -> tuple[Image.Image, tuple[int, int], Image.Image]:
        """The room's part of the plan as through coloured glass, where it goes, and its mask."""
        scale = self._view.pixels_per_metre
        area = affinity.affine_transform(node.shape, [scale, 0, 0, -scale, *self._view.pixel(0, 0)])
        corners = np.clip(np.reshape(area.bounds, (2, 2)), 0, self._view.size).astype(int)
        left, top, right, bottom = corners.ravel().tolist()
        patch = self._plan.crop((left, top, right + 1, bottom + 1))
        tint = colours.paler(self._colours[actor.group, actor.look], colours.TINT)
        gains = np.divide((*tint, 1), (*colours.rgb(colours.ROOM), 1))
        glass = np.outer(gains, range(256)).round().clip(0, 255).astype(int).ravel().tolist()
        mask = mask_of(affinity.translate(area, -left, -top), patch.size)
        return patch.point(glass), (left, top), mask
