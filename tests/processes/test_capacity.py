"""Ordinary pools, amounts, schedules and shifts."""

import pytest
from scenes import line, moving

import floorflow as ff

DAY = 1440


def work(time, *pools, **keys):
    return ff.Service(name="work", time=time, resources=list(pools or ["crew"]), **keys)


@pytest.mark.parametrize(
    ("capacity", "at", "done"),
    [
        ({5: 1}, [0, 0], [15, 25]),
        ({0: 1, 5: 3}, [0, 0, 0, 0], [10, 15, 15, 20]),
        ({0: 1, 5: 0, 30: 1}, [0, 0], [10, 40]),
        ({0: 3, 5: 1}, [0, 1, 2, 3, 3], [10, 11, 12, 22, 32]),
        ({0: 2, 3: 0, 6: 1}, [0, 1, 2], [10, 11, 21]),
        ({0: 1, 3: 0, 6: 1}, [0, 0], [10, 20]),
        ({0: 1, 10: 0, 20: 1}, [0, 0], [10, 30]),
        ({0: 1, 10: 0, 20: 1}, [10], [30]),
        ({0: 1, 15: 0, "repeat": 50}, [0] * 5, [10, 20, 60, 70, 110]),
    ],
)
def test_capacity_over_time_for_a_pool_and_for_servers(play, capacity, at, done):
    assert play(work(10), at=at, resources={"crew": {"capacity": capacity}}).done == done
    assert play(ff.Service(time=10, servers=capacity), at=at).done == done
    money = ff.Service(time=10, amounts={"money": 1})
    assert play(money, at=at, resources={"money": {"amount": capacity}}).done == done


@pytest.mark.parametrize(
    ("pool", "start", "wait"),
    [
        ({"capacity": {"08:00": 1, "16:00": 0}}, "00:00", 480),
        ({"capacity": {"08:00": 1, "16:00": 0}}, "08:00", 0),
        ({"capacity": {"08:00": 1, "16:00": 0}}, "16:00", 960),
        ({"capacity": {"22:00": 1, "06:00": 0}}, "03:00", 0),
        ({"capacity": {"Mon-Fri 08:00": 1, "16:00": 0}}, "Sat 08:00", 2 * DAY),
        ({"hours": "Mon-Fri 08:00-16:00"}, "Fri 16:00", 2 * DAY + 960),
        ({"hours": "Mon-Fri 22:00-06:00"}, "Sat 05:00", 0),
        ({"hours": "Mon-Fri 22:00-06:00"}, "Mon 05:00", 17 * 60),
        ({"hours": "Sun 22:00-06:00"}, "Mon 05:00", 0),
        ({"hours": ["08:00-12:00", "13:00-17:00"]}, "12:15", 45),
        ({"hours": "00:00-24:00"}, "Wed 00:00", 0),
    ],
)
def test_the_clock_and_the_calendar(play, pool, start, wait):
    assert play(work(1), at=[0], resources={"crew": pool}, run={"start": start}).done == [wait + 1]


SHIFTS = {
    "early": {"hours": "00:00-01:00", "capacity": 2},
    "late": {"hours": "01:00-02:00", "capacity": 1},
}


def test_a_new_shift_starts_at_full_strength_while_the_old_works_overtime(play):
    pools = {"crew": {"shifts": SHIFTS, "by_unit": True}}
    run = play(work(30), at=[40, 50, 55, 55], resources=pools, run={"duration": 120})
    assert run.done == [70, 80, 90, 120]
    assert run["crew.overtime"] == 10 + 20
    assert run["crew.utilization"] == 120 / 180
    assert run["crew.unit_3_utilization"] == 1


def test_utilisation_passes_one_with_overtime(play):
    run = play(work(90), at=[0], resources={"crew": {"hours": "00:00-01:00"}})
    assert (run["crew.utilization"], run["crew.overtime"], run["crew.idle"]) == (1.5, 30, 0)


def test_a_moving_unit_goes_home_before_it_is_off(play):
    run = play(
        ff.NetworkEnter(node="Ward"),
        ff.NetworkSeize(resources=["nurse"]),
        ff.NetworkSendTo(to_entity=True),
        ff.NetworkRelease(wrap_up=3),
        at=[55, 66],
        plan=line(("Home", 0), ("Ward", 600)),
        resources={"nurse": moving("Home", speed=1, hours="00:00-01:00")},
    )
    assert run.done == [65, DAY + 10]
    assert run["nurse.overtime"] == 5 + 3 + 10


def test_set_capacity_holds_until_the_schedule_changes(play):
    def manager(run):
        yield run.env.timeout(5)
        run.pool("crew").set_capacity(3)

    pools = {"crew": {"capacity": {0: 1, 12: 1}}}
    run = play(work(10), at=[0] * 6, resources=pools, on_start=manager)
    assert run.done == [10, 15, 15, 20, 30, 40]


def test_a_pool_that_starts_empty_can_be_staffed_from_python(play):
    def manager(run):
        yield run.env.timeout(7)
        run.pool("crew").set_capacity(1)

    assert play(work(1), at=[0], resources={"crew": {"capacity": 0}}, on_start=manager).done == [8]


def test_nobody_on_duty_ever_again_is_reported(play):
    pools = {"crew": {"capacity": {0: 1, 5: 0}}}
    with pytest.raises(ff.RunError, match=r"entity 2 holds nothing and has waited at 'work'"):
        play(work(10), at=[0, 0], resources=pools)
    assert play(work(10), at=[0, 0], resources=pools, run={"duration": 60})["system.inside"] == 1


def test_shifts_breakdowns_and_monitors_do_not_prolong_a_run(play):
    def monitor(run):
        while True:
            yield run.env.timeout(7)

    pools = {"crew": {"shifts": SHIFTS, "breakdown": {"every": 500, "repair": 1}}}
    assert play(work(10), at=[0], resources=pools, on_start=monitor)["system.duration"] == 10


def test_amounts_are_granted_strictly_in_order(play):
    spend = ff.Service(time=10, amounts={"money": lambda e: [6e8, 7e8, 1e8][e.number - 1]})
    run = play(spend, at=[0, 1, 2], resources={"money": {"amount": 1e9}})
    assert run.done == [10, 20, 20]
    assert run["money.utilization"] == 14 / 20


def test_an_amount_is_measured_when_its_entity_comes(play):
    spend = ff.Service(time=10, amounts={"money": "5 if now < 9 else 1"}, reserve=False)
    assert play(spend, at=[0] * 4, resources={"money": {"amount": 5}}).done == [10, 20, 30, 40]


def test_fractions_of_an_amount_add_up_to_the_whole(play):
    spend = ff.Service(time=1, amounts={"area": 0.1})
    assert play(spend, at=[0] * 4, resources={"area": {"amount": 0.3}}).done == [1, 1, 1, 2]


def test_a_waiting_request_reserves_units_and_amounts_unless_told_not_to(play):
    def flow(reserve):
        return play(
            ff.Source(entity="a", at=[0, 1], next="both"),
            ff.Source(entity="b", at=[2], next="cash"),
            ff.Service(name="cash", time=1, amounts={"money": 3}, next="done"),
            ff.Service(
                name="both", time=10, resources=["crew"], amounts={"money": 4}, reserve=reserve
            ),
            resources={"crew": {}, "money": {"amount": 10}},
        ).done

    assert (flow(True), flow(False)) == ([10, 20, 11], [10, 20, 3])


def test_a_unit_is_held_across_steps_and_cleaned_afterwards(play):
    blocks = ff.Seize(resources=["bed"]), work(5), ff.Delay(time=3), ff.Release(wrap_up=2)
    run = play(*blocks, at=[0, 0], resources={"bed": {}, "crew": {}})
    assert run.done == [8, 18]
    assert (run["bed.working"], run["bed.wrapping_up"], run["crew.utilization"]) == (0.8, 0.2, 0.5)


def test_each_unit_has_its_own_attributes(play):
    pools = {"crew": {"capacity": 3, "attributes": {"pace": [1, 2]}}}
    assert play(work("12 / crew.pace"), at=[0, 0, 0], resources=pools).done == [12, 6, 12]


def test_units_of_a_subclass_keep_their_state(play):
    class Learner(ff.Unit):
        def __init__(self):
            self.jobs = 0

        def next_time(self):
            self.jobs += 1
            return 12 / self.jobs

    pools = {"crew": ff.ResourcePool(unit_class=Learner)}
    step = work(lambda entity: entity.unit("crew").next_time())
    assert play(step, at=[0, 0, 0], resources=pools).done == [12, 18, 22]
