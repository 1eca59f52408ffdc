"""Which part of a plan a picture shows, and at what scale."""

from dataclasses import dataclass

from .drawing import Region

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""


@dataclass(frozen=True)
class View:
    left: float
    top: float
    pixels_per_metre: float
    size: tuple[int, int]

    @staticmethod
    def fitted(region: Region, room: tuple[int, int]) -> "View":
        """The largest view of the region within this many pixels."""
        left, bottom, right, top = region
        scale = min(room[0] / (right - left), room[1] / (top - bottom))
        width, height = (max(1, round(side * scale)) for side in (right - left, top - bottom))
        return View(
            (left + right - width / scale) / 2,
            (top + bottom + height / scale) / 2,
            scale,
            (width, height),
        )

    @property
    def region(self) -> Region:
        width, height = (side / self.pixels_per_metre for side in self.size)
        return (self.left, self.top - height, self.left + width, self.top)

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.left) * self.pixels_per_metre, (self.top - y) * self.pixels_per_metre


def centred(size: tuple[int, int], box: Box) -> tuple[int, int]:
    """Where the top left corner of a picture of this size goes."""
    return (box[0] + box[2] - size[0]) // 2, (box[1] + box[3] - size[1]) // 2
