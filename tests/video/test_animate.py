import pytest
from video_scenes import room, two_rooms

import floorflow as ff
from floorflow.starter import starter_model
from netcore.layout.layout import Layout
from netcore.layout.network import Segment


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
