"""Small DXF and SVG files, written and read back in one call."""

import tempfile
from pathlib import Path

import ezdxf
import pytest
import shapely
from floorflow.importers.formats import read_drawing

NAMESPACES = (
    'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
    'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" '
    'xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd"'
)


def read_bytes(content, name):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content)
        return read_drawing(path)


def svg_source(body, root='viewBox="0 0 200 100"'):
    return f"<svg {NAMESPACES} {root}>{body}</svg>".encode()


def read_svg(body, root='viewBox="0 0 200 100"'):
    return read_bytes(svg_source(body, root), "plan.svg")


def new_dxf(version="R2013", **options):
    document = ezdxf.new(version, **options)
    return document, document.modelspace()


def dxf_source(document, fmt="asc"):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "plan.dxf")
        document.saveas(path, fmt=fmt)
        return path.read_bytes()


def read_dxf(document, fmt="asc"):
    return read_bytes(dxf_source(document, fmt), "plan.dxf")


def bare_dxf(*entities, header=""):
    """A file as a short script would write it, from tags separated by spaces."""
    tags = f"{header} 0 SECTION 2 ENTITIES {' '.join(entities)} 0 ENDSEC 0 EOF"
    return "\n".join(tags.split()).encode() + b"\n"


def near(points, tolerance=1e-9):
    return tuple(pytest.approx(point, abs=tolerance) for point in points)


def bounds(shape):
    return pytest.approx(shapely.MultiPoint(shape.points).bounds, abs=1e-9)


def area(shape):
    return shapely.Polygon(shape.points, shape.holes).area


def left_out(drawing):
    return {(entry.type, entry.layer): entry.count for entry in drawing.skipped}
