"""Flowcharts of the shapes that models take."""

from itertools import pairwise

from netcore.results.flowchart import Box, Flowchart, Link


def chain(*boxes, links=(), more=()):
    along = [Link(one.name, other.name) for one, other in pairwise(boxes)]
    return Flowchart((*boxes, *more), (*along, *links))


def one_desk():
    return chain(
        Box("customers", "Source"),
        Box("desk", "Service", note="3 servers"),
        Box("done", "Sink"),
        more=[Box("gave up", "Sink")],
        links=[Link("desk", "gave up", "unserved")],
    )


def long_chain(stages=5):
    """Stages of a seize, five unnamed steps and a choice that may skip the next stage."""
    boxes, skips = [Box("arrivals", "Source")], []
    steps = ("NetworkSendTo", "NetworkAttach", "NetworkMoveTo", "Delay", "NetworkRelease")
    for n in range(stages):
        boxes.append(Box(f"stage {n}", "NetworkSeize", note="nurse, room"))
        boxes += [Box(f"{step} {n}", step, named=False) for step in steps]
        boxes.append(Box(f"choice {n}", "SelectOutput"))
        if n % 2 == 0 and n + 1 < stages:
            skips.append(Link(f"choice {n}", f"choice {n + 1}", "branch"))
    return chain(*boxes, Box("done", "Sink"), links=skips)


def jackson():
    stations = [Box(name, "Service") for name in ("cpu", "disk", "tape", "printer")]
    pairs = "in cpu,cpu cpu,cpu disk,cpu tape,disk cpu,tape cpu,tape printer,disk out,printer out"
    links = [Link(*pair.split(), "branch") for pair in pairs.split(",")]
    links += [Link(name, "lost", "unserved") for name in ("disk", "tape")]
    ends = [Box("out", "Sink"), Box("lost", "Sink")]
    return Flowchart((Box("in", "Source"), *stations, *ends), tuple(links))


def group_queue(stations=12):
    more = [Box(f"doctor {n + 1}", "Service") for n in range(stations)]
    return chain(
        Box("recruits", "Source"),
        Box("hall", "GroupQueue"),
        Box("done", "Sink"),
        more=more,
        links=[Link("hall", box.name, "visit") for box in more],
    )
