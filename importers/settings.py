"""What a user can say about how to read a drawing."""

import math
from dataclasses import dataclass
from typing import Literal

from netcore.errors import InputError

from .scale.units import UNITS, metres_per

MODES = ("auto", "drawn", "derived")
SCALES = (1e-9, 1e6)
"""Metres per unit: from nanometres to a thousand kilometres."""


@dataclass(frozen=True)
class ImportSettings:
    scale: float | None = None
    """Metres per unit of the drawing."""
    units: str | None = None
    """The drawing's unit by name, such as `mm`, instead of `scale`."""
    mode: Literal["auto", "drawn", "derived"] = "auto"
    network_layers: tuple[str, ...] = ()
    """The layers or groups that hold the drawn network. `*` stands for any text."""

    def __post_init__(self) -> None:
        if self.scale is not None and not SCALES[0] <= self.scale <= SCALES[1]:
            raise InputError(
                f"The scale is {self.scale}. Give the metres in one unit of the drawing, "
                "a positive number such as 0.001 for millimetres."
            )
        unit = None if self.units is None else metres_per(self.units)
        if self.units is not None and unit is None:
            raise InputError(
                f"'{self.units}' is not a unit of length. Choose from: {', '.join(UNITS)}."
            )
        if self.scale and unit and not math.isclose(self.scale, unit):
            raise InputError(
                f"The scale {self.scale} and the units '{self.units}' disagree. Give only one."
            )
        if self.mode not in MODES:
            raise InputError(f"'{self.mode}' is not a mode. Choose from: {', '.join(MODES)}.")
        if self.network_layers and self.mode == "derived":
            raise InputError(
                "network_layers names a drawn network, which mode 'derived' would ignore. "
                "Give only one."
            )

    @property
    def metres_per_unit(self) -> float | None:
        return self.scale if self.units is None else metres_per(self.units)
