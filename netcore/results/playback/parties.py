"""Who goes with whom. An attached unit walks in its leader's footsteps, so never through a wall."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from operator import attrgetter

from netcore.results.playback.stays import WALK, Stay
from netcore.results.trace import Actor

LONGEST_LAG = 30.0
"""Seconds by which a follower may be shown behind its trips."""
EASE = 0.5
"""Seconds of lag gained in a second after attaching, and made up in a second before detaching."""
_LONGEST_CHAIN = 8
_START, _END = attrgetter("start"), attrgetter("end")


@dataclass(slots=True)
class _Spell:
    """One attachment, from beginning to end."""

    start: float
    end: float
    follower: int
    leader: int
    place: int = 1
    """In the line behind the leader."""
    lag: float = 0.0


class Parties:
    def __init__(
        self, actors: Sequence[Actor], stays: Mapping[int, list[Stay]], spacing: float
    ) -> None:
        self._following: dict[int, list[_Spell]] = {}
        self._leading: dict[int, list[list[_Spell]]] = defaultdict(list)
        """By leader and then by place in line, so that no list has spells that overlap."""
        for index, own in stays.items():
            if own and actors[index].leaders:
                self._following[index] = _spells(index, actors[index], own[0].start, own[-1].end)
        for spell in sorted((s for own in self._following.values() for s in own), key=_START):
            self._line_up(spell)
            speed = _top_speed(stays[spell.follower], spell)
            spell.lag = spell.place * spacing / speed

    def lag(self, index: int, time: float, depth: int = 0) -> float:
        """How many seconds behind its own trips the actor is shown. It changes gradually."""
        spell = self._spell_at(index, time) if index in self._following else None
        if spell is None or depth > _LONGEST_CHAIN:
            return 0.0
        wanted = spell.lag + self.lag(spell.leader, time, depth + 1)
        return min(wanted, LONGEST_LAG, EASE * (time - spell.start), EASE * (spell.end - time))

    def leaders(self, index: int, time: float) -> list[int]:
        """The actor's leader, that one's leader, and so on."""
        chain = [index]
        while (spell := self._spell_at(chain[-1], time)) and spell.leader not in chain:
            chain.append(spell.leader)
        return chain[1:]

    def companions(self, index: int, start: float, end: float) -> list[int]:
        """Those that lead or follow the actor at some moment from start to end."""
        lines = [self._following.get(index, []), *self._leading.get(index, [])]
        return [
            spell.leader if spell.follower == index else spell.follower
            for line in lines
            for spell in line[
                bisect_left(line, start, key=_END) : bisect_right(line, end, key=_START)
            ]
        ]

    def _spell_at(self, index: int, time: float) -> _Spell | None:
        spells = self._following.get(index, [])
        begun = bisect_right(spells, time, key=_START)
        return spells[begun - 1] if begun and time < spells[begun - 1].end else None

    def _line_up(self, spell: _Spell) -> None:
        lines = self._leading[spell.leader]
        free = next(n for n in count() if n == len(lines) or lines[n][-1].end <= spell.start)
        if free == len(lines):
            lines.append([])
        lines[free].append(spell)
        spell.place = free + 1


def _spells(index: int, actor: Actor, start: float, end: float) -> list[_Spell]:
    first = max(bisect_left(actor.leaders, start, key=lambda change: change[0]) - 1, 0)
    last = bisect_right(actor.leaders, end, key=lambda change: change[0])
    changes = [*actor.leaders[first : last + 1], (math.inf, None)]
    return [
        _Spell(since, until, index, leader)
        for (since, leader), (until, _) in pairwise(changes)
        if leader is not None
    ]


def _top_speed(stays: list[Stay], spell: _Spell) -> float:
    """Of the journeys made while attached. The gap to the leader is widest on that one."""
    during = stays[
        bisect_right(stays, spell.start, key=_START) : bisect_left(stays, spell.end, key=_END) + 1
    ]
    return max((stay.arrival.speed for stay in during if stay.arrival), default=WALK)
