"""The sheet as a DXF in millimetres."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ezdxf import colors, units, zoom
from ezdxf._options import options
from ezdxf.document import Drawing
from ezdxf.enums import MTextEntityAlignment
from ezdxf.filemanagement import new
from ezdxf.layouts.blocklayout import BlockLayout
from ezdxf.layouts.layout import Modelspace

from .marks import (
    DIMENSION_TEXT,
    INK,
    Arc,
    Circle,
    Dimension,
    Insert,
    Label,
    Layer,
    Line,
    Mark,
    Solid,
)

DIMENSION_STYLE = {
    "dimtxt": DIMENSION_TEXT,
    "dimtsz": 100,  # ticks, not arrows
    "dimexo": 300,
    "dimexe": 150,
    "dimgap": 80,
    "dimtad": 1,
    "dimdec": 0,
    "dimlfac": 1,
}


def dxf_text(layers: Sequence[Layer], extents: tuple[float, float, float, float]) -> str:
    with _without_timestamps():
        document = new("R2013", units=units.MM)
        document.styles.get("Standard").dxf.font = "arial.ttf"
        document.dimstyles.new("ARCH-100", dxfattribs=DIMENSION_STYLE)
        for layer in layers:
            entry = document.layers.add(layer.name, lineweight=round(layer.pen * 100))
            if layer.colour != INK:  # a new layer has colour 7, which suits any background
                entry.rgb = colors.RGB.from_hex(layer.colour)
            for mark in layer.marks:
                _add(mark, document.modelspace(), {"layer": layer.name})
        document.modelspace().reset_extents((*extents[:2], 0), (*extents[2:], 0))
        zoom.window(document.modelspace(), extents[:2], extents[2:])
        return _written(document)


@contextmanager
def _without_timestamps() -> Iterator[None]:
    before = options.write_fixed_meta_data_for_testing
    options.write_fixed_meta_data_for_testing = True
    try:
        yield
    finally:
        options.write_fixed_meta_data_for_testing = before


def _written(document: Drawing) -> str:
    # Left to itself ezdxf lists these in the order of a set, which differs from run to run.
    for name in sorted(document.entitydb.dxf_types_in_use()):
        document.classes.add_class(name)
    text = io.StringIO()
    document.write(text)
    return text.getvalue()


def _add(mark: Mark, space: Modelspace | BlockLayout, attributes: dict[str, Any]) -> None:
    match mark:
        case Line(points=(start, end)):
            space.add_line(start, end, dxfattribs=attributes)
        case Line():
            space.add_lwpolyline(mark.points, close=mark.closed, dxfattribs=attributes)
        case Arc():
            space.add_arc(mark.centre, mark.radius, mark.start, mark.end, dxfattribs=attributes)
        case Circle():
            space.add_circle(mark.centre, mark.radius, dxfattribs=attributes)
        case Solid():
            hatch = space.add_hatch(color=colors.BYLAYER, dxfattribs=attributes)
            for index, ring in enumerate(mark.rings):
                hatch.paths.add_polyline_path(ring, flags=0 if index else 1)
        case Label():
            text = space.add_mtext(
                "\n".join(mark.lines), {**attributes, "char_height": mark.height}
            )
            text.set_location(mark.centre, mark.rotation, MTextEntityAlignment.MIDDLE_CENTER)
        case Insert():
            placing = {"rotation": mark.rotation, "xscale": -1 if mark.mirrored else 1}
            space.add_blockref(_defined(mark, space.doc), mark.at, attributes | placing)
        case Dimension():
            space.add_aligned_dim(
                mark.start, mark.end, mark.offset, dimstyle="ARCH-100", dxfattribs=attributes
            ).render()


def _defined(insert: Insert, document: Drawing) -> str:
    """The block's name, after defining it on first use."""
    name = insert.block.name
    if name not in document.blocks:
        definition = document.blocks.new(name)
        for mark in insert.block.marks:
            _add(mark, definition, {"layer": "0"})
    return name
