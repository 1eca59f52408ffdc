"""What a frame needs from the picture in its middle, be that a plan or a flowchart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from PIL import Image

from netcore.results.trace import Look

from ..colours import Rgb
from .panel import Key


@dataclass(frozen=True)
class Group:
    """The figures that share a line of the legend."""

    name: str
    look: Look
    colour: Rgb


class Stage(Protocol):
    """A scene at one size."""

    size: tuple[int, int]
    pixels_per_metre: float | None

    def picture(self, time: float) -> Image.Image:
        """Valid until the next call."""

    def backdrops(self) -> list[Image.Image]:
        """Pictures that between them hold every colour behind the figures."""


class Scene(Protocol):
    title: str
    groups: list[Group]

    @property
    def legend(self) -> Sequence[Sequence[Key]]: ...

    def scale_in(self, room: tuple[int, int], em: float) -> float:
        """How large it would be in so many pixels, with text of this height."""

    def staged(self, room: tuple[int, int], em: float) -> Stage: ...
