"""Blocks that share one queue among several stations or servers."""

from typing import Literal, Self

from pydantic import Field, model_validator

from netcore.model.blocks.bases import Waiting
from netcore.model.spec import Expression, Formula, Name, Names, PartName, Spec, at_key


class GroupQueue(Waiting):
    """Sends each entity to the stations that it needs, in any order, and then on to `next`."""

    type: Literal["GroupQueue"] = "GroupQueue"
    visits: dict[Name, dict[Name, Expression]]
    """For each entity type, the probability that it must visit each station."""
    stations: Names = ()
    """Their order, for `choose: first`. By default their order in the flow."""
    choose: Literal["first", "shortest_queue", "random"] = "first"
    """Which of the stations that an entity needs and that have room."""


class ChangeoverServer(Spec):
    """One server of a ChangeoverStation."""

    time: Expression
    """How long one entity takes, usually by entity type."""
    initial: Name | None = None
    """The type that it is set up for at the start. By default the first of its schedule."""
    changeover: dict[Name, dict[Name, Expression]] = Field(default_factory=dict)
    """The time to change from one type to another."""
    schedule: Names = ()
    """The type to work on in each slot. The last holds to the end of the run."""
    queue_capacity: Formula = 0
    """How many may wait at this server."""

    @model_validator(mode="after")
    def _has_a_type(self) -> Self:
        if self.initial is None and not self.schedule:
            raise ValueError("Give it an `initial` type or a `schedule`.")
        return self


class ChangeoverStation(Waiting):
    """Servers that each work on one entity type at a time, behind one group queue."""

    type: Literal["ChangeoverStation"] = "ChangeoverStation"
    servers: dict[PartName, ChangeoverServer]
    """By name. The first is preferred."""
    slot: Formula
    """The length of a time slot."""
    slots: Formula | None = None
    """How many slots each schedule has."""

    @model_validator(mode="after")
    def _has_servers(self) -> Self:
        if not self.servers:
            raise at_key("servers", "Give at least one server.")
        return self
