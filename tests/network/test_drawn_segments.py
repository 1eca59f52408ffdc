"""What lines join."""

import math

import ezdxf
import numpy as np
import pytest
from network_sketch import Sketch, faults, found, links, names, svg_document

from floorflow.importers import ImportSettings, read_layout


def test_a_polyline_keeps_its_points(pair):
    points = ((0, 1), (5, 6), (7, 6), (10, 1))
    (segment,) = pair.line(*points).read().segments
    assert (segment.start, segment.end, segment.one_way) == ("A", "B", False)
    assert np.allclose(segment.points, points)


def test_a_node_under_the_middle_is_not_joined(pair):
    assert links(pair.box("C", 20, 0).line((0, 0), (10, 0), (20, 0)).read()) == ["A-C"]


def test_a_line_within_one_node_is_ignored(pair):
    layout = pair.line((0, 0), (10, 0)).line((-1, 1), (0, 5), (1, 1)).read()
    assert (links(layout), faults(layout)) == (["A-B"], [])
    assert len(found(layout, "ignored-line")) == 1


def test_an_arc_is_a_segment(pair):
    (segment,) = pair.arc(5, 0, 5, 0, 180).read().segments
    assert segment.length == pytest.approx(5 * math.pi, rel=0.005)


def test_a_spline_is_a_segment(pair):
    (segment,) = pair.bezier((0, 0), (0, 10), (10, 10), (10, 0)).read().segments
    assert segment.length == pytest.approx(20, rel=0.005)  # this arch is twice its span


def test_an_end_in_nested_nodes_belongs_to_the_smallest(pair):
    pair.box("Desk", 11, 1, 1, 1).line((0, 1), (11, 1)).line((0, -1), (11, -1))
    layout = pair.read()
    assert (links(layout), faults(layout)) == (["A-B", "A-Desk"], [])


def test_an_end_on_a_shared_edge_belongs_to_the_far_node(sketch):
    sketch.box("Small", 0, 0).box("Large", 5, 0, 6, 6).line((0, 0), (2, 0))
    assert links(sketch.read()) == ["Large-Small"]


def test_ends_that_meet_form_a_junction(pair):
    layout = pair.line((0, 0), (5, 5)).line((10, 0), (5, 5)).read()
    assert links(layout) == ["A-Junction 1", "B-Junction 1"]
    junction = layout.nodes[0]
    assert (junction.kind, junction.named) == ("junction", False)
    assert np.allclose(junction.polygon, [(5, 5)])


def test_an_end_on_a_line_cuts_it(pair):
    pair.box("C", 6, 10).line((0, 0), (4, 0), (7, 0), (10, 0)).line((6, 10), (6, 0))
    layout = pair.read()
    assert {(s.start, s.end): [round(x, 6) for x, _ in s.points] for s in layout.segments} == {
        ("A", "Junction 1"): [0, 4, 6],
        ("Junction 1", "B"): [6, 7, 10],
        ("C", "Junction 1"): [6, 6],
    }


def test_spurs_from_both_sides_share_a_junction(pair):
    pair.box("C", 5, 10).box("D", 5, -10).line((0, 0), (10, 0))
    layout = pair.line((5, 10), (5, 0.08)).line((5, -10), (5, -0.08)).read()
    assert links(layout) == [f"{name}-Junction 1" for name in "ABCD"]
    assert len(found(layout, "gap-closed")) == 2


def test_lines_that_only_cross_do_not_join(pair):
    pair.box("C", 5, 10).box("D", 5, -10).line((0, 0), (10, 0)).line((5, 10), (5, -10))
    assert links(pair.read()) == ["A-B", "C-D"]


def test_a_curve_exploded_into_tiny_lines_keeps_its_length(pair):
    pair.line((0, 0), (5, 0)).line((6, 0), (10, 0))
    for step in range(25):
        pair.line((5 + step / 25, 0), (5 + (step + 1) / 25, 0))
    layout = pair.read()
    assert sum(segment.length for segment in layout.segments) == pytest.approx(10)
    assert (len(layout.segments), faults(layout)) == (27, [])


def test_an_end_just_outside_a_node_is_joined_and_reported(pair):
    layout = pair.line((0, 0), (7.95, 0)).read()
    assert np.allclose(layout.segments[0].points, [(0, 0), (7.95, 0), (8, 0)])
    (repair,) = found(layout, "gap-closed")
    assert (repair.x, repair.y) == pytest.approx((7.95, 0))
    assert "0.050 m from 'B'" in repair.message


def test_the_tolerance_is_in_metres_whatever_the_unit(sketch):
    sketch.box("A", 0, 0, 4000, 4000).box("B", 10000, 0, 4000, 4000)
    layout = sketch.line((0, 0), (7950, 0)).line((0, 500), (7850, 500)).read(units="mm")
    assert (links(layout), faults(layout)) == (["A-B"], ["loose-end"])


def test_an_end_in_the_wall_between_two_rooms_is_for_the_far_one(sketch):
    sketch.box("A", 0, 0).box("B", 4.1, 0).line((0, 0), (2.03, 0))
    assert links(sketch.read()) == ["A-B"]


def test_a_loose_end_names_the_nearest_node_and_the_gap(pair):
    layout = pair.line((0, 0), (7.5, 1)).read()
    (loose,) = found(layout, "loose-end")
    assert (loose.severity, loose.origin.layer, layout.segments) == ("error", "network", ())
    assert (loose.x, loose.y) == pytest.approx((7.5, 1))
    assert "'B', 0.50 m" in loose.message
    assert "'B'" in loose.fix
    assert layout.findings[0] == loose


def test_a_finding_gives_the_handle_of_its_entity(tmp_path):
    path = Sketch(tmp_path, "dxf").box("A", 0, 0).box("B", 10, 0).line((0, 0), (7, 0)).save()
    (line,) = ezdxf.readfile(path).modelspace().query("LINE")
    (loose,) = found(read_layout(path, ImportSettings(scale=1)), "loose-end")
    assert loose.origin.handle == line.dxf.handle


def test_a_line_with_a_loose_tail_still_serves_its_spurs(pair):
    layout = pair.line((0, 0), (0, 5), (15, 5)).line((10, 0), (10, 5)).read()
    assert links(layout) == ["A-Junction 1", "B-Junction 1"]
    assert faults(layout) == ["loose-end"]


def test_stray_lines_leave_no_junction_behind(pair):
    layout = pair.line((0, 0), (10, 0)).line((0, 8), (5, 8)).line((5, 8), (5, 12)).read()
    assert (names(layout), faults(layout)) == (["A", "B"], ["loose-end"] * 2)


def test_a_line_of_no_length_is_reported(pair):
    layout = pair.line((0, 0), (10, 0)).line((5, 5), (5.0001, 5)).read()
    assert (links(layout), faults(layout)) == (["A-B"], ["zero-length-segment"])


HEADS = {
    "triangle": lambda s: s.outline((9, 0), (8.5, 0.2), (8.5, -0.2)),
    "triangle beyond the end": lambda s: s.outline((9.5, 0), (9, 0.2), (9, -0.2)),
    "dart": lambda s: s.outline((9, 0), (8.5, 0.2), (8.6, 0), (8.5, -0.2)),
    "V": lambda s: s.line((8.5, 0.2), (9, 0), (8.5, -0.2)),
    "two strokes": lambda s: s.line((8.5, 0.2), (9, 0)).line((9, 0), (8.5, -0.2)),
    "three strokes": lambda s: (
        s.line((8.5, 0.2), (9, 0)).line((9, 0), (8.5, -0.2)).line((8.5, -0.2), (8.5, 0.2))
    ),
}


@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("step", [1, -1])
def test_a_drawn_arrowhead_makes_a_line_one_way(pair, head, step):
    layout = HEADS[head](pair.line(*[(0, 0), (9, 0)][::step])).read()
    assert (names(layout), links(layout)) == (["A", "B"], ["A>B"])
    assert not found(layout, "ignored-line")


def test_only_the_tip_need_reach_the_node(pair):
    pair.line((0, 0), (7.4, 0)).outline((8, 0), (7.4, 0.2), (7.4, -0.2))
    assert links(pair.read()) == ["A>B"]


def test_arrowheads_at_both_ends_are_two_way(pair):
    HEADS["V"](pair.line((1, 0), (9, 0))).line((1.5, 0.2), (1, 0), (1.5, -0.2))
    assert links(pair.read()) == ["A-B"]


def test_a_triangular_room_is_no_arrowhead(sketch):
    sketch.box("A", 0, 0).outline((20, -2), (24, 0), (20, 2)).line((0, 0), (21, 0))
    assert links(sketch.read()) == ["A-Node 1"]


def test_a_fork_into_small_rooms_is_no_arrowhead(sketch):
    sketch.box("A", 0, 0).box("B", 8.5, 1.2, 1, 1).box("C", 8.5, -1.2, 1, 1)
    sketch.line((0, 0), (10, 0)).line((10, 0), (8.5, 1.2)).line((10, 0), (8.5, -1.2))
    assert links(sketch.read()) == [f"{name}-Junction 1" for name in "ABC"]


def test_a_one_way_line_stays_one_way_past_a_spur(pair):
    HEADS["V"](pair.line((0, 0), (9, 0))).box("C", 5, 10).line((5, 10), (5, 0))
    assert links(pair.read()) == ["A>Junction 1", "C-Junction 1", "Junction 1>B"]


@pytest.mark.parametrize(
    ("markers", "expected"), [(["end"], "A>B"), (["start"], "B>A"), (["start", "end"], "A-B")]
)
def test_svg_markers(tmp_path, markers, expected):
    boxes = '<rect id="A" width="4" height="4"/><rect id="B" x="10" width="4" height="4"/>'
    arrows = " ".join(f'marker-{end}="url(#tip)"' for end in markers)
    path = tmp_path / "plan.svg"
    path.write_text(svg_document(f'{boxes}<path d="M2 2H12" {arrows}/>'))
    assert links(read_layout(path, ImportSettings(scale=1))) == [expected]
