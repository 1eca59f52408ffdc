"""The blocks that place and move entities and units on a plan."""

from typing import Any, Literal, Self

from pydantic import model_validator

from netcore.model.blocks.bases import Block, Seizing
from netcore.model.spec import Expression, Formula, Name, Names, Place, Pools, at_key, exactly_one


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


class NetworkSeize(Seizing):
    """Waits for units of the network's pools. They stay where they are until they are sent."""

    type: Literal["NetworkSeize"] = "NetworkSeize"
    resources: Pools
    """A pool for each unit: `[nurse, nurse, xray]`. An inner list gives alternatives, best
    first: `[[nurse, doctor], room]`."""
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
