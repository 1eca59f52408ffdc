"""A whole model, less its plans."""

import re
from collections import Counter
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from netcore.model.blocks import AnyBlock
from netcore.model.calendar import names_a_day
from netcore.model.pools import Access, AnyPool
from netcore.model.settings import RunSettings
from netcore.model.spec import Expression, Formula, Hook, Name, PartName, Spec
from netcore.model.units import TIME_UNITS, UNITS
from netcore.names import suggestion


def _time_unit(name: str) -> str:
    if name.lower() not in TIME_UNITS:
        raise ValueError(
            f"'{name}' is not a unit of time. {suggestion(name, ['s', 'min', 'h', 'd'])}"
        )
    return TIME_UNITS[name.lower()]


def _identifier(name: str) -> str:
    if not name.isidentifier() or name in ("entity", "now"):
        raise ValueError(f"'{name}' cannot be used in expressions; use letters, digits and _.")
    return name


class Description(Spec):
    title: Name = ""
    """Shown in reports and videos. By default the model file's name."""
    time_unit: Annotated[Name, AfterValidator(_time_unit)] = "s"
    """The unit of bare times, and of all times in results: `s`, `min`, `h` or `d`."""
    parameters: dict[Annotated[Name, AfterValidator(_identifier)], Formula] = Field(
        default_factory=dict
    )
    """Named numbers or expressions, which other expressions use and `--set` changes."""
    resources: dict[PartName, AnyPool] = Field(default_factory=dict)
    """Pools by name. One with a `kind` and a `home` is a NetworkResourcePool."""
    access: tuple[Access, ...] = ()
    """Rules on who may go where."""
    flow: tuple[AnyBlock, ...]
    """The blocks."""
    routing: dict[Name, dict[Name, dict[Name, Expression]]] = Field(default_factory=dict)
    """A matrix for each entity type: relative weights from block to block."""
    on_start: Hook = None
    """Python only: called with the run at time 0. A generator becomes a SimPy process."""
    settings: RunSettings = Field(default_factory=RunSettings, alias="run")
    """How long to run, and how often."""
    optimize: dict[Name, Any] = Field(default_factory=dict)
    """Kept for a search's objective. A run takes no notice of it."""

    @property
    def seconds_per_unit(self) -> float:
        return float(UNITS[self.time_unit].size)

    def follows_a_schedule(self) -> bool:
        return bool(self._schedules())

    def goes_by_weekday(self) -> bool:
        return any(names_a_day(str(schedule)) for schedule in self._schedules())

    def _schedules(self) -> list[object]:
        keys = ("capacity", "amount", "hours", "shifts", "rate", "per_hour", "servers", "open")
        parts = (*self.resources.values(), *self.flow)
        values = (getattr(part, key, None) for part in parts for key in keys)
        return [value for value in values if value and isinstance(value, dict | tuple)]

    def block_names(self) -> list[str]:
        """Each block's name, with one made up from its type where it has none."""
        taken = {block.name for block in self.flow} | set(self.resources)
        seen: Counter[str] = Counter()
        names = []
        for block in self.flow:
            name = block.name
            stem = re.sub(r"(?<!^)(?=[A-Z])", "_", block.type).lower()
            while name is None or (block.name is None and name in taken):
                seen[stem] += 1
                name = stem if seen[stem] == 1 else f"{stem}_{seen[stem]}"
            names.append(name)
        return names
