"""From a Drawing to a DXF file."""

import io
import re
from typing import Any

from ezdxf import zoom
from ezdxf.colors import RGB, aci2rgb
from ezdxf.document import Drawing as Document
from ezdxf.filemanagement import new
from ezdxf.lldxf.const import DXF2007, MTEXT_MIDDLE_CENTER

from netcore.layout.drawing import Drawing, Point, Shape, Text

from ..writing import arrowhead_length, layer_keys, page
from .document import open_document, plan_space, units_code
from .notes import APPLICATION, Note, attach
from .texts import unescaped

_NEARLY_BLACK = 48
_PRIMARY_COLOURS = (7, 1, 2, 3, 4, 5, 6, 8)


def encode(added: Drawing, beneath: Drawing | bytes) -> bytes:
    """The content of a file with `added` over another drawing, or over another DXF file."""
    if isinstance(beneath, bytes):
        document = open_document(beneath)
        # Older versions lack entities that we write, or letters outside one code page.
        document.dxfversion = max(document.dxfversion, DXF2007)
        document.audit()
        plotter = _Plotter(document, arrowhead_length(page(added)))
        plotter.clear(layer_keys(added))
    else:
        unit = added.declared_metres_per_unit or beneath.declared_metres_per_unit
        document = new(DXF2007, units=units_code(unit))
        bounds = page(beneath, added)
        zoom.window(document.modelspace(), bounds[:2], bounds[2:])
        plotter = _Plotter(document, arrowhead_length(bounds))
        plotter.plot(beneath, exact=False)
    plotter.plot(added, exact=True)
    stream = io.StringIO()
    document.write(stream)
    return stream.getvalue().encode("utf-8", "replace")


class _Plotter:
    def __init__(self, document: Document, arrowhead: float) -> None:
        self._document = document
        self._space: Any = plan_space(document)
        self._arrowhead = arrowhead
        self._layer_colours: dict[str, str] = {}
        if APPLICATION not in document.appids:
            document.appids.add(APPLICATION)

    def clear(self, layers: set[str]) -> None:
        for entity in list(self._space):
            dxf = entity.dxf
            if dxf.is_supported("layer") and unescaped(dxf.layer).lower() in layers:
                entity.destroy()
        self._space.purge()

    def plot(self, drawing: Drawing, exact: bool) -> None:
        """Exact shapes come back as they are. The others need only look the same."""
        for shape in drawing.shapes:
            if exact or shape.stroke or not shape.fill or shape.name or shape.data:
                self._outline(shape, exact)
            else:
                self._fill(shape, shape.fill)
        for text in drawing.texts:
            self._text(text)

    def _outline(self, shape: Shape, exact: bool) -> None:
        pen = self._pen(shape.origin.layer, shape.stroke or shape.fill)
        outline = self._space.add_lwpolyline(shape.points, "xy", close=shape.closed, dxfattribs=pen)
        note = Note(shape.name, shape.arrow, tuple(shape.data.items()), fill=shape.fill)
        if exact or shape.holes or note != Note():
            attach(outline, note)
        for ring in shape.holes:
            hole = self._space.add_lwpolyline(ring, "xy", close=True, dxfattribs=pen)
            attach(hole, Note(hole_in=outline.dxf.handle))
        if shape.arrow in ("start", "both"):
            self._arrow(shape.points, pen)
        if shape.arrow in ("end", "both"):
            self._arrow(shape.points[::-1], pen)

    def _arrow(self, points: tuple[Point, ...], pen: dict[str, Any]) -> None:
        """An arrowhead at the first point."""
        tip = complex(*points[0])
        if back := next((complex(*point) - tip for point in points if point != points[0]), 0):
            back *= min(self._arrowhead / abs(back), 0.8)
            corners = [tip, tip + back * (1 + 0.3j), tip + back * (1 - 0.3j)]
            head = self._space.add_solid([(c.real, c.imag) for c in corners], dxfattribs=pen)
            attach(head, Note(ornament=True))

    def _fill(self, shape: Shape, colour: str) -> None:
        pen = self._pen(shape.origin.layer, colour)
        hatch = self._space.add_hatch(color=256, dxfattribs=pen)
        if len(colour) == 9:
            hatch.transparency = 1 - int(colour[7:], 16) / 255
        hatch.paths.add_polyline_path(shape.points)
        for hole in shape.holes:
            hatch.paths.add_polyline_path(hole, flags=16)

    def _text(self, text: Text) -> None:
        settings = {
            **self._pen(text.origin.layer, None),
            "insert": text.centre,
            "char_height": text.height,
            "rotation": text.rotation,
            "attachment_point": MTEXT_MIDDLE_CENTER,
        }
        self._space.add_mtext(_escaped(text.text), settings)

    def _pen(self, layer: str, colour: str | None) -> dict[str, Any]:
        """A layer takes the colour of its first entity; only others need their own."""
        name = re.sub(r'[<>/\\":;?*|=`,\x00-\x1f]', "_", layer)[:255].strip() or "0"
        if name not in self._layer_colours:
            self._layer_colours[name] = self._show_layer(name, colour or "#000000")
        if colour is None or colour[:7] == self._layer_colours[name]:
            return {"layer": name}
        return {"layer": name, **_colour_settings(colour)}

    def _show_layer(self, name: str, colour: str) -> str:
        layers = self._document.layers
        if name == "0":
            return "#000000"
        if name in layers:
            layers.discard(name)
        layers.add(name, **_colour_settings(colour))
        return colour[:7]


def _colour_settings(colour: str) -> dict[str, Any]:
    """Black, or nearly, is colour 7, which shows white on a dark screen."""
    rgb = RGB.from_hex(colour[:7])
    if max(rgb) < _NEARLY_BLACK:
        return {"color": 7}
    nearest = min(
        _PRIMARY_COLOURS,
        key=lambda i: sum(abs(a - b) for a, b in zip(aci2rgb(i), rgb, strict=True)),
    )
    return {"color": nearest, "true_color": int(colour[1:7], 16)}


def _escaped(text: str) -> str:
    """MTEXT content that shows exactly this text."""
    text = re.sub(r"[\\{}]", r"\\\g<0>", re.sub(r"[\x00-\x09\x0b-\x1f]", " ", text))
    return re.sub(r"%(?=[%<])", "{%}", text).replace("^", "^ ").replace("\n", r"\P")
