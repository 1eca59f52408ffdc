"""Models whose figures are known from theory, or by hand."""

import floorflow as ff


def mm1(load, service=1, source=None, **run):
    """In the long run the mean wait is load / (1 - load), if the mean service takes 1."""
    flow = [
        ff.Source(name="in", interarrival=f"exponential(rate={load})", **source or {}),
        ff.Service(name="desk", time=f"exponential(mean={service})"),
        ff.Sink(name="out"),
    ]
    return ff.Model(flow=flow, run=ff.RunSettings(**run))


def desk(arrivals, time, **run):
    flow = [
        ff.Source(name="in", at=arrivals),
        ff.Service(name="desk", time=time),
        ff.Sink(name="out"),
    ]
    return ff.Model(flow=flow, run=ff.RunSettings(**run))
