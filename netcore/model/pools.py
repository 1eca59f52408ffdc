"""Pools of units, their working hours and breakdowns, and the rules on who may go where."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from netcore.model.spec import (
    Expression,
    Formula,
    Formulas,
    Name,
    Names,
    Scheduled,
    Spec,
    at_key,
    at_most_one,
    validated_as,
)
from netcore.results.trace import Look

Policy = Literal["resume", "restart", "resample"]


class Shift(Spec):
    """A crew with its own units."""

    hours: Names
    """When it works: `07:00-15:00`, `Mon-Fri 22:00-06:00`, or a list."""
    capacity: Formula
    """How many units."""


class Breakdown(Spec):
    """Failures, for each unit on its own."""

    every: Expression
    """The time from a repair to the next failure."""
    repair: Expression
    """How long a repair takes."""
    counting: Literal["calendar", "busy"] = "calendar"
    """Whether all time brings a failure nearer, or only time at work."""
    interrupt: Literal["resume", "restart", "resample", "finish"] = "resume"
    """Work in hand goes on with its remaining time, starts again with the same time or with a new
    one, or is finished first."""


class Pool(Spec):
    capacity: Scheduled | None = None
    """How many units, or a [schedule](resources.md#capacity) of that. By default 1, or in a
    network one for each home."""
    hours: Names | None = None
    """When all its units work, such as `Mon-Fri 08:00-16:00`. By default always."""
    shifts: dict[Name, Shift] = Field(default_factory=dict)
    """Crews by name, instead of `capacity` and `hours`."""
    breakdown: Breakdown | None = None
    """How its units fail."""
    attributes: dict[Name, Formulas] = Field(default_factory=dict)
    """For each unit a value, drawn once or dealt from a list. Expressions read those of the
    entity's unit as `POOL.NAME`."""
    by_unit: bool = False
    """Report each unit's utilisation."""
    unit_class: SkipJsonSchema[type[Any] | None] = None
    """Python only: a subclass of `ff.Unit`, for the objects that hooks get."""

    @model_validator(mode="after")
    def _one_way_to_staff(self) -> Self:
        at_most_one(self, "shifts", "capacity")
        at_most_one(self, "shifts", "hours")
        if self.hours is not None and isinstance(self.capacity, dict):
            raise at_key("hours", "With a schedule for the capacity, put the hours in it as 0.")
        return self


class ResourcePool(Pool):
    """Units with no place, for Seize, Release and Service; or a plain amount."""

    amount: Scheduled | None = None
    """A quantity such as money or floor area, instead of units. It may be a schedule."""

    @model_validator(mode="after")
    def _an_amount_has_no_units(self) -> Self:
        for key in ("capacity", "hours", "shifts", "breakdown", "attributes", "unit_class"):
            at_most_one(self, "amount", key)
        return self


class NetworkResourcePool(Pool):
    """Units that have a place on a plan: rooms, staff, vehicles, equipment."""

    kind: Literal["static", "moving", "portable"]
    """Static units never move, moving ones move by themselves, and portable ones are carried."""
    home: Names
    """A node, a list, or a pattern such as `Exam *`. Units are dealt to them in turn."""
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


def _kind_of_pool(given: object) -> type[Pool]:
    placed = isinstance(given, dict) and ("kind" in given or "home" in given)
    return NetworkResourcePool if placed or isinstance(given, NetworkResourcePool) else ResourcePool


AnyPool = Annotated[ResourcePool | NetworkResourcePool, validated_as(_kind_of_pool)]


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
