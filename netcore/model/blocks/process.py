"""The blocks that need no plan."""

from collections.abc import Callable
from os import PathLike
from typing import Any, Literal, Self

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from netcore.model.blocks.bases import Block, Seizing, Timed, Waiting
from netcore.model.pools import Breakdown
from netcore.model.spec import (
    Expression,
    FileName,
    Formula,
    Formulas,
    Name,
    Names,
    PartName,
    Pools,
    Scheduled,
    Spec,
    at_key,
    at_most_one,
    exactly_one,
)
from netcore.results.trace import Look


class Table(Spec):
    """A CSV or XLSX file of [arrivals](arrival-tables.md)."""

    file: FileName
    """In a model file, relative to that file."""
    sheet: Name | None = None
    """Which sheet of a workbook."""
    time: Name | None = None
    """The heading of the column of times."""
    entity: Name | None = None
    """The heading of the column of entity types."""
    day_first: bool | None = None
    """Whether 01/02/2024 is in February."""
    encoding: Name | None = None
    """Of a CSV file, if it is not UTF-8."""

    @model_validator(mode="before")
    @classmethod
    def _a_path_is_enough(cls, given: Any) -> Any:
        return {"file": given} if isinstance(given, str | PathLike) else given


class Source(Block):
    """Makes entities. Give one of `interarrival`, `rate`, `per_hour`, `at` and `table`."""

    type: Literal["Source"] = "Source"
    entity: PartName = "entity"
    """The type of the entities."""
    interarrival: Expression | None = None
    """The time between arrivals, and before the first."""
    rate: Scheduled | None = None
    """Poisson arrivals at this rate, such as `12 / h`, or by a schedule of rates."""
    per_hour: Formulas | None = None
    """Poisson arrivals, with the mean number for each hour from midnight: 24, or 168 for a week."""
    at: Formulas | None = None
    """The arrival times. With `[]`, entities come only by `inject()`."""
    table: Table | None = None
    """A file that lists the arrivals."""
    group: Expression | None = None
    """How many arrive together."""
    limit: Formula | None = None
    """The most entities to make."""
    until: Formula | None = None
    """Nobody arrives after this time, which may be a time of day."""
    priority: Expression | None = None
    """The entities' own priority, 0 by default."""
    attributes: dict[Name, Expression] = Field(default_factory=dict)
    """Values for each entity, set in this order and read as `entity.NAME`."""
    look: Look | None = None
    """Its figure in videos. By default guessed from the type's name, or else a person."""

    @model_validator(mode="after")
    def _one_way_to_arrive(self) -> Self:
        exactly_one(self, "interarrival", "rate", "per_hour", "at", "table")
        if self.per_hour is not None and len(self.per_hour) not in (24, 168):
            raise at_key("per_hour", f"Give 24 or 168 numbers, not {len(self.per_hour)}.")
        return self


class Sink(Timed):
    """Takes entities out of the model, and measures their time in it."""

    type: Literal["Sink"] = "Sink"
    served: bool | None = None
    """Whether they count as served. By default they do, unless only unserved exits lead here, or
    they left a queue unserved and have started nowhere since."""

    @model_validator(mode="after")
    def _leads_nowhere(self) -> Self:
        if self.next is not None:
            raise at_key("next", "A Sink leads nowhere; remove this.")
        return self


class Delay(Block):
    """Keeps any number of entities, each for its own time."""

    type: Literal["Delay"] = "Delay"
    time: Expression
    """How long."""
    shape: Name | None = None
    """A node in which videos show the entities that are in this block. It changes no result."""


class Queue(Waiting):
    """Keeps entities until the next block that takes time can start them."""

    type: Literal["Queue"] = "Queue"
    order: Literal["fifo", "lifo"] = "fifo"
    """Among equal priorities: first in, first out; or last in, first out."""
    per_type: bool = False
    """Keep a line for each entity type, so that one type never holds up another."""
    overtaking: bool = False
    """Let the first entity that can move go, even if those before it cannot."""


class Hold(Waiting):
    """Keeps entities while it is closed, or until a condition holds."""

    type: Literal["Hold"] = "Hold"
    open: Names | None = None
    """The hours at which it is open, such as `Mon-Fri 08:00-16:00`."""
    until: Expression | None = None
    """The condition. It is tested again after every event."""
    closed: bool = False
    """It starts closed, for Python to `open()`."""
    overtaking: bool = False
    """Let any entity go for which the condition holds, not only the first."""

    @model_validator(mode="after")
    def _holds_somehow(self) -> Self:
        if self.open is None and self.until is None and not self.closed and not self.name:
            raise ValueError("A Hold needs `open`, `until` or `closed: true`.")
        if self.open is not None and self.closed:
            raise at_key("closed", "Give open or closed, not both.")
        return self


class Seize(Seizing):
    """Waits for units of ordinary pools, or for amounts."""

    type: Literal["Seize"] = "Seize"
    resources: Pools = ()
    """A pool for each unit: `[nurse, nurse]`. An inner list gives alternatives, best first."""
    amounts: dict[Name, Expression] = Field(default_factory=dict)
    """How much, by pool."""

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not (self.resources or self.amounts) or not all(self.resources):
            raise ValueError("Name the `resources`, as in [nurse], or the `amounts`.")
        return self


class Release(Block):
    """Gives back units of ordinary pools, or amounts. The entity goes on at once."""

    type: Literal["Release"] = "Release"
    resources: Pools = ()
    """Which units; for an amount, one grant of it. By default all."""
    wrap_up: Expression | None = None
    """How long they stay busy, such as for cleaning."""


class Service(Seizing):
    """A queue and a timed step: on servers of its own, or on units of pools."""

    type: Literal["Service"] = "Service"
    time: Expression
    """How long one entity takes."""
    servers: Scheduled | None = None
    """How many entities it serves at once, or a schedule of that. By default 1."""
    resources: Pools = ()
    """Units of ordinary pools, instead of servers."""
    amounts: dict[Name, Expression] = Field(default_factory=dict)
    """How much of which pools, instead of servers."""
    breakdown: Breakdown | None = None
    """How its own servers fail."""
    by_unit: bool = False
    """Report the utilisation of each of its own servers."""

    @model_validator(mode="after")
    def _servers_or_pools(self) -> Self:
        for own in ("servers", "breakdown"):
            at_most_one(self, "resources", own)
            at_most_one(self, "amounts", own)
        return self


class SelectOutput(Block):
    """Sends each entity one of several ways. Give `conditions` or `weights`."""

    type: Literal["SelectOutput"] = "SelectOutput"
    conditions: dict[Name, Expression] | None = None
    """A condition by block. The first that holds wins; if none does, the entity goes to `next`."""
    weights: dict[Name, Expression] | None = None
    """A relative weight by block. One is drawn at random."""

    @model_validator(mode="after")
    def _one_way_to_choose(self) -> Self:
        exactly_one(self, "conditions", "weights")
        if self.weights is not None and self.next is not None:
            raise at_key("next", "With weights nobody goes to `next`; give that block a weight.")
        return self


class Assign(Block):
    """Changes the entity."""

    type: Literal["Assign"] = "Assign"
    attributes: dict[Name, Expression] = Field(default_factory=dict)
    """New values, set in this order."""
    priority: Expression | None = None
    """Its own priority from now on."""
    speed: Expression | None = None
    """Its own speed from now on."""


class Batch(Waiting):
    """Gathers entities into one, which has the attribute `size`."""

    type: Literal["Batch"] = "Batch"
    size: Formula
    """How many."""
    entity: PartName = "batch"
    """The type of the batches."""
    max_wait: Formula | None = None
    """When the first has waited this long, the batch goes with as many as there are."""
    permanent: bool = False
    """The members end here. Otherwise they come out again at an Unbatch or a Sink."""


class Unbatch(Block):
    """Ends a batch, and sends its members on."""

    type: Literal["Unbatch"] = "Unbatch"


class Split(Block):
    """Makes copies with the entity's attributes and priority. The original goes on first."""

    type: Literal["Split"] = "Split"
    copies: Expression = 1
    """How many."""
    entity: PartName | None = None
    """The type of the copies. By default the original's."""
    copies_to: Name | None = None
    """The block that the copies go to. By default they follow the original."""


class Combine(Waiting):
    """Keeps an entity until all its own copies have come here or left the model; or, with `types`,
    puts entities of several types together."""

    type: Literal["Combine"] = "Combine"
    copies_to: Name | None = None
    """The block that the copies go on to. By default they end here."""
    types: Names = ()
    """One entity for each entry, as in `[frame, wheel, wheel]`. The first goes on."""

    @model_validator(mode="after")
    def _copies_or_types(self) -> Self:
        at_most_one(self, "types", "copies_to")
        return self


class TimeMeasureStart(Block):
    """Notes the time, for a TimeMeasureEnd."""

    type: Literal["TimeMeasureStart"] = "TimeMeasureStart"


class TimeMeasureEnd(Timed):
    """Measures the time since a TimeMeasureStart."""

    type: Literal["TimeMeasureEnd"] = "TimeMeasureEnd"
    start: Name | None = None
    """Which. By default the last one before it in the list, or with none the entity's arrival."""


class Process(Block):
    """Python only: a step that is a SimPy process of your own."""

    type: Literal["Process"] = "Process"
    function: SkipJsonSchema[Callable[..., Any]]
    """A generator function of the entity. The entity goes on when it ends."""
