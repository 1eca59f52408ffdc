"""The outlines and names of rooms."""

import math

import networkx as nx
import pytest
import shapely
from generated_buildings import (
    areas_of,
    circle,
    derive,
    line,
    masonry,
    moved,
    rectangle,
    swing,
    text,
)
from hypothesis import example, given
from hypothesis import strategies as st
from two_rooms import EAST, NAMES, two_rooms

from netcore.layout.drawing import Drawing, Shape


def node(derived, name):
    (found,) = (each for each in derived.nodes if each.name == name)
    return found


@pytest.mark.parametrize(
    ("shape", "area"),
    [
        (rectangle(9, 3, 9.4, 3.4), 0.16),
        (rectangle(9, 3, 9.5, 3.5, layer="S", hatch=True), 0.25),
        (circle(9, 3.5, 0.3, layer="Stützen"), math.pi * 0.09),
        (rectangle(11, 1, 13.5, 4), 7.5),
        (rectangle(8, 3.7, 13, 4.7), 5),
        (rectangle(11, 1, 13.5, 4, layer="Walls"), 7.5),
    ],
)
def test_columns_and_obstacles_are_holes(shape, area):
    derived = derive(two_rooms(shape))
    assert len(derived.nodes) == 2
    (hole,) = node(derived, "East").holes
    assert shapely.Polygon(hole).area == pytest.approx(area, rel=0.03)


def test_a_bare_column_in_the_line_of_a_wall_leaves_no_gap():
    column = (5.7, 3, 6.5, 3.8)
    derived = derive(two_rooms(rectangle(*column), cuts=[(6, 1, 6.2, 1.9), column]))
    assert len(derived.segments) == 1
    assert node(derived, "West").shape.area == pytest.approx(30 - 0.3 * 0.8, abs=0.05)


def test_a_curved_wall():
    hall = shapely.Point(0, 0).buffer(5)
    walls = hall.buffer(0.2).difference(hall).difference(shapely.box(4, -0.45, 6, 0.45))
    door = swing((5.18, -0.45), (5.18, 0.45), (6.08, -0.45))
    derived = derive(Drawing((*masonry(walls), *door), (text("Rotunda", 0, 0),)))
    assert areas_of(derived) == [("Rotunda", pytest.approx(hall.area, rel=0.005))]
    assert len(derived.segments) == 1


def test_a_legend_beside_the_building_is_no_room():
    legend = [rectangle(17, y, 22, y + 2) for y in (0, 2)]
    derived = derive(two_rooms(*legend, texts=(*NAMES, text("Key", 19, 1))))
    assert [each.name for each in derived.nodes] == ["West", "East"]


def test_a_room_with_no_text_is_unnamed():
    derived = derive(two_rooms(texts=NAMES[:1]))
    assert [(each.named, each.label, each.clearance) for each in derived.nodes] == [
        (True, "West", 0.3),
        (False, "", 0.3),
    ]


@pytest.mark.parametrize(
    ("lines", "name"),
    [
        (["Exam 1\n14.2 m²"], "Exam 1"),
        (["Büro (12,5 qm)"], "Büro"),
        (["MASTER", "BEDROOM", "12'-0\" X 14'-6\""], "MASTER BEDROOM"),
        (["1.04\nЛаборатория\n20,1 м2\nплитка"], "1.04 Лаборатория"),
        (["Lab\n5200X2800"], "Lab"),
        (["会议室", "32㎡"], "会议室"),
        (["Hall\nFFL +0.15"], "Hall"),
        (["204"], "204"),
    ],
)
@pytest.mark.parametrize("degrees", [0, 90, 200])
def test_the_name_is_the_label_without_its_measures(lines, name, degrees):
    texts = [text(words, 3, 3 - 0.4 * row) for row, words in enumerate(lines)]
    derived = derive(moved(two_rooms(texts=texts), degrees))
    assert node(derived, name).label == "\n".join(lines)


def test_small_captions_and_repeats_do_not_divide_a_room():
    more = (text("Printer", 13, 4, height=0.12), text("East", 7.5, 4))
    assert len(derive(two_rooms(texts=(*NAMES, *more))).nodes) == 2


@given(st.floats(0, 360), st.booleans())
def test_each_label_of_an_open_space_is_a_destination(degrees, mirror):
    places = (text("Dining", 8, 2.5), text("Kitchen", 12, 4), text("Snug", 12.5, 1))
    drawing = moved(two_rooms(texts=(NAMES[0], *places)), degrees, mirror)
    derived = derive(drawing)
    for place in drawing.texts:
        assert node(derived, place.text).shape.contains(shapely.Point(place.centre))
    assert sum(area for _, area in areas_of(derived)) == pytest.approx(70, abs=0.1)
    graph = nx.Graph((each.start, each.end) for each in derived.segments)
    assert (len(graph), len(graph.edges)) == (4, 4)
    assert [each.kind for each in derived.segments].count("door") == 1


def test_an_open_space_is_divided_where_it_narrows():
    derived = derive(
        two_rooms(cuts=[(6, 1, 6.2, 4)], doors=[], texts=[text("West", 5, 2.5), NAMES[1]])
    )
    assert node(derived, "East").shape.symmetric_difference(EAST).area < 0.2 * 3 + 0.05
    assert {each.kind for each in derived.segments} == {"path"}


@pytest.mark.parametrize(
    "shapes",
    [(), (Shape(()),), (line((1, 1)),), (line((1, 1), (1, 1)),), (line((0, 0), (9, 0)),)],
)
def test_a_drawing_with_no_building_says_so(shapes):
    derived = derive(Drawing(shapes, (text("Hall", 0, 0),)))
    assert not derived.nodes
    assert [(each.severity, each.code) for each in derived.findings] == [("error", "no-rooms")]


grid_points = st.tuples(st.integers(-2, 30), st.integers(-2, 12)).map(
    lambda p: (p[0] / 2, p[1] / 2)
)
scribbles = st.builds(
    Shape,
    st.lists(grid_points, min_size=1, max_size=5).map(tuple),
    closed=st.booleans(),
    curved=st.booleans(),
    fill=st.sampled_from([None, None, "#000000"]),
    stroke_width=st.sampled_from([0, 0, 0.1]),
)


@given(st.lists(scribbles, max_size=8), st.lists(grid_points, max_size=4))
@example([line((0, 0), (0, 2), (3.5, 0.5), stroke_width=0.1)], [])  # meets a wall at a slant
def test_scribbles_on_a_plan_still_give_a_sound_network(shapes, places):
    names = [text(f"Place {index}", *place) for index, place in enumerate(places)]
    derived = derive(two_rooms(*shapes, texts=(*NAMES, *names)))
    floors = [each.shape for each in derived.nodes if each.kind == "room"]
    assert all(each.shape.is_valid for each in derived.nodes)
    assert shapely.union_all(floors).area == pytest.approx(sum(shapely.area(floors)), abs=0.05)
    for each in derived.segments:
        assert each.start != each.end
        assert derived.nodes[int(each.start)].shape.covers(shapely.Point(each.points[0]))
        assert derived.nodes[int(each.end)].shape.covers(shapely.Point(each.points[-1]))


def test_a_room_with_neither_door_nor_name_is_still_a_room():
    derived = derive(two_rooms(cuts=[], doors=[], texts=NAMES[:1]))
    assert [area for _, area in areas_of(derived)] == pytest.approx([40, 30], abs=0.05)
