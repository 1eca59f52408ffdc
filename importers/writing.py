"""What the DXF and SVG writers share."""

import math

from netcore.layout.drawing import Drawing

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
    points += [text.centre for drawing in drawings for text in drawing.texts]
    xs, ys = zip(*points or [(0.0, 0.0)], strict=True)
    margin = _MARGIN * math.hypot(max(xs) - min(xs), max(ys) - min(ys)) or 1.0
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin


def arrowhead_length(bounds: Bounds) -> float:
    """Large enough to be seen with the whole page on a screen."""
    return _ARROWHEAD * math.dist(bounds[:2], bounds[2:])
