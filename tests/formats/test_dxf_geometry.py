import math

import pytest
from ezdxf.math import rational_bspline_from_arc
from ezdxf.xclip import XClip
from format_files import area, bounds, left_out, near, new_dxf, read_dxf
from hypothesis import given
from hypothesis import strategies as st

FLIPPED = {"extrusion": (0, 0, -1)}
SQUARE = [(0, 0), (4, 0), (4, 4), (0, 4)]


def radii(shape, centre):
    return [math.dist(point, centre) for point in shape.points]


def test_a_line_keeps_its_layer_handle_and_colour():
    document, space = new_dxf()
    document.layers.add("Walls", color=1)
    line = space.add_line((1, 2, 9), (3, 4, 9), {"layer": "WALLS"})
    (shape,) = read_dxf(document).shapes
    assert shape.points == ((1, 2), (3, 4))
    assert (shape.origin.layer, shape.origin.handle) == ("Walls", line.dxf.handle)
    assert (shape.groups, shape.stroke, shape.fill) == (("Walls",), "#ff0000", None)
    assert not shape.closed
    assert not shape.curved


def test_a_line_of_no_length_is_kept_so_that_it_can_be_reported():
    document, space = new_dxf()
    space.add_line((1, 2), (1, 2))
    assert read_dxf(document).shapes[0].points == ((1, 2), (1, 2))


def test_negative_extrusion_flips_arcs_polylines_and_solids_but_not_lines():
    document, space = new_dxf()
    space.add_line((1, 0), (2, 0), FLIPPED)
    space.add_arc((5, 0), 1, 0, 90, dxfattribs=FLIPPED)
    space.add_lwpolyline([(1, 0), (2, 3)], dxfattribs=FLIPPED)
    space.add_polyline2d([(1, 0), (2, 3)], dxfattribs=FLIPPED)
    space.add_solid([(1, 0), (2, 0), (1, 1), (2, 1)], FLIPPED)
    space.add_ellipse((5, 0), (2, 0), 0.5, 0, math.pi / 2, FLIPPED)
    line, arc, light, heavy, solid, ellipse = read_dxf(document).shapes
    assert line.points == ((1, 0), (2, 0))
    assert (arc.points[0], arc.points[-1]) == near([(-6, 0), (-5, 1)])
    assert light.points == heavy.points == ((-1, 0), (-2, 3))
    assert solid.points == ((-1, 0), (-2, 0), (-2, 1), (-1, 1))
    assert (ellipse.points[0], ellipse.points[-1]) == near([(7, 0), (5, -1)])


@pytest.mark.parametrize("radius", [0.0009, 0.9, 900])
def test_a_door_swing_lies_on_its_circle_however_it_is_drawn(radius):
    document, space = new_dxf()
    space.add_arc((0, 0), radius, 0, 90)
    space.add_ellipse((0, 0), (radius, 0), 1, 0, math.pi / 2)
    space.add_lwpolyline([(radius, 0, math.tan(math.pi / 8)), (0, radius, 0)], "xyb")
    space.add_spline().apply_construction_tool(rational_bspline_from_arc((0, 0), radius, 0, 90))
    shapes = read_dxf(document).shapes
    assert len(shapes) == 4
    for swing in shapes:
        assert swing.curved
        assert 9 <= len(swing.points) <= 20
        assert radii(swing, (0, 0)) == pytest.approx([radius] * len(swing.points), rel=1e-9)
        assert bounds(swing) == (0, 0, radius, radius)


def test_an_arc_through_zero_degrees_and_a_clockwise_bulge():
    document, space = new_dxf()
    space.add_arc((0, 0), 2, 270, 90)
    space.add_lwpolyline([(0, 0, -1), (4, 0, 0)], "xyb", close=True)
    arc, dome = read_dxf(document).shapes
    assert min(x for x, _ in arc.points) == pytest.approx(0)
    assert dome.closed
    assert min(y for _, y in dome.points) == 0
    assert area(dome) == pytest.approx(2 * math.pi, rel=0.01)


def test_outlines_that_return_to_their_start_are_closed():
    document, space = new_dxf()
    space.add_lwpolyline([*SQUARE, (0, 0)])
    space.add_lwpolyline([*SQUARE, (0, 1e-6)])
    space.add_polyline3d([*SQUARE, (0, 0)], close=True)
    space.add_lwpolyline([*SQUARE, (0, 0.9)])
    space.add_circle((0, 0), 1)
    *squares, doorway, circle = read_dxf(document).shapes
    assert [(shape.points, shape.closed) for shape in squares] == [(tuple(SQUARE), True)] * 3
    assert not doorway.closed
    assert (circle.closed, len(circle.points)) == (True, 32)


def test_a_periodic_spline_stays_inside_its_control_points():
    document, space = new_dxf()
    space.add_spline().set_closed([(x, y, 0) for x, y in SQUARE], degree=2)
    (shape,) = read_dxf(document).shapes
    assert shape.closed
    # Four parabolas between the middles of the sides each cut a third off a corner of area 2.
    assert area(shape) == pytest.approx(16 - 4 * 2 / 3, rel=0.01)


def test_survey_coordinates_keep_their_millimetres():
    document, space = new_dxf()
    east, north = 32_512_345.678, 5_812_345.001
    document.blocks.new("door").add_arc((0, 0), 0.9, 0, 90)
    space.add_blockref("door", (east, north), {"rotation": 30})
    (swing,) = read_dxf(document).shapes
    assert radii(swing, (east, north)) == pytest.approx([0.9] * len(swing.points), abs=1e-7)


def test_a_hatch_gives_its_boundary_and_holes():
    document, space = new_dxf()
    solid = space.add_hatch(color=3)
    solid.paths.add_polyline_path(SQUARE)
    solid.paths.add_polyline_path([(1, 1), (2, 1), (2, 2), (1, 2)], flags=16)
    for scale in (0.1, 0.0001):
        pattern = space.add_hatch()
        pattern.set_pattern_fill("ANSI31", color=1, scale=scale)
        pattern.paths.add_polyline_path(SQUARE)
    filled, sparse, dense = read_dxf(document).shapes
    assert (filled.hatch, filled.fill, filled.stroke, area(filled)) == (True, "#00ff00", None, 15)
    assert (sparse.hatch, sparse.fill, area(sparse)) == (True, None, 16)
    assert dense.fill == "#ff0000"


def test_a_hatch_bounded_by_a_clockwise_arc():
    document, space = new_dxf()
    edges = space.add_hatch().paths.add_edge_path()
    edges.add_line((0, 0), (0, 2))
    edges.add_arc((0, 0), 2, 0, 90, ccw=False)
    edges.add_line((2, 0), (0, 0))
    (shape,) = read_dxf(document).shapes
    assert bounds(shape) == (0, 0, 2, 2)
    assert area(shape) == pytest.approx(math.pi, rel=0.01)


def test_a_wipeout_is_a_white_fill_in_its_painting_order():
    document, space = new_dxf()
    line = space.add_line((0, 0), (9, 9))
    wipeout = space.add_wipeout([(1, 1), (3, 2)])
    space.set_redraw_order({line.dxf.handle: "B", wipeout.dxf.handle: "A"})
    under, over = read_dxf(document).shapes
    assert (under.fill, under.stroke, bounds(under)) == ("#ffffff", None, (1, 1, 3, 2))
    assert over.origin.handle == line.dxf.handle


@pytest.mark.parametrize(
    ("vertices", "arrow", "width"),
    [
        ([(0, 0, 0, 0), (4, 0, 0.5, 0), (5, 0, 0, 0)], "end", 0),
        ([(0, 0, 0, 0.5), (1, 0, 0.1, 0.1), (5, 0, 0, 0)], "start", 0.1),
        ([(0, 0, 0, 0.5), (1, 0, 0, 0), (4, 0, 0.5, 0), (5, 0, 0, 0)], "both", 0),
        ([(0, 0, 0.2, 0.2), (5, 0, 0.2, 0)], "", 0.2),
    ],
)
def test_a_tapered_polyline_is_an_arrow(vertices, arrow, width):
    document, space = new_dxf()
    space.add_lwpolyline(vertices, "xyse")
    (shape,) = read_dxf(document).shapes
    assert (shape.arrow, shape.stroke_width) == (arrow, width)


def test_a_leader_points_at_its_first_vertex_and_is_annotation_only_with_a_note():
    document, space = new_dxf()
    space.add_leader([(0, 0), (5, 0)], "Standard")
    space.add_leader([(0, 1), (5, 1)], "Standard", dxfattribs={"annotation_type": 0})
    bare, noted = read_dxf(document).shapes
    assert (bare.points, bare.arrow, bare.role) == (((0, 0), (5, 0)), "start", "")
    assert noted.role == "annotation"


def test_a_multiline_gives_both_faces_of_a_wall():
    document, space = new_dxf()
    space.add_mline([(0, 0), (10, 0)], dxfattribs={"scale_factor": 0.2, "justification": 1})
    heights = sorted(shape.points[0][1] for shape in read_dxf(document).shapes)
    assert heights == pytest.approx([-0.1, 0.1])


def test_a_mirrored_insert_with_a_base_point_and_no_z_scale():
    document, space = new_dxf()
    block = document.blocks.new("door", base_point=(1, 1))
    block.add_arc((1, 1), 1, 0, 90)
    block.add_lwpolyline([(1, 1), (2, 1)], dxfattribs={"const_width": 0.1})
    insert = space.add_blockref("door", (10, 0), {"xscale": -2, "yscale": 2})
    insert.dxf.unprotected_set("zscale", 0)
    swing, leaf = read_dxf(document).shapes
    assert bounds(swing) == (8, 0, 10, 2)
    assert (leaf.points, leaf.stroke_width) == (((10, 0), (8, 0)), 0.2)
    assert (leaf.block, leaf.origin.handle) == ("door", insert.dxf.handle)
    assert leaf.instance == swing.instance != ""


PLACEMENTS = st.fixed_dictionaries(
    {
        "xscale": st.sampled_from([1, -1, 2.5]),
        "yscale": st.sampled_from([1, -3]),
        "rotation": st.sampled_from([0, 30, 90, 200]),
        "extrusion": st.sampled_from([(0, 0, 1), (0, 0, -1)]),
    }
)


@given(PLACEMENTS, PLACEMENTS)
def test_nested_inserts_agree_with_the_matrices_of_ezdxf(inner, outer):
    document, space = new_dxf()
    document.blocks.new("leaf", base_point=(1, 2)).add_line((3, 4), (5, 7))
    first = document.blocks.new("room", base_point=(-1, 5)).add_blockref("leaf", (2, 3), inner)
    second = space.add_blockref("room", (20, 30), outer)
    ends = (first.matrix44() @ second.matrix44()).transform_vertices([(3, 4), (5, 7)])
    (shape,) = read_dxf(document).shapes
    assert shape.points == near([(end.x, end.y) for end in ends])
    assert shape.block == "room"


def test_every_cell_of_an_array_is_drawn_with_its_attribute():
    document, space = new_dxf()
    document.blocks.new("bay").add_line((0, 0), (1, 0))
    insert = space.add_blockref("bay", (100, 0), {"rotation": 90, "xscale": 2})
    insert.grid(size=(2, 3), spacing=(10, 5)).add_attrib("NAME", "Bay", (100, 0))
    drawing = read_dxf(document)
    starts = {(100 - 10 * row, 5 * column) for row in range(2) for column in range(3)}
    assert {shape.points for shape in drawing.shapes} == {((x, y), (x, y + 2)) for x, y in starts}
    assert len({shape.instance for shape in drawing.shapes}) == 6
    assert [text.instance for text in drawing.texts] == [s.instance for s in drawing.shapes]


def test_layer_zero_and_colour_by_block_come_from_the_insert():
    document, space = new_dxf()
    document.layers.add("Doors", color=5)
    leaf = document.blocks.new("leaf")
    leaf.add_line((0, 0), (1, 0))
    leaf.add_line((0, 0), (1, 0), {"color": 0})
    leaf.add_line((0, 0), (1, 0), {"layer": "Glass"})
    document.blocks.new("door").add_blockref("leaf", (0, 0), {"color": 0})
    space.add_blockref("door", (0, 0), {"layer": "Doors", "color": 1})
    space.add_blockref("door", (0, 0), {"layer": "Other"})
    assert [(shape.origin.layer, shape.stroke) for shape in read_dxf(document).shapes[:4]] == [
        ("Doors", "#0000ff"),
        ("Doors", "#ff0000"),
        ("Glass", "#000000"),
        ("Other", "#000000"),
    ]


def test_a_dynamic_block_goes_by_its_own_name_and_shows_one_state():
    document, space = new_dxf()
    source, copy = document.blocks.new("Door"), document.blocks.new_anonymous_block()
    document.appids.add("AcDbBlockRepBTag")
    copy.block_record.set_xdata("AcDbBlockRepBTag", [(1005, source.block_record_handle)])
    copy.add_line((0, 0), (1, 0))
    copy.add_line((0, 0), (0, 1), {"invisible": 1})
    space.add_blockref(copy.name, (0, 0))
    assert [(s.block, s.points[1]) for s in read_dxf(document).shapes] == [("Door", (1, 0))]


def test_missing_circular_and_external_blocks_are_counted_and_the_rest_is_read():
    document, space = new_dxf()
    loop = document.blocks.new("loop")
    loop.add_line((0, 0), (1, 0))
    loop.add_blockref("loop", (1, 0))
    document.add_xref_def("walls.dxf", "walls")
    for name in ("loop", "walls", "gone"):
        space.add_blockref(name, (0, 0), {"layer": name})
    space.new_entity("DIMENSION", {"geometry": "*D99", "layer": "dims"})
    drawing = read_dxf(document)
    assert len(drawing.shapes) == 1
    advice = {entry.layer: entry.advice for entry in drawing.skipped}
    assert "inside itself" in advice["loop"]
    assert "bind" in advice["walls"]
    assert "missing" in advice["gone"]
    assert "missing" in advice["dims"]


def test_a_clipped_insert_shows_only_what_is_in_its_window():
    document, space = new_dxf()
    block = document.blocks.new("floors")
    block.add_line((-5, 1), (50, 1))
    block.add_circle((30, 30), 1)
    block.add_text("Here", height=0.2).set_placement((1, 2))
    block.add_text("Elsewhere").set_placement((30, 30))
    XClip(space.add_blockref("floors", (100, 0), {"xscale": 2})).set_block_clipping_path(SQUARE)
    drawing = read_dxf(document)
    assert [shape.points for shape in drawing.shapes] == [((100, 1), (108, 1))]
    assert [text.text for text in drawing.texts] == ["Here"]


def test_a_dimension_is_annotation():
    document, space = new_dxf(setup=["dimstyles"])
    space.add_linear_dim((0, 2), (0, 0), (3, 0), text="3.00").render()
    drawing = read_dxf(document)
    assert {item.role for item in drawing.shapes + drawing.texts} == {"annotation"}
    assert [text.text for text in drawing.texts] == ["3.00"]
    assert drawing.texts[0].centre == pytest.approx((1.5, 2.2), abs=0.1)
    assert drawing.skipped == ()


def test_hidden_layers_are_left_out_with_advice():
    document, space = new_dxf()
    document.layers.add("Network").off()
    document.layers.add("Old").freeze()
    block = document.blocks.new("pair")
    block.add_line((0, 0), (1, 0))
    block.add_line((0, 0), (2, 0), {"layer": "Walls"})
    space.add_line((0, 0), (3, 0), {"layer": "Network"})
    # Turning a layer off spares what its inserts draw on other layers. Freezing it does not.
    space.add_blockref("pair", (0, 0), {"layer": "Network"}).grid((1, 2), (0, 5))
    space.add_blockref("pair", (0, 0), {"layer": "Old"})
    drawing = read_dxf(document)
    assert [shape.origin.layer for shape in drawing.shapes] == ["Walls", "Walls"]
    assert left_out(drawing) == {("LINE", "Network"): 3, ("INSERT", "Old"): 1}
    assert all("your network" in entry.advice for entry in drawing.skipped)


def test_a_sheet_is_read_only_if_model_space_is_empty():
    document, space = new_dxf()
    document.paperspace().add_line((0, 0), (1, 0))
    assert [shape.points[1] for shape in read_dxf(document).shapes] == [(1, 0)]
    space.add_line((0, 0), (2, 0))
    assert [shape.points[1] for shape in read_dxf(document).shapes] == [(2, 0)]
