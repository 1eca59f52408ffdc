from importlib.resources import files

import ezdxf
import pytest
import shapely
from floorflow.importers.formats import read_drawing
from floorflow.samples.clinic.draw import draw

from floorflow.importers import read_layout

FOLDER = files("floorflow.samples.clinic")
BOTH = pytest.mark.parametrize("name", ["clinic.dxf", "clinic.svg"])
USED_BY_THE_MODEL = {
    *("Entrance", "Reception", "Waiting room", "Triage 1", "Triage 2", "Blood draw"),
    *("Nurse station", "Doctors' office", "Equipment store"),
    *(f"Exam {number}" for number in range(1, 7)),
}


@pytest.fixture(scope="module")
def layouts():
    return {name: read_layout(FOLDER / name) for name in ("clinic.dxf", "clinic.svg")}


@pytest.fixture(scope="module")
def redrawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clinic")
    draw(folder)
    return folder


def to_the_micron(points):
    return sorted((round(x, 6), round(y, 6)) for x, y in points)


def network_of(layout):
    nodes = {node.name: to_the_micron(node.polygon) for node in layout.nodes}
    return nodes, sorted((s.start, s.end, to_the_micron(s.points)) for s in layout.segments)


def test_both_files_give_the_same_network(layouts):
    assert network_of(layouts["clinic.dxf"]) == network_of(layouts["clinic.svg"])


@pytest.mark.parametrize(("name", "unit"), [("clinic.dxf", 0.001), ("clinic.svg", 0.01)])
def test_the_network_is_read_as_drawn_with_no_errors_or_warnings(layouts, name, unit):
    layout = layouts[name]
    assert [finding for finding in layout.findings if finding.severity != "info"] == []
    assert (layout.source.mode, layout.source.scale_known) == ("drawn", True)
    assert layout.source.metres_per_unit == pytest.approx(unit)

    nodes = {node.name: node for node in layout.nodes}
    assert nodes.keys() >= USED_BY_THE_MODEL
    assert nodes["Exam 1"].shape.bounds == pytest.approx((11.25, 14.5, 15.2, 18.7))
    # 26 rooms need 25 ways to join them. Two more close the loops round the core and the hall.
    assert (len(nodes), len(layout.segments)) == (26, 27)


@BOTH
def test_paths_pass_well_clear_of_the_walls(layouts, name):
    layout = layouts[name]
    outlines = [shape for shape in layout.backdrop.shapes if shape.origin.layer == "A-WALL"]
    walls = shapely.MultiLineString([(*shape.points, shape.points[0]) for shape in outlines])
    paths = shapely.MultiLineString([segment.points for segment in layout.segments])
    assert paths.distance(walls) == pytest.approx(0.45)  # half the narrowest door


@BOTH
def test_the_committed_drawings_are_what_the_script_draws(redrawn, name):
    assert read_drawing(redrawn / name) == read_drawing(FOLDER / name)


@BOTH
def test_the_script_writes_the_same_bytes_each_time(redrawn, tmp_path, name):
    draw(tmp_path)
    assert (tmp_path / name).read_bytes() == (redrawn / name).read_bytes()


def test_the_dxf_is_sound_and_declares_millimetres():
    document = ezdxf.readfile(FOLDER / "clinic.dxf")
    audit = document.audit()
    assert (audit.errors, audit.fixes) == ([], [])
    assert document.units == ezdxf.units.MM


def test_the_text_and_walls_of_the_dxf_show_on_a_dark_screen():
    document = ezdxf.readfile(FOLDER / "clinic.dxf")
    names = {entity.dxf.layer for entity in document.modelspace().query("MTEXT DIMENSION")}
    layers = map(document.layers.get, {*names, "A-WALL"})
    assert {(layer.color, layer.rgb) for layer in layers} == {(7, None)}
