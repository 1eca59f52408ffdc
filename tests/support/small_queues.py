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


def workshop(until="desk.queue < 6", **run):
    """Shifts, breakdowns, a polled condition, two types, and figures by attribute and hour."""
    source = {"interarrival": "exponential(mean=12)", "until": 4 * 1440}
    grade = {"grade": "floor(uniform(0, 3))"}
    flow = [
        ff.Source(entity="big", attributes=grade, **source),
        ff.Source(entity="small", attributes=grade, **source),
        ff.Hold(name="gate", until=until),
        ff.Service(name="desk", resources="clerk", time="uniform(2, 10)", timeout=30, target=5),
        ff.Sink(name="out", by=["grade", "hour"], target=20),
    ]
    breakdown = {"every": "exponential(mean=200)", "repair": 10}
    clerk = ff.ResourcePool(capacity=2, hours="02:00-22:00", breakdown=breakdown)
    settings = ff.RunSettings(**run)
    return ff.Model(time_unit="min", resources={"clerk": clerk}, flow=flow, run=settings)
