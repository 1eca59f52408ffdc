"""Queues in a steady state, each as a function from a way to run a flow to its figures.

A run gives each metric as an array over the replications. The figures have the usual names: L and
Lq are the numbers present and waiting, W and Wq the times present and waiting.
"""

from functools import partial

from scenes import line, moving

import floorflow as ff


def exponential(mean):
    return f"exponential(mean={mean})"


def station_figures(m, name):
    on_servers = (m[f"{name}.utilization"] + m[f"{name}.blocked"]) * m[f"{name}.capacity"]
    return {
        "utilisation": m[f"{name}.utilization"],
        "blocked_fraction": m[f"{name}.blocked"],
        "throughput": m[f"{name}.count"] / m["span"],
        "p_loss": m[f"{name}.lost_share"],
        "L": m[f"{name}.queue_mean"] + on_servers,
        "Lq": m[f"{name}.queue_mean"],
        "Wq": m[f"{name}.wait_mean"],
    }


def network_figures(m, stations):
    return {
        f"{figure}.{name}": values
        for name in stations
        for figure, values in station_figures(m, name).items()
    }


def by_type(m, figure, metric, kinds):
    return {f"{figure}.{kind}": m[f"{metric}.{kind}"] for kind in kinds}


def one_station(run, rate, time, group=None, **keys):
    m = run(
        ff.Source(rate=rate, group=group),
        ff.Service(name="desk", time=time, target=0, **keys),
        ff.Sink(name="done"),
    )
    return station_figures(m, "desk") | {
        "L": m["system.inside_mean"],
        "W": m["done.time_in_system_mean"],
        "W_p95": m["done.time_in_system_p95"],
        "p_wait": 1 - m["desk.within_target"],
        "down_fraction": m.get("desk.down"),
    }


def erlang_c(run):
    m = run(
        ff.Source(rate=3),
        ff.Seize(name="desk", resources=["clerk"], target=0),
        ff.TimeMeasureEnd(name="waited", target=1),
        ff.Delay(time=exponential(1.25)),
        ff.Release(),
        ff.Sink(name="done"),
        resources={"clerk": {"capacity": 5}},
    )
    return {
        "utilisation": m["clerk.utilization"],
        "p_wait": 1 - m["desk.within_target"],
        "p_Wq_over_1": 1 - m["waited.within_target"],
        "Wq": m["desk.wait_mean"],
        "W": m["done.time_in_system_mean"],
        "Lq": m["desk.queue_mean"],
        "L": m["system.inside_mean"],
    }


def infinite_servers(run):
    def note(entity, leaving):
        present = entity.run.inside - leaving
        entity.run.level("spread", (present - 3) ** 2)  # about the true mean, so unbiased
        entity.run.level("empty", present == 0)

    m = run(
        ff.Source(rate=1.5),
        ff.Delay(
            time="uniform(0.5, 3.5)",
            on_enter=partial(note, leaving=0),
            on_exit=partial(note, leaving=1),
        ),
        ff.Sink(name="done"),
    )
    return {
        "L": m["system.inside_mean"],
        "W": m["done.time_in_system_mean"],
        "number_variance": m["spread.mean"],
        "p_empty": m["empty.mean"],
    }


def priority_classes(run, rates, times, **keys):
    """The first class has the highest priority."""
    m = run(
        *(ff.Source(entity=kind, rate=rates[kind], priority=-n) for n, kind in enumerate(rates)),
        ff.Service(name="desk", time=times, **keys),
        ff.Sink(name="done"),
    )
    return {
        "utilisation": m["desk.utilization"],
        **by_type(m, "Wq", "desk.wait_mean", rates),
        **by_type(m, "W", "done.time_in_system_mean", rates),
    }


def erlang_a(run):
    patience = {"timeout": exponential(2), "unserved": "gone"}
    m = run(
        ff.Source(rate=5),
        ff.Service(name="desk", servers=4, time=exponential(1), target=0, **patience),
        ff.Sink(name="done"),
        ff.Sink(name="gone"),
    )
    gone = m["desk.lost_share"]
    return station_figures(m, "desk") | {
        "p_abandon": gone,
        "p_wait": 1 - (1 - gone) * m["desk.within_target"],
        "Wq_all": (1 - gone) * m["desk.wait_mean"] + gone * m["gone.time_in_system_mean"],
    }


def jackson(run):
    m = run(
        ff.Source(rate=1, next="S1"),
        ff.Source(rate=0.5, next="S2"),
        ff.Service(name="S1", time=exponential(0.5), next={"S2": 6, "S3": 3, "done": 1}),
        ff.Service(name="S2", servers=2, time=exponential(1), next={"S1": 2, "S3": 5, "done": 3}),
        ff.Service(name="S3", time=exponential(0.4), next={"S1": 1, "S3": 2, "done": 7}),
        ff.Sink(name="done"),
    )
    return network_figures(m, ["S1", "S2", "S3"]) | {"W": m["done.time_in_system_mean"]}


def multiclass(run):
    means = {"S1": 0.8, "S2": 1.2, "S3": 2}
    m = run(
        ff.Source(entity="A", rate=0.3),
        ff.Source(entity="B", rate=0.5),
        *(ff.Service(name=name, time=exponential(mean)) for name, mean in means.items()),
        ff.Sink(name="done"),
        routing={
            "A": {"S1": {"S2": 1}, "S2": {"S1": 0.25, "done": 0.75}},
            "B": {"S1": {"S3": 0.6, "done": 0.4}, "S3": {"S2": 0.5, "done": 0.5}},
        },
    )
    return network_figures(m, means) | by_type(m, "W", "done.time_in_system_mean", "AB")


def closed_network(run):
    m = run(
        ff.Source(at=[0], group=6),
        ff.Delay(name="think", time=exponential(4)),
        ff.TimeMeasureStart(),
        ff.Service(name="S1", time=exponential(0.5), next={"S2": 0.6, "S3": 0.4}),
        ff.Service(name="S2", time=exponential(1), next="response"),
        ff.Service(name="S3", time=exponential(1.25)),
        ff.TimeMeasureEnd(name="response", next="think"),
    )
    return network_figures(m, ["S1", "S2", "S3"]) | {
        "throughput": m["response.count"] / m["span"],
        "response_time": m["response.time_mean"],
    }


def machine_repair(run):
    m = run(
        ff.Source(at=[0], group=8),
        ff.Delay(name="work", time=exponential(10)),
        ff.TimeMeasureStart(),
        ff.Service(name="repair", servers=2, time=exponential(2)),
        ff.TimeMeasureEnd(name="failed", next="work"),
    )
    figures = station_figures(m, "repair")
    return figures | {"W": m["failed.time_mean"], "availability": 1 - figures["L"] / 8}


def tandem_blocking(run):
    m = run(
        ff.Source(rate=1),
        ff.Service(name="S1", time=exponential(0.8), queue_capacity=2),
        ff.Service(name="S2", time=exponential(1), queue_capacity=1, when_full="block"),
        ff.Sink(name="done"),
    )
    return network_figures(m, ["S1", "S2"]) | {
        "throughput": m["done.count"] / m["span"],
        "p_loss": m["S1.lost_share"],
        "W": m["done.time_in_system_mean"],
    }


def polling(run):
    """A token of low priority gets the server only when a queue is empty, and switches it."""

    def switch(old, new, time):
        def swap_gates(token):
            token.run.block(f"gate_{old}").close()
            token.run.block(f"gate_{new}").open()

        return ff.Service(name=f"to_{new}", resources=["server"], time=time, on_start=swap_gates)

    def note_wait(job):
        job.run.observe(f"wait_{job.type}", job.age)

    times = {"A": exponential(1), "B": 2}
    m = run(
        ff.Source(entity="A", rate=0.4),
        ff.Hold(name="gate_A", next="serve"),
        ff.Source(entity="B", rate=0.15),
        ff.Hold(name="gate_B", closed=True),
        ff.Service(name="serve", resources=["server"], time=times, on_start=note_wait),
        ff.Sink(),
        ff.Source(entity="token", at=[0], priority=-1),
        ff.TimeMeasureStart(name="round"),
        switch("A", "B", 1),
        switch("B", "A", 2),
        ff.TimeMeasureEnd(name="cycle", next="round"),
        resources={"server": {"capacity": 1}},
    )
    return {
        "Wq.A": m["wait_A.mean"],
        "Wq.B": m["wait_B.mean"],
        "cycle_time": m["cycle.time_mean"],
        "utilisation": m["serve.utilization"],
        "switching_fraction": m["to_A.utilization"] + m["to_B.utilization"],
    }


def visit_matrix(run):
    rates = {"A": 0.1, "B": 0.05, "C": 0.08}
    stations = ["S1", "S2", "S3", "S4"]
    rows = {"A": (1, 0.5, 0.2, 0), "B": (0.3, 1, 0.6, 0.4), "C": (0, 0.25, 0, 0.5)}
    visits = {kind: dict(zip(stations, row, strict=True)) for kind, row in rows.items()}
    m = run(
        *(ff.Source(entity=kind, rate=rate) for kind, rate in rates.items()),
        ff.GroupQueue(visits=visits, next="done"),
        ff.Service(name="S1", time=exponential(5)),
        ff.Service(name="S2", servers=2, time="uniform(8, 16)"),
        ff.Service(name="S3", time=10),
        ff.Service(name="S4", time=exponential(8)),
        ff.Sink(name="done", target=0),
    )
    figures = network_figures(m, stations) | {"p_no_visit.C": m["done.within_target.C"]}
    for kind, row in visits.items():
        each = {s: m[f"{s}.count.{kind}"] / m[f"done.count.{kind}"] for s in stations}
        figures[f"visits.{kind}"] = sum(each.values())
        figures[f"service_total.{kind}"] = sum(
            each[s] * m[f"{s}.service_mean.{kind}"] for s in stations if row[s]
        )
    return figures


def forklift(run):
    """One aisle with a node for each of 20 positions; each of 4 levels adds 6 s."""

    def note_cycle(pallet):
        pallet.run.observe("squared", (pallet.run.now - pallet.began) ** 2)

    positions = [(f"Position {n}", 4 + 1.2 * (n + 0.5)) for n in range(20)]
    m = run(
        ff.Source(entity="pallet", interarrival=exponential(60)),
        ff.NetworkEnter(node="Dock"),
        ff.NetworkSeize(name="call", resources=["forklift"]),
        ff.Assign(attributes={"began": "now"}),
        ff.Delay(time=10),
        ff.NetworkAttach(),
        ff.NetworkMoveTo(to="Position *", choose="random"),
        ff.Delay(time="8 + 6 * discrete([0, 1, 2, 3])"),
        ff.TimeMeasureEnd(name="stored"),
        ff.NetworkDetach(),
        ff.NetworkSendTo(to_home=True, on_exit=note_cycle),
        ff.NetworkRelease(),
        ff.Sink(name="done"),
        plan=line(("Dock", 0), *positions),
        resources={"forklift": moving("Dock", speed=2.5, loaded_speed=1.5)},
    )
    return {
        "cycle_mean": m["forklift.busy_time"] / m["done.count"],
        "cycle_second_moment": m["squared.mean"],
        "utilisation": m["forklift.utilization"],
        "Wq": m["call.wait_mean"],
        "Lq": m["call.queue_mean"],
        "time_to_stored": m["stored.time_mean"],
        "distance_per_pallet": m["forklift.distance"] / m["done.count"],
    }


def station(rate, time, **keys):
    return partial(one_station, rate=rate, time=time, **keys)


FAILING = {"every": exponential(20), "repair": exponential(4)}

# Each with the length of a replication in the full set, and in the quick set if it is in that.
STEADY = {
    "mm1": (station(0.8, exponential(1)), 100_000, None),
    "mmc": (erlang_c, 10_000, 600),
    "mmck": (station(2.5, exponential(1), servers=2, queue_capacity=3), 10_000, 300),
    "erlang-b-lognormal": (
        station(2, "lognormal(mean=2, sd=3)", servers=5, queue_capacity=0),
        10_000,
        400,
    ),
    "md1": (station(0.4, 2), 100_000, None),
    "mg1-uniform": (station(0.25, "uniform(1, 5)"), 100_000, None),
    "mg1-triangular": (station(0.2, "triangular(1, 2, 7.5)"), 100_000, 5000),
    "mg1-lognormal": (station(0.3, "lognormal(mean=2, sd=1.5)"), 100_000, None),
    "mg-inf": (infinite_servers, 5000, None),
    "priority-nonpreemptive": (
        partial(
            priority_classes,
            rates={"A": 0.2, "B": 0.15, "C": 0.1},
            times={"A": exponential(1), "B": 2, "C": "uniform(1, 4)"},
        ),
        50_000,
        4000,
    ),
    "priority-preemptive-resume": (
        partial(
            priority_classes,
            rates={"A": 0.3, "B": 0.2},
            times={"A": exponential(1), "B": 2},
            preempt="resume",
        ),
        30_000,
        1500,
    ),
    "erlang-a": (erlang_a, 4000, 150),
    "jackson-feedback": (jackson, 10_000, None),
    "multiclass-routing": (multiclass, 20_000, 1500),
    "closed-mva": (closed_network, 10_000, 400),
    "machine-repairman": (machine_repair, 20_000, None),
    "tandem-blocking": (tandem_blocking, 10_000, 500),
    "breakdowns": (station(0.5, exponential(1), breakdown=FAILING), 30_000, 2000),
    "batch-arrivals": (
        station(0.3, exponential(1), group="discrete({1: 5, 2: 3, 5: 2})"),
        50_000,
        2500,
    ),
    "polling-exhaustive": (polling, 15_000, 1000),
    "visit-matrix-group-queue": (visit_matrix, 40_000, 1500),
    "forklift-one-aisle": (forklift, 600_000, None),
}
