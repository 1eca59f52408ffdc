"""Lines that are named or labelled for their length, such as `scale 10 m`."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from netcore.layout.drawing import Drawing, Text

from .bars import AGREEMENT, Bar, Surroundings, named_bars
from .wording import is_ratio, is_scale_word, metres_in, stated_length


@dataclass(frozen=True)
class Reading:
    metres_per_unit: float
    shapes: tuple[int, ...]
    """Indices of the line's pieces, and of ticks that share its name."""


@dataclass(frozen=True)
class ScaleLine:
    wording: str
    readings: tuple[Reading, ...]
    """None if it cannot be used, and several if it is ambiguous."""
    texts: tuple[int, ...] = ()
    trouble: str = ""
    """Why there is not just one reading."""
    is_meant: bool = True
    """False for `Scale 1:100`, or `Scala 2` on a stair, which other evidence need not explain."""
    bars: int = 0
    """How many lines of different lengths it could mean."""


def scale_lines(drawing: Drawing) -> list[ScaleLine]:
    """Named lines, the long before the short, and then labelled ones."""
    return [*_named(drawing), *_labelled(drawing)]


def _named(drawing: Drawing) -> Iterator[ScaleLine]:
    sharing = defaultdict(list)
    for index, shape in enumerate(drawing.shapes):
        wordings = filter(None, (shape.name, shape.chosen_id, shape.block, *shape.groups[-1:]))
        if (stated := list(filter(stated_length, wordings))) and len(set(shape.points)) > 1:
            sharing[max(stated, key=lambda w: bool(metres_in(stated_length(w))))].append(index)
    found = []
    for wording, indices in sharing.items():
        if metres_in(length := stated_length(wording)):
            found.append((wording, length, named_bars(drawing, indices), tuple(indices)))
        else:
            yield _unreadable(wording, length)
    for wording, length, bars, shapes in sorted(found, key=lambda line: -line[2][0].length):
        yield _measured(wording, length, [(bar, shapes) for bar in bars], ())


def _labelled(drawing: Drawing) -> Iterator[ScaleLine]:
    surroundings = None
    for number, text in enumerate(drawing.texts):
        if not (length := _label_length(text)):
            continue
        if metres_in(length):
            surroundings = surroundings or Surroundings(drawing)
            bars = [(bar, bar.shapes) for bar in surroundings.bars_of(text)]
            yield _measured(text.text, length, bars, (number,))
        else:
            yield _unreadable(text.text, length)


def _label_length(text: Text) -> str:
    """A bare `10 m` counts only on a layer named for the scale: elsewhere it may be anything."""
    if any(map(is_scale_word, text.groups)) and metres_in(
        bare := stated_length(f"scale {text.text}")
    ):
        return bare
    return stated_length(text.text)


def _unreadable(wording: str, length: str) -> ScaleLine:
    if is_ratio(length):
        trouble = f"'{wording}' is a scale on paper, which does not give the drawing's unit."
        return ScaleLine(wording, (), trouble=trouble, is_meant=False)
    trouble = f"The scale label '{wording}' cannot be read: write a length such as 'scale 10 m'."
    return ScaleLine(wording, (), trouble=trouble, is_meant=not length.isdigit())


def _measured(
    wording: str, length: str, bars: list[tuple[Bar, tuple[int, ...]]], texts: tuple[int, ...]
) -> ScaleLine:
    spans: dict[float, tuple[int, ...]] = {}
    for bar, shapes in bars:
        same = (span for span in spans if math.isclose(span, bar.length, rel_tol=AGREEMENT))
        spans.setdefault(next(same, bar.length), shapes)
    lengths = metres_in(length)
    readings = tuple(Reading(m / span, shapes) for span, shapes in spans.items() for m in lengths)
    trouble = ""
    if not spans:
        trouble = f"The scale label '{wording}' has no straight line beside it."
    elif len(spans) > 1:
        sizes = " or ".join(f"{span:.6g}" for span in sorted(spans)[:4])
        trouble = f"The scale label '{wording}' could mean several lines, {sizes} units long."
    elif len(lengths) > 1:
        trouble = (
            f"The scale label '{wording}' could mean {lengths[0]:,.9g} m or {lengths[1]:,.9g} m, "
            "as its separator may mark decimals or thousands."
        )
    return ScaleLine(wording, readings, texts, trouble, bars=len(spans))
