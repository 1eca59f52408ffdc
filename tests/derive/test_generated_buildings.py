"""Whole buildings give their known rooms and doors, however they are drawn and placed."""

import random
from dataclasses import replace

import pytest
import shapely
from floorflow.importers.derive import assign_roles
from generated_buildings import (
    SWING_STYLES,
    WALL_STYLES,
    areas_of,
    building,
    derive,
    doors_of,
    moved,
)
from hypothesis import example, given, settings
from hypothesis import strategies as st

buildings = st.builds(
    building,
    seed=st.integers(0, 10_000),
    walls=st.sampled_from(WALL_STYLES),
    swings=st.sampled_from(SWING_STYLES),
    layers=st.booleans(),
    per_side=st.integers(1, 3),
)


def assert_true_to(plan, derived, slack=0.003):
    assert areas_of(derived) == [
        (name, pytest.approx(floor.area, rel=slack)) for name, floor in sorted(plan.rooms.items())
    ]
    assert doors_of(derived) == sorted(
        (*sorted(names), pytest.approx(width, abs=10 * slack))
        for names, width in plan.doors.items()
    )
    assert {finding.severity for finding in derived.findings} <= {"info"}


@pytest.mark.parametrize("swings", SWING_STYLES)
@pytest.mark.parametrize("walls", WALL_STYLES)
def test_rooms_lie_on_the_wall_faces_and_doors_cross_no_wall(walls, swings):
    plan = building(7, walls, swings, layers=swings in ("arc", "block"))
    derived = derive(plan.drawing)
    assert_true_to(plan, derived)
    assert not derived.findings
    for node in derived.nodes:
        if node.kind == "room":
            assert len(node.polygon) == 4
            assert node.shape.hausdorff_distance(plan.rooms[node.name]) < 0.005
    for door in derived.segments:
        assert not plan.walls.intersects(shapely.LineString(door.points))
        assert 0 < door.length < 0.45
        assert derived.nodes[int(door.start)].shape.covers(shapely.Point(door.points[0]))
        assert derived.nodes[int(door.end)].shape.covers(shapely.Point(door.points[-1]))


@given(
    buildings,
    st.floats(0, 360),
    st.booleans(),
    st.sampled_from([(0, 0), (-40.5, 13.25), (512_345.678, 5_412_345.678)]),
)
@example(building(0, "single", per_side=1), 107.77734375, False, (0, 0))  # a speck at a corner
@example(building(4408), 237.16, True, (0, 0))  # a door right beside the entrance's jamb
@example(building(1990, "single", per_side=1), 138, False, (0, 0))  # three leaves nearly meet
def test_turning_mirroring_and_moving_change_nothing(plan, degrees, mirror, shift):
    assert_true_to(plan, derive(moved(plan.drawing, degrees, mirror, shift)))


@settings(max_examples=15)
@given(st.integers(0, 10_000), st.sampled_from(["lines", "single"]), st.sampled_from([1e-6, 0.02]))
def test_lines_that_stop_short_do_not_merge_rooms(seed, walls, gap):
    plan = building(seed, walls, layers=True)
    rng = random.Random(seed)

    def shortened(shape):
        path = shapely.LineString(shape.points)
        ends = path.interpolate(gap * rng.random()), path.interpolate(-gap * rng.random() - 1e-12)
        return replace(shape, points=(ends[0].coords[0], *shape.points[1:-1], ends[1].coords[0]))

    plan.shapes = [shortened(s) if s.origin.layer == "L7" else s for s in plan.shapes]
    assert_true_to(plan, derive(plan.drawing), slack=0.005)


def test_a_building_of_eighty_rooms():
    plan = building(3, "hatched", "block", layers=True, per_side=40)
    assert_true_to(plan, derive(moved(plan.drawing, 30)))


def test_a_plan_shrunk_to_a_tangle_has_no_rooms():
    plan = building(3, per_side=60).drawing.scaled(1e-4)
    assert {shape.role for shape in assign_roles(plan).shapes} == {"furniture"}
    assert [finding.code for finding in derive(plan).findings] == ["no-rooms"]
