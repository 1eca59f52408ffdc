"""The colours of every picture."""

import colorsys
from collections.abc import Iterator
from itertools import chain, count

Rgb = tuple[int, int, int]

PAPER = "#ffffff"
PANEL = "#f4f6f9"
RULE = "#dde2e9"
INK = "#1f2a37"
SOFT_INK = "#5d6b7c"
ACCENT = "#3d6fb4"

WALL = "#3c4756"
DOOR = "#a9b3c0"
WINDOW = "#86b3d6"
FURNITURE = "#c3cad4"
ROOM = "#eef2f7"
PASSAGE = "#faf8f3"
ENTRANCE = "#e3f1e6"
OUTLINE = "#93a0b1"
PATH = "#dfe4eb"
NAME = "#4a5768"

NETWORK = "#2f6fd0"
NETWORK_DOOR = "#12996b"
SEVERITY = {"error": "#d62839", "warning": "#e8890c", "info": "#6b7a8f"}

WAITING = "#ffc53d"
"""Kept out of the groups' colours, so that it means one thing."""
FAULT = "#c8102e"
"""Of a unit that is out of order, and of an entity that is turned away."""
TINT = 0.22
"""The strength of a busy room's colour."""

_GROUPS = (
    *("#1f6fd6", "#e0492f", "#12996b", "#8e4fd0", "#0fa3bd", "#d63c94", "#8a5a2b", "#6f9412"),
    *("#27327f", "#8f1d3a", "#0b5d52", "#e57f1a", "#5f6f86", "#7f8cf0", "#d9808a"),
)
_ROOMS = ("#2fb344", "#f08c00", "#a347e8", "#00b2d6", "#f0457a", "#b8b000")
_GOLDEN_TURN = 0.381966


def figure_colours() -> Iterator[Rgb]:
    """A colour for each group, in the order of the legend."""
    return chain(map(rgb, _GROUPS), _round_the_wheel())


def room_colours() -> Iterator[Rgb]:
    """Colours that stay apart, and stay calm, when they are thinned to a tint."""
    return chain(map(rgb, _ROOMS), _round_the_wheel())


def _round_the_wheel() -> Iterator[Rgb]:
    for step in count(1):
        red, green, blue = colorsys.hsv_to_rgb(
            step * _GOLDEN_TURN % 1, 0.7, 0.5 + 0.15 * (step % 3)
        )
        yield (round(red * 255), round(green * 255), round(blue * 255))


def rgb(colour: str) -> Rgb:
    red, green, blue = bytes.fromhex(colour[1:])
    return (red, green, blue)


def paler(colour: Rgb, strength: float) -> Rgb:
    """The colour mixed with white; strength 1 leaves it as it is."""
    red, green, blue = (round(255 - (255 - part) * strength) for part in colour)
    return (red, green, blue)
