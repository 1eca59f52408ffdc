"""Giving every stay its spots, in time order, so that nobody stands on anybody else."""

import math
import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from netcore.layout.drawing import Point
from netcore.layout.network import Node
from netcore.results.playback.parties import Parties
from netcore.results.playback.spots import Floors, Spot
from netcore.results.playback.stays import Stay, changes_within, value_at
from netcore.results.trace import Actor

BESIDE = 1.8
"""Spacings within which a unit is beside its leader already."""


class _Need(NamedTuple):
    """Part of a stay in which nothing changes where the actor belongs."""

    start: float
    end: float
    actor: int
    stay: Stay
    node: str
    leaders: list[int]


class _Claim(NamedTuple):
    need: _Need
    spot: Spot


class Seating:
    def __init__(
        self,
        actors: Sequence[Actor],
        floors: Floors,
        parties: Parties,
        whole_rooms: Mapping[int, Node],
    ) -> None:
        self._actors, self._floors, self._parties = actors, floors, parties
        self._homes = {index: Spot(node.centre) for index, node in whole_rooms.items()}
        self._claims: dict[int, _Claim] = {}
        self._entities_in: dict[str, list[_Claim]] = defaultdict(list)
        self._give_homes()

    def seat(self, stays: Mapping[int, list[Stay]]) -> None:
        """Fill in the `rests` of these stays."""
        needs = [n for i, own in stays.items() for stay in own for n in self._needs(i, stay)]
        needs.sort(key=lambda need: (need.start, len(need.leaders)))
        for need in needs:
            spot = self._spot_for(need)
            if spot.number is not None:
                self._floors.spots(need.node).hold(spot, need.end)
            self._claims[need.actor] = _Claim(need, spot)
            if self._actors[need.actor].kind == "entity":
                self._entities_in[need.node].append(self._claims[need.actor])
            if not need.stay.rests or need.stay.rests[-1][1] != spot.point:
                need.stay.rests.append((need.start, spot.point))

    def _give_homes(self) -> None:
        """Each unit keeps a spot for the whole run, near the others of its pool."""
        units = [
            (index, actor, actor.home)
            for index, actor in enumerate(self._actors)
            if actor.home and index not in self._homes
        ]
        for index, actor, home in units:
            if actor.home_spot is not None:
                self._homes[index] = Spot(actor.home_spot)
                self._floors.spots(home).close_round(actor.home_spot)
        firsts: dict[tuple[str, str], Point] = {}
        for index, actor, home in units:
            if actor.home_spot is None:
                spots, first = self._floors.spots(home), firsts.get((actor.group, home))
                spot = spots.beside(first, 0) if first else spots.any_free(_dice(actor, 0), 0)
                spots.hold(spot, math.inf)
                firsts.setdefault((actor.group, home), spot.point)
                self._homes[index] = spot

    def _needs(self, index: int, stay: Stay) -> list[_Need]:
        if stay.node is None:
            return []
        actor = self._actors[index]
        times = set(changes_within(actor.leaders, stay.start, stay.end))
        for other in (index, *self._parties.companions(index, stay.start, stay.end)):
            times.update(changes_within(self._actors[other].shapes, stay.start, stay.end))
        needs = []
        for start, end in pairwise([stay.start, *sorted(times), stay.end]):
            leaders = self._parties.leaders(index, start)
            shapes = self._actors[leaders[-1] if leaders else index].shapes
            node = value_at(shapes, start, None) or stay.node
            needs.append(_Need(start, end, index, stay, node, leaders))
        return needs

    def _spot_for(self, need: _Need) -> Spot:
        actor = self._actors[need.actor]
        passing = need.start == need.end and need.stay.arrival is not None
        fixed = actor.kind == "static"
        if actor.home == need.node and (fixed or not (need.leaders or passing)):
            return self._homes[need.actor]
        own = self._claims.get(need.actor)
        if own and (own.need.stay is not need.stay or own.need.node != need.node):
            own = None
        companion = self._companion_spot(need)
        if own and not (need.leaders and companion and self._apart(own.spot.point, companion)):
            return own.spot
        if companion:
            return self._floors.spots(need.node).beside(companion, need.start)
        if need.start == need.end:
            return Spot(self._floors.nodes[need.node].centre)
        if actor.kind != "entity" and (host := self._host_spot(need)):
            return self._floors.spots(need.node).beside(host, need.start)
        return self._floors.spots(need.node).any_free(_dice(actor, need.start), need.start)

    def _companion_spot(self, need: _Need) -> Point | None:
        """Where the leader stands; or else someone whom the actor has come with, or come for."""
        others = self._parties.companions(need.actor, need.start, need.stay.end)
        claims = [self._claims[other] for other in others if other in self._claims]
        here = [c for c in claims if c.need.node == need.node and c.need.end >= need.start]
        if not here:
            return None
        return min(here, key=lambda c: (c.need.actor not in need.leaders, c.need.start)).spot.point

    def _host_spot(self, need: _Need) -> Point | None:
        """Where the entity stands that a working unit has most likely been sent to.

        A trace does not say who holds a unit, but the two turned busy at about the same time.
        """
        here = self._entities_in[need.node]
        here[:] = [claim for claim in here if claim.need.end > need.start]
        seized = self._busy_since(need.actor, need.start)
        if seized is None:
            return None
        gaps = [
            (abs(since - seized), claim.spot.point)
            for claim in here
            if (since := self._busy_since(claim.need.actor, need.start)) is not None
        ]
        return min(gaps)[1] if gaps else None

    def _busy_since(self, index: int, time: float) -> float | None:
        actor = self._actors[index]
        count = bisect_right(actor.states, time, key=itemgetter(0))
        first = (actor.steps[0][0], "busy" if actor.kind == "entity" else "idle")
        since, state = actor.states[count - 1] if count else first
        return since if state == "busy" else None

    def _apart(self, a: Point, b: Point) -> bool:
        return math.dist(a, b) > BESIDE * self._floors.spacing


def _dice(actor: Actor, time: float) -> int:
    """A random number that is the same in every process, and draws on no stream."""
    return zlib.crc32(f"{actor.name} {time}".encode())
