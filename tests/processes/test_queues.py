"""Queue, Hold, blocking, routing and group queues."""

import pytest
from scenes import Log, line

import floorflow as ff


@pytest.mark.parametrize(
    ("queue", "done"),
    [
        ({}, [10, 20, 30, 40]),
        ({"order": "lifo"}, [10, 40, 30, 20]),
        ({"order": "lifo", "priority": "entity.number == 2"}, [10, 20, 40, 30]),
        ({"timeout": 18}, [10, 20, 30]),
        ({"queue_capacity": 1}, [10, 20]),
    ],
)
def test_a_queue_keeps_entities_until_the_next_block_can_start(play, queue, done):
    run = play(ff.Queue(**queue), ff.Assign(priority=0), ff.Service(time=10), at=[0, 1, 2, 3])
    assert (run.done, run["service.queue_max"]) == (done, 0)


@pytest.mark.parametrize(
    ("queue", "b_done"), [({}, 11), ({"per_type": True}, 3), ({"overtaking": True}, 3)]
)
def test_a_queue_looks_through_a_branch(play, queue, b_done):
    run = play(
        ff.Source(entity="a", at=[0, 1]),
        ff.Source(entity="b", at=[2]),
        ff.Queue(**queue),
        ff.SelectOutput(conditions={"quick": "entity.type == 'b'"}),
        ff.Service(time=10, next="done"),
        ff.Service(name="quick", time=1),
    )
    assert run.done == [10, 20, b_done]


def test_one_queue_feeds_whichever_desk_is_free(play):
    run = play(
        ff.Queue(),
        ff.SelectOutput(conditions={"slow": "slow.idle > 0"}, next="fast"),
        ff.Service(name="slow", time=10, next="done"),
        ff.Service(name="fast", time=4),
        at=[0] * 5,
    )
    assert run.done == [10, 4, 8, 12, 20]


@pytest.mark.parametrize(
    "step",
    [
        ff.Service(time=10, servers={5: 1}),
        ff.Service(time=10, resources=["crew"]),
        ff.Service(time=10, amounts={"money": 2}),
    ],
)
def test_a_queue_notices_when_capacity_comes(play, step):
    pools = {"crew": {"capacity": {5: 1}}, "money": {"amount": {5: 3}}}
    run = play(ff.Queue(order="lifo"), step, at=[0, 1], resources=pools)
    assert run.done == [25, 15]


def test_a_hold_opens_by_the_clock(play):
    hold = ff.Hold(open="08:00-09:00", timeout=100)
    run = play(hold, at=[0, 70, 120], run={"start": "07:00"})
    assert (run.done, run["hold.lost"]) == ([60, 70], 1)


def test_a_hold_tests_its_condition_for_each_entity_in_turn(play):
    blocks = ff.Hold(until="desk.busy + desk.queue < 2"), ff.Service(name="desk", time=10)
    run = play(*blocks, at=[0] * 4)
    assert (run.done, run["desk.queue_max"], run["hold.wait_max"]) == ([10, 20, 30, 40], 1, 20)


def test_a_queue_notices_when_the_condition_of_the_hold_after_it_comes_true(play):
    blocks = ff.Queue(), ff.Hold(until="crew.capacity > 0")
    assert play(*blocks, at=[0], resources={"crew": {"capacity": {5: 1}}}).done == [5]


def test_python_opens_and_closes_a_hold(play):
    def keeper(run):
        yield run.env.timeout(5)
        run.block("hold").open()

    hold = ff.Hold(closed=True, on_exit=lambda entity: entity.run.block("hold").close())
    run = play(hold, at=[0, 1], on_start=keeper, run={"duration": 9})
    assert (run.done, run["hold.waiting_at_end"]) == ([5], 1)


@pytest.mark.parametrize("first", [{}, {"resources": ["crew"]}, {"servers": {0: 1}}])
@pytest.mark.parametrize(("places", "starts", "blocked"), [(0, [0, 1, 6], 8), (1, [0, 1, 2], 3)])
def test_a_blocked_entity_keeps_its_server(play, first, places, starts, blocked):
    log = Log()
    run = play(
        ff.Service(name="cut", time=1, on_start=log("cut"), **first),
        ff.Service(time=5, queue_capacity=places, when_full="block"),
        at=[0, 0, 0],
        resources={"crew": {}},
    )
    owner = "crew" if "resources" in first else "cut"
    assert (run.done, log.times("cut")) == ([6, 11, 16], starts)
    assert (run[f"{owner}.blocked"], run[f"{owner}.utilization"]) == (blocked / 16, 3 / 16)


@pytest.mark.parametrize("timeout", [None, 3])  # the blocked are in no queue, so never time out
def test_blocking_in_a_circle_is_a_deadlock_while_the_rest_runs_on(play, timeout):
    full = {"time": 1, "queue_capacity": 0, "when_full": "block", "timeout": timeout}
    with pytest.raises(ff.RunError, match=r"(?s)holds a server of 'x'.*block each other"):
        play(
            ff.Source(entity="a", at=[0, 0], next="x"),
            ff.Source(entity="b", interarrival=1, next="done"),
            ff.Service(name="x", **full),
            ff.Service(name="y", next={"x": 1, "done": "entity.type == 'b'"}, **full),
            run={"duration": 50},
        )


def test_a_deadlock_through_a_queue_is_found_while_the_rest_runs_on(play):
    blocks = ff.Seize(resources=["crew"]), ff.Delay(time=1), ff.Queue(name="again")
    with pytest.raises(ff.RunError, match="entity 1 holds crew and has waited at 'again' since 6"):
        play(
            *blocks,
            ff.Service(time=1, resources=["crew"]),
            ff.Release(),
            interarrival=5,
            resources={"crew": {}},
            run={"duration": 50},
        )


def test_weights_on_links_are_relative_and_may_differ_by_type(play):
    weights = {"x": {"a": 1}, "y": {"a": 3, "b": 2}}
    run = play(
        ff.Source(entity="a", at=[0], group=4000),
        ff.Source(entity="b", at=[0], group=10),
        ff.Delay(time=0, next=weights),
        ff.Sink(name="x"),
        ff.Sink(name="y"),
    )
    assert run.results["x.count.a"].mean == pytest.approx(1000, abs=4 * 27.4)
    assert run["y.count.b"] == 10


def test_with_no_weighted_link_an_entity_leaves_as_served(play):
    run = play(
        ff.Source(name="in_a", entity="a", at=[0]),
        ff.Source(name="in_b", entity="b", at=[0]),
        ff.Service(name="x", time={"a": 1, "b": 2}),
        ff.Service(name="y", time={"a": 10, "default": 20}),
        routing={"a": {"in_a": {"x": 1}, "x": {"y": 5}}, "b": {"in_b": {"y": 1}, "y": {"x": 1}}},
    )
    assert (run.done, run["system.served_share"]) == ([30, 22], 1)
    assert (run["y.service_mean.a"], run["y.wait_mean.a"]) == (10, 19)


def tour(*stations, **keys):
    visits = {"default": dict.fromkeys(stations or "xy", 1)}
    return ff.GroupQueue(name="group", next="done", **{"visits": visits, **keys})


def test_each_entity_visits_its_stations_in_whatever_order_is_free(play):
    stations = ff.Service(name="x", time=4), ff.Service(name="y", time=3)
    run = play(tour(), *stations, at=[0, 0, 0])
    # y has the second and the third until 6, then the first; x has them in their own order.
    assert (run.done, run["x.queue_max"]) == ([9, 8, 12], 0)


def test_visits_are_drawn_once_by_type(play):
    run = play(
        ff.Source(entity="a", at=[0], group=2000),
        ff.Source(entity="b", at=[0], group=5),
        tour(visits={"a": {"x": 1, "y": 0.25}, "b": {"y": 1}}),
        ff.Service(name="x", time=1),
        ff.Service(name="y", time=1),
    )
    assert (run["x.count.a"], run["x.count.b"], run["y.count.b"]) == (2000, 0, 5)
    assert run.results["y.count.a"].mean == pytest.approx(500, abs=4 * 19.4)


@pytest.mark.parametrize(
    ("keys", "first_visits"),
    [({}, "xxxy"), ({"stations": ["y", "x"]}, "yyyx"), ({"choose": "shortest_queue"}, "xyxy")],
)
def test_which_station_is_next(play, keys, first_visits):
    log = Log()
    stations = (ff.Service(name=n, time=5, queue_capacity=2, on_enter=log(n)) for n in "xy")
    play(tour(**keys), *stations, at=[0] * 4)
    assert "".join(word for word, _, time in log if time == 0) == first_visits


def test_a_random_station_is_any_with_room(play):
    log = Log()
    stations = (ff.Service(name=n, time=5, servers=1000, on_enter=log(n)) for n in "xy")
    play(tour(choose="random"), *stations, at=[0], group=1000)
    assert log.times("x").count(0) == pytest.approx(500, abs=4 * 15.8)


def test_one_who_returns_to_a_full_group_queue_is_lost(play):
    stations = ff.Service(name="x", time=2), ff.Service(name="y", time=10)
    run = play(tour(queue_capacity=0), *stations, at=[0, 1])
    assert (run.numbers, run.done, run["group.lost"]) == ([2], [13], 1)


def test_a_station_is_kept_for_one_who_is_walking_to_it(play):
    run = play(
        ff.NetworkEnter(node="Hall", speed=1),
        tour("walk"),
        ff.NetworkMoveTo(name="walk", to="Lab"),
        ff.Service(time=5, next="back"),
        ff.NetworkMoveTo(name="back", to="Hall", next="group"),
        at=[0, 0],
        plan=line(("Hall", 0), ("Lab", 120)),
    )
    assert (run.done, run["service.queue_max"]) == ([9, 16], 0)


@pytest.mark.parametrize(
    ("station", "done"),
    [
        ([ff.Queue(name="x"), ff.Service(time=5, next="group")], [5, 10]),
        ([ff.Hold(name="x", open="00:03-01:00", next="group")], [3, 3]),
        ([ff.Delay(name="x", time=2), ff.Hold(open="00:00-01:00", next="group")], [2, 4]),
        ([ff.Split(name="x"), ff.Delay(time=2), ff.Combine(next="group")], [2, 2]),
    ],
)
def test_a_station_need_not_start_with_servers(play, station, done):
    assert play(tour("x"), *station, at=[0, 0]).done == done
