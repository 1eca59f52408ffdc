"""A network written into a drawing reads back the same, and follows later edits."""

import tempfile
from pathlib import Path
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from network_sketch import Sketch, both_formats, corners, faults, links, names, two_rooms

from floorflow.importers import read_layout, write_layout
from netcore.errors import InputError
from netcore.layout.layout import Layout, Provenance
from netcore.layout.network import Node, Segment


def facts(layout):
    """All but where things stand in the file, with lengths to a hundredth of a millimetre."""

    def rounded(points):
        return (np.round(np.array(points) + 1.234e-6, 5) + 0).tolist()

    nodes = {
        n.name: (
            n.label,
            n.kind,
            n.named,
            n.clearance,
            rounded(n.polygon),
            [*map(rounded, n.holes)],
        )
        for n in layout.nodes
    }
    segments = [
        (s.start, s.end, s.one_way, s.kind, s.width, s.name, rounded(s.points))
        for s in layout.segments
    ]
    source = layout.source
    return (
        nodes,
        sorted(segments, key=repr),
        source.metres_per_unit,
        source.scale_known,
        source.mode,
    )


def written(layout, target, original=None):
    write_layout(layout, target, original)
    return read_layout(target)


NAMES = st.sampled_from(["A", "a", "Store #2", "Node 7", "Склад 1", "<b>&\"'", "%%d ^J\\P", "101"])
STEPS = st.integers(0, 6)


@st.composite
def nodes(draw, name):
    """On a coarse grid, so that they often nest, touch, overlap and coincide."""
    x, y, size = draw(STEPS), draw(STEPS), draw(st.sampled_from([0, 2, 2, 4, 8]))
    named = draw(st.booleans()) or name in ("A", "a")
    if not size:
        return Node(name, ((x, y),), kind="junction", named=named)
    return Node(
        name,
        tuple(corners(x, y, size, size)),
        holes=draw(st.sampled_from([(), (tuple(corners(x + 0.25, y + 0.25, 0.2, 0.2)),)])),
        label=draw(st.sampled_from(["", "TWO\nLINES 12 m²"])),
        kind=draw(st.sampled_from(["room", "entrance"])),
        named=named,
        clearance=draw(st.sampled_from([0.0, 0.3])),
    )


@st.composite
def segments(draw, places):
    start, end = draw(st.permutations(places))[:2]
    first, last = (draw(st.sampled_from([*n.polygon, n.centre])) for n in (start, end))
    return Segment(
        start.name,
        end.name,
        (first, *draw(st.lists(st.tuples(STEPS, st.integers(20, 22)), max_size=1)), last),
        one_way=draw(st.booleans()),
        kind=draw(st.sampled_from(["path", "door"])),
        width=draw(st.sampled_from([None, 0.9])),
        name=draw(st.sampled_from(["", "Ramp"])),
    )


@st.composite
def layouts(draw):
    places = [draw(nodes(name)) for name in draw(st.lists(NAMES, min_size=2, unique=True))]
    source = Provenance(
        metres_per_unit=draw(st.sampled_from([1.0, 0.001, 0.0254, 1 / 3])),
        scale_known=draw(st.booleans()),
        mode=draw(st.sampled_from(["drawn", "derived"])),
    )
    return Layout(tuple(places), tuple(draw(st.lists(segments(places), max_size=6))), source)


@given(layouts(), st.permutations(both_formats))
def test_any_network_survives_both_formats(layout, suffixes):
    with tempfile.TemporaryDirectory() as folder:
        again = layout
        for suffix in suffixes:
            again = written(again, Path(folder, f"out.{suffix}"))
            assert facts(again) == facts(layout)


@pytest.mark.parametrize("suffix", both_formats)
@pytest.mark.parametrize("mode", ["drawn", "derived"])
def test_an_imported_plan_comes_back_with_no_options(sketch, tmp_path, suffix, mode):
    two_rooms(sketch, 37)
    if mode == "drawn":
        sketch.box("", 90, 70, 140, 100, layer="Sim").box("", 90, 230, 140, 100, layer="Sim")
        sketch.line((90, 70), (90, 150), layer="Sim").line((90, 150), (90, 230), layer="Sim")
    layout = sketch.read(scale=1 / 37, network_layers=("Sim",) if mode == "drawn" else ())
    before = sketch.path.read_bytes()
    once = written(layout, tmp_path / f"once.{suffix}", sketch.path)
    twice = written(once, tmp_path / f"twice.{suffix}", tmp_path / f"once.{suffix}")
    assert facts(twice) == facts(once) == facts(layout)
    assert faults(twice) == faults(layout) == []
    assert len(twice.backdrop.shapes) == len(once.backdrop.shapes)
    assert sketch.path.read_bytes() == before
    for old, new in zip(*(roles(each) for each in (layout, twice)), strict=True):
        assert old == new


def roles(layout):
    layers = {(shape.origin.layer, shape.role) for shape in layout.backdrop.shapes}
    return sorted(pair for pair in layers if not pair[0].startswith("floorflow"))


def test_survey_coordinates(sketch, tmp_path):
    x, y = 512_345.678, 6_123_456.789
    sketch.box("A", x, y).box("B", x + 10, y).line((x, y), (x + 5, y + 1)).line(
        (x + 5, y + 1), (x + 9, y)
    )
    layout = sketch.read()
    for suffix in both_formats:
        assert facts(written(layout, tmp_path / f"out.{suffix}", sketch.path)) == facts(layout)


def test_the_original_is_never_overwritten(pair):
    layout = pair.line((0, 0), (10, 0)).read()
    before = pair.path.read_bytes()
    for original in (pair.path, None):
        with pytest.raises(InputError, match="never overwritten"):
            write_layout(layout, pair.path, original)
    assert pair.path.read_bytes() == before


@pytest.fixture
def copy(tmp_path):
    """Writes back a network where a line from A ends on a desk in B, and another in B itself."""

    def copy(suffix):
        sketch = Sketch(tmp_path, suffix).box("A", 0, 0).box("B", 10, 0).box("C", 10, 10)
        sketch.box("Desk", 11, 1, 1, 1).line((0, 1), (11, 1)).line((0, -1), (9, -1))
        write_layout(sketch.read(), tmp_path / f"copy.{suffix}", sketch.path)
        return tmp_path / f"copy.{suffix}"

    return copy


def entities(space, layer):
    return list(space.query(f'*[layer=="floorflow-{layer}"]'))


def line_to_b(space):
    return next(line for line in entities(space, "segments") if line[0][1] < 0)


def move_an_end(space):
    line_to_b(space)[-1] = (10, 10)


def move_an_end_into_a_nested_node(space):
    line_to_b(space)[-1] = (11.2, 1.2)


def delete_a_line(space):
    space.delete_entity(line_to_b(space))


def add_a_spur(space):
    space.add_lwpolyline([(10, 10), (5, 10), (5, 1)], dxfattribs={"layer": "floorflow-segments"})


def add_a_node_over_an_end(space):
    space.add_circle((9, -1), 0.5, {"layer": "floorflow-nodes"})
    space.add_text("Till", height=0.1, dxfattribs={"layer": "0", "insert": (8.9, -1)})


def retype_a_name(space):
    text = next(t for t in entities(space, "labels") if t.plain_text() == "Desk")
    text.dxf.text = "Till"


def move_a_node_away(space):
    min(entities(space, "nodes"), key=lambda outline: outline[0][0]).translate(0, -20, 0)


def move_everything(space):
    for entity in space:
        entity.translate(100, 50, 0)


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (move_an_end, ["A-C", "A-Desk"]),
        (move_an_end_into_a_nested_node, ["A-Desk", "A-Desk"]),
        (delete_a_line, ["A-Desk"]),
        (add_a_spur, ["A-B", "A-Junction 1", "C-Junction 1", "Desk-Junction 1"]),
        (add_a_node_over_an_end, ["A-Desk", "A-Till"]),
        (retype_a_name, ["A-B", "A-Till"]),
        (move_a_node_away, []),
        (move_everything, ["A-B", "A-Desk"]),
    ],
)
def test_edits_in_cad_are_respected(copy, edit, expected):
    path = copy("dxf")
    document = ezdxf.readfile(path)
    edit(document.modelspace())
    document.save()
    assert links(read_layout(path)) == expected


def test_a_drawing_rescaled_in_cad_keeps_its_size(copy):
    path = copy("dxf")
    document = ezdxf.readfile(path)
    for entity in document.modelspace():
        entity.scale_uniform(1000)
    document.save()
    layout = read_layout(path)
    assert (layout.source.metres_per_unit, links(layout)) == (0.001, ["A-B", "A-Desk"])


@pytest.mark.parametrize("where", ["text", "label"])
def test_a_node_renamed_in_an_svg_editor(copy, where):
    path = copy("svg")
    tree = ElementTree.parse(path)
    label = "{http://www.inkscape.org/namespaces/inkscape}label"
    for element in tree.iter():
        if where == "text" and element.text == "Desk":
            element.text = "Till"
        if where == "label" and "Desk" in (element.get(label), element.get("data-name")):
            element.set(label, "Till")
    tree.write(path)
    layout = read_layout(path)
    assert (links(layout), len(names(layout))) == (["A-B", "A-Till"], 4)


@pytest.mark.parametrize("suffix", both_formats)
def test_written_names_keep_off_the_plans_labels_and_stay_put(tmp_path, suffix):
    sketch = Sketch(tmp_path, suffix).box("A", 0, 0).box("", 10, 0).line((0, 0), (10, 0))
    again = sketch.read()
    for name in ("first", "second"):
        again = written(again, tmp_path / f"{name}.{suffix}")
        ours = {t.text: t for t in again.backdrop.texts if "floorflow-labels" in t.groups}
        assert ours["Node 1"].centre == pytest.approx((10, 0), abs=0.01)
        x, y = ours["A"].centre
        assert x == pytest.approx(0, abs=0.01)
        assert (0.3 + ours["A"].height) / 2 < abs(y) < 2  # past the label, inside the node
