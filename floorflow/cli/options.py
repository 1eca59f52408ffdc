"""Options that several commands share, and the reading of their values."""

import re
from enum import StrEnum
from typing import Annotated, Any

from typer import Option

from netcore.errors import InputError


class Mode(StrEnum):
    auto = "auto"
    drawn = "drawn"
    derived = "derived"


class View(StrEnum):
    plan = "plan"
    flowchart = "flowchart"


_PLAN = "Reading the plan"
Scale = Annotated[
    float | None,
    Option(
        metavar="METRES_PER_UNIT", help="Metres in one unit of the drawing.", rich_help_panel=_PLAN
    ),
]
Units = Annotated[
    str | None, Option(help="The drawing's unit: mm, cm, m, in, ft.", rich_help_panel=_PLAN)
]
ImportMode = Annotated[
    Mode | None,
    Option(help="Use the drawn network, or derive one from the walls.", rich_help_panel=_PLAN),
]
Layers = Annotated[
    list[str] | None,
    Option(
        "--network-layer", help="A layer of the drawn network. Repeatable.", rich_help_panel=_PLAN
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON, and nothing else, on standard output.")]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Change a parameter, or run.duration. Repeatable."),
]
Seed = Annotated[int | None, Option(min=0, help="Instead of the model's seed.")]
Force = Annotated[bool, Option("--force", help="Replace a file of yours that is already there.")]

_STATISTICS = "Statistics"
Replications = Annotated[
    int | None, Option(min=1, help="Instead of the model's.", rich_help_panel=_STATISTICS)
]
Warmup = Annotated[
    str | None,
    Option(metavar="TIME", help="A time to leave out, or auto.", rich_help_panel=_STATISTICS),
]
Batches = Annotated[
    int | None,
    Option(min=2, help="One long run, cut into so many. 20 is usual.", rich_help_panel=_STATISTICS),
]
Antithetic = Annotated[
    bool | None,
    Option(
        "--antithetic/--no-antithetic", help="Run in mirrored pairs.", rich_help_panel=_STATISTICS
    ),
]
Precision = Annotated[
    list[str] | None,
    Option(
        metavar="METRIC=5%",
        help="Add runs until the half-width is this share, or this number. Repeatable.",
        rich_help_panel=_STATISTICS,
    ),
]
MaxReplications = Annotated[
    int | None, Option(min=2, help="Where --precision gives up.", rich_help_panel=_STATISTICS)
]


def plan_settings(
    scale: float | None, units: str | None, mode: Mode | None, layers: list[str] | None
) -> dict[str, Any]:
    """Those that were given."""
    settings = {
        "scale": scale,
        "units": units,
        "mode": mode and mode.value,
        "network_layers": layers,
    }
    return {key: value for key, value in settings.items() if value is not None}


def assignments(texts: list[str] | None) -> dict[str, str]:
    pairs = [text.partition("=") for text in texts or ()]
    for name, equals, value in pairs:
        if not (equals and value):
            raise InputError(f"--set {name}: write the name and the value, as in --set nurses=4.")
    return {name.strip(): value for name, _, value in pairs}


def margins(texts: list[str] | None) -> dict[str, str] | None:
    """A metric's name may hold `=` itself."""
    pairs = [text.rpartition("=") for text in texts or ()]
    for metric, _, margin in pairs:
        if not (metric and margin):
            raise InputError(
                f"--precision {metric or margin}: write the metric and its half-width, as in "
                "--precision desk.wait_mean=5%."
            )
    return {metric.strip(): margin for metric, _, margin in pairs} or None


def pixels(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d+)\s*[xX\u00d7]\s*(\d+)", text.strip())):
        raise InputError(f"--size {text}: write the width and height in pixels, as in 1280x720.")
    return int(match[1]), int(match[2])


def rectangle(text: str | None) -> tuple[float, float, float, float] | None:
    if text is None:
        return None
    try:
        left, bottom, right, top = map(float, text.split(","))
    except ValueError:
        raise InputError(
            f"--region {text}: write left,bottom,right,top in metres, as in 0,0,20,12."
        ) from None
    return left, bottom, right, top
