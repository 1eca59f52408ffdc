"""Door swings are found without knowing the scale."""

import math

import pytest
from floorflow.importers.derive import swing_radii
from generated_buildings import SWING_STYLES, building, circle, line, moved, rectangle, swing

from netcore.layout.drawing import Drawing


def arc(x, y, radius, first, last, **more):
    turns = [math.radians(first + (last - first) * step / 8) for step in range(9)]
    points = [(x + radius * math.cos(turn), y + radius * math.sin(turn)) for turn in turns]
    return line(*points, curved=True, **more)


@pytest.mark.parametrize("unit", [1e-3, 1, 39.37, 1000])
@pytest.mark.parametrize("style", SWING_STYLES)
def test_a_radius_is_in_the_drawings_own_unit(style, unit):
    door = moved(Drawing(tuple(swing((2, 1), (2.9, 1), (2, 1.9), style))), 33, mirror=True)
    assert swing_radii(door.scaled(unit)) == [pytest.approx(0.9 * unit, rel=0.05)]


def test_each_leaf_of_a_building_counts_once():
    plan = building(5)
    single = [width for names, width in plan.doors.items() if "Entrance" not in names]
    assert sorted(swing_radii(plan.drawing)) == pytest.approx(sorted([*single, 0.8, 0.8]))


def test_tables_chair_backs_and_rounded_corners_are_not_swings():
    shapes = (
        circle(0, 0, 0.6),
        arc(3, 0, 0.25, 0, 180),
        rectangle(2.75, -0.4, 3.25, 0),
        line((6, -2), (6, 0)),
        arc(5.7, 0, 0.3, 0, 90),
        line((5.7, 0.3), (4, 0.3)),
    )
    assert swing_radii(Drawing(shapes)) == []


def test_arcs_with_no_leaf_count_only_in_numbers_and_if_no_swing_has_one():
    bare = tuple(arc(x, 5, 0.7, 0, 90) for x in (2, 4, 6))
    assert swing_radii(Drawing(bare[:1])) == []
    assert swing_radii(Drawing(bare)) == [pytest.approx(0.7)] * 3
    assert swing_radii(Drawing((*bare, *swing((0, 0), (1, 0), (0, 1))))) == [pytest.approx(1)]


def test_doors_named_as_such_outvote_cupboards():
    cupboards = [part for x in range(3) for part in swing((x, 5), (x + 0.4, 5), (x, 5.4))]
    door = swing((0, 0), (0.9, 0), (0, 0.9), layer="Türen")
    assert swing_radii(Drawing((*cupboards, *door))) == [pytest.approx(0.9)]
