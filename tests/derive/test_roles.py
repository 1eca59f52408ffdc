"""What each shape and text is taken for."""

from dataclasses import replace

import pytest
from floorflow.importers.derive import assign_roles
from generated_buildings import (
    WALL_STYLES,
    areas_of,
    building,
    circle,
    derive,
    line,
    rectangle,
    swing,
    text,
)
from two_rooms import DOORWAY, NAMES, two_rooms

from netcore.layout.drawing import Drawing

CHAIR = {"block": "B1", "instance": "1"}

# Each is drawn on the walls' own layer unless it says otherwise: shapes, texts and their role.
CLUTTER = {
    "table": ([rectangle(2, 3, 3.6, 3.8)], [], "furniture"),
    "table and stool": ([circle(3, 3.5, 0.4), circle(3.8, 3.5, 0.2)], [], "furniture"),
    "cupboard in a corner": ([rectangle(0, 4.2, 2, 5)], [], "furniture"),
    "desk of three lines": (
        [line((9, 5), (9, 4.2)), line((9, 4.2), (11, 4.2)), line((11, 4.2), (11, 5))],
        [],
        "furniture",
    ),
    "block": ([rectangle(8, 3, 12, 4, **CHAIR), circle(9, 2.7, 0.2, **CHAIR)], [], "furniture"),
    "stair": ([line((12 + 0.28 * i, 0), (12 + 0.28 * i, 1.2)) for i in range(7)], [], "furniture"),
    "tiles": (
        [line((x / 2, 0), (x / 2, 5), layer="7") for x in range(13, 28)]
        + [line((6.2, y / 2), (14.2, y / 2), layer="7") for y in range(1, 10)],
        [],
        "furniture",
    ),
    "hatched floor": ([rectangle(0, 0, 6, 5, hatch=True)], [], "annotation"),
    "page": ([rectangle(-9, -9, 25, 15, stroke=None, fill="#ffffff")], [], "annotation"),
    "frame and title block": (
        [rectangle(-3, -5, 17, 8), rectangle(11, -5, 17, -2)],
        [text("Ground floor", 14, -3.5)],
        "annotation",
    ),
    "grid": ([line((2, -2), (2, 7)), circle(2, 7.4, 0.4)], [text("A", 2, 7.4)], "annotation"),
    "dimension": (
        [line((0, 4), (6, 4)), line((-0.1, 3.9), (0.1, 4.1)), line((5.9, 3.9), (6.1, 4.1))],
        [text("6000", 3, 4.2, height=0.15)],
        "annotation",
    ),
    "named layer": ([line((1, -1), (1, 6), layer="Bemaßung")], [], "annotation"),
}


def roles_of(shapes, drawing):
    """The roles of the drawing's last shapes."""
    return [shape.role for shape in assign_roles(drawing).shapes[-len(shapes) :]]


@pytest.mark.parametrize("kind", CLUTTER)
def test_clutter_is_neither_wall_nor_room(kind):
    shapes, texts, role = CLUTTER[kind]
    drawing = two_rooms(*shapes, texts=(*NAMES, *texts))
    assert set(roles_of(shapes, drawing)) == {role}
    assert areas_of(derive(drawing)) == [
        ("East", pytest.approx(40, abs=0.05)),
        ("West", pytest.approx(30, abs=0.05)),
    ]


@pytest.mark.parametrize("style", WALL_STYLES)
def test_layers_with_meaningless_names(style):
    shapes = assign_roles(building(2, style, layers=True).drawing).shapes
    assert {(shape.origin.layer, shape.role) for shape in shapes} == {
        ("L7", "wall"),
        ("L2", "door"),
        ("L2", "window"),
        ("L5", "furniture"),
    }


@pytest.mark.parametrize("layer", ["Furniture", "Doors", "Text"])
def test_walls_on_a_misnamed_layer_are_still_walls(layer):
    assert [name for name, _ in areas_of(derive(two_rooms(layer=layer)))] == ["East", "West"]


def test_partitions_on_a_layer_of_their_own_are_walls():
    partition = [line((x, 0), (x, 5), layer="P") for x in (11, 11.1)]
    assert roles_of(partition, two_rooms(*partition)) == ["wall", "wall"]


def test_a_blank_in_a_hatched_wall_is_a_window():
    window = (2, 5, 4, 5.2)
    pane = [rectangle(*window)]
    assert roles_of(pane, two_rooms(*pane, cuts=(DOORWAY, window), style="hatched")) == ["window"]


def test_a_shower_tray_in_a_corner_is_no_door():
    tray = swing((0, 0), (0.9, 0), (0, 0.9), "bulge", layer="9")
    assert roles_of(tray, two_rooms(*tray)) == ["furniture"]


def test_roles_that_are_set_stay():
    node = rectangle(1, 1, 5, 4, role="network")
    note = line((8, -1), (8, 6), role="annotation")
    drawing = two_rooms(node, note, texts=[replace(text("12.5", 3, 3), role="network")])
    assert roles_of([node, note], drawing) == ["network", "annotation"]
    assert assign_roles(drawing).texts == drawing.texts
    assert assign_roles(assign_roles(drawing)) == assign_roles(drawing)


@pytest.mark.parametrize(
    ("words", "place", "role"),
    [
        ("Küche", (3, 3), ""),
        ("101", (3, 3), ""),
        ("Küche", (3, 9), "annotation"),
        ("12,5 m²", (3, 3), "annotation"),
        ("+3.20", (3, 3), "annotation"),
        ("4.885", (3, 3), "annotation"),
        ("12'-6\" x 10'-0\"", (3, 3), "annotation"),
        ("All sizes are to be checked on site before any work begins", (3, 3), "annotation"),
    ],
)
def test_only_names_keep_an_empty_role(words, place, role):
    assert assign_roles(two_rooms(texts=[text(words, *place)])).texts[0].role == role


def test_texts_with_no_walls_round_them_may_be_names():
    assert assign_roles(Drawing(texts=(text("Dock", 0, 0),))).texts[0].role == ""


def test_an_unbroken_outer_face_is_not_a_frame():
    assert {shape.role for shape in assign_roles(two_rooms()).shapes} == {"wall", "door"}
