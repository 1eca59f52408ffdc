"""Where and how each actor of a trace is shown at any moment. It knows nothing of plotting."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from netcore.layout.drawing import Point
from netcore.layout.layout import Layout
from netcore.layout.network import Node
from netcore.results.playback.motion import Motion, Track
from netcore.results.playback.parties import LONGEST_LAG, Parties
from netcore.results.playback.seating import Seating
from netcore.results.playback.spots import Floors
from netcore.results.playback.stays import stays_of, time_on_plan, value_at
from netcore.results.trace import Actor, State, Trace

SPACING = 0.8
"""Metres between people who stand side by side."""
_TRACKS_KEPT = 20_000


class Pose(NamedTuple):
    actor: int
    """Its index in `Sampler.actors`."""
    x: float
    y: float
    state: State


class Sampler:
    """The actors of one network between `start` and `end`, at moments asked in any order.

    Figures at rest stand `spacing` metres apart where there is room, and keep off the areas in
    `keep_clear`. Their spots depend on the arguments alone. Ways are worked out when first needed.
    """

    def __init__(
        self,
        trace: Trace,
        network: str,
        start: float = 0.0,
        end: float | None = None,
        *,
        spacing: float = SPACING,
        keep_clear: Sequence[shapely.Polygon] = (),
    ) -> None:
        end = trace.end if end is None else end
        floors = Floors(trace.layouts[network], spacing, keep_clear)
        self.actors: Sequence[Actor] = trace.actors.get(network, [])
        self.whole_rooms = whole_rooms(self.actors, trace.layouts[network])
        """The units that are a node rather than a figure in it, by actor index."""

        spans = np.reshape([time_on_plan(actor) for actor in self.actors], (-1, 2))
        self._present = np.flatnonzero((spans[:, 0] <= end) & (spans[:, 1] > start))
        self._arrives, self._leaves = spans[self._present].T
        self._stays = {
            index: stays_of(self.actors[index], start - LONGEST_LAG, end)
            for index in self._present.tolist()
        }
        self._starts = {i: [stay.start for stay in stays] for i, stays in self._stays.items()}
        self._parties = Parties(self.actors, self._stays, spacing)
        Seating(self.actors, floors, self._parties, self.whole_rooms).seat(self._stays)
        self._motion = Motion(floors)
        self._track = lru_cache(_TRACKS_KEPT)(self._work_out_track)

    def at(self, time: float) -> list[Pose]:
        """Everyone on the plan at this time, in the order of `actors`."""
        poses = []
        for index in self._present[(self._arrives <= time) & (time < self._leaves)].tolist():
            if point := self._position(index, time):
                if lag := self._parties.lag(index, time):
                    point = self._position(index, time - lag) or point
                actor = self.actors[index]
                usual: State = "busy" if actor.kind == "entity" else "idle"
                if (state := value_at(actor.states, time, usual)) != "off":
                    poses.append(Pose(index, *point, state))
        return poses

    def _position(self, index: int, time: float) -> Point | None:
        number = bisect_right(self._starts[index], time) - 1
        if number < 0:
            return None
        stay = self._stays[index][number]
        if stay.departure is None and time >= stay.end:
            return None
        track = self._track(index, number)
        if stay.departure and time > track.end:
            track = self._track(index, number + 1)
        return track.at(time)

    def _work_out_track(self, index: int, number: int) -> Track:
        return self._motion.track(self._stays[index][number])


def whole_rooms(actors: Sequence[Actor], layout: Layout) -> dict[int, Node]:
    """A room unit stands for its node, unless it shares the node or has a spot of its own."""
    rooms = {i: a for i, a in enumerate(actors) if a.look == "room" and a.kind == "static"}
    nodes = {node.name: node for node in layout.nodes}
    sharing = Counter(actor.home for actor in rooms.values())
    return {
        index: node
        for index, actor in rooms.items()
        if actor.home and sharing[actor.home] == 1 and actor.home_spot is None
        if (node := nodes[actor.home]).shape.area
    }
