"""Keys that several kinds of block share."""

from typing import Literal, Self

from pydantic import model_validator

from netcore.model.pools import Policy
from netcore.model.spec import Expression, Formula, Hook, Name, Names, PartName, Spec, WayOn, at_key


class Block(Spec):
    """Every block takes these."""

    name: PartName | None = None
    """Used in metrics and by `next`. By default its type: `delay`, `delay_2` and so on."""
    next: WayOn | None = None
    """The block that entities go to, or relative weights by block. By default the next in the list
    that is not a Source."""
    on_enter: Hook = None
    """Python only: called with the entity as it comes in."""
    on_exit: Hook = None
    """Python only: called with the entity as it goes on, unless it leaves unserved."""


class Timed(Block):
    """A block that measures a time."""

    target: Formula | None = None
    """Report the share of its times that are at most this."""
    by: Names = ()
    """Also report its times by these attributes. `hour` is the hour of day at which each began."""


class Waiting(Timed):
    """Every block with a queue takes these. Their times are the waits."""

    priority: Expression | None = None
    """A bigger one is served first. By default the entity's own."""
    queue_capacity: Formula | None = None
    """How many may wait. By default there is no limit."""
    when_full: Literal["refuse", "block"] = "refuse"
    """One more leaves unserved, or stays upstream and keeps its server there."""
    timeout: Expression | None = None
    """How long an entity waits before it leaves unserved; `inf` for ever."""
    unserved: Name | None = None
    """The block that unserved entities go to. With none they release their units and vanish."""
    shape: Name | None = None
    """A node in which videos show the entities that are in this block. It changes no result."""
    on_start: Hook = None
    """Python only: called with the entity when its wait is over."""
    on_unserved: Hook = None
    """Python only: called with the entity when it is refused or gives up."""

    @model_validator(mode="after")
    def _blocks_only_when_it_can_be_full(self) -> Self:
        if self.when_full == "block" and self.queue_capacity is None:
            raise at_key("when_full", "It is never full; give it a `queue_capacity`.")
        return self


class Seizing(Waiting):
    reserve: bool = True
    """While it waits, a request reserves the units that are free. If false: all or none."""
    preempt: Policy | None = None
    """Take units from work of lower priority. That work later goes on with its remaining time, or
    starts again with the same time or with a new one."""
