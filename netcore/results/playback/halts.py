"""An event log, read as the halts that entities make in a flow and the ways between them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from netcore.results.flowchart import Event

Manner = Literal["inside", "waiting", "blocked", "gone", "lost"]
"""`blocked` is inside, but held up by the next block. `lost` is gone, unserved, by no link."""


@dataclass(slots=True, eq=False)
class Halt:
    """An entity's time in one place and manner. Its last is the moment at which it goes."""

    type: str
    place: str
    manner: Manner
    start: float
    end: float = math.inf
    before: "Halt | None" = None
    via: tuple[str, ...] = ()
    """The places that it left to come here, in no time. Empty if only its manner changed."""
    unserved: bool = False
    """Whether it was turned away on the way here."""


@dataclass(slots=True)
class _Journey:
    """An entity's last halt, and where it has been since, all at one instant."""

    type: str
    time: float = 0.0
    halt: Halt | None = None
    places: list[str] = field(default_factory=list)
    manner: Manner = "inside"
    unserved: bool = False
    pending: bool = False

    def take(self, block: str, place: str, what: str) -> None:
        self.pending = True
        if self.places[-1:] != [place] or (what == "enter" and block == place):
            self.places.append(place)
        if what == "unserved":
            self.unserved, self.manner = True, "lost"
        elif what == "leave":
            self.manner = "lost" if self.manner == "lost" else "gone"
        else:
            self.manner = _MANNERS[what]

    def settle(self) -> Halt | None:
        """The halt that the instant's events come to, if it is a new one."""
        if not self.pending:
            return None
        self.pending, last = False, self.halt
        if self.manner == "blocked":  # the way on is kept for when it is free
            place = last.place if last else self.places[0]
            halt = Halt(self.type, place, "blocked", self.time, before=last)
        else:
            *via, place = self.places
            halt = Halt(self.type, place, self.manner, self.time, before=last, via=tuple(via))
            halt.unserved, self.unserved, self.places = self.unserved, False, [place]
        if last and not halt.via and (last.place, last.manner) == (place, halt.manner):
            return None
        if last:
            last.end = self.time
        if halt.manner in ("gone", "lost"):
            halt.end = self.time
        self.halt = halt
        return halt


_MANNERS: dict[str, Manner] = {
    "enter": "inside",
    "start": "inside",
    "wait": "waiting",
    "interrupted": "waiting",
    "blocked": "blocked",
}


def halts_of(events: Iterable[Event], places: Mapping[str, str]) -> list[Halt]:
    """In the order in which they start. `places` gives each block's place, named for its first."""
    journeys: dict[tuple[str, int], _Journey] = {}
    moving: dict[tuple[str, int], _Journey] = {}
    halts: list[Halt] = []

    def settle() -> None:
        for key, journey in moving.items():
            if halt := journey.settle():
                halts.append(halt)
                if halt.manner in ("gone", "lost"):
                    del journeys[key]
        moving.clear()

    now = -math.inf
    for time, kind, number, block, what in events:
        if time > now:
            settle()
            now = time
        key = (kind, number)
        if block not in places and what == "leave" and key in journeys:
            block = journeys[key].places[-1]  # by an exit that the flowchart does not show
        if block in places:
            journey = moving[key] = journeys.setdefault(key, _Journey(kind))
            journey.time = time
            journey.take(block, places[block], what)
    settle()
    return halts
