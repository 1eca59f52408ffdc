"""What the DXF and SVG readers share besides geometry: limits, and a tally of what is skipped."""

from collections import Counter

from netcore.layout.drawing import Skipped

MAX_BYTES = 256 * 2**20
MAX_ENTITIES = 1_000_000
"""With every block, array and `use` expanded."""
MAX_POINTS = 10_000_000
MAX_NESTING = 100

TRIM = "Save only the floor that you need, without furniture and hatching, as a new file."
HIDDEN = (
    "They are hidden in the drawing. If they are your network or your walls, "
    "make them visible and save the drawing again."
)
DAMAGED = "They are damaged or have no size. Draw them again if they matter."
PICTURE = "Pictures are not read. If the plan is in one, draw the network over it."

Tally = Counter[tuple[str, str, str]]
"""Counts of entities left out, by type, layer and advice."""


class UnreadableError(Exception):
    """Why a file cannot be read, as the end of a sentence that names the file."""


def check_size(entities: int, points: int = 0) -> None:
    for count, limit, what in (
        (entities, MAX_ENTITIES, "entities"),
        (points, MAX_POINTS, "points"),
    ):
        if count > limit:
            raise UnreadableError(
                f"with every copy counted it has more than {limit:,} {what}, the limit. {TRIM}"
            )


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise UnreadableError(
            f"its blocks or groups are nested more than {MAX_NESTING} deep, the limit. "
            "Explode or ungroup them and save it again."
        )


def skipped(tally: Tally) -> tuple[Skipped, ...]:
    return tuple(
        Skipped(kind, layer, count, advice)
        for (kind, layer, advice), count in sorted(tally.items())
    )
