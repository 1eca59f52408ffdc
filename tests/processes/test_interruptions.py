"""Breakdowns and pre-emption, alone and with schedules, limits and walking."""

import pytest
from scenes import line, moving, static

import floorflow as ff


def in_turn(*values):
    """Each value once, and then the last for ever."""
    left = list(values)
    return lambda: left.pop(0) if len(left) > 1 else left[0]


def fails_at(time, repair, **keys):
    return {"every": lambda run: 1e6 if run.now else time, "repair": repair, **keys}


@pytest.mark.parametrize(
    ("policy", "done", "busy"),
    [
        ("resume", [13, 15], 12),
        ("restart", [17, 19], 16),
        ("resample", [9, 11], 8),
        ("finish", [10, 15], 12),
    ],
)
def test_breakdown_policies(play, policy, done, busy):
    breakdown = fails_at(4, 3, interrupt=policy)
    run = play(ff.Service(name="mill", time=in_turn(10, 2), breakdown=breakdown), at=[0, 0])
    assert run.done == done
    assert (run["mill.utilization"], run["mill.down"]) == (busy / done[1], 3 / done[1])
    assert (run["mill.breakdowns"], run["mill.interruptions"]) == (1, policy != "finish")


@pytest.mark.parametrize(("counting", "done"), [("calendar", [3, 15, 24]), ("busy", [3, 15, 23])])
def test_what_brings_a_failure_nearer(play, counting, done):
    # By the calendar it is down from 5, 12, 19 and 26, for 2 each time.
    breakdown = {"every": 5, "repair": 2, "counting": counting}
    run = play(ff.Service(time=3, breakdown=breakdown), at=[0, 10, 20])
    assert run.done == done


def test_work_that_ends_as_its_unit_fails_is_done(play):
    step = ff.Service(time=4, breakdown=fails_at(4, 3, interrupt="restart"))
    assert play(step, at=[0, 0]).done == [4, 11]


def test_work_waits_for_the_last_of_two_repairs(play):
    pools = {"a": {"breakdown": fails_at(2, 4)}, "b": {"breakdown": fails_at(3, 6)}}
    assert play(ff.Service(time=5, resources=["a", "b"]), at=[0], resources=pools).done == [12]


def test_a_repair_outlasts_the_shift(play):
    pools = {"crew": {"capacity": {0: 1, 5: 0, 30: 1}, "breakdown": fails_at(4, 3)}}
    run = play(ff.Service(time=10, resources=["crew"]), at=[0, 0], resources=pools)
    assert run.done == [13, 40]
    assert run["crew.overtime"] == 8


def test_a_unit_that_fails_on_a_walk_breaks_down_at_the_work(play):
    run = play(
        ff.NetworkEnter(node="Ward"),
        ff.NetworkSeize(resources=["robot"]),
        ff.NetworkSendTo(to_entity=True),
        ff.Delay(time=5),
        ff.NetworkRelease(),
        at=[0],
        plan=line(("Home", 0), ("Ward", 600)),
        resources={"robot": moving("Home", speed=1, breakdown=fails_at(4, 3))},
    )
    assert run.done == [18]


def priorities(*values):
    return lambda entity: values[entity.number - 1]


@pytest.mark.parametrize(("policy", "done"), [("resume", 13), ("restart", 17), ("resample", 8)])
def test_preemption_policies(play, policy, done):
    step = ff.Service(name="desk", time=in_turn(10, 3, 1), preempt=policy)
    run = play(step, at=[0, 4], priority="entity.number")
    assert run.done == [done, 7]
    assert (run["desk.interruptions"], run["desk.count"], run["desk.utilization"]) == (1, 2, 1)


@pytest.mark.parametrize(
    ("servers", "ranks", "done"),
    [
        (1, (1, 1), [10, 20]),
        (1, (0, 1, 2), [30, 21, 12]),
        (1, (0, 0, 1), [20, 30, 12]),
        (2, (0, 1, 2), [19, 11, 12]),
        (2, (0, 0, 1), [10, 19, 12]),
    ],
)
def test_who_is_preempted_and_who_goes_on_first(play, servers, ranks, done):
    step = ff.Service(time=10, servers=servers, preempt="resume")
    assert play(step, at=list(range(len(ranks))), priority=priorities(*ranks)).done == done


def test_a_preempted_job_needs_no_room_and_never_times_out(play):
    step = ff.Service(name="desk", time=10, preempt="resume", queue_capacity=0, timeout=1)
    run = play(step, at=[0, 1, 2], priority=priorities(0, 1, 0))
    assert (run.done, run["desk.lost"]) == ([20, 11], 1)


def test_no_more_jobs_resume_than_there_is_capacity(play):
    step = ff.Service(time=10, servers={0: 2, 5: 1}, preempt="resume")
    assert play(step, at=[0, 0, 1, 2], priority=priorities(0, 0, 1, 1)).done == [20, 29, 11, 12]


def test_it_takes_all_that_it_lacks_or_none(play):
    run = play(
        ff.Source(entity="a", at=[0, 0], priority=priorities(0, 9), next="one"),
        ff.Source(entity="b", at=[1], priority=5, next="two"),
        ff.Service(
            name="one", time=lambda e: [10, 4][e.number - 1], resources=["crew"], next="done"
        ),
        ff.Service(name="two", time=3, resources=["crew", "crew"], preempt="resume"),
        resources={"crew": {"capacity": 2}},
    )
    assert run.done == [13, 4, 7]


def test_a_unit_under_repair_is_not_preempted_until_it_is_back_at_work(play):
    step = ff.Service(time=10, preempt="resume", breakdown=fails_at(2, 4))
    assert play(step, at=[0, 3], priority="entity.number").done == [24, 16]


@pytest.mark.parametrize(
    ("servers", "done"), [({0: 2, 2: 1}, [10, 21, 20]), ({0: 2, 2: 1, 5: 2}, [10, 16, 15])]
)
def test_preemption_is_possible_again_once_a_surplus_is_gone(play, servers, done):
    step = ff.Service(time=10, servers=servers, preempt="resume")
    assert play(step, at=[0, 1, 3], priority=priorities(0, 0, 1)).done == done


def test_waiting_is_no_deadlock_while_a_later_preemption_can_end_it(play):
    # From 2, `a` holds q and has lost p, and `b` holds p and wants q. At 20 `c` takes q from `a`.
    def until(duration):
        return play(
            ff.Source(entity="a", at=[0]),
            ff.Service(time=5, resources=["p", "q"], next="done"),
            ff.Source(entity="b", at=[2], priority=1),
            ff.Seize(resources=["p"], preempt="resume"),
            ff.Service(time=1, resources=["q"]),
            ff.Release(next="done"),
            ff.Source(entity="c", at=[20], priority=2),
            ff.Service(time=1, resources=["q"], preempt="resume"),
            resources={"p": {}, "q": {}},
            run={"duration": duration},
        )

    assert (until(10).done, until(30).done) == ([], [25, 22, 21])


def test_interrupted_work_that_keeps_the_only_server_is_a_deadlock(play):
    blocks = ff.Seize(resources=["crew"], preempt="resume"), ff.Service(time=5), ff.Release()
    with pytest.raises(ff.RunError, match="entity 2 holds crew and has waited at 'service'"):
        play(
            *blocks,
            at=[0, 1],
            priority="entity.number",
            resources={"crew": {}},
            run={"duration": 9},
        )


def test_a_preempted_doctor_walks_back_and_the_patient_keeps_the_bed(play):
    run = play(
        ff.NetworkEnter(node=lambda entity: ["Ward", "Home"][entity.number - 1]),
        ff.NetworkSeize(resources=["bed"]),
        ff.NetworkSeize(resources=["doctor"], preempt="resume"),
        ff.NetworkSendTo(to_entity=True),
        ff.Delay(time=10),
        ff.NetworkRelease(go_home=False),
        at=[0, 1],
        priority="entity.number",
        plan=line(("Home", 0), ("Ward", 120)),
        resources={"doctor": moving("Home", speed=1), "bed": static("Ward", capacity=2)},
    )
    # The first walk cannot be interrupted. Then 2 back, 10 of work, 2 out, and the first's 10.
    assert run.done == [26, 14]
    assert (run["doctor.distance"], run["bed.busy_time"]) == (360, 26 + 13)
