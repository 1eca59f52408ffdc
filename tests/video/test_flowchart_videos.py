import math
from itertools import pairwise

import numpy as np
import pytest
import shapely
from floorflow.render.flowchart import lay_out
from floorflow.render.video.crowd import Crowd, rows_of
from flowcharts import chain, group_queue, jackson, long_chain, one_desk
from scipy import ndimage
from video_files import coloured, decode

from floorflow.render import save_animation
from netcore.results.flowchart import Box, Event, Flowchart
from netcore.results.playback.halts import halts_of
from netcore.results.playback.window import flow_window
from netcore.results.trace import Gauge, Trace

BLUE, AMBER, RED = (0x1F, 0x6F, 0xD6), (0xFF, 0xC5, 0x3D), (0xC8, 0x10, 0x2E)
SIZE = (800, 450)


def story(number, *steps):
    """Each step is a time, and what happens then: `block:what`, or `block` to enter it."""
    return [
        Event(time, "box", number, *f"{word}:enter".split(":")[:2])
        for time, words in steps
        for word in words.split()
    ]


def customer(number, arrives, starts, leaves):
    steps = (arrives, "customers desk desk:wait"), (starts, "desk:start")
    return story(number, *steps, (leaves, "done done:leave"))


def trace_of(*stories, chart=None, gauges=(), end=1000.0):
    events = sorted((event for each in stories for event in each), key=lambda event: event.time)
    chart = chart or one_desk()
    return Trace("Shop", end, {}, {}, list(gauges), 0, chart, events, {"box": "load"})


def frames_of(path, trace, start, end=0, seconds=1, fps=1):
    save_animation(trace, path, start=start, end=end, seconds=seconds, fps=fps, size=SIZE)
    return decode(path)[0]


def middle(frame):
    """Without the header, and the panel at the side or below."""
    corner = coloured(frame, (0xF4, 0xF6, 0xF9), 2)
    rows, columns = (np.flatnonzero(corner.mean(axis) < 0.5) for axis in (1, 0))
    return frame[45 : rows[-1], : columns[-1]]


def figures(frame):
    """How many wait, on amber discs, and how many do not."""
    frame = middle(frame)
    labels, _ = ndimage.label(ndimage.binary_erosion(coloured(frame, BLUE, 40)))
    amber = coloured(frame, AMBER, 45)
    boxes = [at for at in ndimage.find_objects(labels) if labels[at].size > 40]
    waiting = sum(amber[y.start - 5 : y.stop + 5, x].sum() > 8 for y, x in boxes)
    return waiting, len(boxes) - waiting


@pytest.mark.parametrize("suffix", ["mp4", "gif"])
def test_a_queue_of_known_length_is_shown_as_such(tmp_path, suffix):
    # Six come at once to one server, who takes 20 s over each.
    trace = trace_of(*(customer(n, 1, 1 + 20 * n, 21 + 20 * n) for n in range(6)))
    frames = frames_of(tmp_path / f"v.{suffix}", trace, 0, 140, seconds=7)
    waiting_and_served = [(0, 0), (5, 1), (4, 1), (3, 1), (2, 1), (1, 1), (0, 1)]
    assert [figures(frame) for frame in frames] == waiting_and_served


def test_a_long_queue_shows_eight_and_a_count(tmp_path):
    def still(waiting):
        trace = trace_of(*(customer(n, 0, 500, 600) for n in range(waiting)))
        return frames_of(tmp_path / "v.png", trace, 10)[0]

    eight, forty, fifty = map(still, (8, 40, 50))
    assert figures(eight) == figures(forty) == figures(fifty) == (8, 0)
    assert (eight != forty).any()
    assert (forty != fifty).any()


def test_busy_out_of_capacity_follows_a_schedule(tmp_path):
    def still(time, limit, *more):
        busy = Gauge("desk busy", "busy", limit, [0], [2], "desk")
        return middle(frames_of(tmp_path / "v.png", trace_of(gauges=[busy, *more]), time)[0])

    shifts = Gauge("desk capacity", "capacity", None, [0, 100], [4, 3], "desk")
    assert np.array_equal(still(50, None, shifts), still(50, 4))
    assert not np.array_equal(still(150, None, shifts), still(50, 4))


@pytest.mark.parametrize("exit_taken", ["desk:leave", "lost lost:leave"])
def test_an_unserved_entity_is_seen_to_leave(tmp_path, exit_taken):
    chart = one_desk()
    boxes = (*chart.boxes[:3], Box("lost", "Sink"))
    chart = Flowchart(boxes, (*chart.links[:2], chart.links[2]._replace(end="lost")))
    steps = (0, "customers desk desk:wait"), (15, f"desk:unserved {exit_taken}")
    frames = frames_of(tmp_path / "v.gif", trace_of(story(1, *steps), chart=chart), 0, 30, 3, 10)
    badges = [coloured(middle(frame), RED, 30).sum() for frame in frames]
    assert figures(frames[14]) == (1, 0)
    assert badges[17] > badges[14] + 20
    assert (figures(frames[-1]), badges[-1]) == ((0, 0), badges[14])


def halts(*steps, places=None):
    names = "in", "a", "b", "c", "out"
    found = halts_of(story(1, *steps), dict(zip(names, places or names, strict=True)))
    return [(h.place, h.manner, h.start, h.end, h.via) for h in found]


def test_a_blocked_entity_stays_where_it_was_served():
    assert halts((0, "in a"), (5, "b c c:blocked"), (8, "c:wait"), (9, "c:start")) == [
        ("a", "inside", 0, 5, ("in",)),
        ("a", "blocked", 5, 8, ()),
        ("c", "waiting", 8, 9, ("a", "b")),
        ("c", "inside", 9, math.inf, ()),
    ]


def test_an_entity_that_leaves_by_no_block_of_the_chart_is_gone():
    assert halts((0, "in a"), (5, "exit exit:leave"))[1:] == [("a", "gone", 5, 5, ())]


def test_folded_steps_are_one_halt_and_a_loop_is_two():
    steps = (0, "in a"), (1, "b"), (2, "c"), (3, "a"), (4, "out out:leave")
    assert halts(*steps, places=["in", "a", "a", "a", "out"]) == [
        ("a", "inside", 0, 3, ("in",)),
        ("a", "inside", 3, 4, ("a",)),
        ("out", "gone", 4, 4, ("a",)),
    ]


@pytest.mark.parametrize(
    ("chart", "route"),
    [
        (jackson(), ["in", "cpu", "cpu", "tape", "cpu", "disk", "out"]),
        (group_queue(), ["recruits", "hall", "doctor 12", "hall", "done"]),
        (long_chain(3), [box.name for box in long_chain(3).boxes]),
    ],
)
def test_a_figure_keeps_to_the_arrows_and_never_jumps(chart, route):
    diagram = lay_out(chart, (700, 700))
    events = [Event(n * 1.5, "box", 1, name, "enter") for n, name in enumerate(route)]
    found = halts_of(events, {b.name: tile.name for tile in diagram.tiles for b in tile.boxes})
    crowd = Crowd(diagram, found, rows_of(found, 8), travel=2)
    seen = [crowd.at(time) for time in np.arange(0, 1.5 * len(route) + 2, 0.02)]
    assert all(len(each) == 1 for each in seen)
    points = np.array([each[0].at for each in seen])
    assert np.hypot(*np.diff(points, axis=0).T).max() < 25
    drawn = shapely.union_all(
        [shapely.box(*tile.footprint) for tile in diagram.tiles]
        + [shapely.LineString(arrow.points) for arrow in diagram.arrows]
    )
    assert shapely.distance(drawn, shapely.points(points)).max() < 0.01
    track = shapely.LineString(points)
    for arrow in diagram.arrows:
        if arrow.link[:2] in pairwise(route):
            assert shapely.distance(track, shapely.points(arrow.points)).max() < 15


@pytest.mark.parametrize("gap", [0.001, 1, 3600])
def test_the_default_pace_follows_the_events_and_not_the_lulls(gap):
    # One move in each gap; but only every tenth from 2,000 to 20,000.
    ticks = [*range(2000), *range(2000, 20_000, 10)]
    stories = (story(n, (n * gap, "desk")) for n in ticks)
    start, length = flow_window(trace_of(*stories, end=20_000 * gap), 20, earliest=100 * gap)
    assert 100 * gap <= start <= 2000 * gap - length
    assert length == pytest.approx(6 * 20 * gap, rel=0.2)


def test_a_run_with_few_events_is_shown_whole():
    assert flow_window(trace_of(customer(1, 5, 6, 7), end=50), 20) == (0, 50)


def test_a_flow_with_no_events_and_a_tiny_picture_still_draws(tmp_path):
    trace = trace_of(chart=chain(*(Box(f"step {n}", "Service") for n in range(60))))
    save_animation(trace, tmp_path / "v.gif", start=0, end=9, seconds=1, fps=2, size=(64, 64))
    assert decode(tmp_path / "v.gif")[1] == 1
