"""Which part of a drawing is the network, and when one is derived instead."""

import pytest
from network_sketch import corners, faults, found, links, names, two_rooms

from floorflow.importers import ImportSettings
from netcore.errors import InputError


def with_network(sketch, nodes="network", lines="network", x=2.45):
    two_rooms(sketch).box("Low", 2.5, 1.5, 4, 2, layer=nodes).box(
        "Top", 2.5, 6.8, 4, 2, layer=nodes
    )
    return sketch.line((x, 2), (x, 6), layer=lines)


@pytest.mark.parametrize(
    ("nodes", "lines"),
    [
        ("SIM-NETWORK", "SIM-NETWORK"),
        ("simNodes", "sim_segments"),
        ("Rooms", "Paths"),
        ("routes", "routes"),
        ("Knoten", "Wege"),
        ("Réseau", "Réseau"),
        ("Узлы", "Маршруты"),
    ],
)
def test_layers_named_for_the_network_leave_the_rest_as_backdrop(sketch, nodes, lines):
    layout = with_network(sketch, nodes, lines).read()
    assert (layout.source.mode, links(layout), faults(layout)) == ("drawn", ["Low-Top"], [])
    assert lines in found(layout, "drawn-network")[0].message
    roles = {(shape.origin.layer, shape.role) for shape in layout.backdrop.shapes}
    assert roles == {(nodes, "network"), (lines, "network"), ("A-WALL", "wall"), ("A-DOOR", "door")}
    assert {t.text for t in layout.backdrop.texts if t.role == "network"} >= {"Low", "Top"}


def test_only_whole_words_count(sketch):
    layout = with_network(sketch, "Anodes", "Pathology").read()
    assert layout.source.mode == "derived"


def test_the_user_may_name_the_layers(sketch):
    layout = with_network(sketch, "Sim A", "Sim B").read(network_layers=("sim *",))
    assert links(layout) == ["Low-Top"]


def test_an_unknown_layer_gets_the_nearest_name(sketch):
    with pytest.raises(InputError, match=r"plan\.\w+: .*'netwrok'.*Did you mean 'network'"):
        with_network(sketch).read(network_layers=("netwrok",))


def test_an_architects_rooms_and_doors_are_no_network(sketch):
    two_rooms(sketch).box("", 2.5, 2, 5, 3.8, layer="Rooms").box("", 2.5, 6, 5, 3.8, layer="Rooms")
    layout = sketch.read()
    assert layout.source.mode == "derived"
    assert links(layout) == ["Entrance-Hall", "Hall-Office"]
    assert len(found(layout, "derived-network")) == 1


def test_an_architects_rooms_do_not_join_a_network_beside_them(sketch):
    with_network(sketch).box("", 2.5, 2, 5, 3.8, layer="Rooms")
    assert names(sketch.box("", 2.5, 6, 5, 3.8, layer="Rooms").read()) == ["Top", "Low"]


def test_door_stubs_lead_from_paths_into_rooms(sketch):
    sketch.line((0, 5), (10, 5), layer="Paths")
    for name, x in (("A", 0), ("B", 10)):
        sketch.box(name, x, 0, layer="Rooms").line((x, 5), (x, 1), layer="Doors")
    layout = sketch.line((30, 30), (40, 30), layer="North arrow").read()
    assert links(layout) == ["A-Junction 1", "B-Junction 2", "Junction 1-Junction 2"]


def test_a_layer_whose_lines_join_nothing_is_no_network(sketch):
    for x in (1, 2, 3):
        sketch.box("", x, 7, 0.2, 0.2, layer="IT network")
    layout = two_rooms(sketch).line((1, 7.5), (3, 7.5), layer="IT network").read()
    assert layout.source.mode == "derived"
    assert "join 0 of 3" in found(layout, "derived-network")[0].message


@pytest.mark.parametrize("name", ["A", ""])
def test_boxes_and_lines_need_no_layer(sketch, name):
    sketch.layer = "0"
    layout = sketch.box(name, 0, 0).box(name, 10, 0).line((0, 0), (10, 0)).read()
    assert (layout.source.mode, len(layout.segments)) == ("drawn", 1)


def test_named_boxes_with_only_a_loose_line_get_a_report(sketch):
    sketch.layer = "0"
    layout = sketch.box("A", 0, 0).box("B", 10, 0).line((0, 0), (7, 0)).read()
    assert faults(layout) == ["loose-end", "island"]


def test_named_boxes_are_a_network_while_most_are_still_unjoined(sketch):
    sketch.layer = "0"
    for index, name in enumerate("ABCDE"):
        sketch.box(name, 10 * index, 0)
    layout = sketch.line((0, 0), (10, 0)).read()
    assert (links(layout), faults(layout)) == (["A-B"], ["island"] * 3)


def test_dividers_of_racks_are_not_boxes_and_lines(sketch):
    sketch.layer = "0"
    for y in (0, 6, 12):
        sketch.box("", 0, y, 12, 1).box("", 0, y + 1, 12, 1).line((0, y - 0.5), (0, y + 1.5))
    sketch.box("", 0, 6, 30, 30, layer="A-WALL").text("Store", 10, 6)
    assert sketch.read().source.mode == "derived"


def test_rooms_in_groups_of_their_own_are_one_layer(sketch):
    for index in range(3):
        sketch.box("", 10 * index, 0, layer=f"Room {index}")
    layout = sketch.line((0, 0), (10, 0), layer="Paths").read()
    assert (names(layout), faults(layout)) == (["Room 0", "Room 1", "Room 2"], ["island"])


def test_walls_joined_by_windows_are_not_boxes_and_lines(sketch):
    sketch.layer = "0"
    sketch.outline(*corners(2, 0, 4, 0.3)).outline(*corners(8, 0, 4, 0.3)).line((4, 0), (6, 0))
    sketch.outline(
        (0, 0.15), (0.3, 0.15), (0.3, 5), (9.7, 5), (9.7, 0.15), (10, 0.15), (10, 5.3), (0, 5.3)
    )
    assert sketch.text("Shop", 5, 2).read().source.mode == "derived"


def test_mode_derived_passes_over_a_drawn_network(sketch):
    layout = with_network(sketch).read(mode="derived")
    assert (layout.source.mode, len(layout.nodes)) == ("derived", 3)
    assert {segment.kind for segment in layout.segments} == {"door"}


def test_mode_drawn_takes_boxes_that_nothing_joins(sketch):
    sketch.layer = "0"
    layout = sketch.box("A", 0, 0).box("B", 10, 0).read(mode="drawn")
    assert (names(layout), faults(layout)) == (["A", "B"], ["island"])


def test_named_shapes_are_nodes_when_there_is_nothing_else(sketch):
    sketch.layer = "0"
    layout = sketch.box("A", 0, 0, 0.4, 0.4).box("B", 10, 0, 0.4, 0.4).read()
    assert (layout.source.mode, names(layout), faults(layout)) == ("drawn", ["A", "B"], ["island"])


def test_aisles_are_not_nodes(pair):
    layout = pair.line((0, 0), (10, 0)).box("", 20, 0, 16, 3, layer="aisles").read()
    assert names(layout) == ["A", "B"]


def test_a_segment_through_a_wall_is_reported_but_not_one_through_a_door(sketch):
    layout = with_network(sketch, x=4.2).read()
    (fault,) = found(layout, "through-wall")
    assert (fault.x, fault.y) == pytest.approx((4.2, 4), abs=0.11)


@pytest.mark.parametrize(("x", "expected"), [(2.65, []), (4.3, ["through-wall"])])
def test_a_wide_door_over_a_thick_unbroken_wall_is_a_way_through(sketch, x, expected):
    for room in (corners(4, 1.7, 8, 3.4), corners(4, 6, 8, 4), corners(4, 4, 8.4, 8.4)):
        sketch.outline(*room, layer="A-WALL")
    sketch.door(2, 4, 1.3).box("Low", 3, 1.5, 3, 2).box("Top", 3, 6.8, 3, 2)
    assert faults(sketch.line((x, 2), (x, 6.5)).read()) == expected


def test_a_door_drawn_over_an_unbroken_wall_lets_a_segment_through(sketch):
    with_network(sketch).outline((2, 3.9), (2.9, 3.9), (2.9, 4.1), (2, 4.1), layer="A-WALL")
    assert faults(sketch.read()) == []


def test_a_drawing_with_nothing_usable_says_what_it_holds(sketch):
    sketch.layer = "0"
    with pytest.raises(InputError, match="0 closed shapes, 2 lines and 1 text"):
        sketch.line((0, 0), (9, 0)).line((0, 5), (9, 6)).text("Note", 3, 3).read()


def test_a_drawing_of_only_text_says_so(sketch):
    with pytest.raises(InputError, match=r"no lines.*1 text"):
        sketch.text("Note", 3, 3).read()


def test_skipped_entities_are_reported_by_type_and_layer(pair):
    def add_image(space, on):
        space.add_image(space.doc.add_image_def("scan.png", (9, 9)), (0, 0), (5, 5), dxfattribs=on)

    picture = '<image width="5" height="5" href="scan.png"/>'
    pair.items.append(("scan", add_image, picture))
    (skipped,) = found(pair.line((0, 0), (10, 0)).read(), "skipped")
    assert skipped.origin.layer == "scan"
    assert ("1 IMAGE" if pair.path.suffix == ".dxf" else "1 image") in skipped.message


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"scale": 0}, "positive"),
        ({"scale": float("nan")}, "positive"),
        ({"units": "cubit"}, "'cubit'.*mm, cm"),
        ({"scale": 1, "units": "mm"}, "disagree"),
        ({"mode": "fast"}, "'fast'.*auto, drawn, derived"),
        ({"mode": "derived", "network_layers": ("a",)}, "only one"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        ImportSettings(**settings)


def with_sockets(sketch, layer, x, size=0.4):
    for y in (2.8, 7):
        sketch.box("", x, y, size, size, layer=layer)
    return two_rooms(sketch).line((x, 2.8), (x, 7), layer=layer)


@pytest.mark.parametrize(
    ("layer", "size"), [("Data network", 1.2), ("K7-NETWORK", 0.3), ("network", 0.3)]
)
def test_a_network_of_cables_gives_way_to_the_building(sketch, layer, size):
    layout = with_sockets(sketch, layer, 4.2, size).read()
    assert links(layout) == ["Entrance-Hall", "Hall-Office"]
    assert faults(layout) == ["network-passed-over"]
    assert sketch.read(network_layers=(layer,)).source.mode == "drawn"
    assert sketch.read(mode="drawn").source.mode == "drawn"


def test_nameless_waypoints_that_use_the_doors_are_the_network(sketch):
    assert links(with_sockets(sketch, "network", 2.45).read()) == ["Node 1-Node 2"]


def test_mode_derived_without_walls_says_that_walls_are_missing(sketch):
    sketch.box("A", 0, 0).box("B", 10, 0).line((0, 0), (10, 0))
    with pytest.raises(InputError, match=r"has no walls that enclose a room.*leave out the mode"):
        sketch.read(mode="derived")


def test_a_room_and_lines_on_the_wrong_layer_are_reported(pair):
    pair.line((0, 0), (10, 0)).box("Lab", 0, 9, layer="0").line((0, 1), (0, 9), layer="0")
    layout = pair.line((0, 1), (10, 1), layer="0").read()
    (fault,) = found(layout, "off-layer")
    assert names(layout) == ["A", "B"]
    assert all(words in fault.message for words in ("2 lines", "'A' and 'B'", "'Lab'"))


def test_furniture_and_notes_across_nodes_are_not_reported(pair):
    pair.line((0, 0), (10, 0)).loose_box("", 5, 1, 9, 0.6, layer="0")
    pair.line((-1, -1), (1, -1), layer="0").line((0, -1.5), (10, -1.5), layer="A-DIMS")
    assert not found(pair.read(), "off-layer")


LONG = "Outpatient pharmacy and dispensary"  # about 7 m long, in letters of 0.3 m


@pytest.mark.parametrize(("x", "neighbour"), [(2.4, 10), (2.4, 4.2), (-2.4, 10)])
def test_a_label_that_overflows_its_box_names_it(sketch, x, neighbour):
    sketch.box("", 0, 0).text(LONG, x, 1).box("B", neighbour, 0)
    assert names(sketch.line((0, 0), (neighbour, 0)).read()) == [LONG, "B"]


def test_a_long_label_centred_in_its_box_stays_there(sketch):
    sketch.box("", 0, 0).box(LONG, 4.2, 0).line((0, 0), (4.2, 0))
    assert names(sketch.read()) == ["Node 1", LONG]


def test_a_label_that_overflows_a_derived_room_names_it(sketch):
    two_rooms(sketch).items.pop()  # the name of the upper room
    assert LONG in names(sketch.text(LONG, 6, 6, layer="A-TEXT").read())
