"""Models whose bottleneck is known from theory. Entities arrive once a minute."""

import pytest
from pytest import approx
from report_inputs import of_class, parsed, results_of, text_of

import floorflow as ff
from floorflow.render import results_page
from netcore.results.summary.answer import headlines
from netcore.results.summary.bottleneck import find_bottleneck
from netcore.results.summary.bottleneck_words import explained
from netcore.results.summary.figures import Figures
from netcore.results.summary.tables import summary_tables


def exponential(mean):
    return f"exponential(mean={mean})"


def station(name, mean, **keys):
    return ff.Service(name=name, time=exponential(mean), **keys)


def run(*blocks, pools=(), gap="exponential(mean=1)", after=(), replications=6, seed=1):
    flow = [ff.Source(name="in", interarrival=gap), *blocks, ff.Sink(name="out"), *after]
    resources = {name: ff.ResourcePool(capacity=size) for name, size in dict(pools).items()}
    settings = ff.RunSettings(duration=2200, warmup=200, replications=replications, seed=seed)
    model = ff.Model(flow=flow, resources=resources, time_unit="min", run=settings)
    return model.run(workers=1)


def judged(results):
    """The culprits, and all that is said of them."""
    case = find_bottleneck(Figures(results))
    verdict, reasons = explained(case)
    return set(case.names), " ".join([verdict, *reasons])


@pytest.mark.parametrize("loads", [(0.8, 0.5, 0.3), (0.5, 0.8, 0.3), (0.3, 0.5, 0.8)])
def test_in_a_tandem_it_is_the_most_loaded_station(loads):
    case = find_bottleneck(Figures(run(*map(station, "abc", loads))))
    assert case.names == ("abc"[loads.index(0.8)],)
    # Jackson: 3.2 wait there, of 4 + 1 + 3/7 inside.
    assert case.culprits[0].waiting / case.inside == approx(3.2 / (5 + 3 / 7), abs=0.07)


def test_rework_makes_the_quicker_station_the_bottleneck():
    again = ff.SelectOutput(weights={"quick": 0.5, "out": 0.5})
    assert judged(run(station("slow", 0.6), station("quick", 0.42), again))[0] == {"quick"}


def test_equal_stations_are_tied():
    line = (station("a", 0.75), station("b", 0.2), station("c", 0.75))
    verdicts = [judged(run(*line, seed=seed)) for seed in range(8)]
    # A 95% interval parts them one time in twenty.
    assert sum(names == {"a", "c"} and "are tied" in words for names, words in verdicts) >= 6


@pytest.mark.parametrize(
    ("second", "names"),
    [([3, 3, 3.1], {"a"}), ([1, 5, 3.1], {"a", "b"}), ([3.8, 3.8, 3.8], {"a", "b"})],
)
def test_a_tie_is_a_gap_that_is_small_or_within_its_interval(second, names):
    metrics = {"a.queue_mean": [4, 4, 4], "b.queue_mean": second}
    for name in "ab":
        metrics |= {f"{name}.utilization": [0.8] * 3, f"{name}.capacity": [1] * 3}
    assert judged(results_of(dict.fromkeys("ab", "service"), metrics))[0] == names


def test_a_lightly_loaded_line_has_none():
    names, words = judged(run(station("a", 0.3), station("b", 0.2)))
    assert not names
    assert words.startswith("There is no bottleneck. The busiest resource, 'a', is busy 3")


def test_a_nearly_full_station_is_the_limit_though_nobody_waits():
    names, words = judged(
        run(ff.Service(name="a", time=0.95), ff.Service(name="b", time=0.5), gap=1)
    )
    assert names == {"a"}
    assert "busy 95% of its time" in words
    assert words.endswith("Hardly anyone waits yet.")


def test_one_server_causes_more_waiting_than_many_that_are_busier():
    # Erlang C: 1.0 wait for ten servers at 76%, and 1.6 for one at 70%.
    metrics = {"many.queue_mean": [1.0], "many.utilization": [0.76], "many.capacity": [10]}
    metrics |= {"one.queue_mean": [1.6], "one.utilization": [0.7], "one.capacity": [1]}
    names, words = judged(results_of(dict.fromkeys(["many", "one"], "service"), metrics))
    assert names == {"one"}
    assert "'many' is busier, at 76%" in words


def test_losses_count_where_there_is_no_queue():
    gone = ff.Sink(name="gone")
    lines = station("lines", 2, servers=2, queue_capacity=0, unserved="gone")
    results = run(lines, station("desk", 0.85), after=[gone])
    case = find_bottleneck(Figures(results))
    assert case.names == ("lines",)
    assert case.culprits[0].lost / case.arrived == approx(0.4, abs=0.02)  # Erlang B
    throughput, stay = headlines(Figures(results), 60)[:2]
    assert float(throughput.value) == approx(60 * 0.6, rel=0.05)  # without those who are gone
    assert float(stay.value) > 2.85


def test_an_overloaded_station_is_named_as_such():
    names, words = judged(run(station("a", 0.9), station("b", 1.3)))
    assert names == {"b"}
    assert "keeps growing" in words


def test_blocked_stations_pass_the_blame_down_the_line():
    tight = {"queue_capacity": 0, "when_full": "block"}
    results = run(station("a", 0.2), station("b", 0.3, **tight), station("c", 0.8, **tight))
    assert results["a.queue_mean"].mean > 1
    assert results["c.queue_mean"].mean == 0
    names, words = judged(results)
    assert names == {"c"}
    assert "'a' is not the cause" in words


def ward(beds, doctors, rest):
    return run(
        ff.Seize(name="admit", resources=["bed"]),
        station("consult", 0.85, resources=["doctor"]),
        ff.Delay(time=rest),
        ff.Release(),
        pools={"bed": beds, "doctor": doctors},
    )


def test_a_bed_that_is_held_while_waiting_for_the_doctor_is_not_to_blame():
    results = ward(beds=2, doctors=1, rest=0.1)
    assert results["admit.queue_mean"].mean > 3 * results["consult.queue_mean"].mean
    names, words = judged(results)
    assert names == {"doctor"}
    assert "'bed' is in use" in words
    page = parsed(results_page(results, {}))
    assert text_of(of_class(page, "culprit")[0]).startswith("doctor")
    [bed] = (each for each in find_bottleneck(Figures(results)).suspects if each.name == "bed")
    assert bed.load == approx((0.85 + 0.1) / 2, abs=0.02)


def test_a_bed_that_is_really_in_use_is():
    assert judged(ward(beds=3, doctors=2, rest=1.7))[0] == {"bed"}


def test_a_wait_for_two_pools_is_put_down_to_the_scarce_one():
    scan = station("scan", 0.8, resources=["nurse", "scanner"], reserve=False)
    assert judged(run(scan, pools={"nurse": 4, "scanner": 1}))[0] == {"scanner"}


def test_one_pool_gathers_its_waits_from_all_its_steps():
    steps = [station(name, 0.28, resources=["nurse"]) for name in "abc"]
    assert judged(run(*steps, station("desk", 0.65), pools={"nurse": 1}))[0] == {"nurse"}


def test_a_queue_in_front_of_a_station_waits_for_that_station():
    names, words = judged(run(ff.Queue(name="line"), station("desk", 0.75)))
    assert names == {"desk"}
    assert "at 'line'" in words


def test_a_group_queue_waits_for_its_most_loaded_station():
    hall = ff.GroupQueue(name="hall", visits={"entity": {"eyes": 1, "ears": 1}}, next="out")
    rooms = [station(n, t, queue_capacity=0) for n, t in (("eyes", 0.3), ("ears", 0.8))]
    results = run(hall, after=rooms)
    names, words = judged(results)
    assert names == {"ears"}
    assert "not for a resource" not in words


def test_a_wait_for_a_batch_is_for_no_resource():
    names, words = judged(run(ff.Batch(name="load", size=20), station("oven", 2)))
    assert not names
    assert "The wait at 'load'" in words


def test_a_model_without_resources_and_a_difference_have_no_verdict():
    assert find_bottleneck(Figures(run(ff.Delay(time=1), replications=1))) is None
    slow, quick = (run(station("desk", mean), replications=2) for mean in (0.8, 0.1))
    assert summary_tables(slow)[-1].rows[0][0].startswith("The bottleneck is 'desk'.")
    assert "bottleneck" not in repr(summary_tables(slow.minus(quick))).lower()
    assert "bottleneck" not in text_of(parsed(results_page(slow.minus(quick), {})).find("body"))
