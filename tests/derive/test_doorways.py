"""Doors, openings and windows, and what is reported about them."""

import pytest
import shapely
from generated_buildings import derive, doors_of, line, rectangle, swing
from two_rooms import DOORWAY, door, two_rooms


def codes(derived):
    return [finding.code for finding in derived.findings]


def between_the_rooms(width):
    return [("East", "West", pytest.approx(width, abs=0.01))]


def test_a_door_spans_its_doorway():
    (segment,) = derive(two_rooms()).segments
    assert (segment.kind, segment.width) == ("door", 0.9)
    assert sorted(segment.points) == [
        pytest.approx((6, 1.45), abs=0.03),
        pytest.approx((6.2, 1.45), abs=0.03),
    ]


@pytest.mark.parametrize(
    "doors",
    [
        pytest.param(door() + door(), id="drawn twice"),
        pytest.param(door()[:1], id="no leaf"),
        pytest.param([door()[0], line((6.2, 1), (6.2, 1.9))], id="leaf shut"),
        pytest.param(swing((6.1, 1.05), (6.1, 1.85), (6.9, 1.05)), id="in a frame"),
        pytest.param(door() + swing((6, 1), (6, 1.9), (5.1, 1)), id="swings both ways"),
        pytest.param(door(layer="Furniture"), id="on a misnamed layer"),
        pytest.param([*door(layer="D"), rectangle(*DOORWAY, layer="D")], id="with a threshold"),
    ],
)
def test_ways_to_draw_one_door(doors):
    derived = derive(two_rooms(doors=doors))
    assert doors_of(derived) == between_the_rooms(0.9)
    assert not derived.findings


def test_an_uneven_double_door_is_one_door():
    doors = door() + swing((6.2, 2.3), (6.2, 1.9), (6.6, 2.3))
    assert doors_of(derive(two_rooms(cuts=[(6, 1, 6.2, 2.3)], doors=doors))) == between_the_rooms(
        1.3
    )


def test_a_door_to_the_outside_leads_to_an_entrance():
    outer = swing((2, 0), (3, 0), (2, 1))
    derived = derive(two_rooms(*outer, cuts=[DOORWAY, (2, -0.2, 3, 0)]))
    (entrance,) = (node for node in derived.nodes if node.kind == "entrance")
    assert entrance.shape.hausdorff_distance(shapely.box(2, -1.2, 3, -0.2)) < 0.02
    assert ("Entrance", "West", 1) in doors_of(derived)


@pytest.mark.parametrize("gap", [(6, 1, 6.2, 1.8), (6, 0, 6.2, 1.1), (6, 1.5, 6.2, 3.5)])
@pytest.mark.parametrize("style", ["lines", "filled"])
def test_a_bare_gap_is_a_doorway(gap, style):
    derived = derive(two_rooms(cuts=[gap], doors=[], style=style))
    assert doors_of(derived) == between_the_rooms(gap[3] - gap[1])
    assert codes(derived) == ["bare-opening"]


def test_a_wide_opening_in_the_outer_wall_keeps_the_room_indoors():
    derived = derive(two_rooms(cuts=[DOORWAY, (8, -0.2, 12, 0)]))
    assert doors_of(derived) == [
        ("East", "Entrance", pytest.approx(4, abs=0.01)),
        ("East", "West", 0.9),
    ]


def test_a_gap_too_narrow_to_pass_is_no_doorway():
    derived = derive(two_rooms(cuts=[(6, 1, 6.2, 1.4)], doors=[]))
    assert (len(derived.nodes), derived.segments) == (2, ())


@pytest.mark.parametrize("layer", ["0", "Doors", "Fenster", "17"])
def test_windows_block(layer):
    inner, outer = (6, 3, 6.2, 4), (2, 5, 3, 5.2)
    panes = [rectangle(*window, layer=layer) for window in (inner, outer)]
    derived = derive(two_rooms(*panes, cuts=[DOORWAY, inner, outer]))
    assert doors_of(derived) == between_the_rooms(0.9)


def test_a_panel_on_a_door_layer_is_a_door_where_it_is_the_only_way():
    derived = derive(two_rooms(doors=[rectangle(6.08, 1, 6.12, 1.9, layer="Portes")]))
    assert doors_of(derived) == between_the_rooms(0.9)
    assert codes(derived) == ["sliding-door"]


def test_a_door_over_an_unbroken_wall_is_kept_and_reported():
    derived = derive(two_rooms(cuts=[]))
    assert doors_of(derived) == between_the_rooms(0.9)
    assert codes(derived) == ["door-over-wall"]


def test_a_door_in_no_wall_is_reported_where_it_is():
    derived = derive(two_rooms(*swing((3, 3), (3.9, 3), (3, 3.9), layer="Doors")))
    (finding,) = derived.findings
    assert (finding.severity, finding.code) == ("warning", "door-to-nowhere")
    assert (finding.x, finding.y, finding.origin.layer) == (
        pytest.approx(3),
        pytest.approx(3),
        "Doors",
    )
    assert len(derived.segments) == 1


def test_a_door_that_can_be_walked_round_is_reported():
    derived = derive(two_rooms(cuts=[DOORWAY, (6, 2.2, 6.2, 5)], texts=[]))
    assert (codes(derived), derived.segments) == (["door-to-nowhere"], ())


def test_a_closed_gap_is_reported():
    derived = derive(two_rooms(line((11, 0), (11, 4.97))))
    (finding,) = derived.findings
    assert len(derived.nodes) == 3
    assert (finding.code, finding.x, finding.y) == ("gap-closed", 11, pytest.approx(4.985))
    assert "30 mm" in finding.message


def test_a_bank_of_double_doors():
    leaves = [(1, 1.8), (2.6, 1.8), (2.6, 3.4), (4.2, 3.4)]
    doors = [part for y, tip in leaves for part in swing((6.2, y), (6.2, tip), (7, y))]
    derived = derive(two_rooms(cuts=[(6, 1, 6.2, 4.2)], doors=doors))
    assert doors_of(derived) == 2 * between_the_rooms(1.6)
    assert not derived.findings
