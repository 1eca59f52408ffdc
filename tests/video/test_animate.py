import pytest
from video_files import decode
from video_scenes import room, two_rooms

import floorflow as ff
from floorflow.starter import starter_model
from netcore.layout.layout import Layout
from netcore.layout.network import Segment
from netcore.results.playback.halts import halts_of


def shop(duration="1 h", **options):
    flow = [
        ff.Source(interarrival=1),
        ff.Service(name="desk", servers=2, time=3),
        ff.Sink(),
    ]
    run = {"start": "08:00", "duration": duration}
    return ff.Model(flow=flow, time_unit="min", run=run, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": "10:00", "end": "09:00"}, "end at 09:00: that is not after the start, 10:00"),
        ({"start": "07:00"}, "start at 07:00: the run lasts from 08:00 to 09:00"),
        ({"start": "07:00", "end": "08:30"}, "start at 07:00: the run starts later, at 08:00"),
        ({"end": "07:00"}, "end at 07:00: the run lasts from 08:00 to 09:00"),
        ({"start": "2 h"}, "start at 2 h: the run lasts from 0 h to 1 h"),
        ({"start": 90}, "start at 90 min: the run lasts from 0 min to 60 min"),
        ({"size": "320x200"}, r"two whole numbers, such as \(1280, 720\), not '320x200'"),
        ({"fps": "25"}, "`fps` must be a number"),
        ({"region": (1, 2, 3)}, "four numbers"),
        ({"view": "chart"}, "Give plan or flowchart"),
        ({"view": "flowchart", "region": (0, 0, 5, 5)}, "Leave out `region`"),
    ],
)
def test_mistakes_are_told_in_the_terms_typed(tmp_path, options, message):
    with pytest.raises(ff.InputError, match=message):
        ff.animate(shop(plan=two_rooms()), tmp_path / "v.mp4", **options)


def test_results_are_not_a_model(tmp_path):
    with pytest.raises(ff.InputError, match="takes a Model, not Results"):
        ff.animate(shop().run(), tmp_path / "v.mp4")


def test_an_early_hour_is_the_next_morning_in_a_run_that_lasts(tmp_path):
    model = shop("30 h", plan=two_rooms())
    assert ff.animate(model, tmp_path / "v.png", start="07:00", size=(99, 99)) == (1380, 1380)


def test_a_first_model_does_not_queue_in_a_cupboard():
    rooms = [room("A", 0, 0, 4, 4), room("B", 9, 1, 10, 2), room("C", 14, 0, 21, 7)]
    paths = [Segment("A", "B", ((4, 1.5), (9, 1.5))), Segment("B", "C", ((10, 1.5), (14, 1.5)))]
    text = starter_model(Layout(tuple(rooms), tuple(paths)), {"file": "plan.svg"})
    assert "NetworkEnter, node: C," in text


def works():
    """Visits, blocking, copies, batches, a hook, a loop, and both ways of going unserved."""
    flow = [
        ff.Source(entity="job", interarrival="exponential(mean=1)"),
        ff.GroupQueue(name="hall", visits={"job": {"a": 0.8, "b": 0.8}}, timeout=6, next="cut"),
        ff.Service(name="a", time="exponential(mean=1)", on_enter=lambda job: None),
        ff.Service(name="b", time="exponential(mean=1)", queue_capacity=1),
        ff.Service(name="cut", time=0.5, servers=2),
        ff.Service(name="dry", time="uniform(0.5, 1.7)", queue_capacity=1, when_full="block"),
        ff.Split(name="copy", entity="note"),
        ff.Batch(name="pack", size=3),
        ff.Delay(name="ship", time=2),
        ff.Unbatch(),
        ff.Service(name="file", time=0.6, queue_capacity=2, unserved="binned"),
        ff.SelectOutput(weights={"done": 9, "file": 1}),
        ff.Sink(name="done"),
        ff.Sink(name="binned"),
    ]
    return ff.Model(flow=flow, time_unit="min", run={"duration": 200})


def test_the_figures_at_each_block_are_as_many_as_the_simulation_counts():
    trace = works().trace()
    halts = halts_of(trace.events, {box.name: box.name for box in trace.flowchart.boxes})
    assert {halt.manner for halt in halts} == {"inside", "waiting", "blocked", "gone", "lost"}
    assert not any(h.via[-1:] == (h.place,) for h in halts), "no block leads straight to itself"
    manners = {"queue": "waiting", "busy": "inside"}
    for gauge in (gauge for gauge in trace.gauges if gauge.kind in manners):
        here = [h for h in halts if (h.place, h.manner) == (gauge.of, manners[gauge.kind])]
        for time, value in dict(zip(gauge.times, gauge.values, strict=True)).items():
            assert sum(halt.start <= time < halt.end for halt in here) == value, gauge.label


@pytest.mark.parametrize("options", [{}, {"plan": two_rooms()}])
def test_a_flowchart_is_shown_with_no_plan_or_on_request(tmp_path, options):
    model, view = shop("10 h", **options), "flowchart" if options else None
    start, end = ff.animate(model, tmp_path / "v.mp4", view=view, seconds=2, size=(320, 180))
    # Each minute one comes, and 2 in 3 start and leave: 12 moves take about 5 minutes.
    assert end - start == pytest.approx(5, abs=1)
    frames, seconds = decode(tmp_path / "v.mp4")
    assert (len(frames), seconds) == (50, 2)
