"""Joining trips to resting spots without a jump.

Between nodes a mover is exactly where its trips say. Inside the first and last node of a journey
it walks from and to its spot instead of the centre, and borrows resting time if that is further.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np
import shapely

from netcore.layout.drawing import Point
from netcore.layout.interior import GRAZE
from netcore.results.playback.spots import Floors
from netcore.results.playback.stays import WALK, Journey, Stay, length_of

HURRY, DAWDLE = 2.0, 0.5
"""The bounds on the pace to and from a spot, as multiples of the trip's speed."""
TURNING_TIME = 0.05
"""Seconds within which we find the last moment to turn back for the door."""
_ROUNDING = 1e-6


class Track:
    """Straight moves at constant speed between timed points, with rest before and after."""

    __slots__ = ("points", "times")

    def __init__(self, time: float, point: Point) -> None:
        self.times, self.points = [time], [point]

    @property
    def end(self) -> float:
        return self.times[-1]

    def at(self, time: float) -> Point:
        after = bisect_right(self.times, time)
        if after == len(self.times):
            return self.points[-1]
        if after == 0:
            return self.points[0]
        (x0, y0), (x1, y1) = self.points[after - 1], self.points[after]
        share = (time - self.times[after - 1]) / (self.times[after] - self.times[after - 1])
        return (x0 + (x1 - x0) * share, y0 + (y1 - y0) * share)

    def add(self, time: float, point: Point) -> None:
        self.times.append(max(time, self.end))
        self.points.append(point)

    def stop_at(self, time: float) -> None:
        """End the track at this time, by cutting it short or by waiting."""
        point, kept = self.at(time), bisect_right(self.times, time)
        self.times[kept:], self.points[kept:] = [time], [point]

    def walk(self, way: Sequence[Point], until: float) -> None:
        """Follow a way that starts where the track ends."""
        covered = list(accumulate(math.dist(a, b) for a, b in pairwise(way)))
        start = self.end
        for distance, point in zip(covered[:-1], way[1:], strict=False):
            self.add(start + (until - start) * distance / (covered[-1] or 1), point)
        self.add(until, way[-1])

    def between(self, start: float, end: float) -> "Track":
        part = Track(start, self.at(start))
        for index in range(bisect_right(self.times, start), bisect_left(self.times, end)):
            part.add(self.times[index], self.points[index])
        part.add(end, self.at(end))
        return part


class Motion:
    def __init__(self, floors: Floors) -> None:
        self._floors = floors
        # Journeys are asked for by the stays at both ends, and routes repeat.
        self._open_part = lru_cache(4096)(self._find_open_part)
        self._exit = lru_cache(4096)(self._find_exit)

    def track(self, stay: Stay) -> Track:
        """From entering the stay's node until entering the next."""
        track = self._arrive(stay)
        if stay.node is None:
            return track
        for time, spot in stay.rests[1:]:
            track.stop_at(time)
            way = self._way(stay.node, track.points[-1], spot)
            track.walk(way, time + length_of(way) / WALK)
        if stay.departure:
            track = self._depart(track, stay, stay.node, stay.departure)
        return track

    def _arrive(self, stay: Stay) -> Track:
        if stay.arrival is None:
            return Track(stay.start, stay.rests[0][1])
        before = self._open_part(stay.arrival)
        track = Track(before.end, before.points[-1])
        if stay.node:
            way = self._way(stay.node, before.points[-1], stay.rests[0][1])
            track.walk(way, before.end + _duration(way, stay.start - before.end, stay.arrival))
        return track

    def _depart(self, track: Track, stay: Stay, node: str, journey: Journey) -> Track:
        after = self._open_part(journey)
        due, door = after.times[0], after.points[0]
        way = self._way(node, track.points[-1], door)
        setting_off = due - _duration(way, due - stay.end, journey)
        if setting_off < track.end - _ROUNDING:
            if stay.arrival is None and len(track.times) == 1:
                track = Track(setting_off, way[0])  # it comes into view already on its way
            else:
                speed = max(journey.speed, stay.arrival.speed if stay.arrival else 0)
                setting_off = self._last_chance(track, node, due, door, HURRY * speed)
                way = self._way(node, track.at(setting_off), door)
        track.stop_at(setting_off)
        track.walk(way, due)
        for time, point in zip(after.times, after.points, strict=True):
            track.add(time, point)
        return track

    def _last_chance(self, track: Track, node: str, due: float, door: Point, speed: float) -> float:
        """When to give up making for the spot, so as to reach the door in time."""
        early, late = track.times[0], due
        while late - early > TURNING_TIME:
            middle = (early + late) / 2
            if length_of(self._way(node, track.at(middle), door)) <= speed * (due - middle):
                early = middle
            else:
                late = middle
        return early

    def _way(self, node: str, start: Point, end: Point) -> list[Point]:
        interior = self._floors.interior(node)
        return interior.way(start, end) if len(interior.corners) else [start, end]

    def _find_open_part(self, journey: Journey) -> Track:
        """The journey from leaving its first node to entering its last."""
        first, last = journey.trips[0], journey.trips[-1]
        whole = Track(first.start, first.points[0])
        for trip in journey.trips:
            whole.add(trip.start, trip.points[0])
            whole.walk(trip.points, trip.end)
        steps = np.arange(len(whole.times))
        out = self._exit(journey.origin, tuple(whole.points))
        into = steps[-1] - self._exit(last.to_node, tuple(reversed(whole.points)))
        leaves, enters = np.interp([out, into], steps, whole.times).tolist()
        if leaves > enters:  # the nodes overlap, and the mover is in both
            leaves = enters = min(max((first.start + last.end) / 2, enters), leaves)
        return whole.between(leaves, enters)

    def _find_exit(self, node: str | None, points: tuple[Point, ...]) -> float:
        """After how many of its edges, fraction included, the line first leaves the node."""
        if node is None or not self._floors.nodes[node].shape.area:
            return 0.0
        inside = self._floors.nodes[node].shape.buffer(GRAZE, join_style="mitre")
        for number, (a, b) in enumerate(pairwise(points)):
            if a != b and not inside.covers(edge := shapely.LineString([a, b])):
                outside = edge.difference(inside)
                within = shapely.Point(a).distance(outside) if outside.length else edge.length
                return number + within / edge.length
        return len(points) - 1.0


def _duration(way: Sequence[Point], allowed: float, journey: Journey) -> float:
    """The time that the trip itself spends in the node, unless that makes an unnatural pace."""
    natural = length_of(way) / journey.speed
    return min(max(allowed, natural / HURRY), natural / DAWDLE)
