"""Models that start empty and end, written like those in steady_cases."""

from functools import partial

import numpy as np
from steady_cases import exponential, network_figures

import floorflow as ff

HOURLY_THIRTIETHS = (71, 84, 265, 313, 444, 788, 942, 542, 494, 361, 348, 866, 541, 345, 159, 122)
RATES_PER_MINUTE = [count / 30 / 60 for count in (*HOURLY_THIRTIETHS, 66, 63)]
CLOSING = 1140
CENTRE = {
    "triage": (1, exponential(3), {"stabilisation": 0.12, "registration": 0.88}),
    "stabilisation": (2, exponential(90), "trauma_treatment"),
    "trauma_treatment": (1, "lognormal(mean=30, sd=2)", "trauma"),
    "registration": (1, "lognormal(mean=5, sd=sqrt(2))", "examination"),
    "examination": (
        3,
        "max(0.5, normal(mean=16, sd=sqrt(3)))",
        {"non_trauma_treatment": 0.6, "non_trauma": 0.4},
    ),
    "non_trauma_treatment": (1, "lognormal(mean=13.3, sd=sqrt(2))", "non_trauma"),
}
MACHINES = {"S1": 3, "S2": 2, "S3": 4, "S4": 3, "S5": 1}
JOB_SHARES = {"type1": 0.3, "type2": 0.5, "type3": 0.2}
JOB_ROUTES = {
    "type1": {"S3": 0.5, "S1": 0.6, "S2": 0.85, "S5": 0.5},
    "type2": {"S4": 1.1, "S1": 0.8, "S3": 0.75},
    "type3": {"S2": 1.2, "S5": 0.25, "S1": 0.7, "S4": 0.9, "S3": 1.0},
}


def with_head_counts(run, *flow, times):
    def count_heads(now):
        for time in times:
            yield now.env.timeout(time - now.now)
            now.observe(f"at_{time}", now.inside)

    m = run(*flow, on_start=count_heads, duration=times[-1])
    return m, {f"number_at.{time}": m[f"at_{time}.mean"] for time in times}


def changing_rate(run):
    m, figures = with_head_counts(
        run,
        ff.Source(name="door", rate={0: 1, 2: 12, 4: 0, 5: 4, 8: 0}),
        ff.Delay(time=exponential(1.5)),
        ff.Sink(),
        times=(1, 2, 3, 4, 5, 6, 8, 10),
    )
    return figures | {"arrivals": m["door.count"]}


def mm1_from_empty(run):
    flow = ff.Source(rate=0.8), ff.Service(time=exponential(1)), ff.Sink()
    m, figures = with_head_counts(run, *flow, times=(5, 20, 50, 100))
    return figures | {"L_first_100": m["system.inside_mean"]}


def centre(run, **arrivals):
    return partial(
        run,
        ff.Source(name="door", **arrivals),
        *(
            ff.Service(name=name, servers=servers, time=time, next=onward)
            for name, (servers, time, onward) in CENTRE.items()
        ),
        ff.Sink(name="trauma"),
        ff.Sink(name="non_trauma"),
    )


def centre_figures(m):
    return network_figures(m, CENTRE) | {
        "arrivals": m["door.count"],
        "W.trauma": m["trauma.time_in_system_mean"],
        "W.non_trauma": m["non_trauma.time_in_system_mean"],
        "discharged_by_1140": m["trauma.count"] + m["non_trauma.count"],
    }


def centre_as_published(run):
    """Each gap has the rate of the hour in which it begins, and work counts in full once begun."""

    def gap(now):
        return now.random("gaps").exponential(1 / RATES_PER_MINUTE[int(now.now // 60) % 18])

    m = centre(run, interarrival=gap)(duration=CLOSING)
    work = {name: m[f"{name}.count"] * np.nan_to_num(m[f"{name}.service_mean"]) for name in CENTRE}
    return centre_figures(m) | {
        f"utilisation.{name}": work[name] / CLOSING / m[f"{name}.capacity"] for name in CENTRE
    }


def centre_until_empty(run):
    """Times cover every patient; utilisation and discharges stop at closing time."""
    rates = {60 * hour: rate for hour, rate in enumerate(RATES_PER_MINUTE)}
    day = centre(run, rate=rates, until=1080)
    whole, by_closing = centre_figures(day()), centre_figures(day(duration=CLOSING))
    return by_closing | {name: values for name, values in whole.items() if name.startswith("W")}


def job_shop(run):
    def times_at(name):
        routes = JOB_ROUTES.items()
        return {kind: f"erlang(k=2, mean={r[name]})" for kind, r in routes if name in r}

    def matrix(kind, route):
        steps = zip([f"{kind}_source", *route], [*route, "done"], strict=True)
        return {start: {end: 1} for start, end in steps}

    m = run(
        *(ff.Source(name=f"{k}_source", entity=k, rate=4 * p) for k, p in JOB_SHARES.items()),
        *(ff.Service(name=name, servers=n, time=times_at(name)) for name, n in MACHINES.items()),
        ff.Sink(name="done"),
        routing={kind: matrix(kind, route) for kind, route in JOB_ROUTES.items()},
        duration=2920,
    )
    figures = network_figures(m, MACHINES)
    for kind, route in JOB_ROUTES.items():
        waits, counts = (
            [m[f"{s}.{what}.{kind}"] for s in route] for what in ("wait_mean", "count")
        )
        figures[f"total_delay.{kind}"] = len(route) * np.average(waits, axis=0, weights=counts)
    overall = sum(share * figures[f"total_delay.{kind}"] for kind, share in JOB_SHARES.items())
    return figures | {"total_delay": overall}


# Each with the number of replications in the full set, and in the quick set if it is in that.
TERMINATING = {
    "time-varying-infinite-server": (changing_rate, 5000, 700),
    "mm1-warm-up": (mm1_from_empty, 5000, None),
    "treatment-centre-as-published": (centre_as_published, 2000, None),
    "treatment-centre": (centre_until_empty, 2000, None),
    "job-shop": (job_shop, 1200, None),
}
