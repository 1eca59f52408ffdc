"""Batch, Unbatch, Split and Combine."""

import pytest
from scenes import line

import floorflow as ff

PLAN = line(("Dock", 0), ("Store", 600))


@pytest.mark.parametrize(
    ("keys", "done"),
    [
        ({"max_wait": 50}, [14, 14, 14, 90]),
        ({"max_wait": 3}, [13, 13, 17, 43]),
        ({"max_wait": 4}, [14, 14, 18, 44]),  # timeouts come before arrivals
    ],
)
def test_a_batch_goes_when_it_is_full_or_has_waited(play, keys, done):
    blocks = ff.Batch(size=3, **keys), ff.Delay(time=10), ff.Unbatch()
    assert play(*blocks, at=[0, 1, 4, 30]).done == done


def test_the_members_of_a_batch_count_at_a_sink_unless_it_is_permanent(play):
    def run(permanent):
        batch = ff.Batch(size=2, permanent=permanent)
        return play(batch, ff.Service(time="3 * entity.size"), at=[0, 4])

    assert (run(False)["done.count"], run(False)["done.time_in_system_mean"]) == (2, 8)
    assert (run(True)["done.count.batch"], run(True)["done.time_in_system_mean"]) == (1, 10)


def test_members_enter_the_sink_before_they_leave_it():
    flow = [ff.Source(at=[0]), ff.Batch(size=1), ff.Sink()]
    events = ff.Model(flow=flow).trace().events
    assert [e.what for e in events if (e.type, e.block) == ("entity", "sink")] == ["enter", "leave"]


def test_one_who_completes_a_batch_or_a_set_is_never_blocked(play):
    full = {"queue_capacity": 1, "when_full": "block"}
    assert play(ff.Batch(size=2, **full), ff.Unbatch(), at=[0, 4]).done == [4, 4]
    parts = ff.Source(entity="a", at=[0]), ff.Source(entity="b", at=[4])
    assert play(*parts, ff.Combine(types=["a", "b"], **full)).done == [4]


def test_a_blocked_original_goes_on_when_its_copies_are_back(play):
    run = play(
        ff.Split(copies_to="work"),
        ff.Combine(name="wait", queue_capacity=0, when_full="block", next="done"),
        ff.Delay(name="work", time=2, next="wait"),
        at=[0],
    )
    assert run.done == [2]


def test_a_refused_batch_loses_all_its_members(play):
    run = play(ff.Batch(size=2), ff.Service(time=5, queue_capacity=0), ff.Unbatch(), at=[0] * 4)
    assert (run.done, run["system.unserved"], run["system.inside"]) == ([5, 5], 2, 0)


def test_batches_of_batches_open_in_turn(play):
    packing = ff.Batch(size=2, entity="box"), ff.Batch(size=2, entity="pallet")
    opening = ff.Unbatch(), ff.Service(time=1), ff.Unbatch()
    assert play(*packing, *opening, at=[0, 1, 2, 3]).done == [4, 4, 5, 5]


def test_one_who_gives_up_is_not_in_the_batch(play):
    run = play(ff.Batch(size=2, timeout=3), ff.Unbatch(), at=[0, 5, 6])
    assert (run.numbers, run.done) == ([2, 3], [6, 6])


def test_a_batch_that_never_fills_is_explained(play):
    with pytest.raises(ff.RunError, match="max_wait"):
        play(ff.Batch(size=2), at=[0])


def test_members_ride_with_their_batch(play):
    run = play(
        ff.NetworkEnter(node="Dock", speed=1),
        ff.Batch(size=2),
        ff.NetworkMoveTo(to="Store", speed=2),
        ff.Unbatch(),
        ff.NetworkMoveTo(to="Dock"),
        at=[0, 1],
        plan=PLAN,
    )
    assert (run.done, run["done.distance_mean"]) == ([16, 16], 1200)


def test_copies_have_the_attributes_and_follow_the_original(play):
    blocks = ff.Split(copies=2), ff.Service(time="entity.load")
    assert play(*blocks, at=[0], attributes={"load": 3}).done == [3, 6, 9]


def test_a_truck_waits_for_its_own_pallets(play):
    run = play(
        ff.Split(copies=lambda e: [3, 1, 0][e.number - 1], entity="pallet", copies_to="unload"),
        ff.Combine(name="wait", next="done"),
        ff.Service(name="unload", time=2, next="wait"),
        at=[0, 1, 2],
    )
    assert (run.done, run["system.inside"]) == ([6, 8, 2], 0)


def test_a_copy_that_is_lost_is_not_waited_for(play):
    run = play(
        ff.Split(copies=3, copies_to="unload"),
        ff.Combine(name="wait", next="done"),
        ff.Service(name="unload", time=2, queue_capacity=1, next="wait"),
        at=[0],
    )
    assert (run.done, run["unload.lost"]) == ([4], 1)


def test_copies_start_where_the_original_is_and_can_go_on_after_the_combine(play):
    run = play(
        ff.NetworkEnter(node="Dock"),
        ff.Split(entity="pallet", copies_to="carry"),
        ff.Combine(name="wait", next="done", copies_to="shelve"),
        ff.NetworkMoveTo(name="carry", to="Store", speed=1, next="wait"),
        ff.Delay(name="shelve", time=3),
        at=[0],
        plan=PLAN,
    )
    assert run.done == [10, 13]


def test_parts_are_put_together_by_type(play):
    run = play(
        ff.Source(entity="frame", at=[0, 9]),
        ff.Source(entity="wheel", at=[1, 2, 3, 4]),
        ff.Combine(types=["frame", "wheel", "wheel"]),
    )
    assert (run.done, run["done.count.frame"], run["system.inside"]) == ([2, 9], 2, 0)
