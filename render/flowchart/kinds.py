"""How each type of block looks: its colour, its icon and, for a mere step, its plain name."""

import math
from typing import NamedTuple

from netcore.layout.drawing import Point
from netcore.results.flowchart import Box

from .. import colours

Stroke = tuple[Point, ...]
"""A line in a square from 0 to 12, with y down."""

_END, _WAIT, _WORK, _CHOICE, _STEP = "#12805c", "#b97800", colours.ACCENT, "#8e4fd0", "#6b7a8f"


class Kind(NamedTuple):
    colour: str
    icon: tuple[Stroke, ...]
    step: str = ""
    """What to call it if it has no name. Only such blocks are folded."""


def _lines(text: str) -> tuple[Stroke, ...]:
    """Strokes written as `x,y x,y; x,y x,y`."""
    return tuple(
        tuple((float(x), float(y)) for x, y in (pair.split(",") for pair in stroke.split()))
        for stroke in text.split(";")
    )


def _ring(x: float, y: float, radius: float) -> tuple[Stroke, ...]:
    turns = (step * math.tau / 20 for step in range(21))
    return (tuple((x + radius * math.cos(turn), y + radius * math.sin(turn)) for turn in turns),)


_PERSON = _ring(4, 3, 2.2) + _lines("0,11.5 .6,8.6 2.4,7.3 5.6,7.3 7.4,8.6 8,11.5")
_SEIZE = Kind(_WAIT, _PERSON + _lines("8.5,4 12.5,4; 10.5,2 10.5,6"))
_RELEASE = Kind(_STEP, _PERSON + _lines("8.5,4 12.5,4"), "Release")
_WATCH = _ring(6, 7, 4.8) + _lines("4,0 8,0; 6,0 6,2")
_BOX = _lines("0,2 12,2 12,10 0,10 0,2")
_KINDS = {
    "Source": Kind(_END, _ring(6, 6, 6) + _lines("4.3,3.2 9,6 4.3,8.8 4.3,3.2")),
    "Sink": Kind(_END, _ring(6, 6, 6) + _lines("4,4 8,4 8,8 4,8 4,4")),
    "Queue": Kind(_WAIT, _lines("0,2.5 12,2.5 12,9.5 0,9.5; 9,2.5 9,9.5; 6,2.5 6,9.5")),
    "GroupQueue": Kind(
        _WAIT, _lines("0,0 11,0 11,5 0,5; 8,0 8,5; 5,0 5,5; 6,5 6,12; 1,12 1,8.5 11,8.5 11,12")
    ),
    "Hold": Kind(_WAIT, _ring(6, 6, 6) + _lines("4.4,3.6 4.4,8.4; 7.6,3.6 7.6,8.4")),
    "Seize": _SEIZE,
    "NetworkSeize": _SEIZE,
    "Batch": Kind(_WAIT, _BOX + _ring(3, 6, 0.7) + _ring(6, 6, 0.7) + _ring(9, 6, 0.7)),
    "Combine": Kind(_WAIT, _lines("0,1 2,1 6,6 12,6; 0,11 2,11 6,6; 9.5,3.5 12,6 9.5,8.5")),
    "Service": Kind(_WORK, _ring(6, 2.4, 2.2) + _lines("2.5,9 3.5,6.5 8.5,6.5 9.5,9; 0,9 12,9")),
    "ChangeoverStation": Kind(_WORK, _lines("0,3 12,3; 9,0 12,3 9,6; 12,9 0,9; 3,6 0,9 3,12")),
    "Process": Kind(_WORK, _lines("3,2.5 0,6 3,9.5; 9,2.5 12,6 9,9.5; 7.2,1 4.8,11")),
    "Delay": Kind(_WORK, _ring(6, 6, 6) + _lines("6,2.5 6,6 8.6,7.6"), "Delay"),
    "SelectOutput": Kind(_CHOICE, _lines("6,0 12,6 6,12 0,6 6,0")),
    "Split": Kind(_CHOICE, _lines("0,6 5,6 11,1; 5,6 11,11; 7.5,1 11,1 11,4; 7.5,11 11,11 11,8")),
    "Unbatch": Kind(
        _STEP, _lines("0,6 0,11 12,11 12,6") + _ring(3, 3.5, 0.9) + _ring(8.5, 2, 0.9), "Unbatch"
    ),
    "Assign": Kind(_STEP, _lines("0,2 8,2 12,6 8,10 0,10 0,2; 3,5 7,5; 3,7.2 7,7.2"), "Assign"),
    "Release": _RELEASE,
    "NetworkRelease": _RELEASE,
    "TimeMeasureStart": Kind(_STEP, _WATCH + _lines("6,7 6,4"), "Start timing"),
    "TimeMeasureEnd": Kind(_STEP, _WATCH + _lines("3.8,7 5.5,8.8 8.2,5.4"), "End timing"),
    "NetworkEnter": Kind(_STEP, _lines("6,0 12,0 12,12 6,12; 0,6 8,6; 5,3 8,6 5,9"), "Enter"),
    "NetworkExit": Kind(_STEP, _lines("6,0 0,0 0,12 6,12; 4,6 12,6; 9,3 12,6 9,9"), "Exit"),
    "NetworkMoveTo": Kind(_STEP, _lines("0,11 5,11 5,3 12,3; 9,0 12,3 9,6"), "Move"),
    "NetworkSendTo": Kind(_STEP, _PERSON + _lines("8,4 12.5,4; 10.5,2 12.5,4 10.5,6"), "Send"),
    "NetworkAttach": Kind(_STEP, _ring(3.6, 6, 3.6) + _ring(8.4, 6, 3.6), "Attach"),
    "NetworkDetach": Kind(_STEP, _ring(2, 6, 2.5) + _ring(10, 6, 2.5), "Detach"),
}
_OTHER = Kind(_WORK, _BOX)


def kind_of(box: Box) -> Kind:
    return _KINDS.get(box.type, _OTHER)


def is_step(box: Box) -> bool:
    """Whether it is a detail of the story: it has no name, no queue and no choice."""
    return not box.named and bool(kind_of(box).step)
