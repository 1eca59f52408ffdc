import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scenes import Log, line, means, moving, static, visit

import floorflow as ff

STREET = line(("A", 0), ("B", 10), ("C", 30))


def requests_model(capacities, requests, log):
    """Each request is (arrival, pools, time held, more keys), and is logged by its position."""
    flow = []
    for number, (arrival, pools, held, keys) in enumerate(requests):
        flow += [
            ff.Source(at=[arrival]),
            ff.NetworkEnter(node="A"),
            ff.NetworkSeize(resources=pools, on_exit=log(number), **keys),
            ff.Delay(time=held),
            ff.NetworkRelease(),
            ff.Sink(),
        ]
    pools = {name: static("A", capacity=capacity) for name, capacity in capacities.items()}
    return ff.Model(plan=STREET, resources=pools, flow=flow)


def starts(capacities, *requests):
    log = Log()
    requests_model(capacities, requests, log).run()
    return [next(iter(log.times(number)), None) for number in range(len(requests))]


def starts_by_scanning(capacities, requests):
    """The rule itself: at each tick, go through one list of requests from the front."""
    began, queue = {}, []

    def scan(tick):
        free = dict(capacities)
        for number, start in began.items():
            for pool in requests[number][1] if start + requests[number][2] > tick else ():
                free[pool] -= 1
        for number in sorted(queue, key=lambda n: (-requests[n][3]["priority"], requests[n][0], n)):
            _, pools, _, keys = requests[number]
            if can_start := all(pools.count(pool) <= free[pool] for pool in pools):
                began[number] = tick
                queue.remove(number)
            for pool in pools if can_start or keys["reserve"] else ():
                free[pool] = max(0, free[pool] - 1)

    for tick in range(200):
        scan(tick)
        for number, request in enumerate(requests):
            if request[0] == tick:
                queue.append(number)
                scan(tick)
    return [began[number] for number in range(len(requests))]


REQUESTS = st.tuples(
    st.integers(0, 12),
    st.lists(st.sampled_from("xyz"), min_size=1, max_size=2),
    st.integers(1, 9),
    st.fixed_dictionaries({"priority": st.integers(0, 2), "reserve": st.booleans()}),
)


@given(st.lists(REQUESTS, min_size=4, max_size=14))
def test_the_queue_behaves_as_one_list_scanned_from_the_front(requests):
    capacities = {"x": 2, "y": 2, "z": 3}
    assert starts(capacities, *requests) == starts_by_scanning(capacities, requests)


def test_a_higher_priority_takes_over_reservations():
    assert starts(
        {"doctor": 1, "nurse": 1},
        (0, ["doctor"], 10, {}),
        (1, ["doctor", "nurse"], 5, {}),
        (2, ["nurse"], 20, {"priority": 1}),
    ) == [0, 22, 2]


def test_a_request_that_gives_up_frees_what_it_reserved():
    assert starts(
        {"doctor": 1, "nurse": 1},
        (0, ["doctor"], 10, {}),
        (1, ["doctor", "nurse"], 5, {"timeout": 3}),
        (2, ["nurse"], 1, {}),
    ) == [0, None, 4]


def test_alternatives_are_tried_in_order_and_as_a_whole():
    either = ["nurse", "doctor"]
    assert starts(
        {"doctor": 1, "nurse": 1},
        (0, [either], 10, {}),
        (1, ["doctor"], 2, {}),
        (2, [either], 1, {}),
        (20, [either, "nurse"], 1, {}),
    ) == [0, 1, 3, 20]


def homes_chosen(pool, node, arrivals, **seize):
    chosen = []
    blocks = [
        ff.NetworkSeize(
            resources="nurse", on_exit=lambda e: chosen.append(e.units[0].home), **seize
        ),
        ff.Delay(time="8 if entity.number == 1 else 1"),
        ff.NetworkRelease(),
    ]
    ff.Model(plan=STREET, resources={"nurse": pool}, flow=visit(node, *blocks, at=arrivals)).run()
    return "".join(chosen)


def test_the_unit_idle_longest_is_chosen():
    assert homes_chosen(moving(["A", "B", "C"]), "C", [0, 1, 20, 30, 40]) == "ABCBA"


@pytest.mark.parametrize("kind", [moving, static])
def test_the_nearest_is_chosen_if_the_pool_or_the_block_says_so(kind):
    homes, arrivals = ["A", "B", "C"], [0, 1, 20]
    assert homes_chosen(kind(homes, choose="nearest"), "C", arrivals) == "CBC"
    assert homes_chosen(kind(homes), "C", arrivals, choose="nearest") == "CBC"
    assert (
        homes_chosen(kind(homes, choose="nearest"), "C", arrivals, choose="longest_idle") == "ABC"
    )


def test_units_are_dealt_to_their_homes_in_turn():
    assert homes_chosen(static(["A", "B"], capacity=3), "A", [0, 0, 0]) == "ABA"


def errand(release, run=None, at=(0,), **nurse):
    """The nurse walks 30 s to the patient, and works for 20 s."""
    blocks = [ff.NetworkSeize(name="call", resources="nurse"), ff.NetworkSendTo(to_entity=True)]
    flow = visit("A", *blocks, ff.Delay(time=20), release, at=at)
    pools = {"nurse": moving("C", speed=1, **nurse)}
    return ff.Model(plan=STREET, resources=pools, flow=flow, run=run or {}).run()


def test_a_unit_is_busy_until_it_has_wrapped_up_and_is_home():
    results = errand(ff.NetworkRelease(wrap_up=5), {"duration": 100})
    shares = means(results, *(f"nurse.{m}" for m in ("working", "wrapping_up", "returning")))
    assert shares == approx([0.5, 0.05, 0.3])
    assert means(results, "nurse.utilization", "done.time_in_system_mean") == approx([0.85, 50])


def test_a_unit_that_is_wrapping_up_cannot_be_seized():
    assert errand(ff.NetworkRelease(wrap_up=5), at=[0, 0])["call.wait_max"].mean == 55


@pytest.mark.parametrize(
    ("release", "nurse"),
    [(ff.NetworkRelease(go_home=False), {}), (ff.NetworkRelease(), {"on_release": "stay"})],
)
def test_a_unit_can_stay_where_it_is_released(release, nurse):
    results = errand(release, at=[0, 100], **nurse)
    assert means(results, "nurse.distance", "nurse.busy_time") == [30, 70]


def test_trips_count_only_between_the_warm_up_and_the_end():
    results = errand(ff.NetworkRelease(), {"warmup": 10, "duration": 55})
    assert means(results, "nurse.distance", "nurse.utilization") == approx([20 + 5, 1])


def test_an_unserved_entity_gives_back_what_it_holds():
    blocks = [
        ff.NetworkSeize(resources="bed"),
        ff.Service(name="desk", time=100, timeout=4),
        ff.NetworkRelease(),
    ]
    pools = {"bed": static("A", capacity=2)}
    results = ff.Model(plan=STREET, resources=pools, flow=visit("A", *blocks, at=[0, 0, 0])).run()
    assert means(results, "desk.lost", "bed.busy_time", "system.inside") == [2, 108, 0]


def ward(reserve=True, run=None, **source):
    return ff.Model(
        plan=STREET,
        resources={"bed": static("A"), "nurse": moving("A")},
        flow=[
            ff.Source(entity="patient", **source),
            ff.NetworkEnter(node="A"),
            ff.NetworkSeize(name="admit", resources=["bed", "nurse"], reserve=reserve),
            ff.NetworkRelease(resources="nurse"),
            ff.Delay(time=10),
            ff.NetworkSeize(name="discharge", resources="nurse"),
            ff.NetworkRelease(),
            ff.Sink(name="done"),
        ],
        run=run or {},
    )


def test_check_warns_that_reserving_can_deadlock_a_ward():
    (finding,) = ward(at=[0]).check()
    assert (finding.severity, finding.code) == ("warning", "reservation-deadlock")
    assert ward(reserve=False, at=[0]).check() == ()


@pytest.mark.parametrize(
    "model",
    [
        ward(at=[0, 1]),
        ward(run={"duration": 50}, interarrival=1),
        ward(run={"count": 5}, interarrival=1),
    ],
)
def test_a_deadlock_is_reported_with_who_holds_what(model):
    with pytest.raises(ff.RunError) as caught:
        model.run()
    assert "patient 1 holds bed and has waited at 'discharge'" in str(caught.value)
    assert "patient 2 holds nothing and has waited at 'admit'" in str(caught.value)
    assert "Add `reserve: false`" in str(caught.value)


def test_all_or_none_cures_it():
    assert ward(reserve=False, at=[0, 1]).run()["done.time_in_system_max"].mean == 19


def test_a_backlog_at_the_end_is_no_deadlock():
    results = ward(reserve=False, run={"duration": 50}, interarrival=1).run()
    assert means(results, "done.count", "admit.waiting_at_end", "system.inside") == [4, 45, 46]


def test_seizing_in_opposite_orders_deadlocks():
    flow = []
    for first, second in ("xy", "yx"):
        seizes = [
            ff.NetworkSeize(resources=first),
            ff.Delay(time=1),
            ff.NetworkSeize(resources=second),
        ]
        flow += [
            ff.Source(at=[0]),
            ff.NetworkEnter(node="A"),
            *seizes,
            ff.NetworkRelease(),
            ff.Sink(),
        ]
    model = ff.Model(plan=STREET, resources={"x": static("A"), "y": static("A")}, flow=flow)
    with pytest.raises(ff.RunError, match=r"(?s)holds x .* for y.*holds y .* for x.*same order"):
        model.run()
