import math

import pytest
from pytest import approx
from scenes import Log, box, graph, line, means, moving, portable, static, stay, visit

import floorflow as ff

STREET = line(("A", 0), ("B", 26), ("C", 78))
FETCH = [
    ff.NetworkSeize(resources=["porter"]),
    ff.NetworkSendTo(to_entity=True),
    ff.NetworkAttach(),
]


def later(delay, change):
    """A hook that starts a SimPy process, which changes the entity after a while."""

    def process(entity):
        yield entity.run.env.timeout(delay)
        change(entity)

    return lambda entity: entity.run.env.process(process(entity))


def test_someone_with_no_speed_walks_at_the_default():
    assert stay(ff.Model(plan=STREET, flow=visit("A", ff.NetworkMoveTo(to="B"))).run()) == approx(
        20
    )


def test_speeds_stay_metres_per_second_in_any_time_unit():
    flow = visit("A", ff.NetworkMoveTo(to="C"), speed=0.65)
    assert stay(ff.Model(plan=STREET, time_unit="min", flow=flow).run()) == approx(2)


@pytest.mark.parametrize(
    ("own", "porter", "block", "speed"),
    [
        (1, {"speed": 2}, None, 1),
        (4, {"speed": 2}, None, 2),
        (None, {"speed": 2}, None, 2),
        (None, {"speed": 2, "loaded_speed": 0.5}, None, 0.5),
        (2, {}, None, 2),
        (None, {}, None, 1.3),
        (1, {"speed": 2}, 13, 13),
    ],
)
def test_a_group_moves_at_its_slowest_stated_speed(own, porter, block, speed):
    flow = visit("A", *FETCH, ff.NetworkMoveTo(to="B", speed=block), ff.NetworkRelease(), speed=own)
    results = ff.Model(plan=STREET, resources={"porter": moving("A", **porter)}, flow=flow).run()
    assert stay(results) == approx(26 / speed)
    assert results["system.duration"].mean == approx(26 / speed + 26 / porter.get("speed", 1.3))


def test_a_change_of_speed_applies_from_the_point_reached():
    seen = []

    def hurry(entity):
        seen.append(entity.position)
        entity.speed = 4

    flow = visit("A", ff.NetworkMoveTo(to="C", on_enter=later(30, hurry)), speed=1)
    results = ff.Model(plan=STREET, flow=flow).run()
    assert seen == [approx((30, 0))]
    assert means(results, "done.time_in_system_mean", "done.distance_mean") == approx([42, 78])


def test_an_escorts_change_of_speed_slows_the_group():
    def tire(entity):
        entity.unit("porter").speed = 0.5

    move = ff.NetworkMoveTo(to="B", on_enter=later(10, tire))
    flow = visit("A", *FETCH, move, ff.NetworkRelease(), speed=2)
    results = ff.Model(plan=STREET, resources={"porter": moving("A", speed=3)}, flow=flow).run()
    assert means(results, "done.time_in_system_mean", "porter.distance") == approx([22, 52])


def test_send_to_ends_when_the_last_unit_arrives():
    flow = visit(
        "A",
        ff.NetworkSeize(resources=["porter", "porter"]),
        ff.NetworkSendTo(to_entity=True),
        ff.NetworkRelease(),
    )
    pools = {"porter": moving(["B", "C"], speed=2)}
    assert stay(ff.Model(plan=STREET, resources=pools, flow=flow).run()) == 39


@pytest.mark.parametrize(
    ("blocks", "time", "porter_ends_in", "entity_ends_in"),
    [
        ([ff.NetworkSendTo(resources=["porter"], to="C")], 52, "C", "A"),
        ([ff.NetworkSendTo(resources=["porter"], to_resource="bed")], 52, "C", "A"),
        ([ff.NetworkSendTo(resources=["porter"], to_home="bed")], 52, "C", "A"),
        ([ff.NetworkSendTo(to="A"), ff.NetworkSendTo(to_home=True)], 52, "B", "A"),
        ([ff.NetworkSendTo(to="C"), ff.NetworkMoveTo(to_resource="porter")], 130, "C", "C"),
        ([ff.NetworkSendTo(to="C"), ff.NetworkMoveTo(to_home="porter")], 78, "C", "B"),
        ([ff.NetworkMoveTo(to=["C", "B"])], 26, "B", "B"),
        ([ff.NetworkMoveTo(to=lambda entity: "c")], 78, "B", "C"),
        ([ff.NetworkMoveTo(to="entity.ward")], 78, "B", "C"),
    ],
)
def test_destinations(blocks, time, porter_ends_in, entity_ends_in):
    ends = []
    note = ff.NetworkRelease(on_enter=lambda e: ends.extend([e.unit("porter").node, e.node]))
    seize = ff.NetworkSeize(resources=["porter", "bed"])
    flow = visit("A", seize, *blocks, note, speed=1, attributes={"ward": "C"})
    pools = {"porter": moving("B", speed=1), "bed": static("C")}
    assert stay(ff.Model(plan=STREET, resources=pools, flow=flow).run()) == time
    assert ends == [porter_ends_in, entity_ends_in]


def test_a_random_destination_takes_each_as_often():
    flow = visit("A", ff.NetworkMoveTo(to=["B", "C"], choose="random"), at=[0] * 2000, speed=1)
    assert stay(ff.Model(plan=STREET, flow=flow).run()) == approx(52, abs=4 * 26 / 2000**0.5)


def test_detach_and_release_take_a_subset():
    states = []

    def note(entity):
        states.append([(unit.node, unit.attached) for unit in entity.units])

    flow = visit(
        "A",
        ff.NetworkSeize(resources=["porter"] * 3),
        ff.NetworkAttach(),
        ff.NetworkDetach(resources=["porter"]),
        ff.NetworkMoveTo(to="B", on_exit=note),
        ff.NetworkRelease(resources=["porter"], on_exit=note),
        ff.NetworkRelease(on_exit=note),
    )
    ff.Model(plan=STREET, resources={"porter": moving("A", capacity=3)}, flow=flow).run()
    assert states == [[("A", False), ("B", True), ("B", True)], [("B", True), ("B", True)], []]


def test_entities_and_units_tell_where_they_are():
    told = []

    def ask(entity):
        unit = entity.unit("porter")
        told.extend([entity.network, entity.node, entity.speed, entity.unit("bed")])
        told.extend(
            [unit.network, unit.node, unit.speed, unit.home, unit.home_offset, unit.attached]
        )

    flow = visit("A", *FETCH, ff.NetworkRelease(on_enter=ask), speed=0.8)
    pools = {"porter": moving("B", speed=2, spots=[(1, -1)])}
    ff.Model(plan=STREET, resources=pools, flow=flow).run()
    assert told == ["main", "A", 0.8, None, "main", "A", 2, "B", (1, -1), True]


def test_attaching_a_unit_that_is_elsewhere_fails():
    flow = visit("A", FETCH[0], ff.NetworkAttach(name="join"), ff.NetworkRelease(), at=[5])
    model = ff.Model(plan=STREET, resources={"porter": moving("B")}, flow=flow)
    assert [finding.code for finding in model.check()] == ["apart"]
    with pytest.raises(ff.RunError, match="'join', patient 1, at time 5 s: porter 1 is in 'B'"):
        model.run()


class TestPortableUnits:
    def run(self, *blocks, **scanner):
        pools = {"porter": moving("B", speed=2), "scanner": portable("C", speed=1, **scanner)}
        bring = ff.NetworkSendTo(resources=["porter", "scanner"], to_entity=True)
        flow = visit("A", ff.NetworkSeize(resources=["porter", "scanner"]), bring, *blocks)
        return ff.Model(plan=STREET, resources=pools, flow=flow).run()

    def test_are_fetched_and_carried_home_again(self):
        results = self.run(ff.NetworkRelease())
        assert stay(results) == 26 + 78
        busy = means(results, "scanner.busy_time", "porter.busy_time")
        assert busy == [104 + 78, 104 + 78 + 26]
        assert means(results, "scanner.distance", "porter.distance") == [156, 260]

    def test_stay_if_released_alone(self):
        results = self.run(ff.NetworkRelease(resources=["scanner"]), ff.NetworkRelease())
        assert means(results, "scanner.distance", "scanner.busy_time") == [78, 104]

    def test_stay_if_their_pool_says_so(self):
        assert self.run(ff.NetworkRelease(), on_release="stay")["scanner.distance"].mean == 78

    def test_wrap_up_before_they_are_carried_home(self):
        results = self.run(ff.NetworkRelease(wrap_up=10))
        assert means(results, "scanner.busy_time", "porter.busy_time") == [192, 218]

    def test_are_carried_by_the_entity_when_attached(self):
        blocks = [ff.NetworkAttach(resources=["scanner"]), ff.NetworkMoveTo(to="B")]
        results = self.run(*blocks, ff.NetworkRelease(go_home=False))
        assert means(results, "done.time_in_system_mean", "scanner.distance") == [130, 104]


class TestTurningRound:
    """The porter is released in A at time 39, and would be home in C at 78."""

    def second_is_met_at(self, plan, arrival, *blocks, node="A", **porter):
        log = Log()
        meet = blocks or [ff.NetworkSendTo(to_entity=True)]
        flow = [
            *visit("A", *FETCH, ff.NetworkRelease(), entity="first"),
            ff.Source(at=[arrival]),
            ff.NetworkEnter(node=node, speed=1),
            FETCH[0],
            *meet,
            ff.NetworkRelease(on_enter=log("met")),
            ff.Sink(),
        ]
        pools = {"porter": moving("C", speed=2, **porter)}
        self.results = ff.Model(plan=plan, resources=pools, flow=flow).run()
        return log.times("met")[0]

    def test_on_a_segment(self):
        assert self.second_is_met_at(STREET, 49) == approx(59)
        assert means(self.results, "porter.distance", "porter.busy_time") == approx([196, 98])

    def test_at_the_instant_of_its_release(self):
        assert self.second_is_met_at(STREET, 1) == approx(39)

    def test_not_if_it_must_finish_its_return(self):
        assert self.second_is_met_at(STREET, 49, finish_return=True) == approx(78 + 39)

    def test_not_against_a_one_way_segment(self):
        plan = graph(("A", "C", 78, {"one_way": True}), ("C", "A", 78, {"one_way": True}))
        assert self.second_is_met_at(plan, 49) == approx(78 + 39)

    def test_straight_across_the_node_that_it_is_in(self):
        plan = ff.Layout(
            (ff.Node("A", ((0, 0),)), box("Hall", 0, -50, 78, 50), *line(("C", 78)).nodes,
             ff.Node("D", ((20, 30),))),
            (ff.Segment("A", "Hall", ((0, 0), (0, 0))), ff.Segment("C", "Hall", ((78, 0), (78, 0))),
             ff.Segment("D", "Hall", ((20, 30), (20, 30)))),
        )  # fmt: skip
        assert self.second_is_met_at(plan, 49, node="D") == approx(49 + 15)

    def test_it_is_met_in_the_next_node_if_the_entity_goes_to_it(self):
        go = [ff.NetworkMoveTo(to_resource="porter"), ff.NetworkAttach()]
        assert self.second_is_met_at(STREET, 49, *go) == approx(49 + 26)


class TestSeveralNetworks:
    def model(self, *blocks):
        return ff.Model(
            networks={"ground": STREET, "upper": line(("A", 0), ("Ward", 13))},
            resources={"porter": moving("A", network="upper")},
            flow=[ff.Source(at=[0]), ff.NetworkEnter(node="A", network="ground"), *blocks],
        )

    def test_an_entity_crosses_by_exit_and_enter(self):
        results = self.model(
            ff.NetworkMoveTo(to="B"),
            ff.NetworkExit(),
            ff.Service(time=5),
            ff.NetworkEnter(node="A", network="upper"),
            *FETCH,
            ff.NetworkMoveTo(to="Ward"),
            ff.NetworkRelease(),
            ff.Sink(name="done"),
        ).run()
        assert means(results, "done.time_in_system_mean", "done.distance_mean") == approx([35, 39])

    def test_units_never_leave_theirs(self):
        with pytest.raises(ff.RunError, match="work in the network 'upper'"):
            self.model(FETCH[0], ff.NetworkRelease(), ff.Sink()).run()

    def test_a_place_in_another_network_is_refused(self):
        with pytest.raises(ff.RunError, match="not in the network 'ground'"):
            self.model(ff.NetworkMoveTo(to="Ward"), ff.Sink()).run()


class TestAccess:
    PLAN = graph(
        ("A", "Theatre", 5, {"name": "Side door", "width": 0.9}),
        ("Theatre", "B", 5),
        ("A", "B", 30),
    )

    def distance(self, rule, to="B", escorted=False, width=None, porter_width=None):
        blocks = [*FETCH[: 3 * escorted], ff.NetworkMoveTo(to=to), ff.NetworkRelease(go_home=False)]
        flow = [ff.Source(entity="patient", at=[0]), ff.NetworkEnter(node="A", width=width)]
        model = ff.Model(
            plan=self.PLAN,
            resources={"porter": moving("A", width=porter_width)},
            access=[rule] if rule else [],
            flow=[*flow, *blocks, ff.Sink(name="done")],
        )
        return model.run()["done.distance_mean"].mean

    @pytest.mark.parametrize(
        ("rule", "keys", "expected"),
        [
            (None, {}, 10),
            ({"nodes": "Theatre", "through": False}, {}, 30),
            ({"nodes": "Theatre", "through": False}, {"to": "Theatre"}, 5),
            ({"nodes": "Theatre", "through": False, "open_to": "patient"}, {}, 10),
            ({"nodes": "Theatre", "closed_to": "patient"}, {}, 30),
            ({"nodes": "Theatre", "closed_to": "porter"}, {}, 10),
            ({"nodes": "Theatre", "closed_to": "porter"}, {"escorted": True}, 30),
            ({"doors": ["side door"]}, {"to": "Theatre"}, 35),
            ({"doors": [["B", "Theatre"]], "closed_to": ["patient"]}, {}, 30),
            (None, {"width": "90 cm"}, 10),
            (None, {"width": 1.1}, 30),
            (None, {"escorted": True, "porter_width": 1.1}, 30),
            ({"doors": ["Side door"], "width": 1.4}, {"width": 1.1}, 10),
        ],
    )
    def test_rules(self, rule, keys, expected):
        assert self.distance(rule, **keys) == approx(expected)

    def test_a_closed_destination_is_unreachable(self):
        with pytest.raises(ff.RunError, match="closed by `access` rules"):
            self.distance({"nodes": "Theatre"}, to="Theatre")


def test_a_move_to_another_island_fails_even_if_known_only_in_the_run():
    plan = graph(("A", "B", 5), ("C", "D", 5))
    assert plan.distance("A", "C") == math.inf
    flow = visit("A", ff.NetworkMoveTo(name="walk", to=lambda entity: "C"))
    with pytest.raises(ff.RunError, match="'walk', patient 1.*'A' to 'C'.*separate islands"):
        ff.Model(plan=plan, flow=flow).run()
