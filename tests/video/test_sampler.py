import math
from itertools import combinations, pairwise

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from video_scenes import box, eastward, patient, room, trace_of, trip, two_rooms, unit, westward

from netcore.layout.drawing import Shape
from netcore.layout.layout import Layout
from netcore.layout.network import Node
from netcore.results.playback.sampler import SPACING, Sampler
from netcore.results.trace import Placed, Trip

WEST, EAST = shapely.box(0, 0, 10, 10), shapely.box(30, 0, 40, 10)


def sampler(*actors, layout=None, window=(), **options):
    return Sampler(trace_of(*actors, layout=layout), "main", *window, **options)


def where(sampled, time, actor=0):
    return next(((p.x, p.y) for p in sampled.at(time) if p.actor == actor), None)


def inside(area, point):
    return area.contains(shapely.Point(point))


def greatest_speed(sampled, actor, start, end, step=0.05):
    points = [where(sampled, time, actor) for time in np.arange(start, end, step)]
    return max(math.dist(a, b) for a, b in pairwise(points)) / step


@pytest.mark.parametrize(("time", "x"), [(102.5, 10), (105, 15), (110, 25), (112.5, 30)])
def test_between_nodes_a_mover_is_where_its_trip_says(time, x):
    sampled = sampler(patient(Placed(0, "West"), eastward(100, speed=2)))
    assert where(sampled, time) == pytest.approx((x, 5), abs=1e-4)


def test_a_change_of_speed_applies_from_the_point_reached():
    slow = trip(0, [(5, 5), (15, 5)], "West", None)
    fast = trip(14, [(15, 5), (35, 5)], None, "East", speed=4)
    sampled = sampler(patient(Placed(0, "West"), slow, fast))
    assert [where(sampled, t) for t in (8, 12, 16)] == [(13, 5), (15, 5), (23, 5)]


def test_an_actor_is_shown_only_while_it_is_on_the_plan():
    steps = [Placed(10, "West"), Placed(20, None), Placed(30, "East"), Placed(40, None)]
    sampled = sampler(patient(*steps))
    shown = [time for time in range(0, 50, 5) if sampled.at(time)]
    assert shown == [10, 15, 30, 35]
    assert inside(EAST, where(sampled, 30))


def test_a_rest_is_at_one_spot_from_the_end_of_a_trip_to_the_start_of_the_next():
    sampled = sampler(patient(Placed(0, "West"), eastward(100), westward(500)))
    assert where(sampled, 140) == where(sampled, 490) != (35, 5)
    assert inside(EAST, where(sampled, 140))


def test_people_at_rest_keep_off_walls_furniture_names_and_each_other():
    layout = two_rooms(Shape(box(1, 1, 4, 4), closed=True, role="furniture"))
    name = shapely.box(4, 4.5, 6, 5.5)
    crowd = [patient(Placed(n, "West"), name=f"patient {n}") for n in range(30)]
    points = [(p.x, p.y) for p in sampler(*crowd, layout=layout, keep_clear=[name]).at(50)]
    taken = shapely.union_all([WEST.exterior, shapely.box(1, 1, 4, 4), name])
    assert len(points) == 30
    assert shapely.distance(taken, shapely.points(points)).min() > 0.3
    assert min(math.dist(a, b) for a, b in combinations(points, 2)) >= SPACING


def test_a_crowd_too_large_for_its_room_still_stays_inside():
    layout = Layout((room("Lift", 0, 0, 1.5, 1.5),), ())
    crowd = [patient(Placed(0, "Lift"), name=f"patient {n}") for n in range(200)]
    poses = sampler(*crowd, layout=layout).at(1)
    assert len(poses) == 200
    assert all(0 < p.x < 1.5 and 0 < p.y < 1.5 for p in poses)


def test_the_queue_at_a_small_entrance_spreads_outside_the_building():
    layout = Layout((room("Hall", 0, 0, 20, 10), room("Door", 9, -1.5, 11, 0, kind="entrance")), ())
    crowd = [patient(Placed(0, "Door"), name=f"patient {n}") for n in range(10)]
    points = [(p.x, p.y) for p in sampler(*crowd, layout=layout).at(1)]
    assert all(-1.5 < y < 0 for _, y in points)
    assert min(math.dist(a, b) for a, b in combinations(points, 2)) >= SPACING


def test_a_unit_comes_back_to_its_own_spot_and_nobody_takes_it():
    nurse = unit("West", eastward(10), westward(100))
    crowd = [patient(Placed(50, "West"), name=f"patient {n}") for n in range(60)]
    sampled = sampler(nurse, *crowd)
    assert where(sampled, 0) == where(sampled, 200)
    assert min(math.dist(where(sampled, 200), (p.x, p.y)) for p in sampled.at(200)[1:]) >= SPACING


def test_a_home_spot_is_kept_exactly():
    sampled = sampler(unit("West", eastward(10), westward(100), home_spot=(1, 9)))
    assert where(sampled, 0) == where(sampled, 200) == (1, 9)


def test_an_entity_walks_to_its_blocks_shape_and_back():
    waiting = patient(Placed(0, "West"), shapes=[(10, "East"), (100, None)])
    sampled = sampler(waiting)
    assert inside(EAST, where(sampled, 90))
    assert inside(WEST, where(sampled, 190))
    assert greatest_speed(sampled, 0, 0, 200, step=0.5) < 1.31


def test_a_nurse_walks_up_to_the_patient_and_they_go_and_rest_together():
    escorted = patient(Placed(0, "East"), westward(40))
    nurse = unit("West", eastward(10), westward(40), leaders=[(40, 0), (200, None)])
    sampled = sampler(escorted, nurse)
    for time in (40, 100):
        assert SPACING * 0.99 < math.dist(where(sampled, time), where(sampled, time, 1)) < 2
    assert where(sampled, 55) == pytest.approx((20, 5))
    assert where(sampled, 55, 1) == pytest.approx((20 + SPACING, 5))
    assert where(sampled, 300, 1) == where(sampled, 0, 1)


def test_a_party_walks_in_line():
    leader = patient(Placed(0, "West"), eastward(10))
    nurse = unit("West", eastward(10), leaders=[(0, 0)])
    scanner = unit("West", eastward(10), name="scanner 1", kind="portable", leaders=[(0, 1)])
    poses = sampler(leader, nurse, scanner).at(25)
    assert [p.x for p in poses] == pytest.approx([20, 20 - SPACING, 20 - 2 * SPACING])


def test_states_follow_the_trace():
    sampled = sampler(
        patient(Placed(0, "West"), states=[(5, "waiting")]), unit("West", states=[(5, "busy")])
    )
    assert [[p.state for p in sampled.at(t)] for t in (4, 5)] == [
        ["busy", "idle"],
        ["waiting", "busy"],
    ]


def test_only_a_room_unit_with_a_node_to_itself_stands_for_the_node():
    homes = ["West", "East", "East"]
    rooms = [unit(h, name=f"bed {n}", kind="static", look="room") for n, h in enumerate(homes)]
    assert {i: node.name for i, node in sampler(*rooms).whole_rooms.items()} == {0: "West"}


def test_actors_and_steps_outside_the_window_are_not_read():
    unreadable = Trip(1, 2, None, "No such node", "Nor this")
    early = patient(Placed(0, "No such node"), unreadable, Placed(5, None))
    shuttle = [(westward if n % 2 else eastward)(100 + 40 * n) for n in range(20)]
    nurse = unit("West", unreadable, Placed(50, "West"), *shuttle, unreadable._replace(start=990))
    sampled = sampler(early, nurse, window=(500, 520))
    assert where(sampled, 515, 1) == pytest.approx((20, 5))


# An L-shaped hall with a thin wall in its corner, a cupboard nested in a room, and a point.
HALL = Node("Hall", ((0, 0), (20, 0), (20, 2), (2, 2), (2, 20), (0, 20)), clearance=0.3)
NODES = (
    HALL,
    room("Room", 2.2, 2.2, 12, 12),
    room("Cupboard", 10, 10, 11, 11),
    Node("Post", ((25, 1),)),
)
FLOOR = shapely.union_all(
    [
        HALL.shape,
        NODES[1].shape,
        shapely.box(6.9, 1, 7.1, 3),
        shapely.Point(25, 1).buffer(2),
        shapely.box(19, 0.9, 25, 1.1),
    ]
).buffer(1e-4)
TO_DOOR = {
    "Hall": [HALL.centre, (1, 1), (7, 1)],
    "Room": [(7.1, 7.1), (7, 3), (7, 1)],
    "Cupboard": [(10.5, 10.5), (7.1, 7.1), (7, 3), (7, 1)],
    "Post": [(25, 1), (7, 1)],
}
RESTS = st.sampled_from([0, 0, 0.01, 0.5, 3, 25])
LEGS = st.tuples(st.sampled_from(sorted(TO_DOOR)), RESTS, st.sampled_from([1, 2]), st.booleans())


def route(start, end):
    if start == end:
        return TO_DOOR[start][:1]
    if {start, end} == {"Room", "Cupboard"}:
        return [TO_DOOR[start][0], TO_DOOR[end][0]]
    return TO_DOOR[start] + TO_DOOR[end][::-1]


def tour(start, legs):
    steps, time = [], 0.0
    for end, rest, speed, cut in legs:
        points, time = route(start, end), time + rest
        if cut and len(points) > 2:
            steps.append(trip(time, points[:2], start, None, speed))
            steps.append(trip(steps[-1].end + rest, points[1:], None, end, 3 - speed))
        else:
            steps.append(trip(time, points, start, end, speed))
        start, time = end, steps[-1].end
    return steps


@given(st.sampled_from(sorted(TO_DOOR)), st.lists(LEGS, min_size=1, max_size=4), st.data())
def test_nothing_jumps_or_crosses_a_wall(start, legs, data):
    steps = tour(start, legs)
    moments = st.sampled_from([0, *(time for step in steps for time in step[:2])])
    attach, detach = sorted([data.draw(moments), data.draw(moments)])
    leader = patient(Placed(0, start), *steps, name=f"patient {data.draw(st.integers(0, 99))}")
    follower = unit(start, *steps, leaders=[(attach, 0), (detach, None)])
    sampled = sampler(leader, follower, layout=Layout(NODES, ()))
    step = 0.1
    poses = [sampled.at(time) for time in np.arange(0, steps[-1].end + 5, step)]
    points = np.array([[(p.x, p.y) for p in both] for both in poses])
    speeds = np.linalg.norm(np.diff(points, axis=0), axis=2).max(axis=0) / step
    # Twice the fastest trip to reach a spot, and half as much again to catch up with a leader.
    assert speeds[0] <= 4.01
    assert speeds[1] <= 6.01
    assert shapely.contains_xy(FLOOR, points.reshape(-1, 2)).all()


@given(st.lists(LEGS, min_size=1, max_size=4), st.permutations(range(0, 120, 7)))
def test_the_order_of_asking_makes_no_difference(legs, times):
    actors = [patient(Placed(0, "Room"), *tour("Room", legs), name=f"p {n}") for n in range(3)]
    in_order, scrubbed = (sampler(*actors, layout=Layout(NODES, ())) for _ in range(2))
    assert {t: scrubbed.at(t) for t in times} == {t: in_order.at(t) for t in sorted(times)}


def test_a_unit_that_is_sent_to_an_entity_stands_beside_that_one():
    others = [patient(Placed(0, "West"), name=f"patient {n}") for n in range(2, 6)]
    called = patient(Placed(0, "West"), states=[(0, "waiting"), (50, "busy")])
    doctor = unit("East", westward(50), states=[(50, "busy")])
    *_, at_called, at_doctor = Sampler(trace_of(*others, called, doctor), "main").at(200)
    assert 0.7 < math.dist(at_called[1:3], at_doctor[1:3]) < 1.5
