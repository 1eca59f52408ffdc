"""What each drawn node is called."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import shapely

from netcore.layout.drawing import Drawing, Shape, Text
from netcore.layout.network import Node

from ..arrays import points_at
from ..derive.labels import tidy_name
from ..overflow import with_overflow
from ..writeback import marks
from .layers import names_a_layer
from .parts import NOWHERE, Outline, geometries, holders
from .written import written_names, written_node

LINE_SPACING = 2.2
"""Text heights between the middles of two texts that are lines of one name."""

_DEFAULT_LAYER = re.compile(
    r"0|defpoints|default|(?:layer|ebene|calque|capa|livello|слой|图层)[\s_-]*\d*", re.IGNORECASE
)


def label_nodes(drawing: Drawing, outlines: list[Outline]) -> tuple[list[Node], set[int]]:
    """A node for each outline, whose name may be empty or repeat, and the texts that they use."""
    shapes = drawing.shapes
    inside = _texts_inside(drawing, outlines)
    own_layers = _own_layers(shapes, outlines)
    renamed = written_names(drawing, outlines)
    nodes, used = [], set()
    for number, outline in enumerate(outlines):
        parts = [shapes[part] for part in outline.parts]
        if marks.is_written(parts[0]):
            nodes.append(written_node(parts[0], outline, renamed.get(number)))
            continue
        texts = _label_texts(drawing.texts, inside.get(number, []), parts[0], outline)
        used.update(texts)
        label = "\n".join(drawing.texts[index].text.strip() for index in texts)
        name = _name(parts, label, own_layers.get(number, ""))
        origin = parts[0].origin
        nodes.append(
            Node(name, outline.ring, outline.holes, label, named=bool(name), origin=origin)
        )
    return nodes, used


def _own_layers(shapes: Sequence[Shape], outlines: list[Outline]) -> dict[int, str]:
    """The layer or group of each outline that is all there is on it, but for icons inside."""
    counts = Counter(shape.origin.layer for shape in shapes)
    on_layer = defaultdict(list)
    for number, outline in enumerate(outlines):
        on_layer[shapes[outline.parts[0]].origin.layer].append(number)
    own = {}
    for layer, numbers in on_layer.items():
        if _DEFAULT_LAYER.fullmatch(layer) or names_a_layer(layer) or marks.layer_of((layer,)):
            continue
        if counts[layer] <= sum(len(outlines[number].parts) for number in numbers):
            largest = max(numbers, key=lambda number: outlines[number].geometry.area)
            others = [outlines[number] for number in numbers if number != largest]
            if shapely.covers(outlines[largest].geometry, geometries(others)).all():
                own[largest] = layer
    return own


def _name(parts: list[Shape], label: str, own_layer: str) -> str:
    for name in (
        *(part.name for part in parts if not _is_inherited(part.name, part)),
        _without_measures(label),
        *(part.chosen_id for part in parts if not _is_inherited(part.chosen_id, part)),
        own_layer,
    ):
        if name := " ".join(name.split()):
            return name
    return ""


def _is_inherited(name: str, shape: Shape) -> bool:
    """Is it just the name of the network's layer, which happens to wrap only this shape?"""
    return name in shape.groups and names_a_layer(name)


def _without_measures(label: str) -> str:
    """One line is the name as it stands. Further lines often give the room's area."""
    return (tidy_name(label) or label) if "\n" in label else label


def _texts_inside(drawing: Drawing, outlines: list[Outline]) -> dict[int, list[int]]:
    """The texts of each outline: those that it is the smallest to hold, or that overflow it."""
    inside = defaultdict(list)
    areas = geometries(outlines)
    held = holders(areas, points_at([text.centre for text in drawing.texts]))
    names = [i for i, text in enumerate(drawing.texts) if not text.role and tidy_name(text.text)]
    moved = with_overflow([drawing.texts[index] for index in names], held[names], areas)
    for index, number in zip(names, moved.tolist(), strict=True):
        if number != held[index] and not _has_name(drawing.shapes[outlines[number].parts[0]]):
            held[index] = number
    for index, (text, number) in enumerate(zip(drawing.texts, held.tolist(), strict=True)):
        if number != NOWHERE and not text.role and text.text.strip():
            inside[number].append(index)
    return inside


def _has_name(shape: Shape) -> bool:
    return any(name and not _is_inherited(name, shape) for name in (shape.name, shape.chosen_id))


def _label_texts(
    texts: Sequence[Text], inside: list[int], shape: Shape, outline: Outline
) -> list[int]:
    """The likeliest name among the texts, with the lines above and below it, from the top."""
    if len(inside) < 2:
        return inside
    centre = outline.geometry.centroid.coords[0]

    def merit(index: int) -> tuple[bool, bool, float, float]:
        text = texts[index]
        is_beside = text.origin.layer == shape.origin.layer or bool(marks.layer_of(text.groups))
        is_name = bool(tidy_name(text.text))
        return (is_name, is_beside, round(text.height, 3), -math.dist(text.centre, centre))

    chief = texts[max(inside, key=merit)]
    angle = math.radians(chief.rotation)
    upright = complex(math.cos(angle), -math.sin(angle)) / (chief.height or 1)
    offsets = {i: (complex(*texts[i].centre) - complex(*chief.centre)) * upright for i in inside}
    stack = {
        texts[index].text: index
        for index, offset in sorted(offsets.items(), key=lambda item: -item[1].imag)
        if texts[index].origin.layer == chief.origin.layer
        and math.isclose(texts[index].height, chief.height, rel_tol=0.05)
        and abs(offset.imag) <= LINE_SPACING
        and abs(offset.real) <= len(chief.text) / 2
    }
    return list(stack.values())
