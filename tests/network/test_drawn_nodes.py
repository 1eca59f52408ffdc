"""What counts as a node, and what it is called."""

import itertools
import math
import random

import pytest
from network_sketch import Sketch, corners, faults, found, links, names, svg_document

from floorflow.importers import ImportSettings, read_layout


def node(layout, name):
    return next(node for node in layout.nodes if node.name == name)


def test_a_named_rectangle_is_a_node(pair):
    layout = pair.line((0, 0), (10, 0)).read()
    assert names(layout) == ["A", "B"]
    assert node(layout, "B").shape.bounds == pytest.approx((8, -2, 12, 2))
    assert (node(layout, "B").label, node(layout, "B").origin.layer) == ("B", "network")
    assert faults(layout) == []


@pytest.mark.parametrize("draw", [Sketch.box, Sketch.loose_box])
@pytest.mark.parametrize("degrees", [0, 30])
def test_rotated_and_loose_rectangles(pair, draw, degrees):
    draw(pair, "C", 10, 10, 6, 2, degrees)
    layout = pair.line((0, 0), (10, 0)).line((10, 0), (10, 10)).read()
    assert links(layout) == ["A-B", "B-C"]
    assert node(layout, "C").shape.area == pytest.approx(12)
    assert faults(layout) == []


def test_loose_sides_may_miss_each_other_a_little(pair):
    pair.line((8, 8), (11.97, 8)).line((12, 8), (12, 12.03)).line((12, 12), (8, 12))
    pair.line((8, 11.96), (8, 8.02)).text("C", 10, 10)
    layout = pair.line((0, 0), (10, 0)).line((10, 0), (10, 10)).read()
    assert links(layout) == ["A-B", "B-C"]
    assert node(layout, "C").shape.area == pytest.approx(16, abs=0.2)


def test_a_polyline_that_returns_to_its_start_is_an_outline(pair):
    ring = corners(10, 10)
    layout = pair.line(*ring, ring[0]).text("C", 10, 10).line((10, 0), (10, 10)).read()
    assert links(layout) == ["B-C"]


def test_loose_boxes_side_by_side(sketch):
    sketch.loose_box("A", 0, 0).loose_box("B", 4, 0).line((0, 1), (4, 1))
    layout = sketch.read()
    assert (names(layout), links(layout), faults(layout)) == (["A", "B"], ["A-B"], [])


def test_a_loose_box_nested_in_another_node(sketch):
    sketch.box("Hall", 0, 0, 20, 20).loose_box("Desk", 5, 5, 2, 2).box("B", 20, 0)
    assert links(sketch.line((5, 5), (20, 0)).line((0, 0), (20, 1)).read()) == ["B-Desk", "B-Hall"]


@pytest.mark.parametrize("draw", [Sketch.box, Sketch.loose_box])
def test_four_lines_round_four_nodes_are_segments(sketch, draw):
    centres = corners(0, 0, 10, 10)
    for name, centre, before in zip("ABCD", centres, centres[-1:] + centres, strict=False):
        draw(sketch, name, *centre).line(before, centre)
    assert links(sketch.read()) == ["A-B", "A-D", "B-C", "C-D"]


def test_a_grid_of_loose_boxes_joined_centre_to_centre(sketch):
    for x, y in itertools.product((0, 10, 20), repeat=2):
        sketch.loose_box(f"R{x}/{y}", x, y)
        if x:
            sketch.line((x - 10, y), (x, y)).line((y, x - 10), (y, x))
    layout = sketch.read()
    assert (len(layout.nodes), len(layout.segments), faults(layout)) == (9, 12, [])


def test_a_mesh_of_routes_makes_no_nodes(pair):
    for x in (3, 5):
        pair.line((x, 0), (x + 2, 0)).line((x, 2), (x + 2, 2))
    for x in (3, 5, 7):
        pair.line((x, 0), (x, 2))
    layout = pair.line((0, 0), (3, 0)).line((7, 0), (10, 0)).read()
    assert [n.name for n in layout.nodes if n.kind != "junction"] == ["A", "B"]
    assert (len(layout.segments), faults(layout)) == (9, [])


def test_a_ring_road_is_no_node(pair):
    """Its spurs end on it from outside, and it goes round a node."""
    pair.box("C", 5, 10, 2, 2).loose_box("", 5, 10, 8, 8)
    pair.line((2, 0), (2, 6)).line((8, 0), (8, 6)).line((5, 10), (5, 14))
    layout = pair.read()
    assert [n.name for n in layout.nodes if n.kind != "junction"] == ["C", "A", "B"]
    assert faults(layout) == []


def test_a_loop_on_a_layer_for_paths_is_a_way_round(pair):
    pair.outline(*corners(5, 10, 12, 6), layer="paths")
    pair.line((0, 0), (0, 7), layer="paths").line((10, 0), (10, 7), layer="paths")
    layout = pair.read()
    assert [n.name for n in layout.nodes if n.kind != "junction"] == ["A", "B"]
    assert sum(segment.length for segment in layout.segments) == pytest.approx(36 + 14)


def test_a_circle_is_a_node(pair):
    layout = pair.circle(10, 10, 2).text("C", 10, 10).line((10, 0), (10, 10)).read()
    assert links(layout) == ["B-C"]
    assert node(layout, "C").shape.area == pytest.approx(4 * math.pi, rel=0.02)


def test_a_block_is_one_node_named_by_its_attribute(sketch):
    sketch.block("Lab", 0, 0).block("Ward", 10, 0).text("Cupboard", 1, 1.5)
    layout = sketch.line((0, 0), (10, 0)).read()
    assert (names(layout), links(layout)) == (["Lab", "Ward"], ["Lab-Ward"])
    assert node(layout, "Ward").shape.bounds == pytest.approx((8, -2, 12, 2))


def test_an_outline_that_crosses_itself_is_repaired(pair):
    pair.outline((8, 8), (14, 14), (14, 6), (8, 10)).text("C", 13, 10).line((10, 0), (13, 10))
    layout = pair.read()
    assert links(layout) == ["B-C"]
    assert node(layout, "C").shape.is_valid
    assert len(found(layout, "repaired-outline")) == 1


def test_a_node_drawn_twice_is_one(pair):
    layout = pair.box("", 10, 0).line((0, 0), (10, 0)).read()
    assert (names(layout), faults(layout)) == (["A", "B"], [])


def test_a_page_border_is_no_node(pair):
    layout = pair.box("", 5, 0, 40, 30).line((0, 0), (10, 0)).line((0, 0), (0, 6)).read()
    assert (names(layout), faults(layout)) == (["A", "B"], ["loose-end"])


def test_text_names_the_smallest_node_that_holds_it(sketch):
    sketch.box("Hall", 0, 0, 20, 20).box("Desk", 5, 5, 2, 2).line((0, 0), (5, 5))
    assert links(sketch.read()) == ["Desk-Hall"]


def test_a_name_on_two_lines_leaves_out_the_area_and_small_notes(pair):
    pair.box("", 10, 10).text("Exam", 10, 10.5).text("2", 10, 10).text("16.0 m²", 10, 9.5)
    layout = pair.text("sink", 11, 8.5, 0.1).line((10, 0), (10, 10)).read()
    assert links(layout) == ["B-Exam 2"]


@pytest.mark.parametrize(
    ("shape", "text", "expected"),
    [
        ('<rect id="Id" inkscape:label="Label" {}/>', "Text", "Label"),
        ('<rect id="Id" data-name="Data" {}/>', "Text", "Data"),
        ('<rect id="Id" {}><title>Title</title></rect>', "Text", "Title"),
        ('<rect id="Id" {}/>', "Text", "Text"),
        ('<rect id="Id" {}/>', "", "Id"),
        ('<g id="Wrapper"><rect id="rect1234" {}/></g>', "", "Wrapper"),
        ('<g inkscape:groupmode="layer" inkscape:label="Own"><rect {}/></g>', "", "Own"),
        ('<g inkscape:groupmode="layer" inkscape:label="Layer 2"><rect {}/></g>', "", "Node 1"),
        ('<g id="nodes"><rect {}/></g>', "", "Node 1"),
        ('<rect id="rect1234" {}/>', "", "Node 1"),
    ],
)
def test_where_a_name_comes_from(tmp_path, shape, text, expected):
    body = shape.format('x="0" y="0" width="4" height="4"')
    body += f'<text x="1" y="2" font-size="0.4" fill="black">{text}</text>'
    body += '<rect id="Other" x="10" y="0" width="4" height="4"/><path d="M3 3H12"/>'
    path = tmp_path / "plan.svg"
    path.write_text(svg_document(f'<g id="network">{body}</g>'))
    assert names(read_layout(path, ImportSettings(scale=1))) == [expected, "Other"]


def test_a_group_names_the_box_round_its_icon(sketch):
    sketch.box("", 0, 0, layer="Lab").circle(1, 1, 0.3, layer="Lab").box("B", 10, 0)
    assert links(sketch.line((0, 0), (10, 0)).read(mode="drawn", network_layers=("*",))) == [
        "B-Lab"
    ]


def test_a_layer_that_holds_one_shape_names_it(sketch):
    sketch.layer = "0"
    sketch.box("", 0, 0, layer="Dock").loose_box("", 10, 0, layer="Store")
    sketch.box("", 20, 0, layer="Misc").box("", 30, 0, layer="Misc")
    sketch.line((0, 0), (10, 0)).line((10, 1), (20, 1)).line((20, 0), (30, 0))
    assert names(sketch.read()) == ["Dock", "Store", "Node 1", "Node 2"]


@pytest.mark.parametrize("seed", range(3))
def test_made_up_names_follow_position_and_not_order(sketch, seed):
    sketch.box("", 10, 0).box("", 0, 0).box("", 5, 10).box("Node 2", 20, 0)
    sketch.line((0, 0), (10, 0)).line((5, 10), (5, 0)).line((10, 0), (20, 0))
    random.Random(seed).shuffle(sketch.items)
    layout = sketch.read()
    assert [(n.name, n.named, round(n.centre[0])) for n in layout.nodes] == [
        ("Node 1", False, 5),
        ("Node 3", False, 0),
        ("Junction 1", False, 5),
        ("Node 4", False, 10),
        ("Node 2", True, 20),
    ]


def test_repeated_names_are_numbered_and_reported(sketch):
    sketch.box("Store", 20, 0).box("Store", 0, 0).box("Store #2", 30, 0).box("Store", 10, 0)
    layout = sketch.line((0, 0), (10, 0)).line((10, 0), (20, 0)).line((20, 0), (30, 0)).read()
    assert names(layout) == ["Store", "Store #3", "Store #4", "Store #2"]
    places = [(round(f.x), f.severity) for f in found(layout, "repeated-name")]
    assert places == [(10, "warning"), (20, "warning")]
