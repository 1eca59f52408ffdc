"""What happened in one run, as plain data to draw from. Times are seconds from the run's start."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from netcore.layout.drawing import Point
from netcore.layout.layout import Layout
from netcore.results.flowchart import Event, Flowchart

Kind = Literal["entity", "moving", "portable", "static"]
Look = Literal["person", "staff", "equipment", "vehicle", "load", "room"]
State = Literal["idle", "busy", "waiting", "down", "off"]


class Trip(NamedTuple):
    """Movement along `points` at constant speed, where the simulation has it.

    A node is named where the trip starts or ends at that node's centre. It is None where the trip
    was cut on the way, by a change of speed or a seize; the next trip starts from that point.
    """

    start: float
    end: float
    points: tuple[Point, ...]
    from_node: str | None
    to_node: str | None


class Placed(NamedTuple):
    """The actor is in a node from this time on, with no trip; None takes it off the plan."""

    time: float
    node: str | None


@dataclass
class Actor:
    """One entity, or one unit of a pool, in one network. Each list is in time order."""

    name: str
    """Such as "patient 12" or "nurse 2"."""
    group: str
    """The entity type or the pool."""
    kind: Kind
    look: Look
    home: str | None = None
    home_spot: Point | None = None
    """Where the model puts the unit in its home node, if it says."""
    steps: list[Trip | Placed] = field(default_factory=list)
    """Starts with a Placed. An attached unit has the same trips as its leader."""
    states: list[tuple[float, State]] = field(default_factory=list)
    """Units start idle and turn busy. Entities start busy, and are waiting while they queue."""
    leaders: list[tuple[float, int | None]] = field(default_factory=list)
    """From when it is attached to, or carried by, the actor with this index; None ends that."""
    shapes: list[tuple[float, str | None]] = field(default_factory=list)
    """From when an entity at rest is shown in this node, its block's shape; None ends that."""


@dataclass
class Gauge:
    """A figure that changes in steps, such as a queue's length. It is 0 before the first."""

    label: str
    """Such as "Queue: triage", "nurse busy" or "Finished"."""
    kind: Literal["inside", "finished", "queue", "busy", "capacity"]
    limit: int | None = None
    """The capacity, for busy units and servers."""
    times: list[float] = field(default_factory=list)
    values: list[float] = field(default_factory=list)
    of: str = ""
    """The block or pool that it is about."""


@dataclass(frozen=True)
class Trace:
    title: str
    end: float
    """When the recording stopped. A trip under way then has its full length."""
    layouts: Mapping[str, Layout]
    actors: Mapping[str, list[Actor]]
    """Both by network name."""
    gauges: list[Gauge]
    clock_start: float = 0.0
    """The seconds from the start of Monday to time 0."""
    flowchart: Flowchart = Flowchart()
    events: Sequence[Event] = ()
    """In time order."""
    looks: Mapping[str, Look] = field(default_factory=dict)
    """By entity type."""
