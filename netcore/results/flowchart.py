"""A model's flow as a graph, and what entities did in it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


class Box(NamedTuple):
    name: str
    type: str
    """Such as "Service"."""
    named: bool = True
    """False if the name was made up from the type."""
    note: str = ""
    """Its main setting in a few words, such as "to Exam 1" or "nurse, room"."""


class Link(NamedTuple):
    start: str
    end: str
    kind: Literal["next", "branch", "unserved", "copy", "visit"] = "next"
    """`visit` leads from a GroupQueue to a station, and `copy` is the way of a Split's copies."""


@dataclass(frozen=True)
class Flowchart:
    boxes: tuple[Box, ...] = ()
    """In the model's order."""
    links: tuple[Link, ...] = ()


class Event(NamedTuple):
    time: float
    """Seconds in a Trace; the model's unit in an event log."""
    type: str
    number: int
    """With the type, this identifies the entity."""
    block: str
    what: Literal["enter", "wait", "start", "blocked", "interrupted", "unserved", "leave"]
    """`enter`: it comes to the block; its first event is that, at the block that made it.
    `wait`: it joins the block's queue. `start`: that wait, or an interruption, is over.
    `blocked`: it finds the block full, and stays in the one before until it can `wait`.
    `unserved`: it is refused or gives up. `leave`: it is gone from the flow, for good or, as
    part of a batch, until it next enters a block.
    """
