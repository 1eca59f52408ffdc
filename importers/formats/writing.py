"""What the DXF and SVG writers share."""

import cmath
import math

from netcore.layout.drawing import Drawing, Point, Text

from .flattening import text_width

Bounds = tuple[float, float, float, float]
"""Left, bottom, right and top."""

_MARGIN = 0.03
_ARROWHEAD = 0.006


def layer_keys(drawing: Drawing) -> set[str]:
    """The drawing's named layers in lower case, which is how CAD programs compare them."""
    layers = [shape.origin.layer for shape in drawing.shapes]
    layers += [text.origin.layer for text in drawing.texts]
    return {layer.lower() for layer in layers if layer}


def page(*drawings: Drawing) -> Bounds:
    """A rectangle round the drawings, with a margin."""
    points = [point for drawing in drawings for shape in drawing.shapes for point in shape.points]
    points += [end for drawing in drawings for text in drawing.texts for end in _ends(text)]
    xs, ys = zip(*points or [(0.0, 0.0)], strict=True)
    margin = _MARGIN * math.hypot(max(xs) - min(xs), max(ys) - min(ys)) or 1.0
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin


def _ends(text: Text) -> list[Point]:
    half = max(map(text_width, text.text.split("\n"))) * text.height / 2
    reach, (x, y) = cmath.rect(half, math.radians(text.rotation)), text.centre
    return [(x - reach.real, y - reach.imag), (x + reach.real, y + reach.imag)]


def arrowhead_length(bounds: Bounds) -> float:
    """Large enough to be seen with the whole page on a screen."""
    return _ARROWHEAD * math.dist(bounds[:2], bounds[2:])
