from itertools import combinations, pairwise

import numpy as np
import pytest
import shapely
from floorflow.render.flowchart import Room, draw_flowchart, lay_out
from floorflow.render.plan import blank_axes, picture_of
from flowcharts import chain, group_queue, jackson, long_chain, one_desk
from hypothesis import given, settings
from hypothesis import strategies as st

from netcore.results.flowchart import Box, Flowchart, Link


def assert_tidy(chart, diagram):
    page = shapely.box(0, 0, *diagram.size)
    tiles = {box.name: tile for tile in diagram.tiles for box in tile.boxes}
    assert sorted(b for tile in diagram.tiles for b in tile.boxes) == sorted(chart.boxes)
    areas = [shapely.box(*tile.footprint) for tile in diagram.tiles]
    assert shapely.contains(page, areas).all()
    assert all(one.distance(other) > 20 for one, other in combinations(areas, 2))
    insides = shapely.buffer(areas, -0.01)
    lines = [shapely.LineString(arrow.points) for arrow in diagram.arrows]
    for arrow, line in zip(diagram.arrows, lines, strict=True):
        assert page.contains(line)
        assert not shapely.intersects(line, insides).any()
        assert all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(arrow.points))
        for name, tip in zip(arrow.link, (arrow.points[0], arrow.points[-1]), strict=False):
            assert shapely.box(*tiles[name].footprint).distance(shapely.Point(tip)) < 0.01
    # Arrows run as one line only if they share a start or an end.
    for (one, line), (other, beside) in combinations(zip(diagram.arrows, lines, strict=True), 2):
        if one.link.start != other.link.start and one.link.end != other.link.end:
            assert line.intersection(beside).length == 0


@pytest.mark.parametrize("page", [(1100, 700), (600, 900), (3000, 300)])
@pytest.mark.parametrize("chart", [one_desk(), long_chain(), jackson(), group_queue()])
def test_the_usual_shapes_are_tidy_and_fit_their_page(chart, page):
    diagram = lay_out(chart, page)
    assert_tidy(chart, diagram)
    assert max(np.divide(diagram.size, page)) < 1.25


@st.composite
def any_charts(draw):
    types = st.sampled_from(["Service", "Delay", "Sink", "NetworkMoveTo"])
    count = draw(st.integers(1, 18))
    boxes = [Box("w" * (n + 1), draw(types), draw(st.booleans())) for n in range(count)]
    names = st.sampled_from([box.name for box in boxes])
    kinds = st.sampled_from(["next", "branch", "unserved", "copy", "visit"])
    links = draw(st.lists(st.builds(Link, names, names, kinds), max_size=20))
    chart = chain(*boxes, links=links) if draw(st.booleans()) else Flowchart(boxes, links)
    return chart, {name: Room(90, 20, 150) for name in draw(st.sets(names))}


@settings(max_examples=60, deadline=None, derandomize=True)
@given(any_charts())
def test_any_graph_is_tidy(case):
    chart, rooms = case
    assert_tidy(chart, lay_out(chart, rooms=rooms))


def test_a_short_chain_is_one_row_with_its_unserved_exit_below():
    source, desk, done, gave_up = (tile.centre for tile in lay_out(one_desk()).tiles)
    assert source[0] < desk[0] == gave_up[0] < done[0]
    assert source[1] == desk[1] == done[1] < gave_up[1]


def test_runs_of_unnamed_steps_fold_unless_one_has_a_caption():
    def sizes(**options):
        return [len(tile.boxes) for tile in lay_out(long_chain(2), **options).tiles]

    assert sizes() == [1, 1, 5, 1, 1, 5, 1, 1]
    assert sizes(captions={"Delay 0": "4 min"}) == [1, 1, 3, 1, 1, 1, 1, 5, 1, 1]
    assert sizes(fold=False) == [1] * 16


def test_a_step_that_a_branch_joins_starts_a_new_fold():
    chart = long_chain(2)
    chart = Flowchart(chart.boxes, (*chart.links, Link("choice 1", "Delay 0", "branch")))
    diagram = lay_out(chart)
    assert [len(tile.boxes) for tile in diagram.tiles[2:4]] == [3, 2]
    assert chart.links[-1] in [arrow.link for arrow in diagram.arrows]


def test_a_visit_and_its_way_back_are_one_arrow():
    chart = group_queue(2)
    both_ways = Flowchart(chart.boxes, (*chart.links, Link("doctor 1", "hall")))
    assert lay_out(both_ways) == lay_out(chart)


def test_names_stay_in_their_boxes():
    names = ["$x_{", "a very long name " * 9, "W" * 300, "регистратура", " "]
    diagram = lay_out(chain(*(Box(name, "Service", note=name) for name in names)))
    axes = blank_axes(diagram.size)
    draw_flowchart(axes, diagram)
    picture_of(axes)
    tiles = [shapely.box(*tile.bounds) for tile in diagram.tiles]
    assert "$x_{" in [text.get_text() for text in axes.texts]
    for text in axes.texts:
        corners = axes.transData.inverted().transform(text.get_window_extent())
        assert shapely.contains(tiles, shapely.MultiPoint(corners)).any()


def test_flows_are_widths_and_figures_and_unserved_ones_are_red():
    chart = one_desk()
    diagram = lay_out(chart)
    axes = blank_axes(diagram.size)
    draw_flowchart(axes, diagram, flows=dict(zip(chart.links, (54_000, 6, 0.25), strict=True)))
    assert {"54k", "6", "0.25"} <= {text.get_text() for text in axes.texts}
    picture = np.asarray(picture_of(axes)).astype(int)
    widths = []
    for arrow in diagram.arrows[:2]:
        x, y = map(round, arrow.points[0])
        widths.append((picture[y - 5 : y + 5, x + 5, 0] < 200).sum())
    assert widths[0] >= 3 * widths[1] > 0
    x, y = map(round, diagram.arrows[2].points[-1])
    red, green, _ = picture[y - 5, x]
    assert red > 2 * green
