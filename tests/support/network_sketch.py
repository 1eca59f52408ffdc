"""One description of a small drawing, saved as DXF or as SVG without floorflow's own writers."""

import math
from xml.sax.saxutils import escape, quoteattr

import ezdxf
from ezdxf.enums import TextEntityAlignment

from floorflow.importers import ImportSettings, read_layout

both_formats = ("dxf", "svg")


def corners(x, y, width=4, height=4, degrees=0):
    """Of a rectangle with its centre at (x, y)."""
    turn = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
    signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    points = (complex(x, y) + complex(a * width, b * height) / 2 * turn for a, b in signs)
    return [(point.real, point.imag) for point in points]


class Sketch:
    """Coordinates have y up. Each item is a layer, a DXF writer and SVG text."""

    def __init__(self, folder, suffix, layer="network"):
        self.path = folder / f"plan.{suffix}"
        self.layer = layer
        self.items = []
        self.dxf_units = 0

    def _add(self, layer, dxf, svg):
        self.items.append((layer or self.layer, dxf, svg))
        return self

    def line(self, *points, layer=None, closed=False):
        listed = " ".join(f"{x!r},{-y!r}" for x, y in points)
        svg = f'<{"polygon" if closed else "polyline"} points="{listed}"/>'
        if len(points) == 2:
            return self._add(layer, lambda space, on: space.add_line(*points, dxfattribs=on), svg)
        return self._add(
            layer, lambda space, on: space.add_lwpolyline(points, close=closed, dxfattribs=on), svg
        )

    def outline(self, *points, layer=None):
        return self.line(*points, layer=layer, closed=True)

    def box(self, name, x, y, width=4, height=4, degrees=0, layer=None):
        self.outline(*corners(x, y, width, height, degrees), layer=layer)
        return self.text(name, x, y, layer=layer) if name else self

    def loose_box(self, name, x, y, width=4, height=4, degrees=0, layer=None):
        points = corners(x, y, width, height, degrees)
        for index in (0, 2, 1, 3):
            self.line(points[index - 1], points[index], layer=layer)
        return self.text(name, x, y, layer=layer) if name else self

    def circle(self, x, y, radius, layer=None):
        svg = f'<circle cx="{x}" cy="{-y}" r="{radius}"/>'
        return self._add(layer, lambda space, on: space.add_circle((x, y), radius, on), svg)

    def arc(self, x, y, radius, start, end, layer=None):
        """Anticlockwise, in degrees, through at most a half turn."""
        a, b = (
            f"{x + radius * math.cos(angle)} {-y - radius * math.sin(angle)}"
            for angle in map(math.radians, (start, end))
        )
        return self._add(
            layer,
            lambda space, on: space.add_arc((x, y), radius, start, end, dxfattribs=on),
            f'<path d="M {a} A {radius} {radius} 0 0 0 {b}"/>',
        )

    def bezier(self, *points, layer=None):
        first, *rest = (f"{x} {-y}" for x, y in points)
        return self._add(
            layer,
            lambda space, on: space.add_open_spline(points, dxfattribs=on),
            f'<path d="M {first} C {" ".join(rest)}"/>',
        )

    def text(self, words, x, y, height=0.3, layer=None):
        def dxf(space, on):
            text = space.add_text(words, height=height, dxfattribs=on)
            text.set_placement((x, y), align=TextEntityAlignment.MIDDLE_CENTER)

        svg = (
            f'<text x="{x}" y="{-y + height / 2}" font-size="{height / 0.7}" fill="black" '
            f'stroke="none" text-anchor="middle">{escape(words)}</text>'
        )
        return self._add(layer, dxf, svg)

    def block(self, name, x, y, layer=None):
        """A 4 by 4 symbol with a circle and a stroke in it, named by an attribute or a label."""

        def dxf(space, on):
            if "ROOM" not in space.doc.blocks:
                block = space.doc.blocks.new("ROOM")
                block.add_lwpolyline(corners(0, 0), close=True)
                block.add_circle((0, 0), 1)
                block.add_line((-1, -1), (1, 1))
            space.add_blockref("ROOM", (x, y), on).add_attrib("NAME", name, (x, y + 3))

        svg = f'<use href="#ROOM" x="{x}" y="{-y}" data-name={quoteattr(name)}/>'
        return self._add(layer, dxf, svg)

    def door(self, x, y, width, layer="A-DOOR"):
        """In a level wall, from (x, y) to the right, and opening upwards."""
        return self.line((x, y), (x, y + width), layer=layer).arc(x, y, width, 0, 90, layer=layer)

    def save(self):
        if self.path.suffix == ".dxf":
            document = ezdxf.new(units=self.dxf_units)
            for layer, write, _ in self.items:
                write(document.modelspace(), {"layer": layer})
            document.saveas(self.path)
            return self.path
        layers = {}
        for layer, _, svg in self.items:
            layers.setdefault(layer, []).append(svg)
        groups = "".join(
            "".join(items) if layer == "0" else f"<g id={quoteattr(layer)}>{''.join(items)}</g>"
            for layer, items in layers.items()
        )
        self.path.write_text(svg_document(groups), encoding="utf-8")
        return self.path

    def read(self, **settings):
        """In metres, unless the settings say otherwise."""
        if "units" not in settings:
            settings.setdefault("scale", 1)
        return read_layout(self.save(), ImportSettings(**settings))


def svg_document(body):
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-50 -50 100 100" '
        'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" '
        'fill="none" stroke="black" stroke-width="0.02"><defs><g id="ROOM">'
        '<rect x="-2" y="-2" width="4" height="4"/><circle r="1"/><path d="M-1 1L1 -1"/></g>'
        '<marker id="tip" orient="auto-start-reverse"><path d="M0 -1L2 0L0 1z"/></marker>'
        f"</defs>{body}</svg>"
    )


def names(layout):
    return [node.name for node in layout.nodes]


def links(layout):
    """`A-B` for a two-way segment and `A>B` for a one-way one, sorted."""
    return sorted(
        f"{s.start}>{s.end}" if s.one_way else "-".join(sorted((s.start, s.end)))
        for s in layout.segments
    )


def found(layout, code):
    return [finding for finding in layout.findings if finding.code == code]


def faults(layout):
    return [finding.code for finding in layout.findings if finding.severity != "info"]


def two_rooms(sketch, unit=1):
    """An architect's plan: rooms 5 m by 4 m, one above the other, with 0.9 m doors."""

    def wall(*points):
        sketch.outline(*((x * unit, y * unit) for x, y in points), layer="A-WALL")

    for y in (0, 4):
        wall((0, y - 0.1), (2, y - 0.1), (2, y + 0.1), (0, y + 0.1))
        wall((2.9, y - 0.1), (5, y - 0.1), (5, y + 0.1), (2.9, y + 0.1))
        sketch.door(2 * unit, (y + 0.1) * unit, 0.9 * unit)
    wall(
        *((0, -0.1), (0, 7.9), (5, 7.9), (5, -0.1)),
        *((5.2, -0.1), (5.2, 8.1), (-0.2, 8.1), (-0.2, -0.1)),
    )
    for name, y in (("Hall", 2), ("Office", 6)):
        sketch.text(name, 2.5 * unit, y * unit, 0.3 * unit, layer="A-TEXT")
    return sketch
