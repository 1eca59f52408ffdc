"""Pools of units that live in a network, and the rules on who may go where."""

from typing import Literal, Self

from pydantic import model_validator

from netcore.model.spec import Expression, Formula, Name, Names, Spec, at_key
from netcore.results.trace import Look


class NetworkResourcePool(Spec):
    """Units that entities seize: rooms, staff, vehicles, equipment."""

    kind: Literal["static", "moving", "portable"]
    """Static units never move, moving ones move by themselves, and portable ones are carried."""
    home: Names
    """A node, a list, or a pattern such as `Exam *`. Units are dealt to them in turn."""
    capacity: Formula | None = None
    """How many units. By default one for each home."""
    spots: tuple[tuple[float, float], ...] = ()
    """For each unit in turn, where videos show it at home: metres from its node's centre."""
    speed: Expression | None = None
    """Drawn once for each unit. For a portable unit, the most at which it can be carried."""
    loaded_speed: Expression | None = None
    """Its speed while it escorts an entity or carries a unit."""
    width: Formula | None = None
    """It avoids doors narrower than this."""
    on_release: Literal["home", "stay"] = "home"
    """A moving unit goes home; a portable one is carried home if released with a moving one."""
    finish_return: bool = False
    """If true, a unit cannot be seized until it is home. If false, it turns round where it is."""
    choose: Literal["longest_idle", "nearest"] = "longest_idle"
    """Which free unit a request gets."""
    network: Name | None = None
    """Needed if the model has several networks."""
    look: Look | None = None
    """Its figure in videos. By default guessed from its kind and name."""

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if not self.home:
            raise at_key("home", "Name at least one node.")
        for key in ("speed", "loaded_speed", "width"):
            if self.kind == "static" and getattr(self, key) is not None:
                raise at_key(key, "Static units never move; remove this or change the kind.")
        return self


class Access(Spec):
    """Closes nodes and doors to some movers. A group may go only where all its members may."""

    nodes: Names = ()
    """Names or patterns of nodes."""
    doors: tuple[Names, ...] = ()
    """Doors or other segments: each by its own name, or by its two nodes as `[Store, Hall]`."""
    closed_to: Names | None = None
    """Pools and entity types that the rule binds. By default it binds all."""
    open_to: Names | None = None
    """Pools and entity types that the rule does not bind."""
    through: bool | None = None
    """`false` closes the nodes only to through traffic: trips may still start and end there."""
    width: Formula | None = None
    """Gives the doors this clear width instead of closing them."""
    network: Name | None = None
    """Needed if the model has several networks."""

    @model_validator(mode="after")
    def _is_one_rule(self) -> Self:
        if not (self.nodes or self.doors):
            raise ValueError("Name the `nodes` or `doors` that the rule is about.")
        if self.closed_to is not None and self.open_to is not None:
            raise at_key("open_to", "Give closed_to or open_to, not both.")
        if self.through or (self.through is not None and self.doors):
            raise at_key("through", "Write `through: false`, in a rule about nodes only.")
        if self.width is not None and (self.nodes or self.closed_to or self.open_to):
            raise at_key("width", "Give a width in a rule of its own, with only `doors`.")
        if any(len(door) not in (1, 2) for door in self.doors):
            raise at_key("doors", "Give each door as its name, or as [one node, the other].")
        return self
