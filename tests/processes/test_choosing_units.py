"""Which unit goes, and what the checks before a run make of it. Times are in seconds."""

import random

import pytest
import shapely
from scenes import graph, line, means, moving, portable, static, stay, visit

import floorflow as ff
from floorflow import NetworkAttach as Attach
from floorflow import NetworkMoveTo as MoveTo
from floorflow import NetworkRelease as Release
from floorflow import NetworkSeize as Seize
from floorflow import NetworkSendTo as SendTo

WARD = line(("H", 0), ("W", 10))


def test_the_nearest_nurse_need_not_share_an_island_with_the_others():
    model = ff.Model(
        plan=graph(("A", "HA", 10), ("B", "HB", 10)),
        resources={"nurse": moving(["HA", "HB"], speed=1, choose="nearest")},
        flow=visit("A", Seize(resources=["nurse"]), SendTo(to_entity=True), Release()),
    )
    assert stay(model.run()) == pytest.approx(10)


def test_a_closed_room_does_not_stop_a_choice_of_the_nearest():
    model = ff.Model(
        plan=graph(("A", "R1", 10), ("A", "R2", 5)),
        access=[ff.Access(nodes="R2", closed_to="patient")],
        resources={"room": static("R*", choose="nearest")},
        flow=visit("A", Seize(resources=["room"]), MoveTo(to_resource="room"), Release(), speed=1),
    )
    assert stay(model.run()) == pytest.approx(10)


def test_a_second_nurse_comes_too():
    def call():
        return Seize(resources=["nurse"]), SendTo(resources=["nurse"], to_entity=True)

    flow = visit("W", *call(), *call(), Release())
    model = ff.Model(plan=WARD, resources={"nurse": moving("H", speed=1, capacity=2)}, flow=flow)
    assert stay(model.run()) == 20


def test_a_loaded_speed_can_change():
    def slow(entity):
        entity.unit("lift").loaded_speed = 0.5

    flow = visit("H", Seize(resources=["lift"], on_exit=slow), Attach(), MoveTo(to="W"), Release())
    pools = {"lift": moving("H", speed=2, loaded_speed=1)}
    assert stay(ff.Model(plan=WARD, resources=pools, flow=flow).run()) == 20


def test_routes_keep_out_of_walls_after_two_stops():
    holes = (((5, 5), (12, 5), (12, 15), (5, 15)), ((18, 2), (22, 2), (22, 12), (18, 12)))
    hall = ff.Node("Hall", ((0, 0), (30, 0), (30, 20), (0, 20)), holes=holes)
    spots = [(0, 3), (0, 17), (30, 4), (30, 18), (10, 0), (25, 0), (8, 20), (21, 20)]
    doors = [ff.Node(f"Door {number}", (spot,)) for number, spot in enumerate(spots)]
    segments = tuple(ff.Segment("Hall", door.name, (door.centre,) * 2) for door in doors)
    router, floor = ff.Layout((hall, *doors), segments).router(), hall.shape.buffer(1e-4)
    rng = random.Random(1)
    for _ in range(600):
        place, *goals = rng.sample(range(9), 4)
        for goal in goals[:2]:
            route = router.route(place, goal)
            place = router.stop_on(route, rng.random() * route.marks[-1])
        for goal in goals[1:]:
            assert floor.covers(shapely.LineString(router.route(place, goal).line))


def test_one_who_turns_round_is_heading_for_the_other_node():
    router = line(("A", 0), ("B", 100)).router()
    halfway = router.stop_on(router.route(0, 1), 50)
    assert router.stop_on(router.route(halfway, 0), 10).node == 0


def test_the_nearest_moving_unit_carries_a_load_home():
    pools = {"doctor": moving("Office", speed=1), "nurse": moving("Store", speed=1)}
    fetch = SendTo(resources=["nurse", "scanner"], to_entity=True)
    model = ff.Model(
        plan=line(("Office", 0), ("Store", 90), ("W", 100)),
        resources=pools | {"scanner": portable("Store")},
        flow=visit("W", Seize(resources=["doctor", "nurse", "scanner"]), fetch, Release()),
    )
    assert means(model.run(), "doctor.distance", "nurse.distance", "scanner.busy_time") == [
        0,
        20,
        20,
    ]


def test_a_load_goes_to_the_store_that_is_nearest_to_the_load():
    blocks = Seize(resources=["nurse", "scanner"]), SendTo(to="S*"), Release(go_home=False)
    model = ff.Model(
        plan=line(("S1", 0), ("H", 5), ("W", 100), ("S2", 105)),
        resources={"nurse": moving("H", speed=1), "scanner": portable("W")},
        flow=visit("W", *blocks),
    )
    assert stay(model.run()) == 100


def test_a_branch_that_a_parameter_switches_off_is_not_checked():
    flow = visit("A", ff.SelectOutput(conditions={"done": "direct == 1"}), MoveTo(to="C"))
    model = ff.Model(parameters={"direct": 1}, plan=graph(("A", "B", 9), ("C", "D", 9)), flow=flow)
    assert stay(model.run()) == 0
    with pytest.raises(ff.RunError, match="route"):
        model.run(parameters={"direct": 0})


def test_priority_takes_over_a_reserved_first_choice():
    got = []
    flow = [
        ff.Source(entity="a", at=[0, 1]),
        ff.NetworkEnter(node="H"),
        Seize(resources=["bed", "nurse"]),
        Release(resources=["nurse"]),
        ff.Delay(time=100),
        Release(next="done"),
        ff.Source(entity="b", at=[2], priority=9),
        ff.NetworkEnter(node="H"),
        Seize(resources=[["nurse", "doctor"]], on_exit=lambda e: got.append(e.units[0].pool)),
        Release(),
        ff.Sink(name="done"),
    ]
    pools = {"nurse": moving("H"), "doctor": moving("H"), "bed": static("H")}
    ff.Model(plan=WARD, resources=pools, flow=flow).run()
    assert got == ["nurse"]


def test_check_finds_a_load_that_cannot_be_carried_home():
    blocks = Seize(resources=["nurse", "scanner"]), Attach(resources=["scanner"]), MoveTo(to="W")
    model = ff.Model(
        plan=graph(("Store", "W", 10), ("H", "W", 10)),
        access=[ff.Access(nodes="Store", closed_to="nurse")],
        resources={"nurse": moving("H"), "scanner": portable("Store")},
        flow=visit("Store", *blocks, Release()),
    )
    assert [finding.code for finding in model.check()] == ["unreachable-place"]


def test_a_change_of_speed_leaves_the_node_as_it_was():
    seen = []

    def hurry(entity):
        yield entity.run.env.timeout(2)
        entity.speed = 2
        seen.append(entity.node)

    results = ff.Model(plan=WARD, flow=visit("H", MoveTo(to="W", on_enter=hurry), speed=1)).run()
    assert (seen, stay(results)) == (["H"], 6)


def test_a_wide_entry_leaves_a_narrow_one_its_unit():
    blocks = Seize(resources=["nurse", "doctor"]), Release(resources=[["nurse", "doctor"], "nurse"])
    pools = {"nurse": moving("H"), "doctor": moving("H")}
    assert stay(ff.Model(plan=WARD, resources=pools, flow=visit("W", *blocks)).run()) == 0
