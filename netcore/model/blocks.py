"""The blocks of a flow. These declarations give the constructors, the file keys and the docs."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from netcore.model.spec import (
    Expression,
    Formula,
    Formulas,
    Name,
    Names,
    PartName,
    Place,
    Pools,
    Spec,
    at_key,
    exactly_one,
)
from netcore.results.trace import Look

Hook = SkipJsonSchema[Callable[..., Any] | None]


class Block(Spec):
    """Every block takes these."""

    name: PartName | None = None
    """Used in metrics and by `next`. By default its type: `delay`, `delay_2` and so on."""
    next: Name | None = None
    """The block that entities go to. By default the next in the list that is not a Source."""
    on_enter: Hook = None
    """Python only: called with the entity as it comes in."""
    on_exit: Hook = None
    """Python only: called with the entity as it goes on, unless it leaves unserved."""


class Shown(Block):
    """Blocks that can keep an entity also take this."""

    shape: Name | None = None
    """A node in which videos show the entities that are in this block. It changes no result."""


class Waiting(Shown):
    """Blocks with a queue also take these."""

    priority: Expression | None = None
    """A bigger one is served first. By default the entity's own."""
    queue_capacity: Formula | None = None
    """How many may wait; one more leaves unserved. By default there is no limit."""
    timeout: Expression | None = None
    """How long an entity waits before it leaves unserved."""
    unserved: Name | None = None
    """The block that unserved entities go to. With none they release their units and vanish."""


class Source(Block):
    """Makes entities. Give one of `interarrival`, `rate` and `at`."""

    type: Literal["Source"] = "Source"
    entity: PartName = "entity"
    """The type of the entities."""
    interarrival: Expression | None = None
    """The time between arrivals, and before the first."""
    rate: Formula | None = None
    """Poisson arrivals at this rate, such as `12 / h`."""
    at: Formulas | None = None
    """The arrival times."""
    limit: Formula | None = None
    """The most entities to make."""
    until: Formula | None = None
    """Nobody arrives after this time."""
    priority: Expression | None = None
    """The entities' own priority, 0 by default."""
    attributes: dict[Name, Expression] = Field(default_factory=dict)
    """Values for each entity, set in this order and read as `entity.NAME`."""
    look: Look | None = None
    """Its figure in videos. By default guessed from the type's name, or else a person."""

    @model_validator(mode="after")
    def _one_way_to_arrive(self) -> Self:
        exactly_one(self, "interarrival", "rate", "at")
        return self


class Sink(Block):
    """Takes entities out of the model, and measures their time in it."""

    type: Literal["Sink"] = "Sink"

    @model_validator(mode="after")
    def _leads_nowhere(self) -> Self:
        if self.next is not None:
            raise at_key("next", "A Sink leads nowhere; remove this.")
        return self


class Delay(Shown):
    """Keeps any number of entities, each for its own time."""

    type: Literal["Delay"] = "Delay"
    time: Expression
    """How long."""


class Service(Waiting):
    """Identical servers behind one queue."""

    type: Literal["Service"] = "Service"
    time: Expression
    """How long one entity takes."""
    servers: Formula = 1
    """How many entities it serves at once."""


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


class NetworkEnter(Block):
    """Puts the entity in a node."""

    type: Literal["NetworkEnter"] = "NetworkEnter"
    node: Place
    """Where. Among several nodes, one at random."""
    network: Name | None = None
    """Needed if the model has several networks."""
    speed: Expression | None = None
    """The entity's own speed. With none it goes at its escort's, or alone at 1.3 m/s."""
    width: Formula | None = None
    """It avoids doors narrower than this."""


class NetworkExit(Block):
    """Takes the entity out of its network. It must hold no units."""

    type: Literal["NetworkExit"] = "NetworkExit"


class Moving(Block):
    """Blocks that move someone also take these."""

    to: Place | None = None
    """A node, or several to choose from."""
    choose: Literal["nearest", "random"] = "nearest"
    """Which of several nodes."""
    to_resource: Names | None = None
    """Where the entity's unit of this pool is."""
    speed: Expression | None = None
    """Overrides the speeds of all who move."""


class NetworkMoveTo(Moving):
    """Moves the entity and its attached units. Give one of `to`, `to_resource` and `to_home`."""

    type: Literal["NetworkMoveTo"] = "NetworkMoveTo"
    to_home: Names | None = None
    """The home of the entity's unit of this pool."""

    @model_validator(mode="after")
    def _one_destination(self) -> Self:
        exactly_one(self, "to", "to_resource", "to_home")
        return self


class NetworkSendTo(Moving):
    """Sends seized units somewhere, and waits for the last. The first moving unit fetches and
    carries the portable ones. Give one of `to`, `to_entity`, `to_resource` and `to_home`."""

    type: Literal["NetworkSendTo"] = "NetworkSendTo"
    resources: Pools = ()
    """Which units. By default all that can move."""
    to_entity: bool = False
    """To the entity's node."""
    to_home: Names | None = None
    """The home of the entity's unit of this pool; or `true`, for each unit its own home."""

    @model_validator(mode="before")
    @classmethod
    def _true_means_own_home(cls, given: Any) -> Any:
        if isinstance(given, dict):
            meaning = {"true": (), "false": None}
            word = str(given.get("to_home")).lower()
            return {**given, "to_home": meaning[word]} if word in meaning else given
        return given

    @model_validator(mode="after")
    def _one_destination(self) -> Self:
        exactly_one(self, "to", "to_entity", "to_resource", "to_home")
        return self


class NetworkSeize(Waiting):
    """Waits for units of the network's pools. They stay where they are until they are sent."""

    type: Literal["NetworkSeize"] = "NetworkSeize"
    resources: Pools
    """A pool for each unit: `[nurse, nurse, xray]`. An inner list gives alternatives, best
    first: `[[nurse, doctor], room]`."""
    reserve: bool = True
    """While it waits, a request reserves the units that are free. If false: all or none."""
    choose: Literal["longest_idle", "nearest"] | None = None
    """Which free unit. By default as each pool says."""

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not (self.resources and all(self.resources)):
            raise at_key("resources", "Name at least one pool, as in [nurse].")
        return self


class NetworkRelease(Block):
    """Detaches units and gives them back. The entity goes on at once."""

    type: Literal["NetworkRelease"] = "NetworkRelease"
    resources: Pools = ()
    """Which units. By default all."""
    wrap_up: Expression | None = None
    """How long they stay busy where they are, such as for cleaning."""
    go_home: bool = True
    """If false they stay where they are, whatever their pool says."""


class NetworkAttach(Block):
    """Makes seized units move with the entity. They must be in its node."""

    type: Literal["NetworkAttach"] = "NetworkAttach"
    resources: Pools = ()
    """Which units. By default all that can move."""


class NetworkDetach(Block):
    """Leaves attached units where they are, still seized."""

    type: Literal["NetworkDetach"] = "NetworkDetach"
    resources: Pools = ()
    """Which units. By default all."""


AnyBlock = Annotated[
    Source
    | Sink
    | Delay
    | Service
    | SelectOutput
    | NetworkEnter
    | NetworkExit
    | NetworkMoveTo
    | NetworkSeize
    | NetworkSendTo
    | NetworkAttach
    | NetworkDetach
    | NetworkRelease,
    Field(discriminator="type"),
]
