import math
import statistics

import pytest
from pytest import approx
from small_queues import desk, mm1, workshop

import floorflow as ff


@pytest.mark.parametrize(
    "run",
    [{"duration": 330, "replications": 5}, {"duration": 2030, "batches": 10}],
    ids=["replications", "batches"],
)
def test_intervals_hold_the_true_mean_19_times_in_20(run):
    """benchmarks/coverage.py does this with longer runs, and a busier queue."""
    model = mm1(0.3, warmup=30, **run)
    waits = [model.run(seed=seed, workers=1)["desk.wait_mean"] for seed in range(400)]
    held = statistics.fmean(abs(wait.mean - 0.3 / 0.7) <= wait.half_width for wait in waits)
    assert 0.91 <= held <= 0.98


def test_batches_give_the_figures_of_the_whole_run():
    model = mm1(0.7, duration=10_100, warmup=100)
    whole, batched = model.run(), model.run(batches=10)
    assert {m: e.mean for m, e in batched.items()} == approx({m: e.mean for m, e in whole.items()})
    assert (batched.runs, batched.sample, batched.warnings) == (1, "batch", ())
    for metric in ("desk.wait_max", "desk.queue_max", "system.inside", "desk.waiting_at_end"):
        assert (batched[metric].n, batched[metric].half_width) == (1, None)


def test_every_kind_of_metric_adds_up_over_batches():
    model = workshop(duration=4 * 1440)
    whole, batched = model.run(), model.run(batches=4)
    assert set(batched) == set(whole)
    for metric in whole:
        if "_p95." not in metric:
            # A service's time is weighted by the starts, which are not quite the finishes.
            close = approx(
                whole[metric].mean, rel=1e-3 if "service" in metric else 1e-9, nan_ok=True
            )
            assert batched[metric].mean == close, metric


def test_a_precision_may_be_asked_of_a_figure_by_attribute():
    metric = "out.time_in_system_mean.grade=2"
    stay = workshop(duration=600).run(precision={metric: "10%"})[metric]
    assert stay.half_width <= 0.1 * stay.mean


def test_a_counts_interval_is_that_of_the_total():
    arrivals = mm1(0.1, duration=100_000, batches=200).run()["in.count"]
    assert arrivals.half_width == approx(1.96 * math.sqrt(10_000), rel=0.15)  # Poisson


def test_a_batch_counts_for_as_many_as_it_saw():
    # Waits of 0, 2 and 4 in the first batch, none in the second, and 0 in the third.
    results = desk([0, 0, 0, 25], 2, duration=30, batches=3).run()
    assert results["desk.wait_mean"].mean == approx(1.5)
    assert results["out.count"].values == (9, 0, 3)


def test_correlated_batches_are_merged():
    results = mm1(0.7, duration=20_000, batches=400).run()
    count = results["desk.wait_mean"].n
    assert count in (20, 25, 40, 50, 80, 100)
    assert "merged from 400" in results.method
    assert results.warnings == ()
    assert results.replications == mm1(0.7, duration=20_000, batches=count).run().replications


def test_a_percentile_has_an_interval_only_from_long_batches():
    model = mm1(0.5, duration=20_000)
    long, short = (model.run(batches=count)["desk.wait_p95"] for count in (10, 250))
    assert abs(long.mean - 2 * math.log(10)) < 2 * long.half_width
    assert (short.mean, short.half_width) == (approx(long.mean), None)


def test_a_run_too_short_for_batches_says_so():
    model = mm1(0.95, duration=1000, batches=20)
    warned = [any("too narrow" in w for w in model.run(seed=s).warnings) for s in range(10)]
    assert sum(warned) >= 9


def test_a_daily_cycle_is_not_taken_for_correlation():
    gap = "exponential(mean=0.2 if now % 480 < 240 else 2)"
    flow = [ff.Source(interarrival=gap), ff.Delay(time=1), ff.Sink()]
    results = ff.Model(flow=flow, run=ff.RunSettings(duration=10 * 480, batches=10)).run()
    assert results["system.inside_mean"].n == 10
    assert results.warnings == ()


def uniform_delay(**run):
    flow = [ff.Source(at=[0]), ff.Delay(time="uniform(2, 6)"), ff.Sink(name="out")]
    return ff.Model(flow=flow, run=ff.RunSettings(**run))


def test_an_antithetic_pair_is_one_sample():
    results = uniform_delay().run(5, antithetic=True)
    assert results["out.time_in_system_mean"].values == approx([4, 4, 4])
    assert (results.runs, results.to_json()["replications"]) == (6, 6)


def test_antithetic_pairs_narrow_a_queues_interval():
    plain, paired = (
        mm1(0.5, duration=200).run(200, antithetic=each, workers=1)["desk.utilization"]
        for each in (False, True)
    )
    assert paired.half_width < 0.8 * plain.half_width
    assert paired.mean == approx(0.5, abs=0.015)


def test_a_paired_difference_is_far_sharper_than_its_two_sides():
    slow, quick = (mm1(0.5, service, duration=1100, warmup=100).run(20) for service in (1, 0.9))
    gain = quick.minus(slow)["desk.wait_mean"]
    assert abs(gain.mean - (0.45 * 0.9 / 0.55 - 1)) < 2 * gain.half_width
    assert gain.half_width < slow["desk.wait_mean"].half_width / 2
    assert gain.interval[1] < 0


def test_unlike_results_are_paired_as_far_as_they_can_be():
    model = mm1(0.2, duration=6000)
    assert model.run(3).minus(model.run(2))["in.count"].values == (0, 0)
    assert model.run(batches=4).minus(model.run(batches=6))["in.count"].values == approx([0, 0])
    assert "seeds differ" in model.run(2, seed=5).minus(model.run(2)).warnings[0]
    with pytest.raises(ff.InputError, match="cannot be paired"):
        model.run(2).minus(model.run(batches=2))


@pytest.mark.parametrize(("margin", "share"), [("5%", 0.05), (0.2, 0)])
def test_runs_stop_at_the_first_that_reaches_the_precision(margin, share):
    results = uniform_delay(precision={"out.time_in_system_mean": margin}).run(workers=1)
    stays = results["out.time_in_system_mean"]
    fewer = ff.Estimate(stays.values[:-1])
    assert stays.half_width <= (share * stays.mean or margin)
    assert fewer.half_width > (share * fewer.mean or margin)
    assert stays.n == approx((1.96 * 4 / math.sqrt(12) / 0.2) ** 2, rel=0.3)
    assert results.warnings == ()


def test_a_precision_that_is_not_reached_is_reported():
    model = uniform_delay(precision={"out.time_in_system_mean": "1%"}, max_replications=20)
    results = model.run()
    assert results.runs == 20
    assert "not reached in 20 runs" in results.warnings[0]
    assert model.run(3).runs == 3


def test_ten_equal_samples_do_not_prove_a_precision():
    assert uniform_delay(precision={"out.count": "5%"}).run().runs == 60


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("precision: {desk.wait_men: 5%}", r"line 7 .*Did you mean 'desk.wait_mean'"),
        ("precision: {desk.wait_mean: -1}", r"line 7 .*no precision"),
        ("precision: {desk.wait_mean: fine}", r"line 7 .*no precision"),
        ("batches: 20", r"line 7 .*`duration`"),
        ("batches: 1", r"line 7 .*2"),
        ("warmup: auto", r"line 7 .*no steady state"),
        ("duration: 9\n  batches: 20\n  replications: 3", r"line 9 .*one long run"),
    ],
)
def test_bad_settings_are_refused_with_their_line(tmp_path, line, message):
    file = tmp_path / "model.yaml"
    file.write_text(
        "floorflow: 1\nflow:\n- {type: Source, at: [0]}\n- {type: Service, name: desk, time: 1}\n"
        f"- {{type: Sink}}\nrun:\n  {line}\n"
    )
    with pytest.raises(ff.ModelError, match=f"model.yaml, {message}"):
        ff.load_model(file)
