"""Where entities and units went in one run, after its warm-up, in bounded memory."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from netcore.layout.drawing import Point
from netcore.results.flowchart import Link


class Way(NamedTuple):
    """A route from one node's centre to another's, as taken by one entity type or pool."""

    group: str
    points: tuple[Point, ...]


@dataclass(frozen=True)
class Traffic:
    """In one network. Each member of a group counts. A trip that was cut short counts as whole."""

    ways: Mapping[Way, float]
    """How many trips."""
    segments: Mapping[int, float]
    """How many passed, by index in the layout's segments."""
    occupancy: Mapping[str, float]
    """By node: the mean number of entities and moving units at rest in it."""


@dataclass(frozen=True)
class Survey:
    flows: Mapping[Link, float]
    """How many entities took each link."""
    traffic: Mapping[str, Traffic]
    """By network."""
