from dataclasses import replace
from itertools import combinations

import matplotlib
import numpy as np
import pytest
import shapely
from floorflow.render.plan import blank_axes, draw_plan, picture_of, plan_bounds
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from shapely import affinity
from video_scenes import box, room, two_rooms, wall

from floorflow.render import save_plan
from netcore.layout.drawing import Drawing, Shape, Text
from netcore.layout.findings import Finding
from netcore.layout.layout import Layout
from netcore.layout.network import Node

REGION = (0, 0, 40, 10)


def drawn(layout, **options):
    """The picture of REGION at 20 pixels a metre, the names, and the Axes."""
    axes = blank_axes((800, 200))
    names = draw_plan(axes, layout, region=REGION, **options)
    return np.asarray(picture_of(axes)), names, axes


def brightness(picture, x, y):
    return picture[int((10 - y) * 20), int(x * 20)].mean()


def test_a_wall_drawn_as_two_lines_is_solid_and_its_doorway_stays_open():
    faces = [wall((x, y0), (x, y1)) for x in (20, 20.3) for y0, y1 in ((0, 4.6), (5.4, 10))]
    picture, _, _ = drawn(two_rooms(*faces))
    assert brightness(picture, 20.15, 2) < 100
    assert brightness(picture, 20.15, 5) == 255
    assert brightness(picture, 20.5, 2) == 255


def test_a_closed_wall_does_not_fill_the_room_inside_it():
    outlines = [wall(*box(12 + t, 1 + t, 20 - t, 9 - t), closed=True) for t in (0, 0.7)]
    picture, _, _ = drawn(two_rooms(*outlines))
    assert brightness(picture, 12.35, 5) < 100
    assert brightness(picture, 16, 5) == 255


def test_annotation_and_the_drawn_network_are_hidden_and_furniture_is_pale():
    plain, _, _ = drawn(two_rooms())
    shapes = [Shape(((12, 1), (28, 2)), role=role) for role in ("annotation", "network")]
    cluttered = replace(two_rooms(), backdrop=Drawing(tuple(shapes), (Text("N", (20, 8), 1),)))
    assert (drawn(cluttered)[0] == plain).all()
    furnished, _, _ = drawn(two_rooms(replace(shapes[0], role="furniture")))
    assert 180 < furnished[(furnished != plain).any(axis=2)].min() < 240


def test_paths_show_only_where_there_are_no_walls_or_on_request():
    walled = two_rooms(wall((0, 0), (40, 0)))
    assert 200 < brightness(drawn(two_rooms())[0], 20, 5) < 255
    assert brightness(drawn(walled)[0], 20, 5) == 255
    assert brightness(drawn(walled, network=True)[0], 20, 5) < 200


def test_the_view_holds_the_building_and_not_the_sheet():
    building = wall(*box(-0.5, -0.5, 40.5, 14), closed=True)
    sheet = wall(*box(-100, -100, 200, 100), closed=True)
    left, bottom, right, top = plan_bounds(two_rooms(building, sheet, Shape(((90, 0), (99, 9)))))
    assert (left, bottom, right, top) == pytest.approx((-1.5, -1.5, 41.5, 15), abs=0.5)


def test_a_name_is_wrapped_turned_shrunk_or_left_out():
    nodes = (
        room("Waiting room", 0, 0, 10, 10),
        room("Clean utility", 11, 0, 14, 3),
        room("Corridor", 15, 0, 16.2, 10),
        room("Store", 17, 0, 18.7, 1.5),
        room("Electrical riser", 18.7, 0, 19.2, 0.5),
        room("Bus stop", 35, 2, 35.5, 2.5),
        room("Room 7", 22, 0, 30, 10, named=False),
        Node("Crossing", ((35, 5),), kind="junction"),
    )
    layout = Layout(nodes, (), backdrop=Drawing((wall((0, 10), (40, 10)),)))
    names = {name.node: name for name in drawn(layout, name_size=14)[1]}
    assert {node: (name.lines, name.angle) for node, name in names.items()} == {
        "Waiting room": (("Waiting room",), 0),
        "Clean utility": (("Clean", "utility"), 0),
        "Corridor": (("Corridor",), 90),
        "Store": (("Store",), 0),
        "Bus stop": (("Bus stop",), 0),
    }
    assert 0 < names["Bus stop"].box.distance(nodes[5].shape) < 0.5
    assert names["Store"].size < names["Waiting room"].size == pytest.approx(14 / 20, rel=1e-3)


def test_a_name_moves_off_the_furniture():
    table = Shape(box(3.5, 4, 6.5, 6), closed=True, role="furniture")
    west = next(name for name in drawn(two_rooms(table))[1] if name.node == "West")
    assert not west.box.intersects(shapely.Polygon(table.points))


@pytest.mark.parametrize("name", ["$x$", r"$\broken{$", "Приёмная", "<b>&amp;"])
def test_a_name_is_written_as_it_is(name):
    _, _, axes = drawn(Layout((room(name, 0, 0, 20, 10),), ()))
    assert [(text.get_text(), text.get_parse_math()) for text in axes.texts] == [(name, False)]


def test_a_letter_missing_from_the_usual_font_comes_from_another(recwarn):
    # Of the fonts that come with matplotlib, only STIX has this one. None has the second.
    nodes = (room("\N{SCRIPT SMALL G} ward", 0, 0, 20, 10), room("\U000e0fff", 20, 0, 40, 10))
    assert [name.node for name in drawn(Layout(nodes, ()))[1]] == [nodes[0].name]
    assert not recwarn


ROOMS = st.tuples(
    st.integers(0, 12),
    st.integers(0, 6),
    st.integers(1, 12),
    st.integers(1, 5),
    st.sampled_from([0, 30]),
)


@settings(max_examples=15)
@given(st.lists(ROOMS, min_size=2, max_size=10))
def test_no_two_names_touch_even_where_rooms_overlap(rooms):
    shapes = [affinity.rotate(shapely.box(x, y, x + w, y + h), turn) for x, y, w, h, turn in rooms]
    nodes = [
        Node(f"Treatment bay {n}", tuple(s.exterior.coords[:-1])) for n, s in enumerate(shapes)
    ]
    _, names, axes = drawn(Layout(tuple(nodes), ()))
    assert not any(a.box.intersects(b.box) for a, b in combinations(names, 2))
    for artist in axes.collections:
        artist.set_visible(False)
    rows, columns = np.nonzero(np.asarray(picture_of(axes).convert("L")) < 200)
    boxes = shapely.union_all([name.box for name in names])
    assert shapely.contains_xy(boxes, (columns + 0.5) / 20, 10 - (rows + 0.5) / 20).all()


def test_the_users_matplotlib_settings_neither_change_a_plan_nor_are_changed(tmp_path):
    save_plan(two_rooms(), tmp_path / "plain.png", (400, 200))
    style = {"font.family": "serif", "font.style": "italic", "text.usetex": True}
    style |= {"figure.facecolor": "black", "figure.dpi": 300, "figure.autolayout": True}
    with matplotlib.rc_context(style):
        before = dict(matplotlib.rcParams)
        save_plan(two_rooms(), tmp_path / "styled.png", (400, 200))
        assert dict(matplotlib.rcParams) == before
    assert (tmp_path / "plain.png").read_bytes() == (tmp_path / "styled.png").read_bytes()


def test_the_picture_of_an_import_marks_its_errors(tmp_path):
    def red_columns(*findings):
        save_plan(two_rooms(findings=findings), tmp_path / "plan.png", (840, 400))
        with Image.open(tmp_path / "plan.png") as image:
            assert image.size == (840, 400)
            red, green, _ = np.asarray(image)[:350].astype(int).T
        return np.nonzero(red - green > 100)[0]

    assert not len(red_columns())
    # The view is 42 m wide and starts at -1 m.
    marked = red_columns(Finding("error", "loose-end", "A loose end.", x=15, y=5))
    assert marked.mean() == pytest.approx(16 * 20, abs=2)


def test_an_empty_layout_still_has_a_picture(tmp_path):
    save_plan(Layout((), ()), tmp_path / "plan.png")
    with Image.open(tmp_path / "plan.png") as image:
        assert image.size == (1600, 1000)
